/* How long the states of one name, or the messages of one tag, take. The functions read whole
 * runs, so the window calls them on a worker. */
#pragma once

#include "analysis/rl-filter.h"
#include "model/rl-run.h"

enum { RL_N_DURATION_BINS = 40 };

typedef struct {
    const char *name; /* Of states; NULL for arrows. */
    uint32_t flags;   /* An arrow's, and its tag. */
    int32_t tag;
} RlKind;

static inline gboolean rl_kind_has_arrow(const RlKind *kind, const RlArrow *arrow) {
    return arrow->flags == kind->flags && arrow->tag == kind->tag;
}

typedef struct {
    uint64_t count;
    uint64_t n_longer, n_equal; /* Than the duration that was asked about. */
    int64_t shortest_ns, longest_ns, mean_ns;
    /* The longest one, and the earliest of several: a state's lane and begin, or an arrow. */
    uint32_t longest_lane, longest_edge;
    const RlArrow *longest_arrow;
} RlDurations;

/* Covers the lanes that pass the filter, which may be NULL, and the arrows between two of them. */
RlDurations rl_durations_compute(const RlRun *run, const RlFilter *filter, const RlKind *kind,
                                 int64_t own_ns);

typedef struct {
    int64_t shortest_ns, longest_ns;
    gboolean is_logarithmic;
} RlDurationScale;

/* Logarithmic where the durations span so much that even bins would put most of them in one. */
RlDurationScale rl_duration_scale_fit(int64_t shortest_ns, int64_t longest_ns);

/* From 0 for the shortest to 1 for the longest; 0.5 if they are equal. */
double rl_duration_scale_place(const RlDurationScale *scale, int64_t duration_ns);

/* Adds each duration to one of RL_N_DURATION_BINS counts. */
void rl_durations_bin(const RlRun *run, const RlFilter *filter, const RlKind *kind,
                      const RlDurationScale *scale, uint64_t *bins);

/* The part of a state during which none that began after it is open. */
int64_t rl_durations_get_self(const RlLane *lane, const RlState *state);
