/* Converting a large trace, and answering from the converted file. */
#include "bench-indexed.h"
#include "bench-measure.h"

#include <glib/gstdio.h>

static gboolean measure_ring(Bench *bench, GError **error) {
    const char *trace = bench_get_trace(bench, BENCH_BIG_RING, error);
    if (!trace)
        return FALSE;
    g_autofree char *stored = g_strconcat(trace, ".h5", NULL),
                    *name = bench_trace_dup_name(BENCH_BIG_RING);
    const char *const commands[][4] = {
        {"convert", trace, stored}, {"info", stored}, {"stats", stored}};
    gboolean ok = TRUE;
    for (size_t i = 0; ok && i < G_N_ELEMENTS(commands); i++) {
        BenchCost cost;
        ok = bench_measure_command(commands[i], &cost, error);
        if (ok)
            bench_report(bench, commands[i][0], cost, name);
    }
    g_unlink(stored);
    return ok;
}

static gboolean measure_indexed(Bench *bench, BenchIndexed indexed, GError **error) {
    const char *path = bench_get_indexed(bench, indexed, error);
    if (!path)
        return FALSE;
    g_autofree char *name = bench_indexed_dup_name(indexed);
    const char *const commands[][7] = {
        {"info", path},
        {"export", path, "--size", "1920x1080", "-o", bench_get_path(bench, "first.png")}};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        BenchCost cost;
        if (!bench_measure_command(commands[i], &cost, error) ||
            !bench_watch_private_mb(commands[i], &cost.peak_mb, error))
            return FALSE;
        g_autofree char *what = g_strconcat(commands[i][0], ", private memory", NULL);
        bench_report(bench, what, cost, name);
    }
    return TRUE;
}

static gboolean run(Bench *bench, GError **error) {
    return measure_ring(bench, error) && measure_indexed(bench, BENCH_INDEXED_64, error) &&
           measure_indexed(bench, BENCH_INDEXED_4096, error);
}

const BenchGroup bench_group_stored = {
    "stored", "the whole command, on a cached file; the fastest of 5 runs", run};
