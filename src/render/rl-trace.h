/* Turns a raster back into rectangles, for the formats that hold vectors. */
#pragma once

#include "view/rl-color.h"

#include <cairo.h>

typedef struct {
    int32_t x, y, width, height; /* In the raster's pixels. */
    RlColor fill;
} RlTracedRect;

/* The RlTracedRect that tile the raster, those of one fill together and the lightest first. NULL
 * if it is so busy that it is better kept as an image. */
GArray *rl_trace_raster(cairo_surface_t *raster);

/* The index after the last rectangle that has the fill of the one at `first`. */
guint rl_trace_find_end(const GArray *rects, guint first);
