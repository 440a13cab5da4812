#include "formats/rl-matcher.h"

#include "base/rl-column.h"
#include "formats/rl-message-table.h"

#include <glib/gi18n.h>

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

void rl_matcher_begin(RlMatcher *matcher, const RlMark *mark) {
    const uint32_t order = rl_builder_next_order(matcher->builder, mark->lane);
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

static inline void close_state(RlMatcher *matcher, const Begin *begin, const RlMark *end) {
    const RlMark *mark = &begin->mark;
    if (G_UNLIKELY(end->time_ns < mark->time_ns)) {
        leave_mark(matcher, mark, RL_LEFTOVER_OPEN_STATE);
        leave_mark(matcher, end, RL_LEFTOVER_STRAY_END);
        matcher->n_reversed++;
        return;
    }
    const gboolean is_collective =
        mark->comm >= 0 &&
        rl_builder_get_family(matcher->builder, mark->category) == RL_FAMILY_COLLECTIVE;
    const RlStateExtra extra = {mark->text, end->text, is_collective, mark->comm, -1};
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

void rl_matcher_end(RlMatcher *matcher, const RlMark *mark) {
    RlColumn *stack = get_stack(matcher, mark->lane);
    const Begin *stacked = stack->data;
    if (stack->length > 0 && stacked[stack->length - 1].mark.key == mark->key) {
        close_state(matcher, &stacked[--stack->length], mark);
        return;
    }
    set_aside(matcher, stack);
    GArray *begins = g_hash_table_lookup(matcher->aside, rl_pair_key(mark->lane, mark->key));
    if (!begins || begins->len == 0) {
        leave_mark(matcher, mark, RL_LEFTOVER_STRAY_END);
        return;
    }
    close_state(matcher, &g_array_index(begins, Begin, begins->len - 1), mark);
    g_array_set_size(begins, begins->len - 1);
}

void rl_matcher_message(RlMatcher *matcher, const RlMessage *message) {
    const RlMessage *partner = rl_message_table_meet(&matcher->waiting, message);
    if (!partner)
        return;
    const RlMessage *send = message->is_send ? message : partner;
    const RlMessage *recv = message->is_send ? partner : message;
    const RlArrow arrow = {send->time_ns, recv->time_ns,     send->bytes,     send->lane,
                           recv->lane,    send->channel.tag, RL_ARROW_MESSAGE};
    rl_builder_add_arrow(matcher->builder, &arrow);
}

static void leave_begins(RlMatcher *matcher, const Begin *begins, size_t n) {
    for (size_t i = 0; i < n; i++)
        leave_mark(matcher, &begins[i].mark, RL_LEFTOVER_OPEN_STATE);
}

static void leave_messages(RlMatcher *matcher, uint32_t link) {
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
        rl_builder_add_leftover(matcher->builder, message->lane, &leftover);
        link = waiting->next;
    }
}

void rl_matcher_finish(RlMatcher *matcher) {
    for (size_t i = 0; i < matcher->stacks.length; i++) {
        const RlColumn *stack = (const RlColumn *)matcher->stacks.data + i;
        leave_begins(matcher, stack->data, stack->length);
    }
    GHashTableIter iter;
    gpointer item;
    for (g_hash_table_iter_init(&iter, matcher->aside); g_hash_table_iter_next(&iter, NULL, &item);)
        leave_begins(matcher, (const Begin *)(gpointer)((GArray *)item)->data,
                     ((GArray *)item)->len);
    for (size_t i = 0; i < matcher->waiting.n_places; i++)
        leave_messages(matcher, matcher->waiting.queues[i].oldest);
    if (matcher->n_reversed > 0)
        rl_builder_warn(matcher->builder,
                        ngettext("%zu state ends before it begins and is left unmatched",
                                 "%zu states end before they begin and are left unmatched",
                                 matcher->n_reversed),
                        matcher->n_reversed);
}
