#include "analysis/rl-critical-path.h"

#include "base/rl-column.h"
#include "base/rl-sort.h"

static int64_t get_end(const RlLane *lane) {
    return lane->n_edges > 0 ? lane->time_ns[lane->n_edges - 1] : INT64_MIN;
}

/* In a run that died, the last to work is one that is not stuck in MPI. */
static gboolean ends_later(const RlRun *run, uint32_t a, uint32_t b) {
    const RlLane *x = &run->lanes[a], *y = &run->lanes[b];
    const int order =
        run->is_cut ? RL_COMPARE(rl_run_find_stop(run, x), rl_run_find_stop(run, y)) : 0;
    return order != 0 ? order > 0 : get_end(x) > get_end(y);
}

/* No wait leads away from a thread without MPI, so one with MPI on its rank stands in for it. */
static uint32_t find_last_lane(const RlRun *run) {
    uint32_t last = 0, stand_in = RL_NO_LANE;
    for (uint32_t i = 1; i < run->n_lanes; i++)
        if (ends_later(run, i, last))
            last = i;
    for (uint32_t i = 0; i < run->n_lanes; i++)
        if (run->lanes[i].rank == run->lanes[last].rank &&
            rl_run_lane_has_mpi(run, &run->lanes[i]) &&
            (stand_in == RL_NO_LANE || ends_later(run, i, stand_in)))
            stand_in = i;
    return stand_in == RL_NO_LANE ? last : stand_in;
}

static const RlCall *get_finalize(const RlCalls *calls, uint32_t lane) {
    const RlCall *last =
        calls->counts[lane] ? &calls->by_lane[lane][calls->counts[lane] - 1] : NULL;
    return last && (last->traits & RL_CALL_FINALIZES) ? last : NULL;
}

typedef struct {
    GArray *steps; /* Last first. */
    uint32_t lane;
    int64_t time_ns;
} Walk;

/* Goes back along the lane to a time, and there changes to another lane. */
static void walk_to(Walk *walk, int64_t time_ns, uint32_t lane) {
    RlPathStep *last =
        walk->steps->len ? &g_array_index(walk->steps, RlPathStep, walk->steps->len - 1) : NULL;
    const RlPathStep step = {walk->time_ns, time_ns, walk->lane};
    if (time_ns < walk->time_ns && last && last->lane == walk->lane)
        last->from_ns = time_ns;
    else if (time_ns < walk->time_ns)
        g_array_append_val(walk->steps, step);
    walk->time_ns = MIN(walk->time_ns, time_ns);
    walk->lane = lane;
}

/* MPI_Finalize is no wait, but nobody leaves it before the last has come. */
static void leave_finalize(Walk *walk, const RlCalls *calls) {
    const RlCall *own = get_finalize(calls, walk->lane), *latest = own;
    uint32_t lane = walk->lane;
    for (uint32_t i = 0; own && i < calls->run->n_lanes; i++) {
        const RlCall *call = get_finalize(calls, i);
        if (call && call->begin_ns > latest->begin_ns && call->begin_ns <= own->end_ns) {
            latest = call;
            lane = i;
        }
    }
    if (latest != own)
        walk_to(walk, latest->begin_ns, lane);
}

/* A trace shows no forks and joins. A thread that calls MPI counts as joined by its rank's first,
 * if that is in no state as it ends, and nine tenths through the gap. */
typedef struct {
    int64_t time_ns;
    uint32_t lane, first;
} Join;

static gint compare_joins(gconstpointer a, gconstpointer b) {
    const Join *x = a, *y = b;
    return x->first != y->first ? RL_COMPARE(x->first, y->first)
                                : RL_COMPARE(x->time_ns, y->time_ns);
}

