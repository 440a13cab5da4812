#include "render/rl-cells.h"

/* An edge moves the rest of its cell from one slot to another, and all of each later cell too. So
 * a state costs the same whatever its width, and no branch depends on the data. */
typedef uint64_t Change __attribute__((vector_size(16)));
enum { IN_CELL, IN_LATER_CELLS };

enum { DENSE_EDGES_PER_CELL = 16 };

struct RlCells {
    RlGrid grid;
    size_t next_block;
    size_t stride;
    Change *changes; /* By slot, then cell. */
    uint64_t *begun; /* By cell. */
    uint64_t running_ns[RL_MAX_SLOTS];
    uint64_t running; /* Bits: the slots in which some lane is as the next block starts. */
};

RlGrid rl_grid_cover(RlRange range, size_t n_pixels) {
    int shift = 0;
    while ((uint64_t)(range.to_ns - range.from_ns - 1) >> shift >= n_pixels &&
           shift < RL_MAX_CELL_SHIFT)
        shift++;
    const int64_t first = range.from_ns >> (shift + RL_BLOCK_BITS),
                  last = range.to_ns >> (shift + RL_BLOCK_BITS);
    return (RlGrid){shift, first, (size_t)(last - first) + 1};
}

void rl_block_fold(RlBlock *restrict whole, size_t half, const RlBlock *restrict part) {
    enum { N = RL_BLOCK_CELLS / 2 };
    whole->slots = half == 0 ? 0 : whole->slots;
    for (uint64_t rest = part->slots; rest != 0; rest &= rest - 1) {
        const int slot = __builtin_ctzll(rest);
        if (!(whole->slots >> slot & 1))
            memset(whole->times_ns[slot], 0, sizeof whole->times_ns[slot]);
        for (size_t i = 0; i < N; i++)
            whole->times_ns[slot][half * N + i] =
                part->times_ns[slot][2 * i] + part->times_ns[slot][2 * i + 1];
    }
    whole->slots |= part->slots;
    for (size_t i = 0; i < N; i++)
        whole->begun[half * N + i] = part->begun[2 * i] | part->begun[2 * i + 1];
}

RlCells *rl_cells_new(size_t max_blocks, size_t n_slots) {
    RlCells *cells = g_new0(RlCells, 1);
    /* Rows of a power of two would all meet in one set of the processor's cache. */
    cells->stride = max_blocks * RL_BLOCK_CELLS + 4;
    cells->changes = g_aligned_alloc0(cells->stride * n_slots, sizeof(Change), sizeof(Change));
    cells->begun = g_new0(uint64_t, cells->stride);
    return cells;
}

void rl_cells_free(RlCells *cells) {
    g_aligned_free(cells->changes);
    g_free(cells->begun);
    g_free(cells);
}

void rl_cells_start(RlCells *cells, RlGrid grid) {
    cells->grid = grid;
    cells->next_block = 0;
    cells->running = 0;
    memset(cells->running_ns, 0, sizeof cells->running_ns);
}

static inline size_t get_slot(const RlLane *lane, uint32_t top, const uint8_t *slots) {
    const uint32_t is_state = -(uint32_t)(top - 1 < lane->n_categories);
    return slots[lane->categories[(top - 1) & is_state]] & is_state;
}

/* A lane on its way through one cell. */
typedef struct {
    size_t edge; /* The next, counted within the stretch. */
    size_t slot;
    uint64_t start_ns, at_ns, begun;
    uint64_t sums_ns[RL_MAX_SLOTS];
} Walk;

/* Passes the next edge, and then those before `end` that lie in the cell. */
static void walk_on(Walk *restrict walk, const RlStretch *stretch, const uint8_t *slots, size_t end,
                    uint64_t cell_ns) {
    const RlLane lane = *stretch->lane;
    const int64_t *const times_ns = lane.time_ns + stretch->first;
    size_t i = walk->edge, slot = walk->slot;
    uint64_t at_ns = walk->at_ns, begun = walk->begun;
    do {
        walk->sums_ns[slot] += (uint64_t)times_ns[i] - at_ns;
        at_ns = (uint64_t)times_ns[i];
        slot = get_slot(&lane, stretch->tops[i], slots);
        begun |= UINT64_C(1) << slot;
    } while (++i < end && (uint64_t)times_ns[i] - walk->start_ns < cell_ns);
    walk->edge = i;
    walk->slot = slot;
    walk->at_ns = at_ns;
    walk->begun = begun;
}

/* Goes from one checkpoint to a later one by the difference of their sums. */
static void leap(Walk *walk, const RlStretch *stretch, const uint8_t *slots,
                 const RlCheckpoint *from, const RlCheckpoint *to) {
    const RlLane *lane = stretch->lane;
    for (uint32_t i = 0; i < to->n_sums; i++) {
        const RlSum before = i < from->n_sums ? lane->sums[from->first_sum + i] : (RlSum){0},
                    after = lane->sums[to->first_sum + i];
        const size_t slot = slots[lane->categories[i]];
        walk->sums_ns[slot] += (uint64_t)after.exclusive_ns - (uint64_t)before.exclusive_ns;
        walk->begun |= (uint64_t)(after.exclusive_ns != before.exclusive_ns ||
                                  after.n_begins != before.n_begins)
                       << slot;
    }
    walk->edge = to->edge - stretch->first;
    walk->at_ns = (uint64_t)lane->time_ns[to->edge - 1];
    walk->slot = get_slot(lane, lane->top[to->edge - 1], slots);
    walk->begun |= UINT64_C(1) << walk->slot;
}

