#include "model/rl-run-check.h"

#include "model/rl-cursor.h"

#include <string.h>

static const char *check_lane_extents(const RlRun *run, const RlLane *lane) {
    if (lane->rank < 0 || lane->thread < 0 || lane->n_edges >= RL_NO_EDGE ||
        lane->n_edges % 2 != 0 || lane->n_rows > RL_MAX_ROWS ||
        lane->n_categories > RL_MAX_LANE_CATEGORIES ||
        (lane->n_edges > 0 && (lane->n_rows == 0 || lane->n_categories == 0)) ||
        (lane > run->lanes && (lane->rank != lane[-1].rank ? lane->rank < lane[-1].rank
                                                           : lane->thread <= lane[-1].thread)))
        return "lanes";
    for (size_t i = 0; i < lane->n_categories; i++)
        if (lane->categories[i] >= run->n_categories)
            return "lane_categories";
    for (size_t i = 0; i < lane->n_checkpoints; i++) {
        const RlCheckpoint *point = &lane->checkpoints[i];
        if (point->edge <= (i > 0 ? point[-1].edge : 0) || point->edge > lane->n_edges ||
            point->n_sums == 0 || point->n_sums > lane->n_categories ||
            (size_t)point->first_sum + point->n_sums > lane->n_sums ||
            point->n_open > lane->n_rows ||
            (size_t)point->first_open + point->n_open > lane->n_open_edges)
            return "checkpoints";
    }
    return lane->n_text_bytes > 0 && lane->texts[lane->n_text_bytes - 1] != '\0' ? "texts" : NULL;
}

const char *rl_run_check_extents(const RlRun *run) {
    if (run->span.from_ns < -RL_TIME_LIMIT_NS || run->span.from_ns > run->span.to_ns ||
        run->span.to_ns > RL_TIME_LIMIT_NS)
        return "summary";
    for (size_t i = 0; i < run->n_arrow_bins; i++) {
        const RlArrowBin *bin = &run->arrow_bins[i];
        if (bin->rarity >= RL_N_RARITIES || (i > 0 && bin->rarity > bin[-1].rarity) ||
            bin->duration_class >= RL_N_DURATION_CLASSES || bin->longest_ns < 0 ||
            bin->longest_ns > rl_run_get_duration(run))
            return "arrow_bins";
    }
    const char *fault = NULL;
    for (size_t i = 0; i < run->n_lanes && !fault; i++)
        fault = check_lane_extents(run, &run->lanes[i]);
    return fault;
}

/* For records that start with their time. */
static gboolean are_in_order(const RlRun *run, gconstpointer records, size_t n, size_t size) {
    int64_t last_ns = run->span.from_ns;
    for (size_t i = 0; i < n; i++) {
        const int64_t time_ns = ((const int64_t *)records)[i * size / sizeof(int64_t)];
        if (time_ns < last_ns)
            return FALSE;
        last_ns = time_ns;
    }
    return last_ns <= run->span.to_ns;
}

static gboolean matches_checkpoint(const RlCursor *cursor, const RlCheckpoint *point) {
    const RlLane *lane = cursor->lane;
    gboolean ok = point->n_sums == cursor->n_met && point->n_open == cursor->n_open;
    for (uint32_t i = 0; ok && i < point->n_sums; i++) {
        const RlSum sum = rl_cursor_get_sum(cursor, i + 1, lane->time_ns[point->edge - 1]);
        ok = memcmp(&sum, &lane->sums[point->first_sum + i], sizeof sum) == 0;
    }
    for (uint32_t i = 0; ok && i < point->n_open; i++) {
        const uint32_t edge = lane->open_edges[point->first_open + i];
        ok = edge < point->edge && cursor->open_edges[rl_lane_get_row(lane, edge)] == edge;
    }
    return ok;
}

static const char *check_lane_values(const RlRun *run, const RlLane *lane, RlCursor *cursor) {
    if (!are_in_order(run, lane->time_ns, lane->n_edges, sizeof(int64_t)))
        return "edge_time_ns";
    for (size_t i = 0; i < lane->n_edges; i++) {
        if (lane->top[i] > lane->n_categories || (lane->top[i] == 0 && rl_lane_is_begin(lane, i)))
            return "edge_top";
        if ((lane->row[i] & RL_MAX_ROWS) >= lane->n_rows)
            return "edge_row";
    }
    rl_cursor_seek(cursor, lane, 0);
    for (size_t i = 0; i < lane->n_checkpoints; i++) {
        rl_cursor_advance(cursor, lane->checkpoints[i].edge);
        if (!matches_checkpoint(cursor, &lane->checkpoints[i]))
            return "checkpoints";
    }
    rl_cursor_advance(cursor, lane->n_edges);
    if (cursor->n_open > 0)
        return "edge_row";
    gboolean ok = are_in_order(run, lane->events, lane->n_events, sizeof(RlEvent));
    for (size_t i = 0; ok && i < lane->n_events; i++)
        ok = lane->events[i].category < run->n_categories;
    if (!ok)
        return "events";
    ok = are_in_order(run, lane->leftovers, lane->n_leftovers, sizeof(RlLeftover));
    for (size_t i = 0; ok && i < lane->n_leftovers; i++)
        ok = lane->leftovers[i].kind <= RL_LEFTOVER_STRAY_END
                 ? lane->leftovers[i].category < run->n_categories
                 : lane->leftovers[i].kind <= RL_LEFTOVER_LONE_RECV;
    return ok ? NULL : "leftovers";
}

const char *rl_run_check_values(const RlRun *run) {
    for (size_t b = 0; b < run->n_arrow_bins; b++) {
        const RlArrowBin *bin = &run->arrow_bins[b];
        int64_t last_ns = run->span.from_ns;
        for (size_t i = 0; i < bin->n_arrows; i++) {
            const RlArrow *arrow = &bin->arrows[i];
            const int64_t from_ns = rl_arrow_get_earlier(arrow), to_ns = rl_arrow_get_later(arrow);
            if (!rl_run_has_arrow_lanes(run, arrow) || from_ns < last_ns ||
                to_ns > run->span.to_ns || to_ns - from_ns > bin->longest_ns)
                return "arrows";
            last_ns = from_ns;
        }
    }
    g_auto(RlCursor) cursor = {0};
    const char *fault = NULL;
    for (size_t i = 0; i < run->n_lanes && !fault; i++)
        fault = check_lane_values(run, &run->lanes[i], &cursor);
    return fault;
}
