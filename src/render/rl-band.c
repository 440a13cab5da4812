#include "render/rl-band.h"

#include "base/rl-column.h"

enum { NONE = RL_MAX_SLOTS, MIXED = -1 };

void rl_band_pen_prepare(RlBandPen *pen) {
    const size_t n_cells = pen->grid.n_blocks * RL_BLOCK_CELLS;
    pen->cell_at = g_new(uint32_t, (size_t)pen->raster->width);
    uint32_t cell = 0;
    for (int x = 0; x < pen->raster->width; x++) {
        while (cell + 1 < n_cells && pen->columns[cell + 1] <= x)
            cell++;
        pen->cell_at[x] = cell;
    }
    /* The rounding of a stack follows the cell's number, so that shares hold on average and do not
     * shimmer while panning. */
    pen->dithers = g_new(uint16_t, n_cells);
    const uint64_t first = (uint64_t)pen->grid.first << RL_BLOCK_BITS;
    for (size_t i = 0; i < n_cells; i++)
        pen->dithers[i] = (uint16_t)((first + i) * UINT64_C(0x9e3779b97f4a7c15) >> 48);
}

void rl_band_pen_clear(RlBandPen *pen) {
    g_free(pen->columns);
    g_free(pen->cell_at);
    g_free(pen->dithers);
}

/* For each cell, the slot that reaches a level, or NONE. The level is lowered by the cell's dither,
 * which is scaled to less than `spread`. */
RL_WIDE_VECTORS static void find_slots(const RlBandPen *pen, const RlTile *const *tiles,
                                       int16_t level, uint16_t spread, int16_t *restrict found) {
    for (size_t block = 0; block < pen->grid.n_blocks; block++, found += RL_BLOCK_CELLS) {
        const RlTile *tile = tiles[block];
        const uint16_t *dithers = pen->dithers + block * RL_BLOCK_CELLS;
        int16_t slot = (int16_t)(tile->slots != 0 ? __builtin_ctzll(tile->slots) : NONE);
        int16_t needed[RL_BLOCK_CELLS];
        for (size_t i = 0; i < RL_BLOCK_CELLS; i++) {
            needed[i] = (int16_t)(level - (uint16_t)((uint32_t)dithers[i] * spread >> 16));
            found[i] = slot;
        }
        size_t row = 0;
        for (uint64_t rest = tile->slots; rest != 0; row++) {
            rest &= rest - 1;
            const int16_t step = (int16_t)((rest != 0 ? __builtin_ctzll(rest) : NONE) - slot);
#pragma GCC unroll 8
            for (size_t i = 0; i < RL_BLOCK_CELLS; i++)
                found[i] = (int16_t)(found[i] + (tile->levels[row][i] < needed[i] ? step : 0));
            slot = (int16_t)(slot + step);
        }
    }
}

static void paint_row(const RlBandPen *pen, const uint32_t *cell_at, const int16_t *slots, int y) {
    const RlRaster *raster = pen->raster;
    RlColor *restrict pixels = raster->pixels + (size_t)y * raster->stride;
    const int width = raster->width, left = CLAMP(pen->span_left, 0, width),
              right = CLAMP(pen->span_right, left, width);
#pragma GCC unroll 4
    for (int x = left; x < right; x++)
        pixels[x] = pen->colors[slots[cell_at[x]]];
    for (int x = left > 0 ? 0 : right; x < width; x = x + 1 == left ? right : x + 1)
        pixels[x] = slots[cell_at[x]] == NONE ? pen->ground : pen->colors[slots[cell_at[x]]];
}

static int32_t get_share(const RlTile *const *tiles, size_t cell, int slot) {
    return rl_tile_get_share(tiles[cell / RL_BLOCK_CELLS], cell % RL_BLOCK_CELLS,
                             slot == NONE ? RL_SLOT_IDLE : slot);
}

static uint32_t find_flag(const uint8_t *flags, size_t from, size_t end) {
    const uint8_t *found = memchr(flags + from, 1, end - from);
    return (uint32_t)(found ? (size_t)(found - flags) : end);
}

/* A cell that only holds the step from one wide stretch to the next is drawn as that step: its
 * pixels go to its neighbours. It then counts as empty. */
