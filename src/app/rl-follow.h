/* Takes the view to where a comparison's link points. */
#pragma once

#include "analysis/rl-headline.h"
#include "view/rl-view.h"

/* `source` is the state that the link was made for. Nothing happens if the view has other runs by
 * now, or if the link points at no place in them. */
void rl_follow_link(RlView *view, const RlViewState *source, const RlLink *link);
