#include "analysis/rl-trends.h"

#include "analysis/rl-changes.h"
#include "analysis/rl-instances.h"
#include "base/rl-parallel.h"

#include <stdatomic.h>

static gboolean reaches(const RlInstanceGroup *group, double min_ns) {
    double total_ns = 0;
    for (size_t k = 0; k < group->count && total_ns < min_ns; k++)
        total_ns += group->self_ns[k];
    return total_ns >= min_ns;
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

static void fit_trend(RlTrend *trend, const RlInstanceGroup *before, const RlInstanceGroup *after) {
    const size_t n = MIN(before->count, after->count);
    trend->counts[0] = before->count;
    trend->counts[1] = after->count;
    trend->extra_ns = sum(after->self_ns, n, after->count) - sum(before->self_ns, n, before->count);
    trend->extra_edge = n < after->count ? after->edges[n] : RL_NO_EDGE;
    if (n > 0)
        trend->fit = rl_slowdown_fit(before->self_ns, after->self_ns, n);
    trend->slow_edge = after->edges[trend->fit.first];
    trend->recovered_edge = trend->fit.end < n ? after->edges[trend->fit.end] : RL_NO_EDGE;
}

typedef struct {
    const RlRun *const *runs;
    const RlSelection *selection;
    const double *min_ns;
    guint n_ways;
    uint32_t *keys[2];   /* By way: rl_changes_match_categories(). */
    GArray **by_lane[2]; /* By way, then by B's lane. */
    atomic_size_t next_lane;
} Work;

/* One thread's view of a lane in both runs. */
typedef struct {
    uint32_t lanes[2];
    RlInstances sides[2];
    uint32_t *groups[2]; /* By the run's category: the lane's group, or 0. */
} Twins;

static void turn_to(Twins *twins, const Work *work, guint r, uint32_t number) {
    const RlLane *last = twins->sides[r].lane, *lane = &work->runs[r]->lanes[number];
    for (size_t i = 0; last && i < last->n_categories; i++)
        twins->groups[r][last->categories[i]] = 0;
    for (uint32_t i = 0; i < lane->n_categories; i++)
        twins->groups[r][lane->categories[i]] = i + 1;
    twins->lanes[r] = number;
    rl_instances_survey(&twins->sides[r], lane, work->selection->range);
}

/* In a way, the first run is runs[way] and the second runs[!way]. NULL if the first lacks it. */
static RlInstanceGroup *find_before(const Twins *twins, const Work *work, guint way, size_t own) {
    if (own == 0)
        return twins->sides[way].groups;
    const uint32_t key = work->keys[way][twins->sides[!way].lane->categories[own - 1]];
    const uint32_t other = key < work->runs[way]->n_categories ? twins->groups[way][key] : 0;
    return other > 0 ? &twins->sides[way].groups[other] : NULL;
}

static size_t get_first_group(const Twins *twins, const Work *work, guint way) {
    return calls_mpi(work->runs[!way], twins->sides[!way].lane) ? 0 : 1;
}

/* The margin is for instances that were rounded up to a float. */
static void want_groups(const Twins *twins, const Work *work, guint way) {
    const RlInstances *side = &twins->sides[!way];
    for (size_t own = get_first_group(twins, work, way); own <= side->lane->n_categories; own++) {
        RlInstanceGroup *before = find_before(twins, work, way, own), *after = &side->groups[own];
        if ((double)MAX(after->total_ns, before ? before->total_ns : 0) < 0.999 * work->min_ns[way])
            continue;
        after->is_wanted = TRUE;
        if (before)
            before->is_wanted = TRUE;
    }
}

static GArray *fit_groups(const Twins *twins, const Work *work, guint way) {
    static const RlInstanceGroup none = {0};
    const RlInstances *side = &twins->sides[!way];
    GArray *trends = g_array_new(FALSE, FALSE, sizeof(RlTrend));
    for (size_t own = get_first_group(twins, work, way); own <= side->lane->n_categories; own++) {
        const RlInstanceGroup *after = &side->groups[own];
        if (after->count == 0)
            continue;
        const RlInstanceGroup *found = find_before(twins, work, way, own),
                              *before = found ? found : &none;
        if (!reaches(after, work->min_ns[way]) && !reaches(before, work->min_ns[way]))
            continue;
        RlTrend trend = {.key = UINT32_MAX, .lane = twins->lanes[!way], .category = RL_NO_CATEGORY};
        if (own > 0) {
            trend.category = side->lane->categories[own - 1];
            trend.key = work->keys[way][trend.category];
        }
        fit_trend(&trend, before, after);
        g_array_append_val(trends, trend);
    }
    return trends;
}

static void compare_lane(Twins *twins, const Work *work, uint32_t number) {
    const RlLane *lane = &work->runs[1]->lanes[number];
    const uint32_t twin = rl_run_find_lane(work->runs[0], lane->rank, lane->thread);
    if (twin == RL_NO_LANE || !rl_selection_has_lane(work->selection, lane))
        return;
    turn_to(twins, work, 0, twin);
    turn_to(twins, work, 1, number);
    for (guint way = 0; way < work->n_ways; way++)
        want_groups(twins, work, way);
    for (guint r = 0; r < 2; r++)
        rl_instances_collect(&twins->sides[r]);
    for (guint way = 0; way < work->n_ways; way++)
        work->by_lane[way][number] = fit_groups(twins, work, way);
}

/* A thread takes lane after lane, so that it asks for its memory once. */
static void compare_lanes(size_t thread G_GNUC_UNUSED, gpointer data) {
    Work *work = data;
    Twins twins = {.groups = {g_new0(uint32_t, work->runs[0]->n_categories + 1),
                              g_new0(uint32_t, work->runs[1]->n_categories + 1)}};
    for (size_t i = work->next_lane++; i < work->runs[1]->n_lanes; i = work->next_lane++)
        compare_lane(&twins, work, (uint32_t)i);
    for (guint r = 0; r < 2; r++) {
        rl_instances_clear(&twins.sides[r]);
        g_free(twins.groups[r]);
    }
}

void rl_trends_compute(const RlRun *const *runs, const RlSelection *selection, const double *min_ns,
                       guint n_ways, GArray **trends) {
    const size_t n_lanes = runs[1]->n_lanes;
    Work work = {.runs = runs, .selection = selection, .min_ns = min_ns, .n_ways = n_ways};
    for (guint way = 0; way < n_ways; way++) {
        work.keys[way] = rl_changes_match_categories(runs[way], runs[!way]);
        work.by_lane[way] = g_new0(GArray *, n_lanes + 1);
    }
    rl_parallel_for(MIN(n_lanes, rl_parallel_count_threads()), compare_lanes, &work);
    for (guint way = 0; way < n_ways; way++) {
        trends[way] = g_array_new(FALSE, FALSE, sizeof(RlTrend));
        for (size_t i = 0; i < n_lanes; i++) {
            g_autoptr(GArray) own = work.by_lane[way][i];
            if (own)
                g_array_append_vals(trends[way], own->data, own->len);
        }
        g_free(work.by_lane[way]);
        g_free(work.keys[way]);
    }
}
