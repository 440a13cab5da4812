/* The wait analysis of loaded runs, and how it grows with them. */
#include "analysis/rl-wait-report.h"
#include "bench-measure.h"
#include "formats/rl-load.h"

enum { N_TRIES = 3 };

/* A run keeps its waits, so each try loads it anew. */
static gboolean measure(Bench *bench, BenchTrace trace, GError **error) {
    const char *path = bench_get_trace(bench, trace, error);
    BenchCost costs[N_TRIES];
    for (size_t i = 0; i < N_TRIES; i++) {
        g_autoptr(RlRun) run = path ? rl_run_load(path, NULL, error) : NULL;
        if (!run)
            return FALSE;
        const BenchCost start = bench_start();
        g_autoptr(RlWaitReport) report =
            rl_wait_report_new(rl_waits_get(run), &(RlSelection){NULL, RL_RANGE_ALL});
        costs[i] = bench_stop(start);
        if (report->causes->len == 0) {
            g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, "%s: nothing waits", path);
            return FALSE;
        }
        if (i + 1 < N_TRIES)
            continue;
        g_autofree char *name = bench_trace_dup_name(trace),
                        *note = g_strdup_printf("%s: %.1f M drawables, %u waits", name,
                                                (double)bench_trace_count_drawables(trace) / 1e6,
                                                report->waits->n_waits);
        bench_report(bench, "whole analysis", bench_find_percentile(costs, N_TRIES, 1), note);
    }
    return TRUE;
}

static gboolean run(Bench *bench, GError **error) {
    const BenchTrace traces[] = {{BENCH_UNEVEN, 64, 4000},
                                 BENCH_BIG_UNEVEN,
                                 {BENCH_UNEVEN, 410, 625},
                                 {BENCH_UNEVEN, 4096, 625}};
    for (size_t i = 0; i < G_N_ELEMENTS(traces); i++)
        if (!measure(bench, traces[i], error))
            return FALSE;
    return TRUE;
}

const BenchGroup bench_group_waits = {"waits", "the analysis of a loaded run; the fastest of 3",
                                      run};
