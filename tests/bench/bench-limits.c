/* What it costs to refuse input that is just past a limit. */
#include "../support/rl-test-excess.h"
#include "bench-measure.h"

#include <glib/gstdio.h>

static gboolean measure(Bench *bench, const RlTestExcessFormat *format, RlTestMeasure measured,
                        GError **error) {
    const RlTestLimit *limit = &rl_test_limits[measured];
    g_autofree char *name = g_strdup_printf("%s, %s", limit->name, format->name);
    const char *path = bench_get_path(bench, name);
    format->write(path, measured, limit->limit + 1);
    BenchCost cost;
    if (!bench_measure_refusal((const char *const[]){"info", path, NULL}, limit->refusal, &cost,
                               error))
        return FALSE;
    (void)g_unlink(path);
    bench_report(bench, name, cost, limit->refusal);
    return TRUE;
}

static gboolean run(Bench *bench, GError **error) {
    for (RlTestMeasure measured = 0; measured < RL_TEST_N_MEASURES; measured++)
        for (const RlTestExcessFormat *format = rl_test_excess_formats; format->name; format++)
            if (measured >= format->first_measure && !measure(bench, format, measured, error))
                return FALSE;
    return TRUE;
}

const BenchGroup bench_group_limits = {
    "limits", "`rankline info` of the least trace that is one past a limit; the fastest of 5 runs",
    run};
