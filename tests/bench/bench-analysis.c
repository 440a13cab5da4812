/* Statistics and comparisons of indexed runs of 100 million drawables. */
#include "analysis/rl-comparison.h"
#include "analysis/rl-spread.h"
#include "bench-indexed.h"
#include "bench-measure.h"
#include "formats/rl-load.h"

enum { N_RANGES = 51 };

static void compute_totals(const RlRun *run, const RlSelection *selection) {
    g_array_unref(rl_stats_compute(run, selection));
}

static void compute_spread(const RlRun *run, const RlSelection *selection) {
    RlSpread *spread = rl_spread_new();
    rl_spread_add_run(spread, 0, run, selection);
    rl_spread_free(spread);
}

/* The file is mapped anew, so the ranges pay for the pages that they are the first to touch. */
static gboolean measure_ranges(Bench *bench, const char *path, const char *name,
                               void (*compute)(const RlRun *, const RlSelection *),
                               const char *note, GError **error) {
    g_autoptr(RlRun) run = rl_run_load(path, NULL, error);
    if (!run)
        return FALSE;
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    BenchCost costs[N_RANGES];
    for (size_t i = 0; i < N_RANGES; i++) {
        const double from_ns = (double)run->span.from_ns, to_ns = (double)run->span.to_ns;
        const int64_t one_ns = (int64_t)g_rand_double_range(rand, from_ns, to_ns),
                      other_ns = (int64_t)g_rand_double_range(rand, from_ns, to_ns);
        const BenchCost start = bench_start();
        compute(run, &(RlSelection){NULL, {MIN(one_ns, other_ns), MAX(one_ns, other_ns)}});
        costs[i] = bench_stop(start);
    }
    g_autofree char *median = g_strconcat(name, ", median", NULL),
                    *slowest = g_strconcat(name, ", slowest", NULL);
    bench_report(bench, median, bench_find_percentile(costs, N_RANGES, 50), note);
    bench_report(bench, slowest, bench_find_percentile(costs, N_RANGES, 100), note);
    return TRUE;
}

static gboolean check_cause(const char *a_path, const char *b_path, GError **error) {
    g_autoptr(RlRun) a = rl_run_load(a_path, NULL, error);
    g_autoptr(RlRun) b = a ? rl_run_load(b_path, NULL, error) : NULL;
    if (!b)
        return FALSE;
    g_autoptr(RlComparison) comparison =
        rl_comparison_new(a, b, &(RlSelection){NULL, RL_RANGE_ALL});
    const RlSuspect *first = (const RlSuspect *)comparison->suspects->data;
    if (comparison->suspects->len > 0 && b->lanes[first->lane].rank == BENCH_SLOW_RANK &&
        first->category == rl_run_find_category(b, BENCH_SLOW_STATE))
        return TRUE;
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                "%s: the slow rank is not the first suspect", b_path);
    return FALSE;
}

static gboolean measure_pair(Bench *bench, BenchIndexed indexed, GError **error) {
    const char *a = bench_get_indexed(bench, indexed, error);
    const char *b = a ? bench_get_indexed(bench, bench_indexed_get_b(indexed), error) : NULL;
    g_autofree char *note = bench_indexed_dup_name(indexed);
    BenchCost forth, back;
    if (!b || !check_cause(a, b, error) ||
        !measure_ranges(bench, a, "statistics", compute_totals, note, error) ||
        !measure_ranges(bench, a, "statistics pane", compute_spread, note, error) ||
        !bench_measure_command((const char *[]){"diff", a, b, NULL}, &forth, error) ||
        !bench_measure_command((const char *[]){"diff", b, a, NULL}, &back, error))
        return FALSE;
    bench_report(bench, "diff A B", forth, note);
    bench_report(bench, "diff B A", back, note);
    return TRUE;
}

static gboolean run(Bench *bench, GError **error) {
    return measure_pair(bench, BENCH_INDEXED_64, error) &&
           measure_pair(bench, BENCH_INDEXED_4096, error);
}

const BenchGroup bench_group_analysis = {
    "analysis", "statistics of 51 random ranges of a cached file; the fastest of 5 runs of diff",
    run};
