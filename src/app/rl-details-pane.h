/* All that is known of the selected drawable. Its links and buttons activate the actions of
 * rl-window-inspect.h. */
#pragma once

#include "view/rl-view.h"

#include <adwaita.h>

#define RL_TYPE_DETAILS_PANE (rl_details_pane_get_type())
G_DECLARE_FINAL_TYPE(RlDetailsPane, rl_details_pane, RL, DETAILS_PANE, AdwBin)

/* Call once. */
void rl_details_pane_set_view(RlDetailsPane *self, RlView *view);
