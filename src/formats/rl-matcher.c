#include "formats/rl-matcher.h"

#include "base/rl-column.h"
#include "formats/rl-message-table.h"
#include "model/rl-builder-inline.h"

#include <glib/gi18n.h>

enum { MANY_LANES = 512, FETCH_DISTANCE = 32 };

typedef struct {
    RlMark mark;
    uint32_t order;
} Begin;

struct RlMatcher {
    RlBuilder *builder;
    /* Well-nested states only touch their lane's stack. An end that does not fit its top moves the
     * whole stack to the table, once per begin, so whatever is in the table is older. */
    RlColumn stacks;   /* An RlColumn of Begin for each lane. */
    GHashTable *aside; /* (lane, key) to a GArray of Begin. */
    RlMessageTable waiting;
    size_t n_reversed;
};

RlMatcher *rl_matcher_new(RlBuilder *builder) {
    RlMatcher *matcher = g_new0(RlMatcher, 1);
    matcher->builder = builder;
    matcher->aside = g_hash_table_new_full(rl_pair_hash, NULL, NULL, (GDestroyNotify)g_array_unref);
    rl_message_table_init(&matcher->waiting);
    return matcher;
}

void rl_matcher_free(RlMatcher *matcher) {
    for (size_t i = 0; i < matcher->stacks.length; i++)
        g_free(((RlColumn *)matcher->stacks.data)[i].data);
    g_free(matcher->stacks.data);
    g_hash_table_unref(matcher->aside);
    rl_message_table_clear(&matcher->waiting);
    g_free(matcher);
}

static inline RlColumn *get_stack(RlMatcher *matcher, uint32_t lane) {
    while (G_UNLIKELY(lane >= matcher->stacks.length))
        *RL_COLUMN_PUSH(&matcher->stacks, RlColumn) = (RlColumn){0};
    return (RlColumn *)matcher->stacks.data + lane;
}

static inline __attribute__((always_inline)) void begin_state(RlMatcher *matcher,
                                                              const RlMark *mark) {
    const uint32_t order = rl_builder_take_place(matcher->builder, mark->lane);
    /* Field by field: a copy of the whole would stall on the caller's narrower stores. */
    *RL_COLUMN_PUSH(get_stack(matcher, mark->lane), Begin) = (Begin){
        {mark->time_ns, mark->lane, mark->key, mark->category, mark->text, mark->comm}, order};
}

G_GNUC_NO_INLINE static void leave_mark(RlMatcher *matcher, const RlMark *mark,
                                        RlLeftoverKind kind) {
    const RlLeftover leftover = {
        .time_ns = mark->time_ns, .kind = kind, .category = mark->category, .text = mark->text};
    rl_builder_add_leftover(matcher->builder, mark->lane, &leftover);
}

static inline gboolean is_collective(const RlMatcher *matcher, const RlMark *begin) {
    return begin->comm >= 0 && rl_builder_is_collective(matcher->builder, begin->category);
}

G_GNUC_NO_INLINE static void close_state(RlMatcher *matcher, const Begin *begin,
                                         const RlMark *end) {
    const RlMark *mark = &begin->mark;
    if (end->time_ns < mark->time_ns) {
        leave_mark(matcher, mark, RL_LEFTOVER_OPEN_STATE);
        leave_mark(matcher, end, RL_LEFTOVER_STRAY_END);
        matcher->n_reversed++;
        return;
    }
    const RlStateExtra extra = {mark->text, end->text, is_collective(matcher, mark), mark->comm,
                                -1};
    rl_builder_add_state(matcher->builder, mark->lane, begin->order, mark->category, mark->time_ns,
                         end->time_ns, &extra);
}

G_GNUC_NO_INLINE static void set_aside(RlMatcher *matcher, RlColumn *stack) {
    for (size_t i = 0; i < stack->length; i++) {
        const Begin *begin = (const Begin *)stack->data + i;
        gpointer key = rl_pair_key(begin->mark.lane, begin->mark.key);
        GArray *begins = g_hash_table_lookup(matcher->aside, key);
        if (!begins) {
            begins = g_array_new(FALSE, FALSE, sizeof(Begin));
            g_hash_table_insert(matcher->aside, key, begins);
        }
        g_array_append_vals(begins, begin, 1);
    }
    stack->length = 0;
}

