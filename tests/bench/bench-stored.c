/* Converting a large trace, and answering from the converted file. */
#include "bench-measure.h"

#include <glib/gstdio.h>

static gboolean run(Bench *bench, GError **error) {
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

const BenchGroup bench_group_stored = {
    "stored", "the whole command, on a cached file; the fastest of 5 runs", run};
