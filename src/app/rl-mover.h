/* Moves a view's selection without blocking the window. */
#pragma once

#include "view/rl-navigation.h"
#include "view/rl-view.h"

/* Works the move out on a worker and reveals where it leads, or rings the bell if that is nowhere.
 * Moves take effect in the order asked, each from where the one before ended. */
void rl_mover_go(RlView *view, RlMove move);
