/* Draws a panel's arrows: singly with heads while they can be told apart, and beyond that as a
 * faint, even sample that never buries the states. */
#pragma once

#include "render/rl-layout.h"
#include "render/rl-raster.h"
#include "render/rl-theme.h"

/* An arrow cut to its panel. A stub stands for one whose other end is on a hidden lane. */
typedef struct {
    RlArrow arrow;
    guint run;
    RlPoint from, to;
    gboolean has_head;
    gboolean is_stub;
} RlPlacedArrow;

typedef struct {
    uint32_t
        rarity; /* One in 2^rarity is drawn. Pass the last frame's back, to keep a pan steady. */
    size_t n_drawn;
    size_t n_in_view; /* 0 if it is unknown, because arrows are thinned and lanes are hidden. */
} RlArrowTally;

/* Appends to `singles`, as RlPlacedArrow, those that are drawn singly and can be pointed at. */
void rl_arrow_layer_draw(RlScene *scene, const RlTheme *theme, const RlLayout *layout,
                         const RlPanelLayout *panel, guint r, const RlRaster *raster,
                         RlArrowTally *tally, GArray *singles);

/* FALSE if no part of the arrow is in the panel. */
gboolean rl_arrow_layer_place(const RlLayout *layout, const RlPanelLayout *panel, guint run,
                              const RlArrow *arrow, RlPlacedArrow *placed);

void rl_arrow_layer_add(RlScene *scene, const RlPlacedArrow *placed, double width, RlColor color);
