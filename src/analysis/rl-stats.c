#include "analysis/rl-stats.h"

#include "base/rl-column.h"

size_t rl_filter_count_lanes(const RlFilter *filter, const RlRun *run) {
    size_t count = 0;
    for (size_t i = 0; i < run->n_lanes; i++)
        count += rl_filter_matches(filter, run->lanes[i].rank, run->lanes[i].thread) != 0;
    return count;
}

void rl_stats_append_lane(GArray *rows, RlCursor *cursor, const RlRun *run, uint32_t lane_number,
                          RlRange range) {
    const RlLane *lane = &run->lanes[lane_number];
    if (lane->n_edges == 0)
        return;
    const guint first_row = rows->len;
    g_array_set_size(rows, first_row + (guint)lane->n_categories);
    RlStatsRow *own = &g_array_index(rows, RlStatsRow, first_row);

    rl_cursor_seek(cursor, lane, rl_lane_edges_before(lane, range.from_ns));
    for (uint32_t i = 1; i <= lane->n_categories; i++) {
        const RlSum sum = rl_cursor_get_sum(cursor, i, range.from_ns);
        own[i - 1] = (RlStatsRow){lane_number, lane->categories[i - 1],
                                  cursor->open_counts[i] - sum.n_begins, -sum.inclusive_ns,
                                  -sum.exclusive_ns};
    }
    rl_cursor_seek(cursor, lane, rl_lane_edges_before(lane, range.to_ns + 1));
    guint n_kept = 0;
    for (uint32_t i = 1; i <= lane->n_categories; i++) {
        const RlSum sum = rl_cursor_get_sum(cursor, i, range.to_ns);
        RlStatsRow row = own[i - 1];
        row.count += sum.n_begins;
        row.inclusive_ns += sum.inclusive_ns;
        row.exclusive_ns += sum.exclusive_ns;
        if (row.count > 0)
            own[n_kept++] = row;
    }
    g_array_set_size(rows, first_row + n_kept);
}

static gint compare_rows(gconstpointer a, gconstpointer b, gpointer data) {
    const RlStatsRow *x = a, *y = b;
    const RlRun *run = data;
    if (x->lane != y->lane)
        return RL_COMPARE(x->lane, y->lane);
    return x->exclusive_ns != y->exclusive_ns
               ? RL_COMPARE(y->exclusive_ns, x->exclusive_ns)
               : strcmp(run->categories[x->category].name, run->categories[y->category].name);
}

GArray *rl_stats_compute(const RlRun *run, const RlSelection *selection) {
    g_autofree RlStatsRow *totals = g_new0(RlStatsRow, run->n_categories);
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(RlStatsRow));
    g_auto(RlCursor) cursor = {0};
    for (uint32_t lane = 0; lane < run->n_lanes; lane++) {
        if (!rl_selection_has_lane(selection, &run->lanes[lane]))
            continue;
        rl_stats_append_lane(rows, &cursor, run, lane, selection->range);
        for (guint i = 0; i < rows->len; i++) {
            const RlStatsRow *row = &g_array_index(rows, RlStatsRow, i);
            RlStatsRow *total = &totals[row->category];
            *total = (RlStatsRow){RL_NO_LANE, row->category, total->count + row->count,
                                  rl_time_add(total->inclusive_ns, row->inclusive_ns),
                                  rl_time_add(total->exclusive_ns, row->exclusive_ns)};
        }
        g_array_set_size(rows, 0);
    }
    for (size_t i = 0; i < run->n_categories; i++)
        if (totals[i].count > 0)
            g_array_append_val(rows, totals[i]);
    g_array_sort_with_data(rows, compare_rows, (gpointer)run);
    return rows;
}

GArray *rl_stats_compute_by_lane(const RlRun *run, const RlSelection *selection) {
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(RlStatsRow));
    g_auto(RlCursor) cursor = {0};
    for (uint32_t lane = 0; lane < run->n_lanes; lane++)
        if (rl_selection_has_lane(selection, &run->lanes[lane]))
            rl_stats_append_lane(rows, &cursor, run, lane, selection->range);
    g_array_sort_with_data(rows, compare_rows, (gpointer)run);
    return rows;
}

const GArray *rl_stats_get_totals(RlRun *run) {
    RlRun *owner = run->base ? run->base : run;
    if (g_once_init_enter(&owner->totals))
        g_once_init_leave(&owner->totals,
                          rl_stats_compute(owner, &(RlSelection){NULL, owner->span}));
    return owner->totals;
}
