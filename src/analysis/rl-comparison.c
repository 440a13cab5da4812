#include "analysis/rl-comparison.h"

#include "analysis/rl-consequences.h"
#include "analysis/rl-iterations.h"
#include "analysis/rl-trends.h"
#include "base/rl-column.h"

enum { ENOUGH_MESSAGES = 20000 };

static size_t count_ranks(const RlRun *run, const RlSelection *selection) {
    size_t count = 0;
    const RlLane *last = NULL;
    for (size_t i = 0; i < run->n_lanes; i++)
        if (rl_selection_has_lane(selection, &run->lanes[i])) {
            count += !last || last->rank != run->lanes[i].rank;
            last = &run->lanes[i];
        }
    return count;
}

static gint compare_times(gconstpointer a, gconstpointer b) {
    return RL_COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

/* The bins of one rarity and above are an even sample, so the rest need not be read. */
static int64_t find_latency(const RlRun *run, const RlSelection *selection) {
    g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(int64_t));
    for (size_t b = 0; b < run->n_arrow_bins; b++) {
        const RlArrowBin *bin = &run->arrow_bins[b];
        if (times->len >= ENOUGH_MESSAGES && bin->rarity != bin[-1].rarity)
            break;
        size_t i, end;
        for (rl_arrow_bin_find(bin, selection->range, &i, &end); i < end; i++) {
            const RlArrow *arrow = &bin->arrows[i];
            const int64_t time_ns = arrow->recv_ns - arrow->send_ns;
            if ((arrow->flags & RL_ARROW_MESSAGE) && rl_run_has_arrow_lanes(run, arrow) &&
                rl_arrow_touches(arrow, selection->range) &&
                rl_selection_has_lane(selection, &run->lanes[arrow->send_lane]) &&
                rl_selection_has_lane(selection, &run->lanes[arrow->recv_lane]))
                g_array_append_val(times, time_ns);
        }
    }
    g_array_sort(times, compare_times);
    return times->len > 0 ? MAX(g_array_index(times, int64_t, times->len / 2), 0) : 0;
}

/* Lanes far behind the first suspect are left out, unless most lanes keep up with it. */
static void pick_culprits(RlComparison *self, const GArray *suspects, size_t n_shared) {
    const RlSuspect *first = &g_array_index(suspects, RlSuspect, 0);
    g_autoptr(GArray) alike = g_array_new(FALSE, FALSE, sizeof(RlSuspect));
    for (guint i = 0; i < suspects->len; i++) {
        const RlSuspect *suspect = &g_array_index(suspects, RlSuspect, i);
        if (suspect->category != first->category || suspect->kind != first->kind)
            continue;
        g_array_append_val(alike, *suspect);
        if (suspect->change_ns >= first->change_ns / 3)
            g_array_append_val(self->culprits, *suspect);
    }
    if (2 * (size_t)self->culprits->len > n_shared)
        g_array_append_vals(g_array_set_size(self->culprits, 0), alike->data, alike->len);
}

/* Marks the slow run's lanes that pass the filter and have a twin, and counts them. */
static size_t mark_shared(const RlComparison *self, const RlSelection *selection, guint8 *marks) {
    const RlRun *run = self->runs[self->slow];
    size_t count = 0;
    for (size_t i = 0; i < run->n_lanes; i++) {
        const RlLane *lane = &run->lanes[i];
        marks[i] =
            rl_selection_has_lane(selection, lane) &&
            rl_run_find_lane(self->runs[!self->slow], lane->rank, lane->thread) != RL_NO_LANE;
        count += marks[i];
    }
    return count;
}

