/* Draws the states of a panel. Each pixel column is divided among its colours by share of time. */
#pragma once

#include "render/rl-layout.h"
#include "render/rl-raster.h"
#include "render/rl-theme.h"

/* Fills the raster, and adds to the scene the names that fit inside their states. Appends to
 * `outliers`, as uint32_t, each track that is merged into a band of tracks unlike itself. */
void rl_states_draw(RlScene *scene, const RlTheme *theme, const RlLayout *layout,
                    const RlPanelLayout *panel, const RlRaster *raster, GArray *outliers);
