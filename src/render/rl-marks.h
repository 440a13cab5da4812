/* Draws what has no length: instants hang from the top of their lane, and leftovers stand on its
 * bottom. In a run that was cut short, what was still open is hatched to the end. */
#pragma once

#include "render/rl-layout.h"
#include "render/rl-raster.h"
#include "render/rl-theme.h"

/* FALSE if, in a hurry, some lanes of a crowded band were passed over. */
gboolean rl_marks_draw(const RlTheme *theme, const RlLayout *layout, const RlPanelLayout *panel,
                       const RlRaster *raster, gboolean is_hurried);

/* A mark's height in a band. */
static inline double rl_marks_get_size(const RlBand *band) {
    return CLAMP((band->bottom - band->top) / 3, 2, 7);
}
