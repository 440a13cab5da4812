/* A window's picture of a view, frame after frame: the timeline above a line of legend. It keeps
 * what makes the next frame quick, and stays on the thread that draws with it. */
#pragma once

#include "render/rl-frame.h"

typedef struct {
    int width, height, scale;
    gboolean is_dark;
    const char *font_family; /* Interned. */
    double font_size;
} RlCanvas;

typedef struct RlScreen RlScreen;

/* The store is borrowed, and may be NULL. */
RlScreen *rl_screen_new(RlPyramidStore *pyramids);
void rl_screen_free(RlScreen *screen);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlScreen, rl_screen_free)

typedef struct {
    RlFrame *frame;
    cairo_surface_t *image;
    gboolean is_stale; /* Something was left out, or taken from an earlier view, for the hurry. */
} RlPicture;

/* In a hurry, the legend, the outliers and a difference map may not hold up the frame. */
RlPicture rl_screen_draw(RlScreen *screen, const RlViewState *state, const RlCanvas *canvas,
                         gboolean is_hurried);

void rl_picture_clear(RlPicture *picture);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlPicture, rl_picture_clear)
