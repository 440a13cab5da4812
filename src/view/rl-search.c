#include "view/rl-search.h"

#include "base/rl-column.h"
#include "model/rl-cursor.h"

/* A place in the order of all states and instants. */
typedef struct {
    int64_t time_ns; /* The view's. */
    RlItem item;
} Place;

static gint compare_places(const Place *a, const Place *b) {
    if (a->time_ns != b->time_ns)
        return RL_COMPARE(a->time_ns, b->time_ns);
    const RlItem *x = &a->item, *y = &b->item;
    return x->run != y->run     ? RL_COMPARE(x->run, y->run)
           : x->lane != y->lane ? RL_COMPARE(x->lane, y->lane)
           : x->kind != y->kind ? RL_COMPARE(x->kind, y->kind)
                                : RL_COMPARE(x->index, y->index);
}

/* A column is an item without its index: a lane's edges, or its instants. */
static Place get_place(const RlViewState *state, RlItem column, size_t index) {
    const RlLane *lane = &state->runs[column.run]->lanes[column.lane];
    column.index = (uint32_t)index;
    const int64_t time_ns =
        column.kind == RL_ITEM_STATE ? lane->time_ns[index] : lane->events[index].time_ns;
    return (Place){rl_view_state_from_clock(state, column.run, time_ns), column};
}

static gboolean is_lit(const RlViewState *state, guint run, uint32_t category) {
    return category < state->runs[run]->n_categories &&
           rl_palette_is_lit(state->palette, run, category);
}

static gboolean is_match(const RlViewState *state, const RlItem *column, size_t index) {
    const RlLane *lane = &state->runs[column->run]->lanes[column->lane];
    if (column->kind == RL_ITEM_EVENT)
        return is_lit(state, column->run, lane->events[index].category);
    const uint32_t top = rl_lane_get_top(lane, index);
    return rl_lane_is_begin(lane, index) && top > 0 &&
           is_lit(state, column->run, lane->categories[top - 1]);
}

/* 0 for edges among which nothing can match. */
static size_t get_length(const RlViewState *state, const RlItem *column) {
    const RlLane *lane = &state->runs[column->run]->lanes[column->lane];
    if (column->kind == RL_ITEM_EVENT)
        return lane->n_events;
    for (size_t i = 0; i < lane->n_categories; i++)
        if (is_lit(state, column->run, lane->categories[i]))
            return lane->n_edges;
    return 0;
}

static void improve(const RlViewState *state, RlItem column, const Place *from, int direction,
                    Place *best) {
    const size_t length = get_length(state, &column);
    size_t low = 0, high = length;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        const Place place = get_place(state, column, middle);
        if (compare_places(&place, from) < (direction > 0 ? 1 : 0))
            low = middle + 1;
        else
            high = middle;
    }
    /* Below zero the index wraps, which also ends the loop. */
    for (size_t i = direction > 0 ? low : low - 1; i < length; i += (size_t)direction) {
        if (!is_match(state, &column, i))
            continue;
        const Place place = get_place(state, column, i);
        if (best->item.kind == RL_ITEM_NONE || compare_places(&place, best) * direction < 0)
            *best = place;
        return;
    }
}

static RlItem find_nearest(const RlViewState *state, const Place *from, int direction) {
    Place best = {0};
    for (guint r = 0; r < state->n_runs; r++)
        for (uint32_t lane = 0; lane < state->runs[r]->n_lanes; lane++) {
            if (state->tracks->by_lane[r][lane] == RL_NO_TRACK)
                continue;
            improve(state, (RlItem){.kind = RL_ITEM_STATE, .run = r, .lane = lane}, from, direction,
                    &best);
            improve(state, (RlItem){.kind = RL_ITEM_EVENT, .run = r, .lane = lane}, from, direction,
                    &best);
        }
    return best.item;
}

RlItem rl_search_step(const RlViewState *state, const RlItem *from, int direction) {
    Place start = {.time_ns = direction > 0 ? state->range.from_ns : state->range.to_ns + 1};
    if (from->kind != RL_ITEM_NONE) {
        const RlRange range = rl_view_state_from_run(
            state, from->run, rl_item_get_range(from, state->runs[from->run]));
        if (range.from_ns <= state->range.to_ns && range.to_ns >= state->range.from_ns)
            start = (Place){range.from_ns, *from};
    }
    const RlItem found = find_nearest(state, &start, direction);
    const Place far_end = {.time_ns = direction > 0 ? INT64_MIN : INT64_MAX};
    return found.kind != RL_ITEM_NONE ? found : find_nearest(state, &far_end, direction);
}

uint64_t rl_search_count(const RlViewState *state, guint run) {
    uint64_t count = 0;
    g_auto(RlCursor) cursor = {0};
    for (size_t i = 0; i < state->runs[run]->n_lanes; i++) {
        const RlLane *lane = &state->runs[run]->lanes[i];
        if (state->tracks->by_lane[run][i] == RL_NO_TRACK)
            continue;
        rl_cursor_seek(&cursor, lane, lane->n_edges);
        for (size_t k = 0; k < lane->n_categories; k++)
            if (is_lit(state, run, lane->categories[k]))
                count += (uint64_t)cursor.sums[k + 1].n_begins;
        for (size_t k = 0; k < lane->n_events; k++)
            count += is_lit(state, run, lane->events[k].category) != 0;
    }
    return count;
}
