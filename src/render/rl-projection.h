/* A stretch of a lane whose `top` is worked out anew: for one depth row, or so that what encloses a
 * hidden or dimmed state shows in its place. Only its times, tops and categories may be used. */
#pragma once

#include "base/rl-column.h"
#include "model/rl-cursor.h"
#include "view/rl-tracks.h"

/* Scratch space for one thread; starts zeroed. */
typedef struct {
    RlLane lane;
    RlCursor cursor;
    RlColumn times, tops;
    RlColumn
        stacks[2]; /* The begins of the open states that are dimmed, and of those that are lit. */
} RlProjection;

void rl_projection_clear(RlProjection *projection);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlProjection, rl_projection_clear)

/* The slots go by the run's category. The result is valid until the next call. */
const RlLane *rl_projection_make(RlProjection *projection, const RlLane *lane, RlRange range,
                                 int32_t depth, const uint8_t *slots);

/* The begin of the state that a projection shows at a cursor, or RL_NO_EDGE. */
uint32_t rl_projection_pick(const RlCursor *cursor, int32_t depth, const uint8_t *slots);
