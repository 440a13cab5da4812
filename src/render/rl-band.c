#include "render/rl-band.h"

static inline gboolean is_single(uint64_t slots) { return (slots & (slots - 1)) == 0; }

/* The one colour that fills a cell, or -1. */
static inline int get_pure_slot(const RlCell *cell, int64_t full_ns) {
    if (cell->slots == 0)
        return RL_SLOT_IDLE;
    const int slot = __builtin_ctzll(cell->slots);
    return is_single(cell->slots) && cell->times_ns[slot] == full_ns ? slot : -1;
}

/* A cell that only holds the step from one wide stretch to the next is drawn as that step. */
static gboolean paint_step(const RlBandPen *pen, const RlCell *cell, int before, int after,
                           int left, int right, int top, int bottom) {
    const int64_t full_ns = INT64_C(1) << pen->grid.shift;
    if (before < 0 || after < 0 || before == after ||
        cell->slots != (((UINT64_C(1) << before) | (UINT64_C(1) << after)) & ~UINT64_C(1)))
        return FALSE;
    const int64_t before_ns =
        before != RL_SLOT_IDLE ? cell->times_ns[before] : full_ns - cell->times_ns[after];
    const int middle = left + (int)((double)before_ns / (double)full_ns * (right - left) + 0.5);
    const RlColor *colors = pen->colors;
    if (before != RL_SLOT_IDLE)
        rl_raster_fill(pen->raster, left, top, middle, bottom, colors[before]);
    if (after != RL_SLOT_IDLE)
        rl_raster_fill(pen->raster, middle, top, right, bottom, colors[after]);
    return TRUE;
}

/* The rounding of the stack follows the cell's number, so that shares hold on average and do not
 * shimmer while panning. A cell that holds any state gets at least min_height pixels. */
static void paint_stack(const RlBandPen *pen, const RlCell *cell, size_t index, double full_ns,
                        int top, int bottom, int min_height) {
    const uint64_t number = (uint64_t)(pen->grid.from_ns >> pen->grid.shift) + index;
    const double dither = (double)((number * UINT64_C(0x9e3779b97f4a7c15)) >> 40) / (1 << 24);
    const RlColor *colors = pen->colors;
    /* The first and last cells may show less than half a pixel of themselves. */
    const int left = MIN(pen->columns[index], pen->raster->width - 1),
              right = MAX(pen->columns[index + 1], 1);
    const double px_per_ns = (bottom - top) / full_ns;
    double level = dither;
    int y = bottom, largest = __builtin_ctzll(cell->slots);
    for (uint64_t rest = cell->slots; rest != 0; rest &= rest - 1) {
        const int slot = __builtin_ctzll(rest);
        level += (double)cell->times_ns[slot] * px_per_ns;
        const int next_y = bottom - (int)CLAMP(level, 0, bottom - top);
        rl_raster_fill(pen->raster, left, next_y, right, y, colors[slot]);
        y = next_y;
        largest = cell->times_ns[slot] > cell->times_ns[largest] ? slot : largest;
    }
    if (bottom - y < min_height)
        rl_raster_fill(pen->raster, left, bottom - min_height, right, y, colors[largest]);
}

void rl_band_paint(const RlBandPen *pen, RlCells *cells, size_t n_lanes, int top, int bottom) {
    const RlRaster *raster = pen->raster;
    const int64_t full_ns = (int64_t)((uint64_t)n_lanes << pen->grid.shift);
    RlCell pair[2];
    rl_cells_take(cells, &pair[0]);
    int before = -1, own = get_pure_slot(&pair[0], full_ns);
    for (size_t i = 0, run_start = 0; i < pen->grid.n_cells; i++) {
        const RlCell *cell = &pair[i % 2];
        int after = -1;
        if (i + 1 < pen->grid.n_cells) {
            rl_cells_take(cells, &pair[(i + 1) % 2]);
            after = get_pure_slot(&pair[(i + 1) % 2], full_ns);
        }
        run_start = own == before ? run_start : i;
        if (own > RL_SLOT_IDLE && after != own) {
            rl_raster_fill(raster, pen->columns[run_start], top, pen->columns[i + 1], bottom,
                           pen->colors[own]);
        } else if (own < 0 && (n_lanes > 1 || !paint_step(pen, cell, before, after, pen->columns[i],
                                                          pen->columns[i + 1], top, bottom))) {
            const gboolean is_alone = before == RL_SLOT_IDLE && after == RL_SLOT_IDLE;
            paint_stack(pen, cell, i, (double)full_ns, top, bottom,
                        is_alone ? MAX((bottom - top) / 2, 1) : 1);
        }
        before = own;
        own = after;
    }
}
