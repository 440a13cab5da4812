/* A figure's legend: what can be seen in it, largest first, in centred rows. */
#pragma once

#include "render/rl-frame.h"

typedef struct RlFigureLegend RlFigureLegend;

/* Lays it out. What does not fit in max_height is counted in a last entry. */
RlFigureLegend *rl_figure_legend_new(RlScene *scene, const RlViewState *state, double width,
                                     double max_height);
void rl_figure_legend_free(RlFigureLegend *legend);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlFigureLegend, rl_figure_legend_free)

double rl_figure_legend_get_height(const RlFigureLegend *legend);
void rl_figure_legend_draw(const RlFigureLegend *legend, const RlTheme *theme, RlPoint corner);
