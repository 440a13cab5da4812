#pragma once

#include "render/rl-scene.h"

/* Writes a scene as SVG with real text and named groups, which cairo's own SVG lacks. A physical
 * one states its size in inches, the other in pixels. */
GBytes *rl_svg_write(RlScene *scene, gboolean is_physical);