static void find_steps(const RlBandPen *pen, const RlTile *const *tiles, const int16_t *pure,
                       int16_t *lowest, uint32_t *cell_at, uint8_t *restrict flags) {
    const size_t n_cells = pen->grid.n_blocks * RL_BLOCK_CELLS;
    for (size_t i = 0; i < n_cells; i++)
        flags[i] = (pure[i] == MIXED) & (pure[i - 1] != MIXED) & (pure[i + 1] != MIXED) &
                   (pure[i - 1] != pure[i + 1]);
    for (uint32_t i = find_flag(flags, 1, n_cells - 1); i < n_cells - 1;
         i = find_flag(flags, i + 1, n_cells - 1)) {
        const int32_t before = get_share(tiles, i, pure[i - 1]);
        if (before + get_share(tiles, i, pure[i + 1]) != RL_TILE_FULL)
            continue;
        const int left = pen->columns[i], right = pen->columns[i + 1],
                  middle = left + (before * (right - left) + RL_TILE_FULL / 2) / RL_TILE_FULL;
        for (int x = MAX(left, 0); x < MIN(right, pen->raster->width); x++)
            cell_at[x] = x < middle ? i - 1 : i + 1;
        lowest[i] = NONE;
    }
}

/* A cell that holds any state gets a pixel, and one with nothing beside it half the height. */
static void paint_faint(const RlBandPen *pen, const RlTile *const *tiles, const int16_t *pure,
                        const int16_t *lowest, const int16_t *bottom_slots, int top, int bottom,
                        uint8_t *restrict flags) {
    const RlRaster *raster = pen->raster;
    const size_t n_cells = pen->grid.n_blocks * RL_BLOCK_CELLS;
    for (size_t i = 0; i < n_cells; i++)
        flags[i] = (lowest[i] != NONE) &
                   (((pure[i - 1] == NONE) & (pure[i + 1] == NONE)) | (bottom_slots[i] == NONE));
    for (size_t i = find_flag(flags, 0, n_cells); i < n_cells;
         i = find_flag(flags, i + 1, n_cells)) {
        const gboolean is_alone = pure[i - 1] == NONE && pure[i + 1] == NONE;
        if (pen->columns[i + 1] < 0 || pen->columns[i] > raster->width)
            continue;
        const int64_t filled =
            (int64_t)(RL_TILE_FULL - get_share(tiles, i, NONE)) * (bottom - top) / RL_TILE_FULL;
        /* The first and last cells may show less than half a pixel of themselves. */
        rl_raster_fill(
            raster, MIN(pen->columns[i], raster->width - 1),
            bottom - (is_alone ? MAX((bottom - top) / 2, 1) : 1), MAX(pen->columns[i + 1], 1),
            bottom - (is_alone ? (int)filled : 0),
            pen->colors[rl_tile_find_largest(tiles[i / RL_BLOCK_CELLS], i % RL_BLOCK_CELLS)]);
    }
}

void rl_band_paint(const RlBandPen *pen, const RlTile *const *tiles, gboolean is_one_lane, int top,
                   int bottom) {
    const RlRaster *raster = pen->raster;
    const size_t n_cells = pen->grid.n_blocks * RL_BLOCK_CELLS;
    const int64_t height = bottom - top;
    if (MIN(bottom, raster->height) <= MAX(top, 0))
        return;
    g_autofree int16_t *slots = g_new(int16_t, 3 * n_cells + 2);
    g_autofree uint8_t *flags = g_malloc(n_cells);
    int16_t *const lowest = slots + n_cells, *const pure = lowest + n_cells + 1;
    pure[-1] = pure[n_cells] = NONE;
    find_slots(pen, tiles, 1, 0, lowest);
    find_slots(pen, tiles, RL_TILE_FULL, 0, pure);
    for (size_t i = 0; i < n_cells; i++)
        pure[i] = (int16_t)(pure[i] == lowest[i] ? pure[i] : MIXED);
    g_autofree uint32_t *cell_at = g_memdup2(pen->cell_at, (size_t)raster->width * sizeof *cell_at);
    if (is_one_lane)
        find_steps(pen, tiles, pure, lowest, cell_at, flags);
    const uint16_t spread = (uint16_t)(RL_TILE_FULL / height);
    for (int y = MAX(top, 0); y < MIN(bottom, raster->height); y++) {
        find_slots(pen, tiles,
                   (int16_t)(((bottom - y) * (int64_t)RL_TILE_FULL + height - 1) / height), spread,
                   slots);
        paint_row(pen, cell_at, slots, y);
    }
    paint_faint(pen, tiles, pure, lowest, slots, top, bottom, flags);
}
