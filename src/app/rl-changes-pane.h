/* The time that each state gained or lost from run A to run B, beside the lag per iteration. */
#pragma once

#include "view/rl-view.h"

#include <adwaita.h>

#define RL_TYPE_CHANGES_PANE (rl_changes_pane_get_type())
G_DECLARE_FINAL_TYPE(RlChangesPane, rl_changes_pane, RL, CHANGES_PANE, AdwBin)

/* Once, before it is shown. */
void rl_changes_pane_set_view(RlChangesPane *self, RlView *view);
