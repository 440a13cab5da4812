#pragma once

#include "render/rl-theme.h"
#include "view/rl-view-state.h"

#include <cairo.h>

/* A new image of the whole of each run, one above the other, with all its shown lanes stacked into
 * one band by share of time. */
cairo_surface_t *rl_overview_draw(const RlViewState *state, const RlTheme *theme, int width,
                                  int height);
