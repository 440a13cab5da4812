#include "analysis/rl-trends.h"

#include "analysis/rl-changes.h"
#include "base/rl-parallel.h"

/* A lane's instances, grouped by the lane's category number; group 0 holds the gaps. */
typedef struct {
    size_t *starts, *counts;
    float *self_ns;
    uint32_t *edges;
} Instances;

static void clear_instances(Instances *instances) {
    g_free(instances->starts);
    g_free(instances->counts);
    g_free(instances->self_ns);
    g_free(instances->edges);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Instances, clear_instances)

static inline gboolean begins_instance(const RlLane *lane, size_t edge, uint32_t top) {
    return top == 0 || rl_lane_is_begin(lane, edge);
}

/* A state's own time goes to the instance of its kind that began last. */
static Instances collect(const RlLane *lane, RlRange range) {
    const size_t n_groups = lane->n_categories + 1,
                 first = rl_lane_edges_before(lane, range.from_ns),
                 after = rl_lane_edges_before(lane, range.to_ns + 1), end = after - (after > 0);
    size_t *starts = g_new0(size_t, n_groups + 1), *counts = g_new0(size_t, n_groups);
    for (size_t edge = first; edge < end; edge++) {
        const uint32_t top = rl_lane_get_top(lane, edge);
        starts[top + 1] += begins_instance(lane, edge, top);
    }
    for (size_t i = 0; i < n_groups; i++)
        starts[i + 1] += starts[i];
    float *self_ns = g_new(float, starts[n_groups] + 1);
    uint32_t *edges = g_new(uint32_t, starts[n_groups] + 1);
    g_autofree int64_t *running_ns = g_new0(int64_t, n_groups);
    for (size_t edge = first; edge < end; edge++) {
        const uint32_t top = rl_lane_get_top(lane, edge);
        if (begins_instance(lane, edge, top)) {
            edges[starts[top] + counts[top]++] = (uint32_t)edge;
            running_ns[top] = 0;
        }
        running_ns[top] += lane->time_ns[edge + 1] - lane->time_ns[edge];
        if (counts[top] > 0)
            self_ns[starts[top] + counts[top] - 1] = (float)running_ns[top];
    }
    return (Instances){starts, counts, self_ns, edges};
}

static double sum(const float *values, size_t first, size_t end) {
    double total = 0;
    for (size_t k = first; k < end; k++)
        total += values[k];
    return total;
}

/* Elsewhere, as on a pool's worker thread, time with no state is idleness and not work. */
static gboolean calls_mpi(const RlRun *run, const RlLane *lane) {
    for (size_t i = 0; i < lane->n_categories; i++)
        if (run->categories[lane->categories[i]].family != RL_FAMILY_USER)
            return TRUE;
    return FALSE;
}

static void fit_trend(RlTrend *trend, const float *before_ns, const float *after_ns,
                      const uint32_t *edges) {
    const size_t n = MIN(trend->counts[0], trend->counts[1]);
    trend->extra_ns = sum(after_ns, n, trend->counts[1]) - sum(before_ns, n, trend->counts[0]);
    trend->extra_edge = n < trend->counts[1] ? edges[n] : RL_NO_EDGE;
    if (n > 0)
        trend->fit = rl_slowdown_fit(before_ns, after_ns, n);
    trend->slow_edge = edges[trend->fit.first];
    trend->recovered_edge = trend->fit.end < n ? edges[trend->fit.end] : RL_NO_EDGE;
}

typedef struct {
    const RlRun *first, *second;
    const RlSelection *selection;
    double min_ns;
    const uint32_t *keys;
    GArray **by_lane;
} Work;

static void compare_lane(size_t index, gpointer data) {
    const Work *work = data;
    const RlLane *lane = &work->second->lanes[index];
    const uint32_t twin_number = rl_run_find_lane(work->first, lane->rank, lane->thread);
    if (twin_number == RL_NO_LANE || !rl_selection_has_lane(work->selection, lane))
        return;
    const RlLane *twin = &work->first->lanes[twin_number];
    g_auto(Instances) before = collect(twin, work->selection->range),
                      after = collect(lane, work->selection->range);
    g_autoptr(GHashTable) groups = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < twin->n_categories; i++)
        g_hash_table_insert(groups, GUINT_TO_POINTER(twin->categories[i]), GSIZE_TO_POINTER(i + 1));
    work->by_lane[index] = g_array_new(FALSE, FALSE, sizeof(RlTrend));
    for (size_t own = calls_mpi(work->second, lane) ? 0 : 1; own <= lane->n_categories; own++) {
        RlTrend trend = {.key = UINT32_MAX, .lane = (uint32_t)index, .category = RL_NO_CATEGORY};
        size_t other = 0;
        if (own > 0) {
            trend.category = lane->categories[own - 1];
            trend.key = work->keys[trend.category];
            other = GPOINTER_TO_SIZE(g_hash_table_lookup(groups, GUINT_TO_POINTER(trend.key)));
        }
        trend.counts[0] = own == 0 || other > 0 ? before.counts[other] : 0;
        trend.counts[1] = after.counts[own];
        const float *before_ns = before.self_ns + before.starts[other],
                    *after_ns = after.self_ns + after.starts[own];
        if (trend.counts[1] == 0 || (sum(after_ns, 0, trend.counts[1]) < work->min_ns &&
                                     sum(before_ns, 0, trend.counts[0]) < work->min_ns))
            continue;
        fit_trend(&trend, before_ns, after_ns, after.edges + after.starts[own]);
        g_array_append_val(work->by_lane[index], trend);
    }
}

GArray *rl_trends_compute(const RlRun *first, const RlRun *second, const RlSelection *selection,
                          double min_ns) {
    g_autofree uint32_t *keys = rl_changes_match_categories(first, second);
    g_autofree GArray **by_lane = g_new0(GArray *, second->n_lanes + 1);
    rl_parallel_for(second->n_lanes, compare_lane,
                    &(Work){first, second, selection, min_ns, keys, by_lane});
    GArray *trends = g_array_new(FALSE, FALSE, sizeof(RlTrend));
    for (size_t i = 0; i < second->n_lanes; i++) {
        g_autoptr(GArray) own = by_lane[i];
        if (own)
            g_array_append_vals(trends, own->data, own->len);
    }
    return trends;
}