/* Where a cell holds many edges, their changes would queue for the same memory. So they are summed
 * apart, and entered once a cell. What lies between a cell's checkpoints is not read at all. */
static void add_dense(RlCells *cells, const RlStretch *stretch, const uint8_t *slots, size_t slot) {
    const RlLane *lane = stretch->lane;
    const int shift = cells->grid.shift;
    const uint64_t cell_ns = UINT64_C(1) << shift,
                   from = (uint64_t)rl_grid_get_time(cells->grid, 0),
                   last = (uint64_t)rl_grid_get_end(cells->grid) - from - 1;
    const size_t n = stretch->n_edges,
                 end_point = stretch->is_projected
                                 ? 0
                                 : rl_lane_checkpoints_within(lane, stretch->first + n - 1);
    size_t point = rl_lane_checkpoints_within(lane, stretch->first);
    for (Walk walk = {.slot = slot}; walk.edge < n;) {
        const size_t cell = MIN((uint64_t)lane->time_ns[stretch->first + walk.edge] - from, last) >>
                            shift,
                     before = walk.slot, first_point = point;
        walk.at_ns = walk.start_ns = from + (cell << shift);
        walk.begun = 0;
        while (point < end_point &&
               (uint64_t)lane->time_ns[lane->checkpoints[point].edge] - walk.start_ns < cell_ns)
            point++;
        if (point > first_point + 1 &&
            lane->checkpoints[first_point].edge > stretch->first + walk.edge) {
            walk_on(&walk, stretch, slots, lane->checkpoints[first_point].edge - stretch->first,
                    cell_ns);
            /* Among edges at the cell's very start, the sums would not tell which slots were
             * entered. */
            if (walk.at_ns != walk.start_ns)
                leap(&walk, stretch, slots, &lane->checkpoints[first_point],
                     &lane->checkpoints[point - 1]);
        }
        walk_on(&walk, stretch, slots, n, cell_ns);
        Change *const changes = cells->changes + cell;
        changes[before * cells->stride] -= (Change){cell_ns, cell_ns};
        changes[walk.slot * cells->stride] +=
            (Change){walk.start_ns + cell_ns - walk.at_ns, cell_ns};
        cells->begun[cell] |= walk.begun;
        for (uint64_t rest = walk.begun | UINT64_C(1) << before; rest != 0; rest &= rest - 1) {
            const size_t own = (size_t)__builtin_ctzll(rest);
            changes[own * cells->stride][IN_CELL] += walk.sums_ns[own];
            walk.sums_ns[own] = 0;
        }
    }
}

void rl_cells_add(RlCells *cells, const RlStretch *stretch, const uint8_t *slots) {
    const RlLane lane = *stretch->lane;
    if (lane.n_categories == 0 || lane.n_edges == 0)
        return;
    const int shift = cells->grid.shift;
    const uint64_t cell_ns = UINT64_C(1) << shift,
                   from = (uint64_t)rl_grid_get_time(cells->grid, 0),
                   last = (uint64_t)rl_grid_get_end(cells->grid) - from - 1;
    const size_t first_slot = get_slot(&lane, stretch->top_before, slots), stride = cells->stride;
    cells->running_ns[first_slot] += cell_ns;
    cells->running |= UINT64_C(1) << first_slot;
    if (stretch->n_edges > DENSE_EDGES_PER_CELL * cells->grid.n_blocks * RL_BLOCK_CELLS) {
        add_dense(cells, stretch, slots, first_slot);
        return;
    }
    const int64_t *const times_ns = lane.time_ns + stretch->first;
    const uint16_t *const tops = stretch->tops;
    Change *const changes = cells->changes, *row = changes + first_slot * stride;
    uint64_t *const begun = cells->begun;
    for (size_t i = 0, n = stretch->n_edges; i < n; i++) {
        /* In a damaged file, a time may be out of order. */
        const uint64_t at = MIN((uint64_t)times_ns[i] - from, last);
        const size_t cell = at >> shift, slot = get_slot(&lane, tops[i], slots);
        const Change change = {cell_ns - (at & (cell_ns - 1)), cell_ns};
        row[cell] -= change;
        row = changes + slot * stride;
        row[cell] += change;
        begun[cell] |= UINT64_C(1) << slot;
    }
}

void rl_cells_take(RlCells *cells, RlBlock *block) {
    const size_t first = cells->next_block++ * RL_BLOCK_CELLS;
    const uint64_t states = ~(UINT64_C(1) << RL_SLOT_IDLE);
    uint64_t slots = cells->running;
    for (size_t i = 0; i < RL_BLOCK_CELLS; i++) {
        block->begun[i] = cells->begun[first + i] & states;
        slots |= block->begun[i];
    }
    memset(cells->begun + first, 0, sizeof block->begun);
    block->slots = slots & states;
    cells->running = 0;
    /* The idle slot's changes are never read, so they need no clearing. */
    for (uint64_t rest = block->slots; rest != 0; rest &= rest - 1) {
        const size_t slot = (size_t)__builtin_ctzll(rest);
        Change *const changes = cells->changes + slot * cells->stride + first;
        uint64_t running_ns = cells->running_ns[slot];
#pragma GCC unroll 4
        for (size_t i = 0; i < RL_BLOCK_CELLS; i++) {
            block->times_ns[slot][i] = running_ns + changes[i][IN_CELL];
            running_ns += changes[i][IN_LATER_CELLS];
            changes[i] = (Change){0, 0};
        }
        cells->running_ns[slot] = running_ns;
        cells->running |= (uint64_t)(running_ns != 0) << slot;
    }
}
