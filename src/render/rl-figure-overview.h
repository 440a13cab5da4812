/* The overview in a figure: the whole runs, with the timeline's range framed in them. */
#pragma once

#include "render/rl-scene.h"
#include "render/rl-theme.h"
#include "view/rl-view-state.h"

double rl_figure_overview_get_height(const RlScene *scene, const RlViewState *state);

/* The runs' letters go to the left of the corner. */
void rl_figure_overview_draw(RlScene *scene, const RlTheme *theme, const RlViewState *state,
                             RlPoint corner, double width);
