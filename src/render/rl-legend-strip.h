/* The legend under a timeline: what can be seen in it, largest first, in centred rows. */
#pragma once

#include "render/rl-frame.h"

typedef struct RlLegendStrip RlLegendStrip;

/* What there is to list. Finding it takes the statistics of the view. */
typedef struct {
    GArray *states; /* RlLegendEntry; the names are the runs'. */
    guint symbols;
} RlLegendContents;

RlLegendContents rl_legend_contents_find(const RlViewState *state);
void rl_legend_contents_clear(RlLegendContents *contents);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlLegendContents, rl_legend_contents_clear)

/* Lays it out. What does not fit in max_height is counted in a last entry. */
RlLegendStrip *rl_legend_strip_new(RlScene *scene, const RlViewState *state,
                                   const RlLegendContents *contents, double width,
                                   double max_height);
void rl_legend_strip_free(RlLegendStrip *legend);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlLegendStrip, rl_legend_strip_free)

double rl_legend_strip_get_height(const RlLegendStrip *legend);
double rl_legend_strip_get_row_height(const RlScene *scene);

/* Whether a state that catches the eye is among those only counted. */
gboolean rl_legend_strip_lacks_large_state(const RlLegendStrip *legend);

/* The same for the key of the shaded waits, the critical path or the cause. */
gboolean rl_legend_strip_lacks_mark(const RlLegendStrip *legend);

void rl_legend_strip_draw(const RlLegendStrip *legend, const RlTheme *theme, RlPoint corner);
