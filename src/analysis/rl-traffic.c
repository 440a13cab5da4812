#include "analysis/rl-traffic.h"

#include "base/rl-column.h"
#include "base/rl-sort.h"

#define HIDDEN UINT32_MAX

/* With millions of pairs, each look-up misses the cache, so a later arrow's is begun early. */
enum { ARROWS_AHEAD = 12, CACHED_SLOTS = 1 << 16 };

typedef struct {
    uint32_t sender, receiver;
    uint32_t number; /* The pair's index plus one; 0 in a free slot. */
} Slot;

/* Open addressing over one run's pairs. */
typedef struct {
    GArray *pairs;
    guint first;
    Slot *slots;
    size_t n_slots;
} PairIndex;

static inline size_t get_home(const PairIndex *index, uint32_t sender, uint32_t receiver) {
    return rl_mix((uint64_t)sender << 32 | receiver) & (index->n_slots - 1);
}

static inline Slot *find_slot(const PairIndex *index, uint32_t sender, uint32_t receiver) {
    for (size_t at = get_home(index, sender, receiver);; at++) {
        Slot *slot = &index->slots[at & (index->n_slots - 1)];
        if (slot->number == 0 || (slot->sender == sender && slot->receiver == receiver))
            return slot;
    }
}

static void grow(PairIndex *index) {
    g_autofree Slot *old = index->slots;
    const size_t n_old = index->n_slots;
    index->n_slots = MAX(64, 2 * n_old);
    index->slots = g_new0(Slot, index->n_slots);
    rl_prefault(index->slots, index->n_slots * sizeof(Slot));
    for (size_t i = 0; i < n_old; i++)
        if (old[i].number > 0)
            *find_slot(index, old[i].sender, old[i].receiver) = old[i];
}

static RlTrafficPair *ensure_pair(PairIndex *index, guint run, uint32_t sender, uint32_t receiver) {
    if (index->pairs->len - index->first >= index->n_slots / 2)
        grow(index);
    Slot *slot = find_slot(index, sender, receiver);
    if (slot->number == 0) {
        const RlTrafficPair pair = {.sender = sender, .receiver = receiver, .run = run};
        *slot = (Slot){sender, receiver, g_array_append_vals(index->pairs, &pair, 1)->len};
    }
    return &g_array_index(index->pairs, RlTrafficPair, slot->number - 1);
}

static gint compare_ranks(gconstpointer a, gconstpointer b) {
    return RL_COMPARE(*(const int32_t *)a, *(const int32_t *)b);
}

/* Places among the ranks are fewer than 2^31. */
static int64_t get_pair_key(gconstpointer item, gpointer data G_GNUC_UNUSED) {
    const RlTrafficPair *pair = item;
    return (int64_t)((uint64_t)pair->run << 62 | (uint64_t)pair->sender << 31 | pair->receiver);
}

static GArray *list_ranks(RlRun *const *runs, const RlSelection *selections, guint n_runs) {
    GArray *ranks = g_array_new(FALSE, FALSE, sizeof(int32_t));
    for (guint r = 0; r < n_runs; r++)
        for (size_t i = 0; i < runs[r]->n_lanes; i++)
            if (rl_selection_has_lane(&selections[r], &runs[r]->lanes[i]))
                g_array_append_vals(ranks, &runs[r]->lanes[i].rank, 1);
    g_array_sort(ranks, compare_ranks);
    guint n_kept = 0;
    for (guint i = 0; i < ranks->len; i++) {
        const int32_t rank = g_array_index(ranks, int32_t, i);
        if (n_kept == 0 || rank != g_array_index(ranks, int32_t, n_kept - 1))
            g_array_index(ranks, int32_t, n_kept++) = rank;
    }
    return g_array_set_size(ranks, n_kept);
}

