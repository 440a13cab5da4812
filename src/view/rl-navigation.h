/* From one drawable to another. Hidden categories are passed over. */
#pragma once

#include "view/rl-view-state.h"

typedef enum {
    /* Along the lane, in the order of beginning. From nothing, these four find a state on the
     * first lane in view. */
    RL_MOVE_PREVIOUS_STATE,
    RL_MOVE_NEXT_STATE,
    /* To what the neighbouring track shows at that time, or else to its nearest state. */
    RL_MOVE_LANE_ABOVE,
    RL_MOVE_LANE_BELOW,
    /* Along the lane; for an arrow, among those with its tag between the same two lanes. */
    RL_MOVE_PREVIOUS_OF_KIND,
    RL_MOVE_NEXT_OF_KIND,
    RL_MOVE_LONGEST_OF_KIND, /* On all the shown lanes of its run. */
    RL_MOVE_PARENT,
    /* From an arrow to the call at that end. From a call, along the last sent of the messages
     * that it received, or the first that it sent; to the arrow itself if no call is at its other
     * end. */
    RL_MOVE_TO_SENDER,
    RL_MOVE_TO_RECEIVER,
    RL_MOVE_PREVIOUS_MATCH,
    RL_MOVE_NEXT_MATCH,
} RlMove;

/* RL_ITEM_NONE where the move leads nowhere. It may read a whole run. */
RlItem rl_navigate(const RlViewState *state, const RlItem *from, RlMove move);

/* The innermost state that is open at a time on a run's clock; RL_ITEM_NONE if there is none. */
RlItem rl_navigate_to_time(const RlViewState *state, guint run, uint32_t lane, int64_t time_ns);
