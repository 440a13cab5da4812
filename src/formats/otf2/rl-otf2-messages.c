#include "formats/otf2/rl-otf2-messages.h"

#define SPENT RL_OTF2_N_EVENT_KINDS

static gint compare_times(gconstpointer a, gconstpointer b, gpointer data G_GNUC_UNUSED) {
    return RL_COMPARE(((const RlOtf2Message *)a)->time_ns, ((const RlOtf2Message *)b)->time_ns);
}

/* The sort is stable, which settles ties by thread and then by position. */
static void sort(RlOtf2Message *messages, size_t n) {
    for (size_t i = 1; i < n; i++)
        if (messages[i].time_ns < messages[i - 1].time_ns) {
            g_qsort_with_data(messages, (gint)MIN(n, G_MAXINT), sizeof *messages, compare_times,
                              NULL);
            return;
        }
}

static void settle(RlOtf2Message *posting) {
    if (posting)
        posting->is_settled = TRUE;
}

/* Moves each completed receive to the place of its posting, and takes back what was cancelled. */
static void follow_requests(RlOtf2Message *messages, size_t n) {
    g_autoptr(GHashTable) pending = g_hash_table_new(rl_pair_hash, NULL);
    for (RlOtf2Message *message = messages; message < messages + n; message++) {
        const RlOtf2Kind kind = message->kind;
        gpointer request = GSIZE_TO_POINTER(message->request);
        message->is_settled |= kind == RL_OTF2_MpiSend || kind == RL_OTF2_MpiRecv;
        if (message->is_settled)
            continue;
        RlOtf2Message *posting = g_hash_table_lookup(pending, request);
        if (kind == RL_OTF2_MpiIsend || kind == RL_OTF2_MpiIrecvRequest) {
            settle(posting);
            g_hash_table_insert(pending, request, message);
            continue;
        }
        message->is_settled = TRUE;
        if (kind == RL_OTF2_MpiRequestCancelled) {
            message->kind = SPENT;
            if (posting)
                posting->peer_rank = -1;
        } else if (!posting || posting->kind != (kind == RL_OTF2_MpiIrecv ? RL_OTF2_MpiIrecvRequest
                                                                          : RL_OTF2_MpiIsend)) {
            continue;
        } else {
            if (kind == RL_OTF2_MpiIrecv)
                *posting = *message;
            message->kind = SPENT;
        }
        settle(posting);
        g_hash_table_remove(pending, request);
    }
}

static void match(const RlOtf2Message *messages, size_t n, int32_t rank, RlMatcher *matcher,
                  uint64_t *n_undrawn) {
    RlMessage batch[RL_BATCH_SIZE];
    size_t n_held = 0;
    for (const RlOtf2Message *message = messages; message < messages + n; message++) {
        if (message->kind == SPENT)
            continue;
        if (message->peer_rank < 0) {
            n_undrawn[message->kind]++;
            continue;
        }
        const gboolean is_send =
            message->kind == RL_OTF2_MpiSend || message->kind == RL_OTF2_MpiIsend;
        const int32_t comm = (int32_t)message->comm, peer = message->peer_rank;
        const RlChannel channel = {comm, is_send ? rank : peer, comm, is_send ? peer : rank,
                                   message->tag};
        batch[n_held++] =
            (RlMessage){message->time_ns, message->bytes, message->lane, peer, channel, is_send};
        if (n_held == G_N_ELEMENTS(batch)) {
            rl_matcher_add_messages(matcher, batch, n_held);
            n_held = 0;
        }
    }
    if (n_held > 0)
        rl_matcher_add_messages(matcher, batch, n_held);
}

void rl_otf2_match_rank(RlColumn *messages, int32_t rank, RlMatcher *matcher, uint64_t *n_undrawn) {
    if (messages->length == 0)
        return;
    sort(messages->data, messages->length);
    follow_requests(messages->data, messages->length);
    match(messages->data, messages->length, rank, matcher, n_undrawn);
    messages->length = 0;
}

void rl_otf2_match_settled(RlColumn *messages, int32_t rank, RlMatcher *matcher,
                           uint64_t *n_undrawn) {
    RlOtf2Message *all = messages->data;
    sort(all, messages->length);
    follow_requests(all, messages->length);
    size_t n = 0;
    while (n < messages->length && all[n].is_settled)
        n++;
    match(all, n, rank, matcher, n_undrawn);
    messages->length -= n;
    memmove(all, all + n, messages->length * sizeof *all);
}
