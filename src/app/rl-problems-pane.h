/* The runs' warnings and leftovers, as one list that leads to each. */
#pragma once

#include "view/rl-view.h"

#include <adwaita.h>

#define RL_TYPE_PROBLEMS_PANE (rl_problems_pane_get_type())
G_DECLARE_FINAL_TYPE(RlProblemsPane, rl_problems_pane, RL, PROBLEMS_PANE, AdwBin)

/* Once, before it is shown. */
void rl_problems_pane_set_view(RlProblemsPane *self, RlView *view);
