#pragma once

#include "render/rl-scene.h"

/* Paints a scene with cairo, whose user unit must be the logical pixel. */
void rl_paint_scene(RlScene *scene, cairo_t *cr);

/* Paints it into a new image at the scene's scale. Check the surface's status. */
cairo_surface_t *rl_paint_image(RlScene *scene);

/* The same, over an image of that size. */
void rl_paint_over(RlScene *scene, cairo_surface_t *image);

/* A raster with its patterns painted in. The caller destroys it. */
cairo_surface_t *rl_paint_bake_raster(const RlScene *scene, const RlSceneItem *item);

/* NULL if the surface is in error. */
GBytes *rl_paint_encode_png(cairo_surface_t *image);
