#include "formats/nsight/rl-nsight-messages.h"

#include "base/rl-tape.h"

#include <glib/gi18n.h>

enum { ANY_SENDER = 1 << 0, ANY_TAG = 1 << 1, N_PATTERNS = 4 };

typedef struct {
    RlNsightChannel channel;
    size_t head; /* The number of sends stands for none. */
} Queue;

/* The sends that fit each channel of one pattern of wildcards, earliest first. A send that was
 * taken through another pattern is dropped when it comes to the head. */
typedef struct {
    GHashTable *queues;
    size_t *next;
} Index;

typedef struct {
    RlNsightMessage *sends, *receives;
    size_t n_sends, n_receives;
    Index indexes[N_PATTERNS]; /* Each is built when a receive first needs it. */
    const RlNsightComms *comms;
    RlBuilder *builder;
    size_t n_unfinished;
} Matching;

static void drop_indexes(Matching *matching) {
    for (size_t i = 0; i < N_PATTERNS; i++) {
        g_clear_pointer(&matching->indexes[i].queues, g_hash_table_unref);
        g_clear_pointer(&matching->indexes[i].next, g_free);
    }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Matching, drop_indexes)

static guint hash_channel(gconstpointer key) {
    uint64_t halves[2];
    memcpy(halves, key, sizeof halves);
    return (guint)rl_mix(rl_mix(halves[0]) + halves[1]);
}

static gboolean is_same_channel(gconstpointer a, gconstpointer b) {
    return memcmp(a, b, sizeof(RlNsightChannel)) == 0;
}

static gint compare_postings(gconstpointer a, gconstpointer b, gpointer data G_GNUC_UNUSED) {
    return RL_COMPARE(((const RlNsightMessage *)a)->posted_ns,
                      ((const RlNsightMessage *)b)->posted_ns);
}
RL_DEFINE_PILE_KIND(by_posting, RlNsightMessage, compare_postings);

static unsigned get_pattern(const RlNsightChannel *channel) {
    return (channel->sender == RL_NSIGHT_ANY ? ANY_SENDER : 0) |
           (channel->tag == RL_NSIGHT_ANY ? ANY_TAG : 0);
}

static void build_index(Matching *matching, unsigned pattern) {
    Index *index = &matching->indexes[pattern];
    index->queues = g_hash_table_new_full(hash_channel, is_same_channel, g_free, NULL);
    index->next = g_new0(size_t, matching->n_sends);
    for (size_t i = matching->n_sends; i-- > 0;) {
        if (matching->sends[i].is_paired)
            continue;
        Queue key = {matching->sends[i].channel, matching->n_sends};
        if (pattern & ANY_SENDER)
            key.channel.sender = RL_NSIGHT_ANY;
        if (pattern & ANY_TAG)
            key.channel.tag = RL_NSIGHT_ANY;
        Queue *queue = g_hash_table_lookup(index->queues, &key);
        if (!queue) {
            queue = g_memdup2(&key, sizeof key);
            g_hash_table_add(index->queues, queue);
        }
        index->next[i] = queue->head;
        queue->head = i;
    }
}

static RlNsightMessage *find_send(Matching *matching, const RlNsightChannel *channel) {
    if (channel->comm == RL_NSIGHT_UNKNOWN)
        return NULL;
    const Index *index = &matching->indexes[get_pattern(channel)];
    if (!index->queues)
        build_index(matching, get_pattern(channel));
    Queue *queue = g_hash_table_lookup(index->queues, channel);
    if (!queue)
        return NULL;
    while (queue->head < matching->n_sends && matching->sends[queue->head].is_paired)
        queue->head = index->next[queue->head];
    return queue->head < matching->n_sends ? &matching->sends[queue->head] : NULL;
}

