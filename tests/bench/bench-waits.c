/* The wait analysis of loaded runs, and how it grows with them. */
#include "bench-measure.h"

#include <glib/gstdio.h>

/* The file is removed at once: all of them together would crowd the page cache. */
static gboolean measure(Bench *bench, BenchTrace trace, BenchCost *cost, GError **error) {
    const char *path = bench_get_path(bench, "waits.clog2");
    const gboolean ok = bench_trace_write(trace, path, error) &&
                        bench_measure_waits(path, bench_trace_count_drawables(trace), cost, error);
    g_unlink(path);
    return ok;
}

static gboolean run(Bench *bench, GError **error) {
    static const BenchGrowth growths[] = {
        {{BENCH_UNEVEN, 4, 640000}, FALSE},  {{BENCH_UNEVEN, 64, 40000}, FALSE},
        {{BENCH_UNEVEN, 4100, 625}, TRUE},   {{BENCH_MEETING, 64, 80000}, FALSE},
        {{BENCH_MEETING, 4100, 1250}, TRUE}, {{BENCH_FARM, 64, 23000}, FALSE},
        {{BENCH_FARM, 4100, 350}, TRUE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(growths); i++) {
        BenchCost small, large;
        if (!measure(bench, bench_growth_get_small(&growths[i]), &small, error) ||
            !measure(bench, growths[i].large, &large, error))
            return FALSE;
        bench_report_growth(bench, &growths[i], "waits", small, large);
    }
    return TRUE;
}

const BenchGroup bench_group_waits = {
    "waits", "the analysis of 10 M loaded drawables against a tenth; the fastest of 5 runs", run};
