/* Reading traces laid out as the PyTorch profiler's are, and writing and reading our own. */
#include "base/rl-error.h"
#include "bench-measure.h"

#include <glib/gstdio.h>
#include <zlib.h>

enum { N_LAUNCHES = 120000, N_FILES = 8, DRAWABLES_PER_LAUNCH = 4 };

typedef struct {
    const char *what, *name;
    int n_files;
    int n_counters; /* For each launch: text that gives no drawable. */
} Case;

static void append_event(GString *text, const char *head, int pid, int launch, int offset_us) {
    g_string_append_printf(
        text, "  {\n    %s, \"pid\": %d, \"tid\": 7,\n    \"ts\": %" G_GINT64_FORMAT ".%03d", head,
        pid, INT64_C(4458676758374) + INT64_C(100) * launch + offset_us, launch % 1000);
}

/* An operator, the launch inside it, the kernel, and the flow between those two. */
static void append_launch(GString *text, int launch, int n_counters) {
    static const char *const slices[] = {
        "\"ph\": \"X\", \"cat\": \"cpu_op\", \"name\": \"aten::convolution_backward\"",
        "\"ph\": \"X\", \"cat\": \"cuda_runtime\", \"name\": \"cudaLaunchKernel\"",
        "\"ph\": \"X\", \"cat\": \"kernel\", \"name\": \"void at::native::elementwise_kernel<128, "
        "4, "
        "at::native::AddFunctor<float>, at::detail::Array<char*, 3> >(int, float)\""};
    for (int i = 0; i < 3; i++) {
        append_event(text, slices[i], i == 2 ? 0 : 4711, launch, 10 * i);
        g_string_append_printf(
            text,
            ", \"dur\": %d.705,\n    \"args\": {\n      \"External id\": %d, \"correlation\": "
            "%d%s\n"
            "    }\n  },\n",
            45 - 15 * i, launch, launch,
            i == 2 ? ", \"stream\": 7, \"grid\": [64, 1, 1], \"block\": [128, 1, 1]" : "");
    }
    for (int i = 0; i < 2; i++) {
        append_event(text, i == 0 ? "\"ph\": \"s\"" : "\"ph\": \"f\"", i == 0 ? 4711 : 0, launch,
                     10 + 10 * i);
        g_string_append_printf(text, ", \"id\": %d, \"cat\": \"ac2g\", \"name\": \"ac2g\"\n  },\n",
                               launch);
    }
    for (int i = 0; i < n_counters; i++) {
        append_event(text, "\"ph\": \"C\", \"name\": \"memory\"", 0, launch, i);
        g_string_append(
            text, ",\n    \"args\": {\"allocated\": 42297524, \"reserved\": 49152000}\n  },\n");
    }
}

/* Adds the size of the text to `n_bytes`. */
static gboolean write_file(const char *path, const Case *item, int rank, double *n_bytes,
                           GError **error) {
    gzFile file = gzopen(path, g_str_has_suffix(path, ".gz") ? "wb" : "wbT");
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "{\"distributedInfo\": {\"rank\": %d},\n\"traceEvents\": [\n", rank);
    gboolean ok = file != NULL;
    for (int left = N_LAUNCHES / item->n_files, launch = 0; ok && left-- > 0; launch++) {
        append_launch(text, launch, item->n_counters);
        g_string_append(text, left == 0 ? "  {}\n]}\n" : "");
        ok = gzputs(file, text->str) >= 0;
        *n_bytes += (double)text->len;
        g_string_truncate(text, 0);
    }
    ok = file && gzclose(file) == Z_OK && ok;
    if (!ok)
        rl_error_from_errno(error);
    return ok;
}

static void report(Bench *bench, const char *what, BenchCost cost, double n_bytes,
                   uint64_t n_drawables) {
    g_autofree char *note =
        g_strdup_printf("%.0f MB of text, %.2f M drawables, %.0f MB/s", n_bytes / 1e6,
                        (double)n_drawables / 1e6, n_bytes / 1e3 / cost.wall_ms);
    bench_report(bench, what, cost, note);
}

static gboolean measure_case(Bench *bench, const Case *item, GError **error) {
    const uint64_t n_drawables = (uint64_t)DRAWABLES_PER_LAUNCH * N_LAUNCHES;
    const char *path = bench_get_path(bench, item->name);
    double n_bytes = 0;
    if (item->n_files > 1)
        g_mkdir(path, 0700);
    for (int rank = 0; rank < item->n_files; rank++) {
        g_autofree char *inner = g_strdup_printf("%s/%d.json", path, rank);
        if (!write_file(item->n_files > 1 ? inner : path, item, rank, &n_bytes, error))
            return FALSE;
    }
    BenchCost cost;
    if (!bench_measure_path(path, n_drawables, &cost, error))
        return FALSE;
    report(bench, item->what, cost, n_bytes, n_drawables);
    return TRUE;
}

static gboolean measure_round_trip(Bench *bench, GError **error) {
    const BenchTrace ring = {BENCH_RING, 64, 4000};
    const uint64_t n_drawables = bench_trace_count_drawables(ring);
    const char *trace = bench_get_trace(bench, ring, error);
    const char *path = bench_get_path(bench, "ring.json");
    BenchCost writing, reading;
    if (!trace ||
        !bench_measure_command((const char *const[]){"convert", trace, path, NULL}, &writing,
                               error) ||
        !bench_measure_path(path, n_drawables, &reading, error))
        return FALSE;
    GStatBuf status;
    const double n_bytes = g_stat(path, &status) == 0 ? (double)status.st_size : 0;
    report(bench, "convert from CLOG2", writing, n_bytes, n_drawables);
    report(bench, "what convert wrote", reading, n_bytes, n_drawables);
    return TRUE;
}

static gboolean run(Bench *bench, GError **error) {
    static const Case cases[] = {{"PyTorch layout", "torch.json", 1, 0},
                                 {"the same, gzipped", "torch.json.gz", 1, 0},
                                 {"the same, in 8 files", "torch", N_FILES, 0},
                                 {"the same, with counters", "counters.json", 1, 12}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        if (!measure_case(bench, &cases[i], error))
            return FALSE;
    return measure_round_trip(bench, error);
}

const BenchGroup bench_group_chrome = {
    "chrome",
    "rl_run_load() of cached JSON in a new process, or the whole command; the fastest of 5 runs",
    run};
