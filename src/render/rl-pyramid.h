/* The tiles of a strip at every zoom, kept only where they stand for many edges. What is missing is
 * quick to scan, so a frame's cost does not grow with the run. It never changes once built. */
#pragma once

#include "render/rl-strip.h"
#include "render/rl-tile.h"

typedef struct RlPyramid RlPyramid;

/* The number of edges from which a tile is worth keeping. */
size_t rl_pyramid_get_threshold(const RlStrip *strip);

/* NULL if *is_cancelled, which another thread may set atomically, became true. */
RlPyramid *rl_pyramid_new(const RlStrip *strip, size_t threshold, const gint *is_cancelled);
void rl_pyramid_free(RlPyramid *pyramid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlPyramid, rl_pyramid_free)

size_t rl_pyramid_get_n_bytes(const RlPyramid *pyramid);

typedef struct {
    int64_t block;
    RlTile *tile;
    RlSegment *segments;
    size_t n_segments;
} RlKeptTile;

/* Those within a grid, in time order. */
const RlKeptTile *rl_pyramid_find(const RlPyramid *pyramid, RlGrid grid, size_t *n_found);