G_GNUC_NO_INLINE static void end_older_state(RlMatcher *matcher, RlColumn *stack,
                                             const RlMark *mark) {
    set_aside(matcher, stack);
    GArray *begins = g_hash_table_lookup(matcher->aside, rl_pair_key(mark->lane, mark->key));
    if (!begins || begins->len == 0) {
        leave_mark(matcher, mark, RL_LEFTOVER_STRAY_END);
        return;
    }
    close_state(matcher, &g_array_index(begins, Begin, begins->len - 1), mark);
    g_array_set_size(begins, begins->len - 1);
}

static inline __attribute__((always_inline)) void end_state(RlMatcher *matcher, const RlMark *end) {
    RlColumn *stack = get_stack(matcher, end->lane);
    const Begin *stacked = stack->data;
    if (G_UNLIKELY(stack->length == 0 || stacked[stack->length - 1].mark.key != end->key)) {
        end_older_state(matcher, stack, end);
        return;
    }
    const Begin *begin = &stacked[--stack->length];
    const RlMark *mark = &begin->mark;
    if (end->time_ns < mark->time_ns || mark->text || end->text || is_collective(matcher, mark) ||
        !rl_builder_fill_place(
            matcher->builder, end->lane,
            (RlDraftState){mark->time_ns, end->time_ns, mark->category, begin->order}))
        close_state(matcher, begin, end);
}

void rl_matcher_begin(RlMatcher *matcher, const RlMark *mark) { begin_state(matcher, mark); }

void rl_matcher_end(RlMatcher *matcher, const RlMark *mark) { end_state(matcher, mark); }

/* With many lanes, a mark waits for memory twice: for its lane, and for where that points. Each is
 * asked for some marks ahead. */
static inline __attribute__((always_inline)) void fetch_lanes(const RlMatcher *matcher,
                                                              const RlMark *marks) {
    const RlColumn *stacks = matcher->stacks.data;
    const uint32_t far = marks[FETCH_DISTANCE].lane, near = marks[FETCH_DISTANCE / 2].lane;
    if (far < matcher->stacks.length) {
        const RlLaneDraft *draft = rl_builder_get_draft(matcher->builder, far);
        __builtin_prefetch(&stacks[far]);
        __builtin_prefetch(draft);
        __builtin_prefetch(&draft->states.held.n_ready);
    }
    if (near < matcher->stacks.length) {
        const RlColumn *places = &rl_builder_get_draft(matcher->builder, near)->states.held;
        __builtin_prefetch((gconstpointer)((uintptr_t)stacks[near].data +
                                           stacks[near].length * sizeof(Begin) - 1));
        __builtin_prefetch(
            (gconstpointer)((uintptr_t)places->data + places->length * sizeof(RlDraftState) - 1));
    }
}

void rl_matcher_add_marks(RlMatcher *matcher, const RlMark *marks, const bool *are_ends, size_t n) {
    const size_t n_fetching =
        matcher->stacks.length > MANY_LANES && n > FETCH_DISTANCE ? n - FETCH_DISTANCE : 0;
    for (size_t i = 0; i < n; i++) {
        /* They may lie in another core's cache. */
        __builtin_prefetch((gconstpointer)((uintptr_t)&marks[i] + 64 * sizeof *marks));
        if (i < n_fetching)
            fetch_lanes(matcher, &marks[i]);
        if (G_UNLIKELY(marks[i].lane == RL_NO_LANE))
            continue;
        if (are_ends[i])
            end_state(matcher, &marks[i]);
        else
            begin_state(matcher, &marks[i]);
    }
}

/* Each step takes the whole batch, so that the processor works on several messages side by side. */
static void match_batch(RlMatcher *matcher, const RlMessage *messages, size_t n) {
    uint32_t hashes[RL_BATCH_SIZE];
    RlArrow arrows[RL_BATCH_SIZE];
    size_t n_arrows = 0;
    for (size_t i = 0; i < n; i++) {
        hashes[i] = rl_channel_hash(&messages[i].channel);
        rl_message_table_prefetch(&matcher->waiting, hashes[i]);
    }
    for (size_t i = 0; i < n; i++) {
        const RlMessage *message = &messages[i];
        const RlMessage *partner =
            message->lane != RL_NO_LANE
                ? rl_message_table_meet(&matcher->waiting, message, hashes[i])
                : NULL;
        if (!partner || partner->lane == RL_HIDDEN_LANE || message->lane == RL_HIDDEN_LANE)
            continue;
        const RlMessage *send = message->is_send ? message : partner;
        const RlMessage *recv = message->is_send ? partner : message;
        arrows[n_arrows++] =
            (RlArrow){send->time_ns, recv->time_ns,     send->bytes,     send->lane,
                      recv->lane,    send->channel.tag, RL_ARROW_MESSAGE};
    }
    if (n_arrows > 0)
        rl_builder_add_arrows(matcher->builder, arrows, n_arrows);
}

