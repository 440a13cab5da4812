#include "render/rl-cells.h"

/* A segment adds its ends to their cells, and is counted through the cells between them as a step
 * up and a step down, so its cost does not depend on its width. */
struct RlCells {
    RlGrid grid;
    size_t n_slots;
    int64_t *parts_ns; /* By cell, then slot. */
    int32_t *steps;
    uint64_t *touched; /* By cell: bits of the slots with a part or a step. */

    size_t next;
    int32_t n_covering[RL_MAX_SLOTS]; /* The lanes that spend all of the next cell in a slot. */
    uint64_t covered;
    RlColumn lane_slots;
};

RlGrid rl_grid_cover(RlRange range, size_t n_pixels) {
    int shift = 0;
    while ((uint64_t)(range.to_ns - range.from_ns - 1) >> shift >= n_pixels)
        shift++;
    const int64_t first = range.from_ns >> shift, last = range.to_ns >> shift;
    return (RlGrid){shift, (int64_t)((uint64_t)first << shift), (size_t)(last - first) + 1};
}

RlCells *rl_cells_new(RlGrid grid, size_t n_slots) {
    RlCells *cells = g_new0(RlCells, 1);
    cells->grid = grid;
    cells->n_slots = n_slots;
    /* One more cell takes what ends exactly where the grid does. */
    cells->parts_ns = g_new0(int64_t, (grid.n_cells + 1) * n_slots);
    cells->steps = g_new0(int32_t, (grid.n_cells + 1) * n_slots);
    cells->touched = g_new0(uint64_t, grid.n_cells + 1);
    return cells;
}

void rl_cells_free(RlCells *cells) {
    g_free(cells->parts_ns);
    g_free(cells->steps);
    g_free(cells->touched);
    g_free(cells->lane_slots.data);
    g_free(cells);
}

/* Times count from the grid's start. The segment crosses at least one boundary. */
static void add_across(RlCells *cells, uint8_t slot, uint64_t from, uint64_t to) {
    const int shift = cells->grid.shift;
    const size_t first = from >> shift, last = to >> shift, n_slots = cells->n_slots;
    const uint64_t bit = UINT64_C(1) << slot, rest = to - (last << shift);
    cells->parts_ns[first * n_slots + slot] += (int64_t)(((first + 1) << shift) - from);
    cells->parts_ns[last * n_slots + slot] += (int64_t)rest;
    cells->touched[first] |= bit;
    cells->touched[last] |= rest > 0 ? bit : 0;
    if (last > first + 1) {
        cells->steps[first * n_slots + slot]++;
        cells->steps[(last - 1) * n_slots + slot]--;
        cells->touched[last - 1] |= bit;
    }
}

void rl_cells_add_lane(RlCells *cells, const RlCellsLane *input) {
    const RlLane lane = *input->lane;
    cells->lane_slots.length = 0;
    uint8_t *slots = rl_column_grow(&cells->lane_slots, lane.n_categories + 1, 1);
    slots[0] = RL_SLOT_IDLE;
    for (size_t i = 0; i < lane.n_categories; i++)
        slots[i + 1] = input->slots[lane.categories[i]];

    const RlGrid grid = cells->grid;
    const uint64_t length = (uint64_t)grid.n_cells << grid.shift;
    const size_t first = rl_lane_edges_before(&lane, grid.from_ns), n_slots = cells->n_slots;
    int64_t *const parts_ns = cells->parts_ns, *const totals_ns = input->totals_ns;
    uint64_t *const touched = cells->touched;
    uint32_t top = first > 0 ? rl_lane_get_top(&lane, first - 1) : 0;
    uint64_t from = 0;
    for (size_t edge = first;; edge++) {
        /* Zoomed out, nearly every edge lies in the cell of the one before, and needs no clipping.
         */
        const size_t cell = from >> grid.shift;
        const uint64_t cell_last = from | ((UINT64_C(1) << grid.shift) - 1);
        int64_t *const cell_parts_ns = parts_ns + cell * n_slots;
        uint64_t cell_slots = 0;
        for (; edge < lane.n_edges; edge++) {
            const uint64_t to = (uint64_t)lane.time_ns[edge] - (uint64_t)grid.from_ns;
            if (to < from || to > cell_last)
                break;
            const uint8_t slot = slots[top];
            totals_ns[slot] += (int64_t)(to - from);
            cell_parts_ns[slot] += (int64_t)(to - from);
            cell_slots |= UINT64_C(1) << slot;
            from = to;
            top = rl_lane_get_top(&lane, edge);
        }
        touched[cell] |= cell_slots;

        const uint64_t next =
            edge < lane.n_edges ? (uint64_t)lane.time_ns[edge] - (uint64_t)grid.from_ns : length;
        const uint64_t to = CLAMP(next, from, length);
        const uint8_t slot = slots[top];
        totals_ns[slot] += (int64_t)(to - from);
        if (to == from) { /* An edge out of order, in a damaged file. */
            touched[cell] |= UINT64_C(1) << slot;
        } else if (slot != RL_SLOT_IDLE) {
            add_across(cells, slot, from, to);
            if (input->wide && (int64_t)(to - from) >= input->min_wide_ns)
                *RL_COLUMN_PUSH(input->wide, RlSegment) =
                    (RlSegment){{grid.from_ns + (int64_t)from, grid.from_ns + (int64_t)to},
                                lane.categories[top - 1]};
        }
        if (to == length)
            return;
        from = to;
        top = rl_lane_get_top(&lane, edge);
    }
}

void rl_cells_take(RlCells *cells, RlCell *cell) {
    const size_t at = cells->next;
    int64_t *parts_ns = cells->parts_ns + at * cells->n_slots;
    int32_t *steps = cells->steps + at * cells->n_slots;
    cell->slots = (cells->touched[at] | cells->covered) & ~(UINT64_C(1) << RL_SLOT_IDLE);
    parts_ns[RL_SLOT_IDLE] = 0;
    for (uint64_t rest = cell->slots; rest != 0; rest &= rest - 1) {
        const int slot = __builtin_ctzll(rest);
        cell->times_ns[slot] =
            parts_ns[slot] + (int64_t)((uint64_t)cells->n_covering[slot] << cells->grid.shift);
        cells->n_covering[slot] += steps[slot];
        cells->covered = (cells->covered & ~(UINT64_C(1) << slot)) |
                         (uint64_t)(cells->n_covering[slot] > 0) << slot;
        parts_ns[slot] = 0;
        steps[slot] = 0;
    }
    cells->touched[at] = 0;
    cells->next = at + 1 < cells->grid.n_cells ? at + 1 : 0;
}
