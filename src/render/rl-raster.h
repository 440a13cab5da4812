/* The device pixels of a panel's lanes. Crowds are written straight into them, since cairo can
 * neither add up bars thinner than a pixel nor stroke thousands of lines in a frame's time. */
#pragma once

#include "render/rl-scene.h"

#include <math.h>
#include <wchar.h>

typedef struct {
    cairo_surface_t *surface;
    RlColor *pixels;
    int width, height;
    size_t stride; /* In pixels. */
    RlRect rect;
    double scale;
} RlRaster;

/* An image whose pixels are yet to be set, which saves cairo's clearing it. */
cairo_surface_t *rl_raster_new_image(cairo_format_t format, int width, int height);

/* All of an image, lying at a rectangle of the scene. */
RlRaster rl_raster_wrap(cairo_surface_t *image, RlRect rect, double scale);

/* The nearest pixel edge, kept to a little beyond the raster. */
static inline int rl_raster_get_column(const RlRaster *raster, double x) {
    return (int)floor(CLAMP((x - raster->rect.x) * raster->scale, -32768, 65536) + 0.5);
}

static inline int rl_raster_get_row(const RlRaster *raster, double y) {
    return (int)floor(CLAMP((y - raster->rect.y) * raster->scale, -65536, 65536) + 0.5);
}

/* The right and bottom edges are left out. What lies outside the raster is dropped. */
static inline void rl_raster_fill(const RlRaster *raster, int left, int top, int right, int bottom,
                                  RlColor color) {
    left = MAX(left, 0);
    right = MIN(right, raster->width);
    bottom = MIN(bottom, raster->height);
    G_STATIC_ASSERT(sizeof(wchar_t) == sizeof color);
    for (int y = MAX(top, 0); y < bottom && left < right; y++)
        wmemset((wchar_t *)raster->pixels + (size_t)y * raster->stride + left, (wchar_t)color,
                (size_t)(right - left));
}
