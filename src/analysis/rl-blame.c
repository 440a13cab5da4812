#include "analysis/rl-blame.h"

#include "analysis/rl-excess.h"
#include "analysis/rl-wait-links.h"
#include "analysis/rl-wait-tour.h"
#include "base/rl-column.h"
#include "base/rl-sort.h"

#include <glib/gi18n.h>

/* By wait. A weight is how many times each nanosecond of a wait counts: once if it is selected, and
 * once more for every wait that it caused. */
typedef struct {
    double own;
    double passed;
    double step; /* What the weights change by, from this wait down to the lane's first. */
} Weight;

/* Later waits come first, so each has its whole weight before it passes any on. */
static void pass_back(const RlWaits *waits, Weight *weights) {
    g_autofree double *running = g_new0(double, waits->run->n_lanes);
    for (uint32_t k = waits->n_waits; k-- > 0;) {
        const RlWait *wait = &waits->waits[waits->order[k]];
        Weight *weight = &weights[waits->order[k]];
        /* What rounding leaves of a stretch that has ended is no weight. */
        const double level = running[wait->lane] + weight->step;
        running[wait->lane] = level > 1e-12 * running[wait->lane] ? level : 0;
        if (running[wait->lane] > 0)
            weight->passed += running[wait->lane];
        const double all = weight->own + weight->passed;
        if (all == 0 || wait->passed_ns == 0)
            continue;
        int64_t first_ns;
        const uint32_t first = rl_waits_find_first_passed(waits, wait, &first_ns);
        weights[first].passed +=
            all * (double)first_ns / (double)rl_wait_get_length(&waits->waits[first]);
        if (first + 1 < wait->partner_end) {
            weights[wait->partner_end - 1].step += all;
            weights[first].step -= all;
        }
    }
}

typedef struct {
    uint32_t lane, category, wait;
    double cost_ns, direct_ns, worst_ns;
} Sum;

typedef struct {
    const RlWaits *waits;
    const Weight *weights;
    GHashTable *sums[RL_N_WAIT_SHARES]; /* rl_pair_key(lane, category) to Sum. */
} Work;

static void add_sum(GHashTable *sums, const Sum *more) {
    Sum *sum = g_hash_table_lookup(sums, rl_pair_key(more->lane, more->category));
    if (!sum) {
        g_hash_table_insert(sums, rl_pair_key(more->lane, more->category),
                            g_memdup2(more, sizeof *more));
        return;
    }
    sum->cost_ns += more->cost_ns;
    sum->direct_ns += more->direct_ns;
    if (more->worst_ns > sum->worst_ns ||
        (more->worst_ns == sum->worst_ns && more->wait < sum->wait)) {
        sum->worst_ns = more->worst_ns;
        sum->wait = more->wait;
    }
}

static void blame_share(size_t share, gpointer data) {
    Work *work = data;
    g_auto(RlExcess) excess = rl_excess_init(work->waits);
    work->sums[share] = g_hash_table_new_full(rl_pair_hash, NULL, NULL, g_free);
    RlWaitTour tour = rl_wait_tour_start(work->waits, share);
    for (uint32_t i; rl_wait_tour_next(&tour, &i);) {
        const RlWait *wait = &work->waits->waits[i];
        const Weight *weight = &work->weights[i];
        if (weight->own + weight->passed == 0 || wait->passed_ns == rl_wait_get_length(wait))
            continue;
        rl_excess_find(&excess, wait);
        for (guint k = 0; k < excess.parts->len; k++) {
            const RlExcessPart *part = &g_array_index(excess.parts, RlExcessPart, k);
            const double once_ns = (double)(rl_wait_get_length(wait) - wait->passed_ns) *
                                   ((double)part->time_ns / excess.total_ns);
            const double cost_ns = once_ns * (weight->own + weight->passed);
            add_sum(work->sums[share], &(Sum){wait->partner_lane, part->category, i, cost_ns,
                                              once_ns * weight->own, cost_ns});
        }
    }
}

