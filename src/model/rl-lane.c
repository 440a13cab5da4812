#include "model/rl-lane.h"

#include "base/rl-column.h"

#define MEMBER(items, length)                                                                      \
    { sizeof *((RlLane *)NULL)->items, offsetof(RlLane, items), offsetof(RlLane, length) }

const RlLaneMember rl_lane_parts[RL_N_LANE_PARTS] = {
    [RL_LANE_TIMES] = MEMBER(time_ns, n_edges),
    [RL_LANE_TOPS] = MEMBER(top, n_edges),
    [RL_LANE_ROWS] = MEMBER(row, n_edges),
    [RL_LANE_CATEGORIES] = MEMBER(categories, n_categories),
    [RL_LANE_CHECKPOINTS] = MEMBER(checkpoints, n_checkpoints),
    [RL_LANE_SUMS] = MEMBER(sums, n_sums),
    [RL_LANE_OPEN_EDGES] = MEMBER(open_edges, n_open_edges),
    [RL_LANE_EVENTS] = MEMBER(events, n_events),
    [RL_LANE_LEFTOVERS] = MEMBER(leftovers, n_leftovers),
    [RL_LANE_CARGO] = MEMBER(cargo, n_cargo),
    [RL_LANE_COLLECTIVES] = MEMBER(collectives, n_collectives),
    [RL_LANE_TEXTS] = MEMBER(texts, n_text_bytes),
};

size_t rl_lane_edges_before(const RlLane *lane, int64_t time_ns) {
    return rl_times_before(lane->time_ns, lane->n_edges, sizeof(int64_t), time_ns);
}

size_t rl_lane_events_before(const RlLane *lane, int64_t time_ns) {
    return rl_times_before(lane->events, lane->n_events, sizeof(RlEvent), time_ns);
}

size_t rl_lane_leftovers_before(const RlLane *lane, int64_t time_ns) {
    return rl_times_before(lane->leftovers, lane->n_leftovers, sizeof(RlLeftover), time_ns);
}

size_t rl_lane_checkpoints_within(const RlLane *lane, size_t n_edges) {
    size_t low = 0, high = lane->n_checkpoints;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (lane->checkpoints[middle].edge <= n_edges)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t rl_lane_find_category(const RlLane *lane, uint32_t category) {
    for (uint32_t i = 0; i < lane->n_categories; i++)
        if (lane->categories[i] == category)
            return i + 1;
    return 0;
}

static gconstpointer find_edge(uint32_t edge, gconstpointer records, size_t n, size_t size) {
    return n > 0 ? bsearch(&edge, records, n, size, rl_compare_uint32) : NULL;
}

/* A long state is open in a run of checkpoints, so its end lies just past the last of them. */
static size_t find_end(const RlLane *lane, uint32_t begin_edge) {
    size_t edge = (size_t)begin_edge + 1;
    size_t low = rl_lane_checkpoints_within(lane, begin_edge), high = lane->n_checkpoints;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        const RlCheckpoint *point = &lane->checkpoints[middle];
        if (point->n_open > 0 && find_edge(begin_edge, lane->open_edges + point->first_open,
                                           point->n_open, sizeof(uint32_t))) {
            edge = point->edge;
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    const uint32_t row = lane->row[begin_edge] & RL_MAX_ROWS;
    while (edge < lane->n_edges && lane->row[edge] != row)
        edge++;
    return MIN(edge, lane->n_edges - 1);
}

RlState rl_lane_get_state(const RlLane *lane, uint32_t begin_edge) {
    return rl_lane_join_edges(lane, begin_edge, (uint32_t)find_end(lane, begin_edge));
}

const char *rl_lane_get_text(const RlLane *lane, uint32_t text) {
    return text > 0 && text <= lane->n_text_bytes ? lane->texts + text - 1 : NULL;
}

const char *rl_lane_get_cargo(const RlLane *lane, uint32_t edge) {
    const RlCargo *cargo = find_edge(edge, lane->cargo, lane->n_cargo, sizeof(RlCargo));
    return cargo ? rl_lane_get_text(lane, cargo->text) : NULL;
}

void rl_lane_free_columns(RlLane *lane) {
    for (size_t i = 0; i < RL_N_LANE_PARTS; i++)
        g_free((gpointer)RL_LANE_ITEMS(lane, &rl_lane_parts[i]));
}
