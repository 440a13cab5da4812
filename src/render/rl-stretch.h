/* The edges of a lane that lie in some range of time. */
#pragma once

#include "model/rl-lane.h"

typedef struct {
    const RlLane *lane;
    size_t first, n_edges;
    const uint16_t *tops; /* After each edge, in the lane's numbering, and unchecked. */
    uint16_t top_before;
    gboolean is_projected; /* An edge that leaves the top as it was does not part two states. */
} RlStretch;

static inline RlStretch rl_stretch_whole(const RlLane *lane) {
    return (RlStretch){lane, 0, lane->n_categories > 0 ? lane->n_edges : 0, lane->top, 0, FALSE};
}

/* The run's number for one of the tops, or RL_NO_CATEGORY. */
static inline uint32_t rl_stretch_get_category(const RlStretch *stretch, uint32_t top) {
    return top - 1 < stretch->lane->n_categories ? stretch->lane->categories[top - 1]
                                                 : RL_NO_CATEGORY;
}

/* Cuts each stretch to the edges from one time up to, not including, another. Returns how many are
 * left in all. */
size_t rl_stretches_cut(RlStretch *stretches, size_t n, int64_t from_ns, int64_t end_ns);
