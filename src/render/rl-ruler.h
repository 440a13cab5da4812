#pragma once

#include "base/rl-time.h"
#include "render/rl-scene.h"
#include "render/rl-theme.h"

/* Draws ticks in steps of 1, 2 or 5 for a range, at the edge of the rectangle that faces the lanes.
 * Where whole times would be too long, the first label gives a base and the rest count from it. */
void rl_ruler_draw(RlScene *scene, const RlTheme *theme, RlRect rect, RlRange range,
                   gboolean is_below);
