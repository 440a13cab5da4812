/* Converting a trace that is far larger than the memory that the process may have. */
#include "bench-measure.h"
#include "formats/rl-source.h"

#include <gio/gio.h>
#include <glib/gstdio.h>
#include <string.h>

enum { CAP = 512000000, COMPARED_SIZE = 1 << 20 };

static gboolean check_same(const char *path_a, const char *path_b, GError **error) {
    g_autoptr(RlSource) a = rl_source_open(path_a, error);
    g_autoptr(RlSource) b = a ? rl_source_open(path_b, error) : NULL;
    if (!b)
        return FALSE;
    g_autofree uint8_t *bytes = g_malloc((size_t)2 * COMPARED_SIZE);
    gboolean is_same = a->size == b->size;
    for (int64_t offset = 0; is_same && offset < a->size; offset += COMPARED_SIZE) {
        const gssize n = rl_source_read(a, offset, bytes, COMPARED_SIZE, error);
        if (n < 0 || rl_source_read(b, offset, bytes + COMPARED_SIZE, COMPARED_SIZE, error) < 0)
            return FALSE;
        is_same = memcmp(bytes, bytes + COMPARED_SIZE, (size_t)n) == 0;
    }
    if (!is_same)
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, "%s and %s differ", path_a, path_b);
    return is_same;
}

static gboolean measure(Bench *bench, BenchTrace trace, GError **error) {
    const char *input = bench_get_path(bench, "huge.clog2"),
               *held = bench_get_path(bench, "held.h5"),
               *spilled = bench_get_path(bench, "spilled.h5");
    BenchCost in_memory, capped;
    const gboolean ok =
        bench_trace_write(trace, input, error) &&
        bench_measure_capped((const char *const[]){"convert", input, held, "--memory=1e6", NULL}, 0,
                             &in_memory, error) &&
        bench_measure_capped((const char *const[]){"convert", input, spilled, NULL}, CAP, &capped,
                             error) &&
        check_same(held, spilled, error);
    g_unlink(input);
    g_unlink(held);
    g_unlink(spilled);
    if (!ok)
        return FALSE;
    g_autofree char *name = bench_trace_dup_name(trace);
    g_autofree char *size = g_strdup_printf("%.0f M drawables, in memory",
                                            (double)bench_trace_count_drawables(trace) / 1e6);
    g_autofree char *rate =
        g_strdup_printf("%.2f times that rate; the same bytes", in_memory.wall_ms / capped.wall_ms);
    bench_report(bench, name, in_memory, size);
    bench_report(bench, "in 512 MB of address space", capped, rate);
    return TRUE;
}

static gboolean run(Bench *bench, GError **error) {
    const BenchTrace traces[] = {
        {BENCH_UNEVEN, 64, 390625}, {BENCH_UNEVEN, 1, 25000000}, {BENCH_UNEVEN, 100000, 250}};
    for (size_t i = 0; i < G_N_ELEMENTS(traces); i++)
        if (!measure(bench, traces[i], error))
            return FALSE;
    return TRUE;
}

const BenchGroup bench_group_convert = {
    "convert",
    "the whole command, once with all records in memory and once under RLIMIT_AS, which does not "
    "cap the page cache",
    run};
