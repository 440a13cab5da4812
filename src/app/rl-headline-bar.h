/* Says in words how two runs differ, with links into the timeline. The link to the changed
 * attributes activates "win.show-attributes". */
#pragma once

#include "view/rl-view.h"

#include <adwaita.h>

#define RL_TYPE_HEADLINE_BAR (rl_headline_bar_get_type())
G_DECLARE_FINAL_TYPE(RlHeadlineBar, rl_headline_bar, RL, HEADLINE_BAR, AdwBin)

/* Once, before it is shown. */
void rl_headline_bar_set_view(RlHeadlineBar *self, RlView *view);
