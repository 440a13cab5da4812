/* A button whose popover takes a time or a range to go to. */
#pragma once

#include "view/rl-view.h"

#include <adwaita.h>

#define RL_TYPE_GO_TO (rl_go_to_get_type())
G_DECLARE_FINAL_TYPE(RlGoTo, rl_go_to, RL, GO_TO, AdwBin)

/* The view must outlast the button's window. */
void rl_go_to_set_view(RlGoTo *self, RlView *view);
void rl_go_to_start(RlGoTo *self);