/* By the joining lane, then by time. Notes each lane's joiner in `parents`. */
static GArray *list_joins(const RlRun *run, uint32_t *parents) {
    GArray *joins = g_array_new(FALSE, FALSE, sizeof(Join));
    for (uint32_t i = 0, first = 0; i < run->n_lanes; i++) {
        first = run->lanes[i].rank == run->lanes[first].rank ? first : i;
        const RlLane *joiner = &run->lanes[first];
        const Join join = {get_end(&run->lanes[i]), i, first};
        const size_t next = rl_lane_edges_before(joiner, join.time_ns);
        parents[i] = RL_NO_LANE;
        if (i == first || next == 0 || next == joiner->n_edges ||
            rl_lane_get_top(joiner, next - 1) != 0 || !rl_run_lane_has_mpi(run, &run->lanes[i]) ||
            joiner->time_ns[next] - join.time_ns >
                (joiner->time_ns[next] - joiner->time_ns[next - 1]) / 10)
            continue;
        parents[i] = first;
        g_array_append_val(joins, join);
    }
    g_array_sort(joins, compare_joins);
    return joins;
}

/* Each wait and each join is passed once, so the walk ends however the clocks are skewed. */
static void walk_back(Walk *walk, const RlWaits *waits) {
    const RlRun *run = waits->run;
    g_autofree uint32_t *ends = g_memdup2(waits->firsts + 1, run->n_lanes * sizeof *ends);
    g_autofree uint32_t *parents = g_new0(uint32_t, run->n_lanes),
                        *join_ends = g_new0(uint32_t, run->n_lanes);
    g_autoptr(GArray) joins = list_joins(run, parents);
    for (guint i = 0; i < joins->len; i++)
        join_ends[g_array_index(joins, Join, i).first] = i + 1;
    for (;;) {
        const uint32_t lane = walk->lane;
        const RlWait *wait =
            ends[lane] > waits->firsts[lane] ? &waits->waits[ends[lane] - 1] : NULL;
        const Join *join =
            join_ends[lane] > 0 ? &g_array_index(joins, Join, join_ends[lane] - 1) : NULL;
        if (join && join->first == lane && (!wait || join->time_ns > wait->to_ns)) {
            join_ends[lane]--;
            if (join->time_ns <= walk->time_ns)
                walk_to(walk, join->time_ns, join->lane);
        } else if (wait) {
            ends[lane]--;
            if (wait->from_ns < walk->time_ns)
                walk_to(walk, wait->to_ns, wait->partner_lane);
        } else if (parents[lane] != RL_NO_LANE) {
            /* Its first record comes after its start, and so after the joiner's last. */
            const RlLane *parent = &run->lanes[parents[lane]];
            const size_t n = rl_lane_edges_before(parent, run->lanes[lane].time_ns[0] + 1);
            walk_to(walk, n > 0 ? parent->time_ns[n - 1] : run->span.from_ns, parents[lane]);
        } else {
            walk_to(walk, run->span.from_ns, lane);
            return;
        }
    }
}

GArray *rl_critical_path_find(const RlWaits *waits, const RlCalls *calls) {
    const RlRun *run = waits->run;
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(RlPathStep));
    if (!waits->has_mpi)
        return steps;
    Walk walk = {steps, find_last_lane(run), run->span.to_ns};
    leave_finalize(&walk, calls);
    walk_back(&walk, waits);
    RlPathStep *all = (RlPathStep *)steps->data;
    for (guint i = 0; i < steps->len / 2; i++) {
        const RlPathStep held = all[i];
        all[i] = all[steps->len - 1 - i];
        all[steps->len - 1 - i] = held;
    }
    return steps;
}

guint rl_critical_path_find_step(const RlWaits *waits, int64_t time_ns) {
    return (guint)rl_times_before(waits->path->data, waits->path->len, sizeof(RlPathStep),
                                  time_ns + 1);
}

typedef struct {
    int64_t time_ns, longest_ns, longest_at_ns;
} Sum;

static void add_time(Sum *sum, int64_t from_ns, int64_t to_ns) {
    sum->time_ns += to_ns - from_ns;
    if (to_ns - from_ns > sum->longest_ns)
        *sum = (Sum){sum->time_ns, to_ns - from_ns, from_ns};
}