/* Sets the wait, if the marked lanes that call MPI each spend about min_ns more there. */
static void find_wait(RlComparison *self, const guint8 *marks, double min_ns) {
    const RlRun *run = self->runs[self->slow];
    g_autofree double *added_ns = g_new0(double, run->n_categories + 1);
    g_autofree guint8 *calls = g_new0(guint8, run->n_lanes + 1);
    const RlChange *rows = (const RlChange *)self->by_lane->data, *best = NULL;
    double total_ns = 0, n_lanes = 0;
    for (guint i = 0; i < self->by_lane->len; i++) {
        const uint32_t lane = rows[i].lanes[self->slow];
        if (rows[i].family == RL_FAMILY_USER || lane == RL_NO_LANE || !marks[lane])
            continue;
        const double change_ns = (double)rl_change_get_ns(&rows[i]) * (self->slow ? 1 : -1);
        added_ns[rows[i].categories[self->slow]] += change_ns;
        total_ns += change_ns;
        n_lanes += !calls[lane];
        calls[lane] = TRUE;
    }
    double most_ns = 0;
    for (guint i = 0; i < self->by_lane->len; i++) {
        const uint32_t lane = rows[i].lanes[self->slow];
        if (lane != RL_NO_LANE && marks[lane] &&
            rows[i].exclusive_ns[self->slow] > rows[i].exclusive_ns[!self->slow] &&
            added_ns[rows[i].categories[self->slow]] > most_ns) {
            best = &rows[i];
            most_ns = added_ns[best->categories[self->slow]];
        }
    }
    self->wait = total_ns >= min_ns * n_lanes ? best : NULL;
}

static const RlChange *find_loop(const RlComparison *self, uint32_t lane) {
    g_autoptr(GPtrArray) names = rl_iterations_propose(self->runs[0], self->runs[1], 1);
    for (guint i = 0; names->len > 0 && i < self->by_lane->len; i++) {
        const RlChange *row = &g_array_index(self->by_lane, RlChange, i);
        if (row->lanes[self->slow] == lane && g_str_equal(row->name, names->pdata[0]))
            return row->counts[self->slow] > row->counts[!self->slow] ? row : NULL;
    }
    return NULL;
}

static void blame_work(RlComparison *self, const GArray *suspects, guint8 *marks, size_t n_shared) {
    pick_culprits(self, suspects, n_shared);
    const RlSuspect *culprits = (const RlSuspect *)self->culprits->data;
    self->is_everywhere = n_shared > 1 && self->culprits->len == n_shared;
    for (guint i = 0; i < self->culprits->len; i++)
        marks[culprits[i].lane] = FALSE;
    find_wait(self, marks, (double)culprits->change_ns / 4);
    if (culprits->kind == RL_SUSPECT_SLOWER) {
        self->cause = self->is_everywhere ? RL_CAUSE_ALL_LANES : RL_CAUSE_SOME_LANES;
    } else if (culprits->kind == RL_SUSPECT_NEW) {
        self->cause = RL_CAUSE_NEW_STATE;
    } else {
        self->cause = RL_CAUSE_MORE_OFTEN;
        self->loop = find_loop(self, culprits->lane);
        /* Every lane's calls grow with the iterations, and that is not waiting. */
        self->wait = self->loop ? NULL : self->wait;
    }
}

/* The mean over the ranks of the time outside MPI. */
static double get_work(const RlComparison *self, guint run) {
    const RlEfficiency *efficiency = &self->efficiencies[run];
    return (double)self->lengths_ns[run] *
           (efficiency->is_known ? efficiency->factors[RL_FACTOR_PARALLEL] : 1);
}

/* A run that is behind brings more of its program into a range. Then the gap was opened earlier. */
static gboolean is_slow_run_behind(const RlComparison *self, RlRange range) {
    return self->lengths_differ && rl_trends_are_clipped(self->runs[0], self->runs[1], range) &&
           get_work(self, self->slow) >= 1.25 * get_work(self, !self->slow);
}

