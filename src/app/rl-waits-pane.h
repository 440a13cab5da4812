/* Efficiency, the causes of waiting and the critical path of the selected range, else the whole
 * runs. */
#pragma once

#include "view/rl-view.h"

#include <adwaita.h>

#define RL_TYPE_WAITS_PANE (rl_waits_pane_get_type())
G_DECLARE_FINAL_TYPE(RlWaitsPane, rl_waits_pane, RL, WAITS_PANE, AdwBin)

/* Once, before it is shown. */
void rl_waits_pane_set_view(RlWaitsPane *self, RlView *view);

/* A narrow pane keeps it out of sight until asked. */
void rl_waits_pane_show_efficiency(RlWaitsPane *self);
