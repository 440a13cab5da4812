#include "analysis/rl-efficiency.h"

#include <glib/gi18n.h>

const char *const rl_factor_names[RL_N_FACTORS] = {"parallel", "load_balance", "communication"};

const char *rl_factor_get_title(RlFactor factor) {
    static const char *const titles[RL_N_FACTORS] = {N_("Parallel efficiency"), N_("Load balance"),
                                                     N_("Communication efficiency")};
    return _(titles[factor]);
}

/* The time in which at least one MPI call is open. */
static int64_t scan_mpi(RlCursor *cursor, const RlRun *run, const RlLane *lane, RlRange range) {
    g_autofree guint8 *is_mpi = g_new0(guint8, lane->n_categories + 1);
    g_autofree guint8 *on_row = g_new0(guint8, lane->n_rows + 1);
    for (size_t i = 0; i < lane->n_categories; i++)
        is_mpi[i + 1] = rl_category_is_mpi(&run->categories[lane->categories[i]]) != 0;
    size_t edge = rl_lane_edges_before(lane, range.from_ns), n_open = 0;
    rl_cursor_seek(cursor, lane, edge);
    for (uint32_t row = 0; row < lane->n_rows; row++)
        if (cursor->open_edges[row] != RL_NO_EDGE)
            n_open += on_row[row] = is_mpi[rl_lane_get_top(lane, cursor->open_edges[row])];
    int64_t sum_ns = 0, at_ns = range.from_ns;
    for (; edge < lane->n_edges && lane->time_ns[edge] < range.to_ns; edge++) {
        guint8 *row = &on_row[rl_lane_get_row(lane, edge)];
        sum_ns += n_open > 0 ? lane->time_ns[edge] - at_ns : 0;
        at_ns = lane->time_ns[edge];
        n_open -= *row;
        n_open += *row = rl_lane_is_begin(lane, edge) && is_mpi[rl_lane_get_top(lane, edge)];
    }
    return sum_ns + (n_open > 0 ? range.to_ns - at_ns : 0);
}

/* Where the calls hold nothing but MPE's markers, the statistics have the answer. */
static int64_t sum_mpi(RlCursor *cursor, GArray *rows, const RlRun *run, uint32_t lane,
                       RlRange range) {
    g_array_set_size(rows, 0);
    rl_stats_append_lane(rows, cursor, run, lane, range);
    int64_t inclusive_ns = 0, exclusive_ns = 0;
    for (guint i = 0; i < rows->len; i++) {
        const RlStatsRow *row = &g_array_index(rows, RlStatsRow, i);
        const RlCategory *category = &run->categories[row->category];
        const gboolean is_mpi = rl_category_is_mpi(category);
        inclusive_ns += is_mpi ? row->inclusive_ns : 0;
        if (is_mpi || rl_category_is_marker(category))
            exclusive_ns += row->exclusive_ns;
    }
    return inclusive_ns == exclusive_ns ? inclusive_ns
                                        : scan_mpi(cursor, run, &run->lanes[lane], range);
}

static RlRange find_life(const RlRun *run, const RlLane *lane) {
    const int64_t from_ns = lane->n_edges > 0 ? lane->time_ns[0] : RL_TIME_LIMIT_NS;
    return (RlRange){lane->n_events > 0 ? MIN(from_ns, lane->events[0].time_ns) : from_ns,
                     rl_run_find_stop(run, lane)};
}

static int64_t find_useful(RlCursor *cursor, GArray *rows, const RlRun *run, uint32_t lane,
                           RlRange range) {
    const RlRange life = find_life(run, &run->lanes[lane]);
    const RlRange own = {MAX(life.from_ns, range.from_ns), MIN(life.to_ns, range.to_ns)};
    return own.from_ns < own.to_ns
               ? MAX(own.to_ns - own.from_ns - sum_mpi(cursor, rows, run, lane, own), 0)
               : 0;
}

RlEfficiency rl_efficiency_compute(const RlRun *run, const RlSelection *selection) {
    const RlRange range = {MAX(selection->range.from_ns, run->span.from_ns),
                           MIN(selection->range.to_ns, run->span.to_ns)};
    if (range.from_ns >= range.to_ns || !rl_run_has_mpi(run))
        return (RlEfficiency){0};
    g_auto(RlCursor) cursor = {0};
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(RlStatsRow));
    double total_ns = 0, most_ns = 0, n_ranks = 0;
    for (uint32_t lane = 0; lane < run->n_lanes;) {
        /* A rank is the mean of its threads that call MPI, or else its first thread. */
        const int32_t rank = run->lanes[lane].rank;
        uint32_t first = RL_NO_LANE;
        double useful_ns = 0, n_threads = 0;
        for (; lane < run->n_lanes && run->lanes[lane].rank == rank; lane++) {
            if (!rl_selection_has_lane(selection, &run->lanes[lane]))
                continue;
            first = MIN(first, lane);
            if (rl_run_lane_has_mpi(run, &run->lanes[lane])) {
                useful_ns += (double)find_useful(&cursor, rows, run, lane, range);
                n_threads++;
            }
        }
        if (first == RL_NO_LANE)
            continue;
        useful_ns = n_threads > 0 ? useful_ns / n_threads
                                  : (double)find_useful(&cursor, rows, run, first, range);
        total_ns += useful_ns;
        most_ns = MAX(most_ns, useful_ns);
        n_ranks++;
    }
    const double balance = most_ns > 0 ? MIN(total_ns / n_ranks / most_ns, 1) : 1;
    const double communication = MIN(most_ns / (double)(range.to_ns - range.from_ns), 1);
    return (RlEfficiency){n_ranks > 0, {balance * communication, balance, communication}};
}

char *rl_efficiency_dup_percent(double share) {
    return g_strdup_printf(_("%.*f %%"), 1, 100 * share);
}

char *rl_efficiency_dup_factor(const RlEfficiency *efficiency, RlFactor factor) {
    return efficiency->is_known ? rl_efficiency_dup_percent(efficiency->factors[factor])
                                : g_strdup("–");
}

void rl_efficiency_add_to_json(const RlEfficiency *efficiency, RlJson *json, const char *key) {
    rl_json_open_object(json, key);
    for (RlFactor i = 0; i < RL_N_FACTORS; i++)
        if (efficiency->is_known)
            rl_json_add_double(json, rl_factor_names[i], efficiency->factors[i]);
        else
            rl_json_add_text(json, rl_factor_names[i], NULL);
    rl_json_close_object(json);
}
