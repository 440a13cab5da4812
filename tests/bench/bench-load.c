/* Opening a large trace, beside the least that any reader must do. */
#include "bench-measure.h"

static gboolean run(Bench *bench, GError **error) {
    const BenchTrace ring = BENCH_BIG_RING;
    BenchCost reading, loading;
    if (!bench_measure_read(bench, ring, &reading, error) ||
        !bench_measure_load(bench, ring, &loading, error))
        return FALSE;
    g_autofree char *name = bench_trace_dup_name(ring);
    g_autofree char *note = g_strdup_printf("%.1f M drawables, %.1f times the read",
                                            (double)bench_trace_count_drawables(ring) / 1e6,
                                            loading.wall_ms / reading.wall_ms);
    bench_report(bench, "plain read of the file", reading, "1 MiB at a time");
    bench_report(bench, name, loading, note);
    return TRUE;
}

const BenchGroup bench_group_load = {
    "load", "rl_run_load() of a cached file in a new process; the fastest of 5 runs", run};
