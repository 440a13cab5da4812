/* Whether loading stays in proportion to the size when all messages are in flight at once. */
#include "bench-measure.h"

static gboolean run(Bench *bench, GError **error) {
    const BenchTrace floods[] = {{BENCH_FLOOD, 4, 100000}, {BENCH_FLOOD, 4, 1000000}};
    BenchCost costs[G_N_ELEMENTS(floods)];
    for (size_t i = 0; i < G_N_ELEMENTS(floods); i++) {
        if (!bench_measure_load(bench, floods[i], &costs[i], error))
            return FALSE;
        g_autofree char *name = bench_trace_dup_name(floods[i]);
        g_autoptr(GString) note = g_string_new(NULL);
        g_string_printf(note, "%.0f ns a message",
                        costs[i].wall_ms * 1e6 / (double)bench_trace_count_drawables(floods[i]));
        if (i > 0)
            g_string_append_printf(note, ", %.1f times the first",
                                   costs[i].wall_ms / costs[0].wall_ms);
        bench_report(bench, name, costs[i], note->str);
    }
    return TRUE;
}

const BenchGroup bench_group_flood = {
    "flood", "loads of n and 10 n messages, all in flight at once; the fastest of 5 runs", run};