static void add_run(RlTraffic *traffic, guint r, const RlRun *run, const RlSelection *selection,
                    const RlArrowLimits *limits) {
    g_autofree uint32_t *places = g_new0(uint32_t, run->n_lanes + 1);
    for (size_t i = 0; i < run->n_lanes; i++) {
        guint place;
        places[i] = rl_selection_has_lane(selection, &run->lanes[i]) &&
                            g_array_binary_search(traffic->ranks, &run->lanes[i].rank,
                                                  compare_ranks, &place)
                        ? place
                        : HIDDEN;
    }
    PairIndex index = {.pairs = traffic->pairs, .first = traffic->pairs->len};
    grow(&index);
    for (size_t bin = 0; bin < run->n_arrow_bins; bin++) {
        size_t first, end;
        rl_arrow_bin_find(&run->arrow_bins[bin], selection->range, &first, &end);
        for (size_t i = first; i < end; i++) {
            const RlArrow *arrow = &run->arrow_bins[bin].arrows[i];
            const RlArrow *later = arrow + MIN(ARROWS_AHEAD, end - 1 - i);
            if (index.n_slots > CACHED_SLOTS && rl_run_has_arrow_lanes(run, later))
                __builtin_prefetch(&index.slots[get_home(&index, places[later->send_lane],
                                                         places[later->recv_lane])]);
            if (!rl_arrow_touches(arrow, selection->range) || !rl_arrow_is_within(arrow, limits) ||
                !rl_run_has_arrow_lanes(run, arrow) || places[arrow->send_lane] == HIDDEN ||
                places[arrow->recv_lane] == HIDDEN)
                continue;
            RlTrafficPair *pair =
                ensure_pair(&index, r, places[arrow->send_lane], places[arrow->recv_lane]);
            const int64_t flight_ns = arrow->recv_ns - arrow->send_ns;
            pair->count++;
            pair->n_backward += flight_ns < 0;
            pair->flight_ns = rl_time_add(pair->flight_ns, MAX(flight_ns, 0));
            if (__builtin_add_overflow(pair->bytes, MAX(arrow->bytes, 0), &pair->bytes))
                pair->bytes = INT64_MAX;
            traffic->count++;
            traffic->n_backward += flight_ns < 0;
        }
    }
    g_free(index.slots);
}

RlTraffic *rl_traffic_compute(RlRun *const *runs, const RlSelection *selections, guint n_runs,
                              const RlArrowLimits *limits) {
    RlTraffic *traffic = g_new0(RlTraffic, 1);
    traffic->ranks = list_ranks(runs, selections, n_runs);
    traffic->pairs = g_array_new(FALSE, FALSE, sizeof(RlTrafficPair));
    for (guint r = 0; r < n_runs; r++)
        add_run(traffic, r, runs[r], &selections[r], limits);
    rl_sort_array(traffic->pairs, get_pair_key, NULL, NULL);
    return traffic;
}

void rl_traffic_free(RlTraffic *traffic) {
    g_array_unref(traffic->ranks);
    g_array_unref(traffic->pairs);
    g_free(traffic);
}

int64_t rl_traffic_get_value(const RlTrafficPair *pair, RlTrafficMetric metric) {
    if (metric != RL_TRAFFIC_LATENCY)
        return metric == RL_TRAFFIC_COUNT ? pair->count : pair->bytes;
    const int64_t n_forward = pair->count - pair->n_backward;
    return n_forward > 0 ? pair->flight_ns / n_forward : -1;
}

RlTrafficBlock *rl_traffic_merge(const RlTraffic *traffic, guint n_runs, RlTrafficMetric metric,
                                 RlTrafficWindow window, uint32_t step) {
    const size_t n = (window.n_ranks + step - 1) / step;
    RlTrafficBlock *blocks = g_new0(RlTrafficBlock, n_runs * n * n);
    for (guint i = 0; i < traffic->pairs->len; i++) {
        const RlTrafficPair *pair = rl_traffic_get_pair(traffic, i);
        /* A place before the window wraps round to far beyond it. */
        const uint32_t row = pair->sender - window.sender,
                       column = pair->receiver - window.receiver;
        if (row >= window.n_ranks || column >= window.n_ranks)
            continue;
        RlTrafficBlock *block = &blocks[(pair->run * n + row / step) * n + column / step];
        const int64_t value = rl_traffic_get_value(pair, metric);
        if (block->n_pairs++ == 0 || value > block->peak) {
            block->peak = value;
            block->peak_pair = i;
        }
    }
    return blocks;
}

size_t rl_traffic_find_backward(const RlRun *run, RlArrow *worst) {
    size_t count = 0;
    for (size_t bin = 0; bin < run->n_arrow_bins; bin++)
        for (size_t i = 0; i < run->arrow_bins[bin].n_arrows; i++) {
            const RlArrow *arrow = &run->arrow_bins[bin].arrows[i];
            if (arrow->recv_ns >= arrow->send_ns || !rl_run_has_arrow_lanes(run, arrow))
                continue;
            if (count++ == 0 || arrow->send_ns - arrow->recv_ns > worst->send_ns - worst->recv_ns)
                *worst = *arrow;
        }
    return count;
}
