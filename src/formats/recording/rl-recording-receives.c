#include "formats/recording/rl-recording-receives.h"

#include "base/rl-column.h"
#include "record/rl-record-layout.h"

typedef struct Line Line;

typedef struct {
    GList link; /* In its line. */
    uint64_t number;
    Line *line;
    int64_t time_ns;
    uint32_t lane;
    gboolean is_complete;
    GArray *held; /* RlEnvelope: the lines that wait for this one, which has a wildcard. */
} Receive;

/* The receives with one envelope, by number. One with a wildcard moves on when it completes. */
struct Line {
    RlEnvelope envelope;
    GQueue receives;
    uint64_t held_by; /* The number of the receive that has it in `held`, plus one. */
};

struct RlReceives {
    RlMatcher *matcher;
    int32_t rank;
    uint64_t n_posts;
    size_t n_wildcards;
    GHashTable *open; /* By number. */
    GHashTable *lines;
    /* The latest post stays here until the next, so that a blocking receive needs no table. */
    gboolean has_latest;
    RlEnvelope latest_envelope;
    Receive latest;
};

static guint hash_envelope(gconstpointer key) {
    const RlEnvelope *envelope = key;
    return (guint)rl_mix(
        rl_mix((uint64_t)(uint32_t)envelope->comm << 32 | (uint32_t)envelope->peer) +
        (uint32_t)envelope->tag);
}

static gboolean equal_envelopes(gconstpointer a, gconstpointer b) {
    return memcmp(a, b, sizeof(RlEnvelope)) == 0;
}

static gboolean has_wildcard(RlEnvelope envelope) {
    return envelope.peer == RL_PART_ANY || envelope.tag == RL_PART_ANY;
}

static void free_line(gpointer data) {
    Line *line = data;
    for (GList *link; (link = g_queue_pop_head_link(&line->receives));) {
        Receive *receive = link->data;
        g_clear_pointer(&receive->held, g_array_unref);
        g_free(receive);
    }
    g_free(line);
}

RlReceives *rl_receives_new(RlMatcher *matcher, int32_t rank) {
    RlReceives *receives = g_new0(RlReceives, 1);
    receives->matcher = matcher;
    receives->rank = rank;
    receives->open = g_hash_table_new(rl_pair_hash, NULL);
    receives->lines = g_hash_table_new_full(hash_envelope, equal_envelopes, free_line, NULL);
    return receives;
}

void rl_receives_free(RlReceives *receives) {
    g_hash_table_unref(receives->open);
    g_hash_table_unref(receives->lines);
    g_free(receives);
}

static RlChannel get_channel(const RlReceives *receives, RlEnvelope envelope) {
    return (RlChannel){envelope.comm, envelope.peer, envelope.comm, receives->rank, envelope.tag};
}

static void match(const RlReceives *receives, RlEnvelope envelope, uint32_t lane, int64_t time_ns) {
    const RlChannel channel = get_channel(receives, envelope);
    rl_matcher_message(receives->matcher,
                       &(RlMessage){time_ns, 0, lane, envelope.peer, channel, FALSE});
}

static uint64_t get_number(const GList *link) { return ((const Receive *)link->data)->number; }

/* Wildcards complete in or against the order of their posting, so one end is near. */
static void join_line(RlReceives *receives, Receive *receive, RlEnvelope envelope) {
    Line *line = g_hash_table_lookup(receives->lines, &envelope);
    if (!line) {
        line = g_memdup2(&(Line){.envelope = envelope}, sizeof *line);
        g_hash_table_add(receives->lines, line);
    }
    GList *before = line->receives.tail, *after = line->receives.head;
    while (before && get_number(before) > receive->number && get_number(after) < receive->number) {
        before = before->prev;
        after = after->next;
    }
    receive->line = line;
    receive->link = (GList){.data = receive};
    if (before && get_number(before) < receive->number)
        g_queue_insert_after_link(&line->receives, before, &receive->link);
    else
        g_queue_insert_before_link(&line->receives, after, &receive->link);
    receives->n_wildcards += has_wildcard(envelope);
}

static void file_latest(RlReceives *receives) {
    if (!receives->has_latest)
        return;
    Receive *receive = g_memdup2(&receives->latest, sizeof *receive);
    g_hash_table_insert(receives->open, GSIZE_TO_POINTER(receive->number), receive);
    join_line(receives, receive, receives->latest_envelope);
    receives->has_latest = FALSE;
}

void rl_receives_post(RlReceives *receives, RlEnvelope envelope, uint32_t lane, int64_t time_ns) {
    file_latest(receives);
    receives->has_latest = TRUE;
    receives->latest_envelope = envelope;
    receives->latest = (Receive){.number = receives->n_posts++, .time_ns = time_ns, .lane = lane};
}

static Receive *find_earlier_wildcard(const RlReceives *receives, RlEnvelope exact,
                                      uint64_t number) {
    const RlEnvelope patterns[] = {{exact.comm, RL_PART_ANY, exact.tag},
                                   {exact.comm, exact.peer, RL_PART_ANY},
                                   {exact.comm, RL_PART_ANY, RL_PART_ANY}};
    for (size_t i = 0; receives->n_wildcards > 0 && i < G_N_ELEMENTS(patterns); i++) {
        const Line *line = g_hash_table_lookup(receives->lines, &patterns[i]);
        if (line && line->receives.head && get_number(line->receives.head) < number)
            return line->receives.head->data;
    }
    return NULL;
}

