/* Opening a large trace, beside the least that any reader must do. */
#include "bench-measure.h"

static void report(Bench *bench, const char *what, BenchTrace trace, BenchCost cost,
                   BenchCost reading) {
    g_autofree char *note = g_strdup_printf(
        "%.1f times the read, %.0f bytes a drawable", cost.wall_ms / reading.wall_ms,
        cost.peak_mb * 1e6 / (double)bench_trace_count_drawables(trace));
    bench_report(bench, what, cost, note);
}

static gboolean measure(Bench *bench, BenchTrace trace, GError **error) {
    BenchCost reading, loading, drawing;
    size_t read_size;
    if (!bench_measure_read(bench, trace, &reading, &read_size, error) ||
        !bench_measure_load(bench, trace, &loading, error) ||
        !bench_measure_picture(bench, trace, &drawing, error))
        return FALSE;
    g_autofree char *name = bench_trace_dup_name(trace);
    g_autofree char *what = g_strconcat(name, ": read", NULL);
    g_autofree char *note = g_strdup_printf("%zu KiB at a time; %.1f M drawables", read_size / 1024,
                                            (double)bench_trace_count_drawables(trace) / 1e6);
    bench_report(bench, what, reading, note);
    report(bench, "load", trace, loading, reading);
    report(bench, "load and first picture", trace, drawing, reading);
    return TRUE;
}

static gboolean run(Bench *bench, GError **error) {
    return measure(bench, BENCH_BIG_RING, error) && measure(bench, BENCH_BIG_UNEVEN, error);
}

const BenchGroup bench_group_load = {
    "load",
    "a cached file in a new process, the fastest of 5 runs; the read with the fastest of 4 buffers",
    run};
