#include "render/rl-projection.h"

void rl_projection_clear(RlProjection *projection) {
    rl_cursor_clear(&projection->cursor);
    g_free(projection->stacks[0].data);
    g_free(projection->stacks[1].data);
}

/* 0 for hidden, 1 for dimmed, 2 for lit. */
static inline uint8_t get_level(const RlLane *lane, size_t begin_edge, const uint8_t *slots) {
    const uint32_t top = rl_lane_get_top(lane, begin_edge);
    return top == 0 ? 0 : MIN(slots[lane->categories[top - 1]], RL_SLOT_DIM + 1);
}

uint32_t rl_projection_pick(const RlCursor *cursor, int32_t depth, const uint8_t *slots) {
    uint32_t best = RL_NO_EDGE;
    uint8_t best_level = 0;
    for (uint32_t row = 0; row < cursor->lane->n_rows; row++) {
        const uint32_t edge = cursor->open_edges[row];
        const uint8_t level =
            edge != RL_NO_EDGE && (depth == RL_INNERMOST || row == (uint32_t)depth)
                ? get_level(cursor->lane, edge, slots)
                : 0;
        if (level > best_level || (level > 0 && level == best_level && edge > best)) {
            best = edge;
            best_level = level;
        }
    }
    return best;
}

/* This and project_shown() return the top before the first edge. */
static uint16_t project_row(const RlCursor *cursor, size_t end, uint32_t row, uint16_t *tops) {
    const RlLane *lane = cursor->lane;
    uint16_t top = cursor->open_edges[row] == RL_NO_EDGE ? 0 : lane->top[cursor->open_edges[row]];
    const uint16_t before = top;
    for (size_t edge = cursor->edge; edge < end; edge++) {
        if ((lane->row[edge] & RL_MAX_ROWS) == row)
            top = rl_lane_is_begin(lane, edge) ? lane->top[edge] : 0;
        *tops++ = top;
    }
    return before;
}

/* States that have ended leave a stack once they reach its top. */
static inline uint16_t get_shown(RlProjection *projection) {
    const RlLane *lane = projection->cursor.lane;
    for (RlColumn *stack = projection->stacks + 2; stack-- > projection->stacks;)
        for (; stack->length > 0; stack->length--) {
            const uint32_t edge = ((const uint32_t *)stack->data)[stack->length - 1];
            if (projection->cursor.open_edges[rl_lane_get_row(lane, edge)] == edge)
                return lane->top[edge];
        }
    return 0;
}

static inline void push(RlProjection *projection, uint32_t edge, const uint8_t *slots) {
    const uint8_t level = get_level(projection->cursor.lane, edge, slots);
    if (level > 0)
        *RL_COLUMN_PUSH(&projection->stacks[level - 1], uint32_t) = edge;
}

static uint16_t project_shown(RlProjection *projection, size_t end, const uint8_t *slots,
                              uint16_t *tops) {
    RlCursor *cursor = &projection->cursor;
    const RlLane *lane = cursor->lane;
    projection->stacks[0].length = projection->stacks[1].length = 0;
    g_autoptr(GArray) open = rl_cursor_dup_open_states(cursor);
    for (guint i = 0; i < open->len; i++)
        push(projection, g_array_index(open, RlState, i).begin_edge, slots);
    const uint16_t before = get_shown(projection);
    for (size_t edge = cursor->edge; edge < end; edge++) {
        const gboolean is_begin = rl_lane_is_begin(lane, edge);
        cursor->open_edges[rl_lane_get_row(lane, edge)] = is_begin ? (uint32_t)edge : RL_NO_EDGE;
        if (is_begin)
            push(projection, (uint32_t)edge, slots);
        *tops++ = get_shown(projection);
    }
    return before;
}

void rl_projection_apply(RlProjection *projection, RlStretch *stretch, int32_t depth,
                         const uint8_t *slots, uint16_t *tops) {
    if (stretch->lane->n_edges == 0)
        return;
    const size_t end = stretch->first + stretch->n_edges;
    rl_cursor_seek(&projection->cursor, stretch->lane, stretch->first);
    stretch->top_before = depth == RL_INNERMOST
                              ? project_shown(projection, end, slots, tops)
                              : project_row(&projection->cursor, end, (uint32_t)depth, tops);
    stretch->tops = tops;
    stretch->is_projected = TRUE;
}
