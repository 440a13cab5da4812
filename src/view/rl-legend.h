/* The states in view with their shares of it, for the legend pane and for figures. */
#pragma once

#include "view/rl-view-state.h"

typedef struct {
    const char *name; /* Borrowed from a run. */
    RlColor color;
    RlFamily family;
    gboolean is_hidden, is_lit;
    /* Exclusive time over the visible time of the run's shown lanes; negative if it has none. */
    double shares[RL_MAX_RUNS];
} RlLegendEntry;

/* An array of RlLegendEntry, largest first. */
GArray *rl_legend_compute(const RlViewState *state);

typedef struct {
    const char *name; /* Borrowed from a run. */
    RlColor color;
    RlFamily family;
    uint64_t counts[RL_MAX_RUNS];
} RlLegendInstant;

/* An array of RlLegendInstant for the instants in view, most frequent first. */
GArray *rl_legend_compute_instants(const RlViewState *state);

/* An RlLegendEntry for each family among the states and instants, largest first. It is named by
 * the family's title and coloured like its largest member. */
GArray *rl_legend_sum_families(const GArray *entries, const GArray *instants);

/* "42 %", "0.3 %" or "< 0.1 %"; a dash for a negative share. */
char *rl_legend_dup_share(double share);