static int64_t get_key(gconstpointer blame, gpointer data G_GNUC_UNUSED) {
    return ~((const RlBlame *)blame)->cost_ns;
}

static gint compare_places(gconstpointer a, gconstpointer b, gpointer data G_GNUC_UNUSED) {
    const RlBlame *x = a, *y = b;
    return x->lane != y->lane ? RL_COMPARE(x->lane, y->lane) : RL_COMPARE(x->category, y->category);
}

static int64_t round_time(double time_ns) { return rl_time_round(MAX(time_ns, 0)); }

/* Rounding leaves some nanoseconds over or short. They are shared out, the largest causes first. */
static void round_to_total(GArray *rows, int64_t total_ns) {
    RlBlame *all = (RlBlame *)rows->data;
    int64_t rest_ns = total_ns;
    for (guint i = 0; i < rows->len; i++)
        rest_ns -= all[i].cost_ns;
    const int64_t most_ns = rows->len ? ABS(rest_ns / rows->len) + 1 : 0;
    for (guint i = 0; i < rows->len; i++) {
        const int64_t change_ns = CLAMP(rest_ns, -MIN(most_ns, all[i].cost_ns), most_ns);
        all[i].cost_ns += change_ns;
        rest_ns -= change_ns;
    }
    if (rows->len > 0)
        all[0].cost_ns += rest_ns;
    for (guint i = 0; i < rows->len; i++)
        all[i].direct_ns = MIN(all[i].direct_ns, all[i].cost_ns);
}

static GArray *blame(const RlWaits *waits, Weight *weights, int64_t total_ns) {
    pass_back(waits, weights);
    Work work = {waits, weights, {NULL}};
    rl_waits_share_out(waits, blame_share, &work);
    g_autoptr(GHashTable) sums = work.sums[0];
    GHashTableIter iter;
    const Sum *sum;
    for (size_t i = 1; i < RL_N_WAIT_SHARES; i++) {
        for (g_hash_table_iter_init(&iter, work.sums[i]);
             g_hash_table_iter_next(&iter, NULL, (gpointer *)&sum);)
            add_sum(sums, sum);
        g_hash_table_unref(work.sums[i]);
    }
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(RlBlame));
    for (g_hash_table_iter_init(&iter, sums);
         g_hash_table_iter_next(&iter, NULL, (gpointer *)&sum);) {
        const RlBlame row = {sum->lane, sum->category, round_time(sum->cost_ns),
                             round_time(sum->direct_ns), sum->wait};
        g_array_append_val(rows, row);
    }
    rl_sort_array(rows, get_key, compare_places, NULL);
    round_to_total(rows, total_ns);
    rl_sort_array(rows, get_key, compare_places, NULL);
    while (rows->len > 0 && g_array_index(rows, RlBlame, rows->len - 1).cost_ns <= 0)
        g_array_set_size(rows, rows->len - 1);
    return rows;
}

GArray *rl_blame_compute(const RlWaits *waits, const RlSelection *selection) {
    g_autofree Weight *weights = g_new0(Weight, waits->n_waits + 1);
    int64_t total_ns = 0;
    for (uint32_t lane = 0; lane < waits->run->n_lanes; lane++) {
        if (!rl_selection_has_lane(selection, &waits->run->lanes[lane]))
            continue;
        for (uint32_t i = rl_waits_find_after(waits, lane, selection->range.from_ns);
             i < waits->firsts[lane + 1] && waits->waits[i].from_ns < selection->range.to_ns; i++) {
            const int64_t time_ns = rl_wait_clip(&waits->waits[i], selection->range);
            weights[i].own = (double)time_ns / (double)rl_wait_get_length(&waits->waits[i]);
            total_ns = rl_time_add(total_ns, time_ns);
        }
    }
    return blame(waits, weights, total_ns);
}

const char *rl_blame_get_name(const RlRun *run, uint32_t category, gboolean is_translated) {
    if (category < RL_COMMUNICATING)
        return run->categories[category].name;
    const char *name = category == RL_COMMUNICATING ? N_("(communication)") : N_("(outside MPI)");
    return is_translated ? _(name) : name;
}
