/* Works out anew which state shows on a stretch: for one depth row, or so that what encloses a
 * hidden or dimmed state shows in its place. */
#pragma once

#include "base/rl-column.h"
#include "model/rl-cursor.h"
#include "render/rl-stretch.h"
#include "view/rl-tracks.h"

/* Scratch space for one thread; starts zeroed. */
typedef struct {
    RlCursor cursor;
    RlColumn
        stacks[2]; /* The begins of the open states that are dimmed, and of those that are lit. */
} RlProjection;

void rl_projection_clear(RlProjection *projection);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlProjection, rl_projection_clear)

/* The slots go by the run's category. `tops` has room for the stretch's edges, and becomes its. */
void rl_projection_apply(RlProjection *projection, RlStretch *stretch, int32_t depth,
                         const uint8_t *slots, uint16_t *tops);

/* The begin of the state that a projection shows at a cursor, or RL_NO_EDGE. */
uint32_t rl_projection_pick(const RlCursor *cursor, int32_t depth, const uint8_t *slots);
