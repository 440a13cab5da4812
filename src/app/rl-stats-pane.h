/* Exact statistics of the selected range, else the visible one. */
#pragma once

#include "view/rl-view.h"

#include <adwaita.h>

#define RL_TYPE_STATS_PANE (rl_stats_pane_get_type())
G_DECLARE_FINAL_TYPE(RlStatsPane, rl_stats_pane, RL, STATS_PANE, AdwBin)

/* Once, before it is shown. */
void rl_stats_pane_set_view(RlStatsPane *self, RlView *view);

/* Writes the rows shown as TSV, on a worker. The pane tells how it went. */
void rl_stats_pane_save(RlStatsPane *self, const char *path);
