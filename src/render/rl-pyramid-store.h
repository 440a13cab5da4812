/* The pyramids of the strips that a window shows. They are built in the background, and a frame
 * uses those that are ready. One thread at a time draws from a store. */
#pragma once

#include "render/rl-pyramid.h"
#include "view/rl-view-state.h"

typedef struct RlPyramidStore RlPyramidStore;

/* The function, which may be NULL, runs on a worker whenever all that was asked for is built. */
RlPyramidStore *rl_pyramid_store_new(void (*on_built)(gpointer data), gpointer data);
void rl_pyramid_store_free(RlPyramidStore *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlPyramidStore, rl_pyramid_store_free)

/* Lent until the frame ends. NULL if the strip is too small to need one, or it is yet to come. */
const RlPyramid *rl_pyramid_store_find(RlPyramidStore *store, const RlStrip *strip,
                                       gboolean *is_to_come);

/* Starts on what the frame lacked, and lets go of what is no longer of use. */
void rl_pyramid_store_end_frame(RlPyramidStore *store, const RlViewState *state);

/* For any thread. */
gboolean rl_pyramid_store_is_building(RlPyramidStore *store);

size_t rl_pyramid_store_get_n_bytes(const RlPyramidStore *store);
