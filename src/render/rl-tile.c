#include "render/rl-tile.h"

#include "base/rl-column.h"

enum { PRECISION = 17 };

/* States that take no time still show. */
static void mark_instants(RlTile *tile, const RlBlock *block, const uint64_t *totals_ns) {
    const int n_rows = __builtin_popcountll(block->slots);
    for (size_t i = 0; i < RL_BLOCK_CELLS; i++) {
        const uint64_t begun = block->begun[i];
        if (totals_ns[i] != 0 || begun == 0)
            continue;
        for (int row = __builtin_popcountll(block->slots & (begun - 1) & ~begun); row < n_rows;
             row++)
            tile->levels[row][i] = 1;
    }
}

RL_WIDE_VECTORS static void fill(RlTile *restrict tile, const RlBlock *restrict block, int shift,
                                 size_t n_lanes) {
    /* Times lose their low bits, so that the product fits. Each step rounds up, so that no time is
     * too short to count, and a full cell is full. */
    const uint64_t full_ns = MAX((uint64_t)n_lanes << shift, 1);
    const int dropped = MAX((int)g_bit_storage(full_ns) - PRECISION, 0);
    const uint64_t lost = (UINT64_C(1) << dropped) - 1, full = MAX((full_ns + lost) >> dropped, 1);
    const uint32_t factor = (uint32_t)((((uint64_t)RL_TILE_FULL << PRECISION) + full - 1) / full);
    uint64_t totals_ns[RL_BLOCK_CELLS] = {0};
    tile->slots = block->slots;
    size_t row = 0;
    for (uint64_t rest = block->slots; rest != 0; rest &= rest - 1, row++) {
        const uint64_t *times_ns = block->times_ns[__builtin_ctzll(rest)];
        for (size_t i = 0; i < RL_BLOCK_CELLS; i++) {
            totals_ns[i] += times_ns[i];
            const uint32_t total = (uint32_t)((totals_ns[i] + lost) >> dropped);
            const int16_t level = (int16_t)((total * factor + (1U << PRECISION) - 1) >> PRECISION);
            tile->levels[row][i] = MIN(level, (int16_t)RL_TILE_FULL);
        }
    }
    uint64_t unseen = 0;
    for (size_t i = 0; i < RL_BLOCK_CELLS; i++)
        unseen |= block->begun[i] & -(uint64_t)(totals_ns[i] == 0);
    if (unseen != 0)
        mark_instants(tile, block, totals_ns);
}

void rl_tile_fill(RlTile *tile, const RlBlock *block, int shift, size_t n_lanes) {
    fill(tile, block, shift, n_lanes);
}

int32_t rl_tile_get_share(const RlTile *tile, size_t cell, int slot) {
    if (slot == RL_SLOT_IDLE)
        return RL_TILE_FULL -
               (tile->slots != 0 ? tile->levels[__builtin_popcountll(tile->slots) - 1][cell] : 0);
    if (!(tile->slots >> slot & 1))
        return 0;
    const int row = __builtin_popcountll(tile->slots & ((UINT64_C(1) << slot) - 1));
    return tile->levels[row][cell] - (row > 0 ? tile->levels[row - 1][cell] : 0);
}

int rl_tile_find_largest(const RlTile *tile, size_t cell) {
    int largest = RL_SLOT_IDLE;
    int32_t most = 0, below = 0;
    size_t row = 0;
    for (uint64_t rest = tile->slots; rest != 0; rest &= rest - 1, row++) {
        const int32_t share = tile->levels[row][cell] - below;
        largest = share > most ? __builtin_ctzll(rest) : largest;
        most = MAX(most, share);
        below += share;
    }
    return largest;
}
