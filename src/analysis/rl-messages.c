#include "analysis/rl-messages.h"

#include "base/rl-column.h"

/* Where calls meet at the very time, a send belongs to the later and a receive to the earlier. */
static RlCall *find_call(const RlCalls *all, uint32_t *hints, uint32_t lane, int64_t time_ns,
                         guint trait) {
    enum { MAX_MEETING = 8, CALLS_AHEAD = 3 };
    RlCall *calls = all->by_lane[lane], *found = NULL;
    if (!calls)
        return NULL;
    const uint32_t n = hints[lane] = (uint32_t)rl_times_before_near(
        calls, all->counts[lane], sizeof *calls, time_ns + 1, hints[lane]);
    /* There are more lanes than the processor follows by itself. */
    __builtin_prefetch(&calls[MIN(n + CALLS_AHEAD, all->counts[lane])], 1);
    for (uint32_t i = n; i-- > 0 && n - i <= MAX_MEETING && calls[i].end_ns >= time_ns;)
        if ((calls[i].traits & trait) && (!found || trait == RL_CALL_RECEIVES))
            found = &calls[i];
    return found;
}

static void match_message(const RlCalls *calls, uint32_t *hints, const RlArrow *arrow,
                          RlPartnerCounts *counts) {
    RlCall *receive = find_call(calls, hints, arrow->recv_lane, arrow->recv_ns, RL_CALL_RECEIVES);
    /* Some tracers show the messages of which a collective is made. */
    counts->n_outside +=
        !receive && !find_call(calls, hints, arrow->recv_lane, arrow->recv_ns, RL_CALL_COLLECTIVE);
    if (!receive || arrow->send_lane == arrow->recv_lane)
        return;
    RlCall *send = find_call(calls, hints, arrow->send_lane, arrow->send_ns, RL_CALL_SENDS);
    const RlArrival sender = {send ? send->begin_ns : arrow->send_ns, arrow->send_lane,
                              MAX(hints[arrow->send_lane], 1) - 1};
    /* After a probe, it is the probe that waits, and the receive finds the message there. */
    RlCall *probe = receive > calls->by_lane[arrow->recv_lane] ? receive - 1 : NULL;
    if (probe && (probe->traits & RL_CALL_PROBES) && sender.time_ns <= receive->begin_ns)
        rl_call_await(probe, RL_LATE_SENDER, sender);
    else if (!(receive->traits & RL_CALL_IMMEDIATE))
        rl_call_await(receive, RL_LATE_SENDER, sender);
    if (send && !(send->traits & RL_CALL_IMMEDIATE) && receive->begin_ns <= send->end_ns)
        rl_call_await(
            send, RL_LATE_RECEIVER,
            (RlArrival){receive->begin_ns, arrow->recv_lane, hints[arrow->recv_lane] - 1});
}

static gboolean is_vain_poll(const RlCall *call) {
    return (call->traits & RL_CALL_POLLS) && call->partner.time_ns == RL_NO_PARTNER;
}

/* The vain polls before a receive wait for its sender too, as far back as they fill at least half
 * of the time. Sparser ones stand between work that had to be done anyway. */
static void follow_polls(RlCall *calls, uint32_t receive, RlPartnerCounts *counts) {
    const RlCall *last = &calls[receive];
    uint32_t first = receive;
    int64_t polled_ns = 0;
    for (uint32_t i = receive; i-- > 0 && is_vain_poll(&calls[i]);) {
        polled_ns += calls[i].end_ns - calls[i].begin_ns;
        first = polled_ns >= (last->begin_ns - calls[i].begin_ns) / 2 ? i : first;
    }
    counts->n_polled += first == receive && calls[receive - 1].end_ns < last->partner.time_ns;
    for (uint32_t i = first; i < receive; i++)
        rl_call_await(&calls[i], RL_LATE_SENDER, last->partner);
}

static void finish_lane(RlCall *calls, uint32_t n, RlPartnerCounts *counts) {
    int64_t unknown_ns = 0;
    for (uint32_t i = 0; i < n; i++)
        if (calls[i].partner.time_ns == RL_NO_PARTNER && (calls[i].traits & RL_CALL_COMPLETES))
            unknown_ns += calls[i].end_ns - calls[i].begin_ns;
        else if (calls[i].partner.time_ns != RL_NO_PARTNER && calls[i].kind == RL_LATE_SENDER &&
                 i > 0 && is_vain_poll(&calls[i - 1]))
            follow_polls(calls, i, counts);
    counts->unknown_ns = rl_time_add(counts->unknown_ns, unknown_ns);
}

static void match_arrow(const RlCalls *calls, uint32_t *hints, const RlArrow *arrow,
                        RlPartnerCounts *counts) {
    if (!(arrow->flags & RL_ARROW_MESSAGE)) {
        counts->n_flows++;
    } else if (rl_run_has_arrow_lanes(calls->run, arrow)) {
        counts->n_messages++;
        counts->n_backward += arrow->recv_ns < arrow->send_ns;
        match_message(calls, hints, arrow, counts);
    }
}

/* The time up to which some bin has a full batch left, and none has more. */
static int64_t find_batch_end(const RlRun *run, const size_t *n_done) {
    enum { BATCH_SIZE = 512 };
    int64_t end_ns = INT64_MAX;
    for (size_t b = 0; b < run->n_arrow_bins; b++) {
        const RlArrowBin *bin = &run->arrow_bins[b];
        if (n_done[b] + BATCH_SIZE < bin->n_arrows)
            end_ns = MIN(end_ns, rl_arrow_get_earlier(&bin->arrows[n_done[b] + BATCH_SIZE]));
    }
    return end_ns;
}

/* The bins go through the run side by side, so each call is met while it is in the cache. */
void rl_calls_match_messages(RlCalls *calls, RlPartnerCounts *counts) {
    const RlRun *run = calls->run;
    g_autofree uint32_t *hints = g_new0(uint32_t, run->n_lanes);
    g_autofree size_t *n_done = g_new0(size_t, run->n_arrow_bins);
    for (int64_t end_ns = INT64_MIN; end_ns < INT64_MAX;) {
        const int64_t next_ns = find_batch_end(run, n_done);
        /* A stored run is mapped unchecked. If its bins are out of order, the rest is one batch. */
        end_ns = next_ns > end_ns ? next_ns : INT64_MAX;
        for (size_t b = 0; b < run->n_arrow_bins; b++) {
            const RlArrowBin *bin = &run->arrow_bins[b];
            for (; n_done[b] < bin->n_arrows &&
                   rl_arrow_get_earlier(&bin->arrows[n_done[b]]) <= end_ns;
                 n_done[b]++)
                match_arrow(calls, hints, &bin->arrows[n_done[b]], counts);
        }
    }
    for (size_t i = 0; i < run->n_lanes; i++)
        finish_lane(calls->by_lane[i], calls->counts[i], counts);
}
