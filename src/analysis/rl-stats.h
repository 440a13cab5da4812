/* Exact time by category, for any range and any lanes. */
#pragma once

#include "analysis/rl-filter.h"
#include "model/rl-cursor.h"
#include "model/rl-run.h"

/* The part of a run that a command or a pane is about. */
typedef struct {
    RlFilter *filter; /* Borrowed; NULL for all lanes. */
    RlRange range;
} RlSelection;

static inline gboolean rl_selection_has_lane(const RlSelection *selection, const RlLane *lane) {
    return rl_filter_matches(selection->filter, lane->rank, lane->thread);
}

size_t rl_filter_count_lanes(const RlFilter *filter, const RlRun *run);

typedef struct {
    uint32_t lane; /* RL_NO_LANE in a sum over lanes. */
    uint32_t category;
    int64_t count;        /* States that touch the range. */
    int64_t inclusive_ns; /* While at least one is open, so recursion counts once. */
    int64_t exclusive_ns; /* While one is the innermost. */
} RlStatsRow;

/* Appends an RlStatsRow for each category that touches the range on a lane, in no set order. The
 * cursor is scratch space. */
void rl_stats_append_lane(GArray *rows, RlCursor *cursor, const RlRun *run, uint32_t lane,
                          RlRange range);

/* An array of RlStatsRow, most exclusive time first: summed over the lanes, or lane after lane. */
GArray *rl_stats_compute(const RlRun *run, const RlSelection *selection);
GArray *rl_stats_compute_by_lane(const RlRun *run, const RlSelection *selection);

/* By lane: a category's inclusive time in the whole run. RL_NO_CATEGORY gives zeros. */
int64_t *rl_stats_dup_inclusive(const RlRun *run, uint32_t category);

/* rl_stats_compute() of the whole run, worked out once and lent. For any thread. */
const GArray *rl_stats_get_totals(RlRun *run);
