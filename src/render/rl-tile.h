/* A block of cells, boiled down to what painting needs. Every picture is painted from tiles, so it
 * is the same whether they were kept or have just been scanned. */
#pragma once

#include "render/rl-cells.h"

enum { RL_TILE_FULL = 1 << 14 };

typedef struct {
    uint64_t slots; /* Bits. */
    /* A row for each of those slots: the share of a cell, out of RL_TILE_FULL, that it and the
     * slots below it take. A cell that holds any state has a last level of at least 1. */
    int16_t levels[][RL_BLOCK_CELLS];
} RlTile;

static inline size_t rl_tile_get_size(uint64_t slots) {
    return sizeof(RlTile) + (size_t)__builtin_popcountll(slots) * sizeof(int16_t[RL_BLOCK_CELLS]);
}

/* Fills in a tile that has room for the block's slots. */
void rl_tile_fill(RlTile *tile, const RlBlock *block, int shift, size_t n_lanes);

/* Out of RL_TILE_FULL. The idle slot has what the others leave. */
int32_t rl_tile_get_share(const RlTile *tile, size_t cell, int slot);

/* The slot, other than the idle one, with the largest share. */
int rl_tile_find_largest(const RlTile *tile, size_t cell);
