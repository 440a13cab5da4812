/* Lists the states in view, largest first, each with its share of the visible time. */
#pragma once

#include "view/rl-view.h"

#include <adwaita.h>

#define RL_TYPE_LEGEND_PANE (rl_legend_pane_get_type())
G_DECLARE_FINAL_TYPE(RlLegendPane, rl_legend_pane, RL, LEGEND_PANE, AdwBin)

void rl_legend_pane_set_view(RlLegendPane *self, RlView *view);
