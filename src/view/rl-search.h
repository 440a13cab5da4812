/* The states and instants that the palette lights, on the shown lanes of all runs. Both functions
 * may read whole runs. */
#pragma once

#include "view/rl-view-state.h"

uint64_t rl_search_count(const RlViewState *state, guint run);

/* The match after (1) or before (-1) an item in the view's time, going round at the ends. Matches
 * at one time go by run and lane. Without an item in sight, it starts from the edge of the view.
 * RL_ITEM_NONE if nothing matches. */
RlItem rl_search_step(const RlViewState *state, const RlItem *from, int direction);
