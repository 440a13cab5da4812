/* Whether ten times the input costs at most twelve times as much, whichever way it grows. */
#include "bench-measure.h"

#include <glib/gstdio.h>

typedef enum { LOAD, CONVERT, STATS, DIFF, EXPORT, N_WORKS } Work;

/* The files are removed at once: all of them together would crowd the page cache. */
static gboolean measure(Bench *bench, BenchTrace trace, BenchCost *costs, GError **error) {
    const char *log = bench_get_path(bench, "scaling.clog2"),
               *a = bench_get_path(bench, "scaling-a.h5"),
               *b = bench_get_path(bench, "scaling-b.h5"),
               *picture = bench_get_path(bench, "scaling.png");
    const gboolean ok =
        bench_trace_write_stretched(trace, 1.1, log, error) &&
        bench_run_command((const char *[]){"convert", log, b, NULL}, error) &&
        bench_trace_write(trace, log, error) &&
        bench_measure_path(log, bench_trace_count_drawables(trace), &costs[LOAD], error) &&
        bench_measure_command((const char *[]){"convert", log, a, NULL}, &costs[CONVERT], error) &&
        bench_measure_command((const char *[]){"stats", a, NULL}, &costs[STATS], error) &&
        bench_measure_command((const char *[]){"diff", a, b, NULL}, &costs[DIFF], error) &&
        bench_measure_command(
            (const char *[]){"export", a, "--size", "1920x1080", "-o", picture, NULL},
            &costs[EXPORT], error);
    g_unlink(log);
    g_unlink(a);
    g_unlink(b);
    return ok;
}

static gboolean run_direction(Bench *bench, const BenchGrowth *direction, GError **error) {
    static const char *const works[N_WORKS] = {"load", "convert", "stats", "diff", "export"};
    const BenchTrace small = bench_growth_get_small(direction);
    BenchCost before[N_WORKS], after[N_WORKS];
    if (!measure(bench, small, before, error) || !measure(bench, direction->large, after, error))
        return FALSE;
    for (Work work = 0; work < N_WORKS; work++)
        bench_report_growth(bench, direction, works[work], before[work], after[work]);
    return TRUE;
}

static gboolean run(Bench *bench, GError **error) {
    static const BenchGrowth directions[] = {
        {{BENCH_UNEVEN, 64, 10000}, FALSE},     {{BENCH_UNEVEN, 100000, 6}, TRUE},
        {{BENCH_NAMES, 16, 50000}, FALSE},      {{BENCH_DEEP, 4, 1000}, FALSE},
        {{BENCH_FLOOD, 4, 250000}, FALSE},      {{BENCH_SPANNED, 4, 500000}, FALSE},
        {{BENCH_LOPSIDED, 64, 3000000}, FALSE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(directions); i++)
        if (!run_direction(bench, &directions[i], error))
            return FALSE;
    return TRUE;
}

const BenchGroup bench_group_scaling = {
    "scaling", "each trace against one a tenth its size; the fastest of 5 runs", run};
