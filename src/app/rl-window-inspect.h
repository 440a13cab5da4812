#pragma once

#include "app/rl-window.h"

/* Adds the actions that move the selection from one drawable to another. */
void rl_window_add_inspect_actions(RlWindow *self);
