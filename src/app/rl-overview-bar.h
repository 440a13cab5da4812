/* The whole of each run in a strip, with the visible range as a frame that can be dragged. */
#pragma once

#include "view/rl-view.h"

#include <gtk/gtk.h>

#define RL_TYPE_OVERVIEW_BAR (rl_overview_bar_get_type())
G_DECLARE_FINAL_TYPE(RlOverviewBar, rl_overview_bar, RL, OVERVIEW_BAR, GtkWidget)

void rl_overview_bar_set_view(RlOverviewBar *self, RlView *view);