/* The state that a lane never left, or NULL. */
static const RlLeftover *find_running(const RlRun *run, const RlLane *lane) {
    const gssize at = rl_run_find_running(run, lane, run->span.to_ns);
    return at >= 0 ? &lane->leftovers[at] : NULL;
}

/* The sums go by the lane's category number, with one more for the running state. */
static void add_step(Sum *sums, const RlLane *lane, const RlLeftover *running, RlRange range) {
    if (running && range.to_ns > MAX(running->time_ns, get_end(lane))) {
        const int64_t from_ns = MAX(MAX(running->time_ns, get_end(lane)), range.from_ns);
        add_time(&sums[lane->n_categories + 1], from_ns, range.to_ns);
        range.to_ns = from_ns;
    }
    size_t edge = rl_lane_edges_before(lane, range.from_ns + 1);
    for (int64_t at_ns = range.from_ns; at_ns < range.to_ns && edge <= lane->n_edges; edge++) {
        const int64_t to_ns =
            edge < lane->n_edges ? MIN(lane->time_ns[edge], range.to_ns) : range.to_ns;
        add_time(&sums[edge > 0 ? rl_lane_get_top(lane, edge - 1) : 0], at_ns, to_ns);
        at_ns = to_ns;
    }
}

static int64_t get_row_key(gconstpointer row, gpointer data G_GNUC_UNUSED) {
    return ~((const RlPathRow *)row)->time_ns;
}

static void add_rows(GArray *rows, const RlRun *run, uint32_t number, Sum *sums,
                     const RlLeftover *running) {
    const RlLane *lane = &run->lanes[number];
    Sum *last = &sums[lane->n_categories + 1];
    for (size_t i = 0; i <= lane->n_categories + (running != NULL); i++) {
        const uint32_t category = i == 0                    ? RL_NO_CATEGORY
                                  : i <= lane->n_categories ? lane->categories[i - 1]
                                                            : running->category;
        if (running && &sums[i] != last && category == running->category) {
            const Sum *longer = last->longest_ns > sums[i].longest_ns ? last : &sums[i];
            *last =
                (Sum){last->time_ns + sums[i].time_ns, longer->longest_ns, longer->longest_at_ns};
        } else if (sums[i].time_ns > 0) {
            const RlPathRow row = {number, category < run->n_categories ? category : RL_NO_CATEGORY,
                                   sums[i].time_ns, sums[i].longest_at_ns};
            g_array_append_val(rows, row);
        }
    }
}

GArray *rl_critical_path_sum(const RlWaits *waits, const RlSelection *selection) {
    const RlRun *run = waits->run;
    const RlRange range = selection->range;
    g_autofree Sum **sums = g_new0(Sum *, run->n_lanes);
    g_autofree const RlLeftover **running = g_new0(const RlLeftover *, run->n_lanes);
    for (guint i = rl_critical_path_find_step(waits, range.from_ns); i < waits->path->len; i++) {
        const RlPathStep *step = &g_array_index(waits->path, RlPathStep, i);
        const RlLane *lane = &run->lanes[step->lane];
        if (step->from_ns >= range.to_ns)
            break;
        if (!rl_selection_has_lane(selection, lane))
            continue;
        if (!sums[step->lane]) {
            sums[step->lane] = g_new0(Sum, lane->n_categories + 2);
            running[step->lane] = find_running(run, lane);
        }
        add_step(sums[step->lane], lane, running[step->lane],
                 (RlRange){MAX(step->from_ns, range.from_ns), MIN(step->to_ns, range.to_ns)});
    }
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(RlPathRow));
    for (uint32_t lane = 0; lane < run->n_lanes; lane++) {
        if (sums[lane])
            add_rows(rows, run, lane, sums[lane], running[lane]);
        g_free(sums[lane]);
    }
    rl_sort_array(rows, get_row_key, NULL, NULL);
    return rows;
}
