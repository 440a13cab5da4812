/* Whether ten times the input costs at most twelve times as much, whichever way it grows. */
#include "bench-measure.h"

#include <glib/gstdio.h>

enum { GROWTH = 10, MAX_RATIO = 12 };
typedef enum { LOAD, CONVERT, STATS, DIFF, EXPORT, N_WORKS } Work;

typedef struct {
    BenchTrace large;
    gboolean grows_in_ranks; /* Otherwise in its count. */
} Direction;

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

static gboolean run_direction(Bench *bench, const Direction *direction, GError **error) {
    static const char *const works[N_WORKS] = {"load", "convert", "stats", "diff", "export"};
    BenchTrace small = direction->large;
    *(direction->grows_in_ranks ? &small.n_ranks : &small.count) /= GROWTH;
    BenchCost before[N_WORKS], after[N_WORKS];
    if (!measure(bench, small, before, error) || !measure(bench, direction->large, after, error))
        return FALSE;
    g_autofree char *name = bench_trace_dup_name(direction->large);
    for (Work work = 0; work < N_WORKS; work++) {
        const double wall = after[work].wall_ms / before[work].wall_ms,
                     cpu = after[work].cpu_ms / before[work].cpu_ms,
                     memory = after[work].peak_mb / before[work].peak_mb;
        g_autofree char *what = g_strdup_printf("%s: %s", name, works[work]);
        g_autofree char *note =
            g_strdup_printf("%.1f, %.1f and %.1f times a tenth%s", wall, cpu, memory,
                            MAX(wall, memory) > MAX_RATIO ? ": OVER" : "");
        bench_report(bench, what, after[work], note);
    }
    return TRUE;
}

static gboolean run(Bench *bench, GError **error) {
    static const Direction directions[] = {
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
