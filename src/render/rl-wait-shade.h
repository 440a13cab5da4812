/* Hatches the part of each call that is waiting. */
#pragma once

#include "render/rl-layout.h"
#include "render/rl-raster.h"
#include "render/rl-theme.h"

/* Call it between the states and the arrows. FALSE if, in a hurry, a crowded band was shaded by
 * some of its lanes. Nothing is drawn before the run's waits are known. */
gboolean rl_wait_shade_draw(const RlTheme *theme, const RlLayout *layout,
                            const RlPanelLayout *panel, guint run, const RlRaster *raster,
                            gboolean is_hurried);

/* For the legend. The rectangle lies on device pixels. */
void rl_wait_shade_add_sample(RlScene *scene, const RlTheme *theme, RlRect rect);
