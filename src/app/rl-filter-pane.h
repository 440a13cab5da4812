/* The side pane in which a rank and thread filter is typed.
 *
 * The property "filter" is a borrowed RlFilter*, or NULL for none; the pane takes its own
 * reference. It follows the entry while that holds a valid expression, and becomes NULL for one
 * with no pattern. Setting another filter replaces the entry's text. */
#pragma once

#include <adwaita.h>

#define RL_TYPE_FILTER_PANE (rl_filter_pane_get_type())
G_DECLARE_FINAL_TYPE(RlFilterPane, rl_filter_pane, RL, FILTER_PANE, AdwBin)

/* Shows how many of each run's lanes pass the filter. Both arrays have n_runs items, run A first,
 * and are not kept. With no runs there is no count. */
void rl_filter_pane_set_counts(RlFilterPane *self, guint n_runs, const guint *n_matching,
                               const guint *n_lanes);