static void drain(RlReceives *receives, RlEnvelope envelope) {
    Line *line = g_hash_table_lookup(receives->lines, &envelope);
    for (Receive *first; line && (first = g_queue_peek_head(&line->receives));) {
        if (!first->is_complete)
            return;
        Receive *wildcard = find_earlier_wildcard(receives, envelope, first->number);
        if (wildcard) {
            if (!wildcard->held)
                wildcard->held = g_array_new(FALSE, FALSE, sizeof envelope);
            if (line->held_by != wildcard->number + 1)
                g_array_append_val(wildcard->held, envelope);
            line->held_by = wildcard->number + 1;
            return;
        }
        match(receives, envelope, first->lane, first->time_ns);
        g_queue_pop_head_link(&line->receives);
        g_free(first);
    }
    g_hash_table_remove(receives->lines, &envelope);
}

/* With a NULL envelope, the receive took no message. */
static void close_receive(RlReceives *receives, uint64_t number, const RlEnvelope *found,
                          uint32_t lane, int64_t time_ns) {
    file_latest(receives);
    Receive *receive = g_hash_table_lookup(receives->open, GSIZE_TO_POINTER(number));
    if (!receive)
        return;
    g_hash_table_remove(receives->open, GSIZE_TO_POINTER(number));
    const RlEnvelope posted = receive->line->envelope;
    const RlEnvelope exact = {posted.comm, found ? found->peer : 0, found ? found->tag : 0};
    g_autoptr(GArray) held = g_steal_pointer(&receive->held);
    receive->is_complete = TRUE;
    receive->lane = lane;
    receive->time_ns = time_ns;
    if (!found || has_wildcard(posted)) {
        g_queue_unlink(&receive->line->receives, &receive->link);
        receives->n_wildcards -= has_wildcard(posted);
        if (found)
            join_line(receives, receive, exact);
        else
            g_free(receive);
    }
    drain(receives, posted);
    if (found && has_wildcard(posted))
        drain(receives, exact);
    for (guint i = 0; held && i < held->len; i++)
        drain(receives, g_array_index(held, RlEnvelope, i));
}

void rl_receives_complete(RlReceives *receives, uint64_t number, int32_t peer, int32_t tag,
                          uint32_t lane, int64_t time_ns) {
    const RlEnvelope found = {receives->latest_envelope.comm, peer, tag};
    if (has_wildcard(found)) {
        rl_receives_cancel(receives, number);
    } else if (receives->has_latest && number == receives->latest.number &&
               g_hash_table_size(receives->lines) == 0) {
        receives->has_latest = FALSE;
        match(receives, found, lane, time_ns);
    } else {
        close_receive(receives, number, &found, lane, time_ns);
    }
}

void rl_receives_cancel(RlReceives *receives, uint64_t number) {
    close_receive(receives, number, NULL, 0, 0);
}

GArray *rl_receives_dup_starved(RlReceives *receives) {
    file_latest(receives);
    GArray *starved = g_array_new(FALSE, FALSE, sizeof(RlEnvelope));
    GHashTableIter iter;
    gpointer key;
    for (g_hash_table_iter_init(&iter, receives->lines);
         g_hash_table_iter_next(&iter, &key, NULL);) {
        const Line *line = key;
        const RlChannel channel = get_channel(receives, line->envelope);
        if (!rl_matcher_has_sends(receives->matcher, &channel, line->receives.length))
            g_array_append_val(starved, line->envelope);
    }
    return starved;
}

static gint compare_numbers(gconstpointer a, gconstpointer b) {
    return RL_COMPARE(GPOINTER_TO_SIZE(a), GPOINTER_TO_SIZE(b));
}

/* An open receive did take a message if a later one in its line has completed. */
uint64_t rl_receives_finish(RlReceives *receives, RlBuilder *builder) {
    file_latest(receives);
    const uint64_t n_open = g_hash_table_size(receives->open);
    g_autoptr(GList) numbers =
        g_list_reverse(g_list_sort(g_hash_table_get_keys(receives->open), compare_numbers));
    for (const GList *item = numbers; item; item = item->next) {
        const Receive *receive = g_hash_table_lookup(receives->open, item->data);
        const RlEnvelope envelope = receive->line->envelope;
        const RlLeftover leftover = {.time_ns = receive->time_ns,
                                     .kind = RL_LEFTOVER_LONE_RECV,
                                     .category = RL_NO_CATEGORY,
                                     .peer_rank = envelope.peer,
                                     .tag = envelope.tag};
        const gboolean has_message = receive->link.next != NULL;
        if (builder && !has_message && receive->lane != RL_HIDDEN_LANE)
            rl_builder_add_leftover(builder, receive->lane, &leftover);
        close_receive(receives, receive->number, has_message ? &envelope : NULL, RL_HIDDEN_LANE, 0);
    }
    return n_open;
}