static void leave(const Matching *matching, const RlNsightMessage *message, RlLeftoverKind kind) {
    const RlNsightChannel *channel = &message->channel;
    const gboolean is_send = kind == RL_LEFTOVER_LONE_SEND;
    const RlLeftover leftover = {
        .time_ns =
            is_send || message->done_ns == RL_NSIGHT_NEVER ? message->posted_ns : message->done_ns,
        .bytes = message->bytes,
        .kind = kind,
        .category = RL_NO_CATEGORY,
        .peer_rank = rl_nsight_comms_get_world_rank(matching->comms, channel->comm,
                                                    is_send ? channel->receiver : channel->sender),
        .tag = channel->tag,
    };
    rl_builder_add_leftover(matching->builder, message->lane, &leftover);
}

static void match_receive(Matching *matching, const RlNsightMessage *receive) {
    RlNsightMessage *send =
        get_pattern(&receive->channel) == 0 ? find_send(matching, &receive->channel) : NULL;
    if (send)
        send->is_paired = TRUE;
    if (send && receive->done_ns != RL_NSIGHT_NEVER) {
        rl_builder_add_arrow(matching->builder,
                             &(RlArrow){send->posted_ns, receive->done_ns, send->bytes, send->lane,
                                        receive->lane, send->channel.tag, RL_ARROW_MESSAGE});
        return;
    }
    /* A receive without a known end still uses up its send, or all later pairs would be wrong. */
    if (send)
        leave(matching, send, RL_LEFTOVER_LONE_SEND);
    leave(matching, receive, RL_LEFTOVER_LONE_RECV);
    matching->n_unfinished += receive->done_ns == RL_NSIGHT_NEVER;
}

static gboolean has_wildcards(const Matching *matching) {
    for (size_t i = 0; i < matching->n_receives; i++)
        if (get_pattern(&matching->receives[i].channel) != 0)
            return TRUE;
    return FALSE;
}

/* Gives each wildcard receive the channel of the earliest send that the exact ones leave over. It
 * may not get that very send: messages on one channel never overtake each other. */
static gboolean resolve_wildcards(Matching *matching, RlNsightProgress *progress, GError **error) {
    for (gboolean is_wild = FALSE; is_wild <= TRUE; is_wild++)
        for (size_t i = 0; i < matching->n_receives; i++) {
            RlNsightChannel *channel = &matching->receives[i].channel;
            if ((get_pattern(channel) != 0) != is_wild)
                continue;
            RlNsightMessage *send = find_send(matching, channel);
            if (send) {
                send->is_paired = TRUE;
                *channel = send->channel;
            }
            if (!rl_nsight_progress_step(progress, error))
                return FALSE;
        }
    drop_indexes(matching);
    for (size_t i = 0; i < matching->n_sends; i++)
        matching->sends[i].is_paired = FALSE;
    return TRUE;
}

gboolean rl_nsight_messages_match(RlColumn *sends, RlColumn *receives, const RlNsightComms *comms,
                                  RlNsightProgress *progress, GError **error) {
    if (!rl_tape_sort_column(sends, &by_posting, progress->job, error) ||
        !rl_tape_sort_column(receives, &by_posting, progress->job, error))
        return FALSE;
    g_auto(Matching) matching = {.sends = sends->data,
                                 .receives = receives->data,
                                 .n_sends = sends->length,
                                 .n_receives = receives->length,
                                 .comms = comms,
                                 .builder = progress->builder};
    if (has_wildcards(&matching)) {
        progress->step /= 2;
        if (!resolve_wildcards(&matching, progress, error))
            return FALSE;
    }
    for (size_t i = 0; i < matching.n_receives; i++) {
        match_receive(&matching, &matching.receives[i]);
        if (!rl_nsight_progress_step(progress, error))
            return FALSE;
    }
    for (size_t i = 0; i < matching.n_sends; i++)
        if (!matching.sends[i].is_paired)
            leave(&matching, &matching.sends[i], RL_LEFTOVER_LONE_SEND);
    if (matching.n_unfinished > 0)
        rl_builder_warn(matching.builder,
                        ngettext("%zu receive has no recorded end and is left unmatched",
                                 "%zu receives have no recorded end and are left unmatched",
                                 matching.n_unfinished),
                        matching.n_unfinished);
    return TRUE;
}
