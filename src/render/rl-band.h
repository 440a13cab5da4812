/* Turns one strip's tiles into pixels. Each column is divided among its colours by share of time.
 */
#pragma once

#include "render/rl-raster.h"
#include "render/rl-tile.h"

/* What the strips of one run in one panel have in common. */
typedef struct {
    const RlRaster *raster;
    RlGrid grid;
    int *columns;      /* The left pixel of each cell, and the right edge of the last. */
    uint32_t *cell_at; /* By pixel column. */
    uint16_t *dithers; /* By cell. */
    RlColor colors[RL_MAX_SLOTS + 1]; /* By slot; the last is for idle time. */
    int span_left, span_right;        /* Beyond these, the run has not begun or is over. */
    RlColor ground;
} RlBandPen;

/* Works out the rest from the raster, the grid and the columns, which the pen takes. */
void rl_band_pen_prepare(RlBandPen *pen);
void rl_band_pen_clear(RlBandPen *pen);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlBandPen, rl_band_pen_clear)

/* There is a tile for each block of the grid. */
void rl_band_paint(const RlBandPen *pen, const RlTile *const *tiles, gboolean is_one_lane, int top,
                   int bottom);
