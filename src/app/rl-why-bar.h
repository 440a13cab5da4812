/* Tells the chain of waits that is lit on the timeline. It shows only while there is a question. */
#pragma once

#include "view/rl-view.h"

#include <adwaita.h>

#define RL_TYPE_WHY_BAR (rl_why_bar_get_type())
G_DECLARE_FINAL_TYPE(RlWhyBar, rl_why_bar, RL, WHY_BAR, AdwBin)

/* Once, before it is shown. */
void rl_why_bar_set_view(RlWhyBar *self, RlView *view);

/* Lights the chain, and brings it into sight as soon as it is known. */
void rl_why_bar_ask(RlWhyBar *self, const RlQuestion *why);

/* Selects the work at the chain's end, if a chain is lit. */
void rl_why_bar_go_to_cause(RlWhyBar *self);

void rl_why_bar_close(RlWhyBar *self);
