#pragma once

#include "render/rl-layout.h"
#include "render/rl-theme.h"

/* Draws a run's own clock in steps of 1, 2 or 5, at the edge of the rectangle that faces the lanes.
 * Where whole times would be too long, the first label gives a base and the rest count from it.
 * The rulers of two runs share a unit. Appends an RlRect to `labels` for each time that it writes.
 */
void rl_ruler_draw(RlScene *scene, const RlTheme *theme, const RlLayout *layout, guint run,
                   RlRect rect, GArray *labels);