static void find_cause(RlComparison *self, const GArray *suspects, const RlSelection *selection) {
    g_autofree guint8 *marks = g_new0(guint8, self->runs[self->slow]->n_lanes + 1);
    const size_t n_shared = mark_shared(self, selection, marks);
    const double gap_ns = (double)(self->lengths_ns[self->slow] - self->lengths_ns[!self->slow]);
    double explained_ns = 0;
    gboolean is_repeated = FALSE;
    for (guint i = 0; i < suspects->len; i++) {
        explained_ns += (double)g_array_index(suspects, RlSuspect, i).change_ns;
        is_repeated |= g_array_index(suspects, RlSuspect, i).kind == RL_SUSPECT_MORE_OFTEN;
    }
    const gboolean is_behind = is_slow_run_behind(self, selection->range);
    if (self->lengths_differ && !is_behind && explained_ns < gap_ns / 4 && !is_repeated)
        find_wait(self, marks, gap_ns / 2);
    if (is_behind && explained_ns <= MIN(gap_ns, (double)self->lengths_ns[!self->slow]) / 4) {
        self->cause = RL_CAUSE_UNPAIRED;
    } else if (self->wait) {
        self->cause = RL_CAUSE_NETWORK;
        for (guint r = 0; r < 2; r++)
            self->latencies_ns[r] = find_latency(self->runs[r], selection);
    } else if (suspects->len > 0) {
        blame_work(self, suspects, marks, n_shared);
    } else {
        self->cause = self->lengths_differ ? RL_CAUSE_UNCLEAR : RL_CAUSE_NONE;
    }
}

RlComparison *rl_comparison_new(const RlRun *a, const RlRun *b, const RlSelection *selection) {
    RlComparison *self = g_new(RlComparison, 1);
    *self = (RlComparison){.runs = {a, b},
                           .by_name = rl_changes_by_name(a, b, selection),
                           .by_lane = rl_changes_by_lane(a, b, selection),
                           .culprits = g_array_new(FALSE, FALSE, sizeof(RlSuspect))};
    for (guint r = 0; r < 2; r++) {
        const RlRange span = self->runs[r]->span;
        self->ranges[r] = (RlRange){CLAMP(selection->range.from_ns, span.from_ns, span.to_ns),
                                    CLAMP(selection->range.to_ns, span.from_ns, span.to_ns)};
        self->lengths_ns[r] = self->ranges[r].to_ns - self->ranges[r].from_ns;
        self->n_ranks[r] = count_ranks(self->runs[r], selection);
        self->efficiencies[r] = rl_efficiency_compute(self->runs[r], selection);
    }
    const int64_t gap_ns = self->lengths_ns[1] - self->lengths_ns[0];
    self->fills_range = selection->range.from_ns >= MAX(a->span.from_ns, b->span.from_ns) &&
                        selection->range.to_ns <= MIN(a->span.to_ns, b->span.to_ns);
    /* What B has gained looks like scatter to a search for what it has lost, so search both ways.
     */
    GArray *suspects[2] = {NULL, NULL};
    const int64_t noise_ns =
        rl_suspects_find(self->runs, selection, self->lengths_ns, gap_ns < 0 ? 2 : 1, suspects);
    g_autoptr(GArray) in_a = suspects[1];
    self->suspects = suspects[0];
    g_autoptr(RlConsequences) consequences = suspects[0]->len > 0 || (in_a && in_a->len > 0)
                                                 ? rl_consequences_new(a, b, selection)
                                                 : NULL;
    self->is_weighed = consequences != NULL;
    for (guint way = 0; way < 2 && consequences && suspects[way]; way++)
        rl_consequences_weigh(consequences, !way, suspects[way]);
    const GArray *in_longer = in_a ? in_a : self->suspects;
    /* A gap within the noise is real all the same where a suspect accounts for it. */
    self->lengths_differ =
        ABS(gap_ns) > noise_ns ||
        (in_longer->len > 0 && ABS(gap_ns) > g_array_index(in_longer, RlSuspect, 0).change_ns / 2);
    self->slow = !(self->lengths_differ && in_a);
    find_cause(self, self->slow ? self->suspects : in_longer, selection);
    return self;
}

void rl_comparison_free(RlComparison *comparison) {
    g_array_unref(comparison->by_name);
    g_array_unref(comparison->by_lane);
    g_array_unref(comparison->suspects);
    g_array_unref(comparison->culprits);
    g_free(comparison);
}
