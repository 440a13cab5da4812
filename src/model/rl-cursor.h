/* A place in a lane, with the open states and the sums up to there. It starts from a checkpoint,
 * so reaching any place costs about the same. One cursor serves lane after lane, on one thread. */
#pragma once

#include "model/rl-lane.h"

typedef struct {
    const RlLane *lane;
    size_t edge;     /* The next edge; all before it are applied. */
    uint32_t n_open; /* States. */
    uint32_t n_met;  /* The lane's categories that have begun so far. */

    /* By the lane's category number. A sum that is running lacks the present time. */
    RlSum *sums;
    uint32_t *open_counts;
    uint32_t *open_edges; /* By row: the open state's begin, or RL_NO_EDGE. */
    uint32_t top;
    size_t category_capacity;
    size_t row_capacity;
} RlCursor;

void rl_cursor_clear(RlCursor *cursor);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlCursor, rl_cursor_clear)

/* Moves a zeroed or used cursor to just before an edge. */
void rl_cursor_seek(RlCursor *cursor, const RlLane *lane, size_t edge);

/* Applies the edges up to, not including, the given one. */
void rl_cursor_advance(RlCursor *cursor, size_t edge);

/* One of the lane's categories at a time between the last applied edge and the next. */
static inline RlSum rl_cursor_get_sum(const RlCursor *cursor, uint32_t category, int64_t time_ns) {
    RlSum sum = cursor->sums[category];
    sum.exclusive_ns += cursor->top == category ? time_ns : 0;
    sum.inclusive_ns += cursor->open_counts[category] > 0 ? time_ns : 0;
    return sum;
}

/* The states open at the cursor, as RlState, outermost first. */
GArray *rl_cursor_dup_open_states(const RlCursor *cursor);

/* Returns FALSE to stop. */
typedef gboolean (*RlStateFunc)(const RlState *state, gpointer data);

/* Visits the states that touch a range, mostly in the order of their ends. FALSE if stopped. */
gboolean rl_cursor_foreach_state(RlCursor *cursor, const RlLane *lane, RlRange range,
                                 RlStateFunc func, gpointer data);
