/* The lanes of one run that are drawn together as one row, and how to scan them into cells. */
#pragma once

#include "render/rl-projection.h"
#include "render/rl-segments.h"

typedef struct {
    uint32_t lane;
    int32_t depth; /* Or RL_INNERMOST. */
} RlStripLane;

typedef struct {
    RlRun *run;
    RlPalette *palette;
    const uint8_t *slots; /* The palette's for this run. */
    const RlStripLane *lanes;
    size_t n_lanes;
} RlStrip;

/* Gives each lane's edges within a grid, and returns their number. */
size_t rl_strip_cut(const RlStrip *strip, RlGrid grid, RlStretch *stretches);

/* Whether one of the lanes shows anything but its innermost states. */
static inline gboolean rl_strip_needs_projection(const RlStrip *strip, size_t lane) {
    return strip->palette->is_partial || strip->lanes[lane].depth != RL_INNERMOST;
}

/* Scratch space for one thread. Zero it, and make the cells. */
typedef struct {
    RlCells *cells;
    RlProjection projection;
    RlColumn tops;
} RlScanner;

void rl_scanner_clear(RlScanner *scanner);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlScanner, rl_scanner_clear)

/* Fills the scanner's cells from stretches that are cut to the grid. A strip of one lane also adds
 * to the segments. */
void rl_strip_scan(const RlStrip *strip, const RlStretch *stretches, RlGrid grid,
                   RlScanner *scanner, RlColumn *segments);

/* A likeness of a block, from a few edges of one lane. Its cost does not depend on the run. */
void rl_strip_sample(const RlStrip *strip, RlGrid block_grid, RlScanner *scanner, RlBlock *block);
