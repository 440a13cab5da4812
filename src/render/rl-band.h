/* Turns one band's cells into pixels. Each column is divided among its colours by share of time. */
#pragma once

#include "render/rl-cells.h"
#include "render/rl-raster.h"

typedef struct {
    const RlRaster *raster;
    RlGrid grid;
    const int *columns;    /* The left pixel of each cell, and the right edge of the last. */
    const RlColor *colors; /* By slot. */
} RlBandPen;

/* Takes all the cells, which hold the time of n_lanes lanes. */
void rl_band_paint(const RlBandPen *pen, RlCells *cells, size_t n_lanes, int top, int bottom);
