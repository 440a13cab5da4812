/* How each state fares from a first run to a second, instance by instance, on the lanes that both
 * have. On a lane that calls MPI, the gaps between states count as one more state. */
#pragma once

#include "analysis/rl-slowdown.h"
#include "analysis/rl-stats.h"

typedef struct {
    uint32_t key;      /* The same for a state on every lane. */
    uint32_t lane;     /* In the second run, as are the edges. */
    uint32_t category; /* RL_NO_CATEGORY for the gaps. */
    size_t counts[2];
    RlSlowdown fit;  /* Of the instances that both runs have; zero if there are none. */
    double extra_ns; /* Of those past the other run's last: the second's minus the first's. */
    uint32_t slow_edge, recovered_edge, extra_edge; /* Where they begin, or RL_NO_EDGE. */
} RlTrend;

/* Gives one array of RlTrend or two: from runs[0] to runs[1], and back. Each holds, lane after
 * lane, the states that take at least its min_ns on the lane in either run and that its second run
 * has there. */
void rl_trends_compute(const RlRun *const *runs, const RlSelection *selection, const double *min_ns,
                       guint n_ways, GArray **trends);

/* Whether the range leaves out a part of either run. */
static inline gboolean rl_trends_are_clipped(const RlRun *a, const RlRun *b, RlRange range) {
    return range.from_ns > MIN(a->span.from_ns, b->span.from_ns) ||
           range.to_ns < MAX(a->span.to_ns, b->span.to_ns);
}
