#include "analysis/rl-durations.h"

enum { MAX_LINEAR_RATIO = 20 };

typedef struct {
    int64_t begin_ns, duration_ns;
    uint32_t lane, edge;
    const RlArrow *arrow;
} Sample;

typedef void (*SampleFunc)(const Sample *sample, gpointer data);

static void visit_lane(const RlRun *run, uint32_t number, uint32_t category, SampleFunc func,
                       gpointer data) {
    const RlLane *lane = &run->lanes[number];
    const uint32_t top = rl_lane_find_category(lane, category);
    if (top == 0)
        return;
    for (uint32_t edge = 0; edge + 1 < lane->n_edges; edge++) {
        if (lane->top[edge] != top || !rl_lane_is_begin(lane, edge))
            continue;
        /* Most states hold no other, and need no search for their end. */
        const int64_t end_ns = lane->row[edge + 1] == (lane->row[edge] & RL_MAX_ROWS)
                                   ? lane->time_ns[edge + 1]
                                   : rl_lane_get_state(lane, edge).end_ns;
        const int64_t begin_ns = lane->time_ns[edge];
        func(&(Sample){begin_ns, MAX(end_ns - begin_ns, 0), number, edge, NULL}, data);
    }
}

static void visit(const RlRun *run, const RlFilter *filter, const RlKind *kind, SampleFunc func,
                  gpointer data) {
    g_autofree gboolean *passes = g_new0(gboolean, run->n_lanes + 1);
    for (size_t i = 0; i < run->n_lanes; i++)
        passes[i] = rl_filter_matches(filter, run->lanes[i].rank, run->lanes[i].thread);
    if (kind->name) {
        const uint32_t category = rl_run_find_category(run, kind->name);
        for (uint32_t i = 0; i < run->n_lanes; i++)
            if (passes[i])
                visit_lane(run, i, category, func, data);
        return;
    }
    for (size_t bin = 0; bin < run->n_arrow_bins; bin++)
        for (size_t i = 0; i < run->arrow_bins[bin].n_arrows; i++) {
            const RlArrow *arrow = &run->arrow_bins[bin].arrows[i];
            if (!rl_kind_has_arrow(kind, arrow) || !rl_run_has_arrow_lanes(run, arrow) ||
                !passes[arrow->send_lane] || !passes[arrow->recv_lane])
                continue;
            /* A receive stamped before its send shows clock skew, not a long flight. */
            func(&(Sample){arrow->send_ns, MAX(arrow->recv_ns - arrow->send_ns, 0),
                           arrow->send_lane, RL_NO_EDGE, arrow},
                 data);
        }
}

typedef struct {
    RlDurations result;
    int64_t own_ns, longest_begin_ns;
    double total_ns;
} Summary;

static void add_to_summary(const Sample *sample, gpointer data) {
    Summary *summary = data;
    RlDurations *result = &summary->result;
    const gboolean is_first = result->count++ == 0;
    result->n_longer += sample->duration_ns > summary->own_ns;
    result->n_equal += sample->duration_ns == summary->own_ns;
    summary->total_ns += (double)sample->duration_ns;
    if (is_first || sample->duration_ns < result->shortest_ns)
        result->shortest_ns = sample->duration_ns;
    if (is_first || sample->duration_ns > result->longest_ns ||
        (sample->duration_ns == result->longest_ns &&
         sample->begin_ns < summary->longest_begin_ns)) {
        summary->longest_begin_ns = sample->begin_ns;
        result->longest_ns = sample->duration_ns;
        result->longest_lane = sample->lane;
        result->longest_edge = sample->edge;
        result->longest_arrow = sample->arrow;
    }
}

RlDurations rl_durations_compute(const RlRun *run, const RlFilter *filter, const RlKind *kind,
                                 int64_t own_ns) {
    Summary summary = {.own_ns = own_ns};
    visit(run, filter, kind, add_to_summary, &summary);
    if (summary.result.count > 0)
        summary.result.mean_ns = rl_time_round(summary.total_ns / (double)summary.result.count);
    return summary.result;
}

RlDurationScale rl_duration_scale_fit(int64_t shortest_ns, int64_t longest_ns) {
    return (RlDurationScale){shortest_ns, longest_ns,
                             longest_ns / MAX_LINEAR_RATIO > MAX(shortest_ns, 1)};
}

double rl_duration_scale_place(const RlDurationScale *scale, int64_t duration_ns) {
    if (scale->longest_ns <= scale->shortest_ns)
        return 0.5;
    duration_ns = CLAMP(duration_ns, scale->shortest_ns, scale->longest_ns);
    if (!scale->is_logarithmic)
        return (double)(duration_ns - scale->shortest_ns) /
               (double)(scale->longest_ns - scale->shortest_ns);
    const double least_ns = (double)MAX(scale->shortest_ns, 1);
    return log((double)MAX(duration_ns, 1) / least_ns) / log((double)scale->longest_ns / least_ns);
}

typedef struct {
    const RlDurationScale *scale;
    uint64_t *bins;
} Histogram;

static void add_to_histogram(const Sample *sample, gpointer data) {
    const Histogram *histogram = data;
    const size_t bin = (size_t)(rl_duration_scale_place(histogram->scale, sample->duration_ns) *
                                RL_N_DURATION_BINS);
    histogram->bins[MIN(bin, RL_N_DURATION_BINS - 1)]++;
}

void rl_durations_bin(const RlRun *run, const RlFilter *filter, const RlKind *kind,
                      const RlDurationScale *scale, uint64_t *bins) {
    visit(run, filter, kind, add_to_histogram, &(Histogram){scale, bins});
}

int64_t rl_durations_get_self(const RlLane *lane, const RlState *state) {
    /* By row, since a state that began earlier may end inside this one. */
    g_autofree gboolean *is_inner = g_new0(gboolean, lane->n_rows);
    int64_t self_ns = 0, n_inner = 0;
    for (size_t edge = (size_t)state->begin_edge + 1; edge <= state->end_edge; edge++) {
        if (n_inner == 0)
            self_ns += lane->time_ns[edge] - lane->time_ns[edge - 1];
        gboolean *row_is_inner = &is_inner[rl_lane_get_row(lane, edge)];
        n_inner += rl_lane_is_begin(lane, edge) - *row_is_inner;
        *row_is_inner = rl_lane_is_begin(lane, edge);
    }
    return self_ns;
}
