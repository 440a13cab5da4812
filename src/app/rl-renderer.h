/* Draws frames on a thread of its own. While one is being drawn, only the latest request waits.
 * A frame that cut corners is followed by a whole one once the view rests. */
#pragma once

#include "render/rl-screen.h"

#include <gtk/gtk.h>

/* Runs on the main thread, and takes both. */
typedef void (*RlFrameReady)(RlFrame *frame, GdkTexture *texture, gpointer data);

typedef struct RlRenderer RlRenderer;

RlRenderer *rl_renderer_new(RlFrameReady on_ready, gpointer data);

/* Waits for the frame in progress, and drops it. */
void rl_renderer_free(RlRenderer *renderer);

void rl_renderer_request(RlRenderer *renderer, const RlViewState *state, const RlCanvas *canvas);

/* Whether the last request's final frame has yet to arrive. */
gboolean rl_renderer_is_busy(const RlRenderer *renderer);

/* Takes an ARGB32 image without copying it, on any thread. NULL if the image is in error. */
GdkTexture *rl_texture_new_take(cairo_surface_t *image);
