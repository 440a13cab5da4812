/* The parts of a lane, each in one state, that are wide enough to be named and told apart. */
#pragma once

#include "base/rl-column.h"
#include "render/rl-cells.h"

typedef struct {
    RlRange range;
    uint32_t category;  /* In the run's numbering. */
    gboolean continues; /* It began before the range that was looked at. */
} RlSegment;

/* Four cells. At the finest grid, a cell may be any number of pixels wide. */
static inline int64_t rl_segment_get_min_length(int shift) {
    return shift > 0 ? INT64_C(4) << shift : 1;
}

/* Appends to a list in time order, and joins what continues. Of the segments that are too short,
 * the list keeps only its first and its last, which may yet be joined to others. */
void rl_segments_append(RlColumn *list, RlSegment segment, int shift);

/* Appends those of a stretch that is cut to the grid. */
void rl_segments_find(RlColumn *list, const RlStretch *stretch, const uint8_t *slots, RlGrid grid);
