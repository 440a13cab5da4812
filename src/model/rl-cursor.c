#include "model/rl-cursor.h"

#include "base/rl-column.h"

enum { EDGES_AHEAD = 256 };

void rl_cursor_clear(RlCursor *cursor) {
    g_free(cursor->sums);
    g_free(cursor->open_counts);
    g_free(cursor->open_edges);
    *cursor = (RlCursor){0};
}

static void rewind_to_start(RlCursor *cursor, const RlLane *lane) {
    const size_t n_categories = lane->n_categories + 1, n_rows = (size_t)lane->n_rows + 1;
    if (n_categories > cursor->category_capacity) {
        cursor->category_capacity = n_categories;
        cursor->sums = g_renew(RlSum, cursor->sums, n_categories);
        cursor->open_counts = g_renew(uint32_t, cursor->open_counts, n_categories);
    }
    if (n_rows > cursor->row_capacity) {
        cursor->row_capacity = n_rows;
        cursor->open_edges = g_renew(uint32_t, cursor->open_edges, n_rows);
    }
    memset(cursor->sums, 0, n_categories * sizeof(RlSum));
    memset(cursor->open_counts, 0, n_categories * sizeof(uint32_t));
    memset(cursor->open_edges, 0xff, n_rows * sizeof(uint32_t));
    cursor->lane = lane;
    cursor->edge = 0;
    cursor->n_open = cursor->n_met = cursor->top = 0;
}

static inline void open_state(RlCursor *cursor, size_t edge, int64_t time_ns) {
    const uint32_t category = rl_lane_get_top(cursor->lane, edge);
    cursor->open_edges[rl_lane_get_row(cursor->lane, edge)] = (uint32_t)edge;
    cursor->n_open++;
    if (cursor->open_counts[category]++ == 0)
        cursor->sums[category].inclusive_ns -= time_ns;
}

static void restore(RlCursor *cursor, const RlCheckpoint *point) {
    const RlLane *lane = cursor->lane;
    const int64_t time_ns = lane->time_ns[point->edge - 1];
    memcpy(cursor->sums + 1, lane->sums + point->first_sum, point->n_sums * sizeof(RlSum));
    for (uint32_t i = 0; i < point->n_open; i++)
        open_state(cursor, MIN(lane->open_edges[point->first_open + i], point->edge - 1), time_ns);
    cursor->edge = point->edge;
    cursor->n_met = point->n_sums;
    cursor->top = rl_lane_get_top(lane, point->edge - 1);
    cursor->sums[cursor->top].exclusive_ns -= time_ns;
}

void rl_cursor_seek(RlCursor *cursor, const RlLane *lane, size_t edge) {
    rewind_to_start(cursor, lane);
    const size_t n_points = rl_lane_checkpoints_within(lane, edge);
    /* A replay is mostly over before the processor would read ahead by itself. */
    const size_t first = n_points > 0 ? lane->checkpoints[n_points - 1].edge : 0;
    for (size_t i = first; i < MIN(edge, first + EDGES_AHEAD); i += 8) {
        __builtin_prefetch(&lane->time_ns[i]);
        __builtin_prefetch(&lane->top[i]);
        __builtin_prefetch(&lane->row[i]);
    }
    if (n_points > 0)
        restore(cursor, &lane->checkpoints[n_points - 1]);
    rl_cursor_advance(cursor, edge);
}

static inline void step(RlCursor *cursor, size_t edge) {
    const RlLane *lane = cursor->lane;
    const int64_t time_ns = lane->time_ns[edge];
    const uint32_t top = rl_lane_get_top(lane, edge);
    cursor->sums[cursor->top].exclusive_ns += time_ns;
    cursor->sums[top].exclusive_ns -= time_ns;
    cursor->top = top;
    if (rl_lane_is_begin(lane, edge)) {
        open_state(cursor, edge, time_ns);
        cursor->sums[top].n_begins++;
        cursor->n_met = MAX(cursor->n_met, top);
        return;
    }
    uint32_t *begin_edge = &cursor->open_edges[rl_lane_get_row(lane, edge)];
    if (*begin_edge == RL_NO_EDGE)
        return;
    const uint32_t category = rl_lane_get_top(lane, *begin_edge);
    *begin_edge = RL_NO_EDGE;
    cursor->n_open--;
    if (--cursor->open_counts[category] == 0)
        cursor->sums[category].inclusive_ns += time_ns;
}

void rl_cursor_advance(RlCursor *cursor, size_t edge) {
    /* Local copies tell the compiler that the sums do not overlap them. */
    const RlLane lane = *cursor->lane;
    RlCursor local = *cursor;
    local.lane = &lane;
    for (; local.edge < edge; local.edge++)
        step(&local, local.edge);
    local.lane = cursor->lane;
    *cursor = local;
}

static gint compare_begins(gconstpointer a, gconstpointer b) {
    return RL_COMPARE(((const RlState *)a)->begin_edge, ((const RlState *)b)->begin_edge);
}

GArray *rl_cursor_dup_open_states(const RlCursor *cursor) {
    GArray *states = g_array_new(FALSE, FALSE, sizeof(RlState));
    for (uint32_t row = 0; row < cursor->lane->n_rows; row++) {
        if (cursor->open_edges[row] == RL_NO_EDGE)
            continue;
        const RlState state = rl_lane_get_state(cursor->lane, cursor->open_edges[row]);
        g_array_append_val(states, state);
    }
    g_array_sort(states, compare_begins);
    return states;
}

gboolean rl_cursor_foreach_state(RlCursor *cursor, const RlLane *lane, RlRange range,
                                 RlStateFunc func, gpointer data) {
    const size_t last = rl_lane_edges_before(lane, range.to_ns + 1);
    rl_cursor_seek(cursor, lane, rl_lane_edges_before(lane, range.from_ns));
    for (; cursor->edge < last; cursor->edge++) {
        const uint32_t begin_edge = cursor->open_edges[rl_lane_get_row(lane, cursor->edge)];
        if (begin_edge != RL_NO_EDGE) {
            const RlState state = rl_lane_join_edges(lane, begin_edge, (uint32_t)cursor->edge);
            if (!func(&state, data))
                return FALSE;
        }
        step(cursor, cursor->edge);
    }
    g_autoptr(GArray) open = rl_cursor_dup_open_states(cursor);
    for (guint i = open->len; i-- > 0;)
        if (!func(&g_array_index(open, RlState, i), data))
            return FALSE;
    return TRUE;
}
