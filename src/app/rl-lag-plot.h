/* Plots how much longer each iteration takes in run B than in run A. A click, or the arrow keys,
 * go to an iteration. */
#pragma once

#include "view/rl-view.h"

#include <adwaita.h>

#define RL_TYPE_LAG_PLOT (rl_lag_plot_get_type())
G_DECLARE_FINAL_TYPE(RlLagPlot, rl_lag_plot, RL, LAG_PLOT, GtkWidget)

/* Once, before it is shown. */
void rl_lag_plot_set_view(RlLagPlot *self, RlView *view);
