/* Draws the states of a panel. Each pixel column is divided among its colours by share of time. */
#pragma once

#include "render/rl-layout.h"
#include "render/rl-pyramid-store.h"
#include "render/rl-raster.h"
#include "render/rl-state-names.h"
#include "render/rl-theme.h"

/* Paints one run's tracks, and appends each RlWideState to `wide`. That and the store may be NULL.
 * FALSE if the picture is only a likeness, because the store has yet to build what it needs. */
gboolean rl_states_draw(const RlTheme *theme, const RlLayout *layout, const RlPanelLayout *panel,
                        guint run, const RlRaster *raster, RlPyramidStore *store, GArray *wide);
