/* The picture of the states is defined on cells. A cell is an aligned power of two of nanoseconds,
 * one to two pixels wide, and holds the exact time that some lanes spend in each colour slot. */
#pragma once

#include "base/rl-column.h"
#include "view/rl-palette.h"

typedef struct {
    int shift; /* A cell is 2^shift nanoseconds. */
    int64_t from_ns;
    size_t n_cells;
} RlGrid;

/* The cells that cover a range of a run's clock drawn n_pixels wide. */
RlGrid rl_grid_cover(RlRange range, size_t n_pixels);

/* A stretch of a lane between two edges, cut to the grid. */
typedef struct {
    RlRange range;
    uint32_t category; /* In the run's numbering. */
} RlSegment;

typedef struct RlCells RlCells;

RlCells *rl_cells_new(RlGrid grid, size_t n_slots);
void rl_cells_free(RlCells *cells);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlCells, rl_cells_free)

typedef struct {
    const RlLane *lane;
    const uint8_t *slots; /* By the run's category. */
    int64_t *totals_ns;   /* Out: the lane's time in each slot, added to what is there. */
    RlColumn *wide;       /* Out, unless NULL: each RlSegment of at least min_wide_ns. */
    int64_t min_wide_ns;
} RlCellsLane;

void rl_cells_add_lane(RlCells *cells, const RlCellsLane *input);

typedef struct {
    uint64_t slots;                 /* Bits: those that occur, if only for no time at all. */
    int64_t times_ns[RL_MAX_SLOTS]; /* Set for those slots alone. */
} RlCell;

/* Takes the next cell out. Once all are taken, the cells are empty and ready for other lanes. */
void rl_cells_take(RlCells *cells, RlCell *cell);