void rl_matcher_message(RlMatcher *matcher, const RlMessage *message) {
    match_batch(matcher, message, 1);
}

void rl_matcher_add_messages(RlMatcher *matcher, const RlMessage *messages, size_t n) {
    for (size_t i = 0; i < n; i += RL_BATCH_SIZE)
        match_batch(matcher, messages + i, MIN(n - i, RL_BATCH_SIZE));
}

gboolean rl_matcher_has_sends(const RlMatcher *matcher, const RlChannel *channel, size_t n) {
    return rl_message_table_count_sends(&matcher->waiting, channel, n) == n;
}

/* The last step of matching. Its functions return FALSE once it is cancelled. */
typedef struct {
    RlMatcher *matcher;
    RlJob *job;
    GError **error;
    size_t n_left;
} Leaving;

static gboolean goes_on(Leaving *leaving) {
    return ++leaving->n_left % 4096 != 0 || rl_job_check(leaving->job, leaving->error);
}

static gboolean leave_begins(Leaving *leaving, const Begin *begins, size_t n) {
    for (size_t i = 0; i < n; i++) {
        leave_mark(leaving->matcher, &begins[i].mark, RL_LEFTOVER_OPEN_STATE);
        if (!goes_on(leaving))
            return FALSE;
    }
    return TRUE;
}

static gboolean leave_messages(Leaving *leaving, uint32_t link) {
    const RlMatcher *matcher = leaving->matcher;
    while (link != 0) {
        const RlWaiting *waiting = rl_message_table_get(&matcher->waiting, link);
        const RlMessage *message = &waiting->message;
        const RlLeftover leftover = {
            .time_ns = message->time_ns,
            .bytes = message->bytes,
            .kind = message->is_send ? RL_LEFTOVER_LONE_SEND : RL_LEFTOVER_LONE_RECV,
            .category = RL_NO_CATEGORY,
            .peer_rank = message->peer_rank,
            .tag = message->channel.tag,
        };
        if (message->lane != RL_HIDDEN_LANE)
            rl_builder_add_leftover(matcher->builder, message->lane, &leftover);
        link = waiting->next;
        if (!goes_on(leaving))
            return FALSE;
    }
    return TRUE;
}

gboolean rl_matcher_finish(RlMatcher *matcher, RlJob *job, GError **error) {
    Leaving leaving = {matcher, job, error, 0};
    for (size_t i = 0; i < matcher->stacks.length; i++) {
        const RlColumn *stack = (const RlColumn *)matcher->stacks.data + i;
        if (!leave_begins(&leaving, stack->data, stack->length))
            return FALSE;
    }
    GHashTableIter iter;
    gpointer item;
    for (g_hash_table_iter_init(&iter, matcher->aside); g_hash_table_iter_next(&iter, NULL, &item);)
        if (!leave_begins(&leaving, (const Begin *)(gpointer)((GArray *)item)->data,
                          ((GArray *)item)->len))
            return FALSE;
    for (size_t i = 0; matcher->waiting.n_queues > 0 && i < matcher->waiting.n_places; i++)
        if (!leave_messages(&leaving, matcher->waiting.queues[i].oldest))
            return FALSE;
    rl_message_table_clear(&matcher->waiting); /* The index needs the memory. */
    rl_message_table_init(&matcher->waiting);
    if (matcher->n_reversed > 0)
        rl_builder_warn(matcher->builder,
                        ngettext("%zu state ends before it begins and is left unmatched",
                                 "%zu states end before they begin and are left unmatched",
                                 matcher->n_reversed),
                        matcher->n_reversed);
    return TRUE;
}
