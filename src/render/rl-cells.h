/* The picture of the states is defined on cells. A cell is an aligned power of two of nanoseconds,
 * one to two pixels wide, and holds the exact time that some lanes spend in each colour slot. Cells
 * come in aligned blocks. */
#pragma once

#include "render/rl-stretch.h"
#include "view/rl-palette.h"

enum {
    RL_BLOCK_BITS = 6,
    RL_BLOCK_CELLS = 1 << RL_BLOCK_BITS,
    RL_MAX_CELL_SHIFT = 54, /* Keeps the ends of all blocks within 64 bits. */
};

typedef struct {
    int shift;     /* A cell is 2^shift nanoseconds. */
    int64_t first; /* Block 0 starts at time 0. */
    size_t n_blocks;
} RlGrid;

/* The blocks that cover a range of a run's clock drawn n_pixels wide. */
RlGrid rl_grid_cover(RlRange range, size_t n_pixels);

/* Where a cell starts. The grid's first is 0. */
static inline int64_t rl_grid_get_time(RlGrid grid, size_t cell) {
    return (int64_t)((((uint64_t)grid.first << RL_BLOCK_BITS) + cell) << grid.shift);
}

static inline int64_t rl_grid_get_end(RlGrid grid) {
    return rl_grid_get_time(grid, grid.n_blocks * RL_BLOCK_CELLS);
}

/* Slots are bits here, and the idle one is left out. */
typedef struct {
    uint64_t slots;                                  /* At least those that occur. */
    uint64_t begun[RL_BLOCK_CELLS];                  /* Those entered, if for no time at all. */
    uint64_t times_ns[RL_MAX_SLOTS][RL_BLOCK_CELLS]; /* Set for `slots` alone. */
} RlBlock;

/* Makes a block of twice as long cells out of two. Call it for half 0 and then for half 1. */
void rl_block_fold(RlBlock *whole, size_t half, const RlBlock *part);

/* Adds up lanes. One serves grid after grid, on one thread. */
typedef struct RlCells RlCells;

RlCells *rl_cells_new(size_t max_blocks, size_t n_slots);
void rl_cells_free(RlCells *cells);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlCells, rl_cells_free)

/* All blocks of the grid before must have been taken. */
void rl_cells_start(RlCells *cells, RlGrid grid);

/* The stretch is cut to the grid. The slots go by the run's category. */
void rl_cells_add(RlCells *cells, const RlStretch *stretch, const uint8_t *slots);

/* Takes the next block out. */
void rl_cells_take(RlCells *cells, RlBlock *block);
