#include "analysis/rl-stats.h"

#include "base/rl-column.h"
#include "base/rl-parallel.h"
#include "base/rl-sort.h"

#include <stdatomic.h>

/* A thread takes so many lanes at a time. With few states, none is started. */
enum { BATCH_LANES = 8, STATES_PER_THREAD = 50000 };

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

static int64_t get_key(gconstpointer row, gpointer run G_GNUC_UNUSED) {
    return ~((const RlStatsRow *)row)->exclusive_ns;
}

static gint compare_names(gconstpointer a, gconstpointer b, gpointer run) {
    const RlCategory *categories = ((const RlRun *)run)->categories;
    return strcmp(categories[((const RlStatsRow *)a)->category].name,
                  categories[((const RlStatsRow *)b)->category].name);
}

static void sort_from(GArray *rows, guint first, const RlRun *run) {
    if (rows->len > first)
        rl_sort_by_key(&g_array_index(rows, RlStatsRow, first), rows->len - first,
                       sizeof(RlStatsRow), get_key, compare_names, (gpointer)run);
}

static void add_row(RlStatsRow *totals, const RlStatsRow *row) {
    RlStatsRow *total = &totals[row->category];
    *total = (RlStatsRow){RL_NO_LANE, row->category, total->count + row->count,
                          rl_time_add(total->inclusive_ns, row->inclusive_ns),
                          rl_time_add(total->exclusive_ns, row->exclusive_ns)};
}

typedef struct {
    const RlRun *run;
    const RlSelection *selection;
    RlStatsRow **totals; /* By thread, then by category. */
    atomic_size_t next_batch;
} Work;

static void sum_lanes(size_t thread, gpointer data) {
    Work *work = data;
    const RlRun *run = work->run;
    RlStatsRow *totals = work->totals[thread] = g_new0(RlStatsRow, run->n_categories + 1);
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(RlStatsRow));
    g_auto(RlCursor) cursor = {0};
    for (size_t first; (first = BATCH_LANES * work->next_batch++) < run->n_lanes;)
        for (size_t lane = first; lane < MIN(first + BATCH_LANES, run->n_lanes); lane++) {
            if (!rl_selection_has_lane(work->selection, &run->lanes[lane]))
                continue;
            rl_stats_append_lane(g_array_set_size(rows, 0), &cursor, run, (uint32_t)lane,
                                 work->selection->range);
            for (guint i = 0; i < rows->len; i++)
                add_row(totals, &g_array_index(rows, RlStatsRow, i));
        }
}

static size_t count_threads(const RlRun *run) {
    const size_t n_useful = MIN(run->n_lanes / BATCH_LANES, run->n_states / STATES_PER_THREAD);
    return CLAMP(n_useful, 1, rl_parallel_count_threads());
}

GArray *rl_stats_compute(const RlRun *run, const RlSelection *selection) {
    const size_t n_threads = count_threads(run);
    g_autofree RlStatsRow **totals = g_new(RlStatsRow *, n_threads);
    rl_parallel_for(n_threads, sum_lanes, &(Work){run, selection, totals, 0});
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(RlStatsRow));
    for (size_t i = 0; i < run->n_categories; i++) {
        for (size_t thread = 1; thread < n_threads; thread++)
            if (totals[thread][i].count > 0)
                add_row(totals[0], &totals[thread][i]);
        if (totals[0][i].count > 0)
            g_array_append_val(rows, totals[0][i]);
    }
    for (size_t thread = 0; thread < n_threads; thread++)
        g_free(totals[thread]);
    sort_from(rows, 0, run);
    return rows;
}

GArray *rl_stats_compute_by_lane(const RlRun *run, const RlSelection *selection) {
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(RlStatsRow));
    g_auto(RlCursor) cursor = {0};
    for (uint32_t lane = 0; lane < run->n_lanes; lane++) {
        if (!rl_selection_has_lane(selection, &run->lanes[lane]))
            continue;
        const guint first = rows->len;
        rl_stats_append_lane(rows, &cursor, run, lane, selection->range);
        sort_from(rows, first, run);
    }
    return rows;
}

typedef struct {
    const RlRun *run;
    uint32_t category;
    int64_t *times_ns;
    size_t n_threads;
} Weighing;

static void weigh_lanes(size_t thread, gpointer data) {
    const Weighing *work = data;
    const size_t n_lanes = work->run->n_lanes, end = (thread + 1) * n_lanes / work->n_threads;
    g_auto(RlCursor) cursor = {0};
    for (size_t i = thread * n_lanes / work->n_threads; i < end; i++) {
        const RlLane *lane = &work->run->lanes[i];
        const uint32_t own = rl_lane_find_category(lane, work->category);
        if (own == 0)
            continue;
        rl_cursor_seek(&cursor, lane, lane->n_edges);
        work->times_ns[i] = rl_cursor_get_sum(&cursor, own, work->run->span.to_ns).inclusive_ns;
    }
}

int64_t *rl_stats_dup_inclusive(const RlRun *run, uint32_t category) {
    Weighing work = {run, category, g_new0(int64_t, run->n_lanes + 1), count_threads(run)};
    rl_parallel_for(work.n_threads, weigh_lanes, &work);
    return work.times_ns;
}

const GArray *rl_stats_get_totals(RlRun *run) {
    RlRun *owner = run->base ? run->base : run;
    if (g_once_init_enter(&owner->totals))
        g_once_init_leave(&owner->totals,
                          rl_stats_compute(owner, &(RlSelection){NULL, owner->span}));
    return owner->totals;
}
