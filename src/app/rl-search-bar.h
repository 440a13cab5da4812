/* Searches states and instants by name. It takes no room until it is started. */
#pragma once

#include "view/rl-view.h"

#include <adwaita.h>

#define RL_TYPE_SEARCH_BAR (rl_search_bar_get_type())
G_DECLARE_FINAL_TYPE(RlSearchBar, rl_search_bar, RL, SEARCH_BAR, AdwBin)

/* Call once. */
void rl_search_bar_set_view(RlSearchBar *self, RlView *view);

/* Shows the bar and gives it the keyboard. The text of the last search is offered again. */
void rl_search_bar_start(RlSearchBar *self);

/* Shows the search that the view was given from elsewhere, or closes if it has none. */
void rl_search_bar_restore(RlSearchBar *self);
