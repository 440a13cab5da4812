/* Draws the states of a panel. Each pixel column is divided among its colours by share of time. */
#pragma once

#include "render/rl-layout.h"
#include "render/rl-raster.h"
#include "render/rl-theme.h"

/* The visible part of a state that is wide enough to think of naming. */
typedef struct {
    RlRect rect;
    const char *name;
    RlColor color;
} RlWideState;

/* Paints one run's tracks. Either array may be NULL. Appends to `wide` each RlWideState, and to
 * `outliers`, as uint32_t, each track that is merged into a band of tracks unlike itself. */
void rl_states_draw(const RlTheme *theme, const RlLayout *layout, const RlPanelLayout *panel,
                    guint run, const RlRaster *raster, GArray *wide, GArray *outliers);

/* Writes the names that fit. Each has its state's colour behind it, so no arrow strikes it out. */
void rl_states_add_names(RlScene *scene, const GArray *wide);
