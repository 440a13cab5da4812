/* Who sends how much to whom. Only the pairs that occur take memory. */
#pragma once

#include "analysis/rl-stats.h"

typedef enum { RL_TRAFFIC_COUNT, RL_TRAFFIC_BYTES, RL_TRAFFIC_LATENCY } RlTrafficMetric;

typedef struct {
    uint32_t sender, receiver; /* Places in RlTraffic.ranks. */
    guint run;
    int64_t count, bytes;
    int64_t n_backward; /* Received before they were sent; they add nothing to flight_ns. */
    int64_t flight_ns;
} RlTrafficPair;

typedef struct {
    GArray *ranks; /* int32_t, ascending: those with a selected lane in any of the runs. */
    GArray *pairs; /* RlTrafficPair, run after run, each by sender and then receiver. */
    int64_t count, n_backward;
} RlTraffic;

/* Sums the arrows that touch the range, are within the limits and have both lanes selected. Each
 * run has its own selection. */
RlTraffic *rl_traffic_compute(RlRun *const *runs, const RlSelection *selections, guint n_runs,
                              const RlArrowLimits *limits);
void rl_traffic_free(RlTraffic *traffic);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlTraffic, rl_traffic_free)

static inline const RlTrafficPair *rl_traffic_get_pair(const RlTraffic *traffic, size_t index) {
    return &g_array_index(traffic->pairs, RlTrafficPair, index);
}

static inline int32_t rl_traffic_get_rank(const RlTraffic *traffic, uint32_t place) {
    return g_array_index(traffic->ranks, int32_t, place);
}

/* -1 for the latency of a pair whose arrows all run backward. */
int64_t rl_traffic_get_value(const RlTrafficPair *pair, RlTrafficMetric metric);

/* A square part of the matrix, in places. */
typedef struct {
    uint32_t sender, receiver, n_ranks;
} RlTrafficWindow;

/* A block stands for its highest pair, so that one hot pair is not averaged away. */
typedef struct {
    uint32_t n_pairs;
    uint32_t peak_pair; /* The rest is set only if there are pairs. */
    int64_t peak;
} RlTrafficBlock;

/* Cuts a window into blocks of `step` ranks a side, n = ceil(n_ranks / step) each way. The block of
 * a run, row (sender) and column is at (run * n + row) * n + column. Free with g_free(). */
RlTrafficBlock *rl_traffic_merge(const RlTraffic *traffic, guint n_runs, RlTrafficMetric metric,
                                 RlTrafficWindow window, uint32_t step);

/* Returns how many arrows are received before they are sent, and gives the earliest by most. */
size_t rl_traffic_find_backward(const RlRun *run, RlArrow *worst);
