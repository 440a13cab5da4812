/* The legend under a timeline: what can be seen in it, largest first, in centred rows. */
#pragma once

#include "render/rl-frame.h"

typedef struct RlLegendStrip RlLegendStrip;

/* Lays it out. What does not fit in max_height is counted in a last entry. */
RlLegendStrip *rl_legend_strip_new(RlScene *scene, const RlViewState *state, double width,
                                   double max_height);
void rl_legend_strip_free(RlLegendStrip *legend);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlLegendStrip, rl_legend_strip_free)

double rl_legend_strip_get_height(const RlLegendStrip *legend);
void rl_legend_strip_draw(const RlLegendStrip *legend, const RlTheme *theme, RlPoint corner);
