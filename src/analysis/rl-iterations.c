#include "analysis/rl-iterations.h"

#include "analysis/rl-stats.h"
#include "base/rl-column.h"

/* So many lanes, evenly spread, give the median well enough, and bound the time that it takes. */
enum { MAX_LANES_FOR_TIMES = 9, MAX_LANES_FOR_NAMES = 64, MIN_ITERATIONS = 3 };

/* An occurrence inside another of its kind is recursion, not an iteration. */
static GArray *find_begins(const RlLane *lane, uint32_t own) {
    GArray *times = g_array_new(FALSE, FALSE, sizeof(int64_t));
    int64_t end_ns = 0;
    for (size_t edge = 0; edge < lane->n_edges; edge++) {
        if (lane->top[edge] != own || !rl_lane_is_begin(lane, edge))
            continue;
        const RlState state = rl_lane_get_state(lane, (uint32_t)edge);
        g_array_append_val(times, state.begin_ns);
        end_ns = state.end_ns;
        edge = MAX(edge, state.end_edge);
    }
    return g_array_append_val(times, end_ns);
}

static gint compare_times(gconstpointer a, gconstpointer b) {
    return RL_COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

static gint compare_lengths(gconstpointer a, gconstpointer b) {
    return RL_COMPARE((*(GArray *const *)a)->len, (*(GArray *const *)b)->len);
}

GArray *rl_iterations_find(const RlRun *run, const char *name) {
    const uint32_t category = rl_run_find_category(run, name);
    g_autoptr(GPtrArray) lanes = g_ptr_array_new(),
                         begins = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (size_t i = 0; i < run->n_lanes; i++)
        if (rl_lane_find_category(&run->lanes[i], category) > 0)
            g_ptr_array_add(lanes, &run->lanes[i]);
    const size_t n_used = MIN(lanes->len, MAX_LANES_FOR_TIMES);
    for (size_t i = 0; i < n_used; i++) {
        const RlLane *lane = lanes->pdata[i * lanes->len / n_used];
        g_ptr_array_add(begins, find_begins(lane, rl_lane_find_category(lane, category)));
    }
    g_ptr_array_sort(begins, compare_lengths);
    const guint length = n_used > 0 ? ((GArray *)begins->pdata[n_used / 2])->len : 0;
    GArray *medians = g_array_sized_new(FALSE, FALSE, sizeof(int64_t), length);
    for (guint k = 0; k < length; k++) {
        int64_t times_ns[MAX_LANES_FOR_TIMES];
        size_t n = 0;
        for (size_t i = 0; i < n_used; i++)
            if (((GArray *)begins->pdata[i])->len == length)
                times_ns[n++] = g_array_index((GArray *)begins->pdata[i], int64_t, k);
        rl_sort_nearly_sorted(times_ns, n, sizeof *times_ns, compare_times);
        const int64_t median_ns = CLAMP(
            times_ns[n / 2], k > 0 ? g_array_index(medians, int64_t, k - 1) : run->span.from_ns,
            run->span.to_ns);
        g_array_append_val(medians, median_ns);
    }
    return medians;
}

typedef struct {
    int64_t count, n_lanes,
        n_alike; /* Of the lanes that have it, those with the last one's count. */
    double inclusive_ns;
} Tally;

/* By category: 0 for a state that marks no iterations, and more for one that most lanes repeat
 * equally often, that fills much of the run and that is the program's own. */
static double *score_states(const RlRun *run) {
    g_autofree Tally *tallies = g_new0(Tally, run->n_categories);
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(RlStatsRow));
    g_auto(RlCursor) cursor = {0};
    const size_t n_used = MIN(run->n_lanes, MAX_LANES_FOR_NAMES);
    for (size_t i = 0; i < n_used; i++)
        rl_stats_append_lane(rows, &cursor, run, (uint32_t)(i * run->n_lanes / n_used), run->span);
    for (guint i = 0; i < rows->len; i++) {
        const RlStatsRow *row = &g_array_index(rows, RlStatsRow, i);
        Tally *tally = &tallies[row->category];
        tally->n_alike += tally->n_lanes++ == 0 || ABS(tally->count - row->count) <= run->is_cut;
        tally->count = row->count;
        tally->inclusive_ns += (double)row->inclusive_ns;
    }
    double *scores = g_new0(double, run->n_categories);
    for (size_t i = 0; i < run->n_categories; i++) {
        const Tally *tally = &tallies[i];
        if (tally->count >= MIN_ITERATIONS && 2 * tally->n_alike > tally->n_lanes)
            scores[i] = (double)tally->n_alike / (double)n_used *
                        (run->categories[i].family == RL_FAMILY_USER ? 1 : 0.2) *
                        (0.05 + tally->inclusive_ns / (double)tally->n_lanes /
                                    (double)MAX(rl_run_get_duration(run), 1));
    }
    return scores;
}

static gint compare_scores(gconstpointer a, gconstpointer b, gpointer scores) {
    return RL_COMPARE(((const double *)scores)[*(const uint32_t *)b],
                      ((const double *)scores)[*(const uint32_t *)a]);
}

GPtrArray *rl_iterations_propose(const RlRun *a, const RlRun *b, guint max_names) {
    g_autofree double *scores = score_states(a), *other_scores = b ? score_states(b) : NULL;
    g_autoptr(GHashTable) in_other = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; b && i < b->n_categories; i++)
        if (other_scores[i] > 0)
            g_hash_table_add(in_other, (gpointer)b->categories[i].name);
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t i = 0; i < a->n_categories; i++)
        if (scores[i] > 0 && (!b || g_hash_table_contains(in_other, a->categories[i].name)))
            g_array_append_val(order, i);
    g_array_sort_with_data(order, compare_scores, scores);
    GPtrArray *names = g_ptr_array_new();
    for (guint i = 0; i < MIN(order->len, max_names); i++)
        g_ptr_array_add(names, (gpointer)a->categories[g_array_index(order, uint32_t, i)].name);
    return names;
}

guint rl_iterations_count_whole(const GArray *times_ns) {
    if (times_ns->len < 3)
        return MAX(times_ns->len, 1) - 1;
    const int64_t *last = &g_array_index(times_ns, int64_t, times_ns->len - 1);
    const gboolean is_partial = (double)(last[0] - last[-1]) < 0.75 * (double)(last[-1] - last[-2]);
    return times_ns->len - (is_partial ? 2 : 1);
}
