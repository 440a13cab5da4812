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

static gboolean measure_attributes(Bench *bench, GError **error) {
    const char *const refusal = "the attributes take more than 1024 MiB";
    const char *path = bench_get_path(bench, "attributes");
    const char *const args[] = {"info", path, NULL};
    BenchCost cost;
    rl_test_write_attributes(path, 1, RL_TEST_MAX_VALUE_SIZE + 1);
    if (!bench_measure_command(args, &cost, error))
        return FALSE;
    bench_report(bench, "one attribute", cost, "opens, and lists the value as unreadable");
    rl_test_write_attributes(path, 1025, 1 << 20);
    if (!bench_measure_refusal(args, refusal, &cost, error))
        return FALSE;
    bench_report(bench, "1,025 attributes of 1 MiB", cost, refusal);
    rl_test_write_attributes(path, 5, 210 << 20);
    if (!bench_measure_refusal(args, refusal, &cost, error))
        return FALSE;
    (void)g_unlink(path);
    bench_report(bench, "5 attributes of 210 MiB", cost, refusal);
    return TRUE;
}

static gboolean run(Bench *bench, GError **error) {
    for (RlTestMeasure measured = 0; measured < RL_TEST_N_MEASURES; measured++)
        for (const RlTestExcessFormat *format = rl_test_excess_formats; format->name; format++)
            if (measured >= format->first_measure && !measure(bench, format, measured, error))
                return FALSE;
    return measure_attributes(bench, error);
}

const BenchGroup bench_group_limits = {
    "limits", "`rankline info` of the least trace that is one past a limit; the fastest of 5 runs",
    run};
