#include "bench-measure.h"

#include "analysis/rl-wait-report.h"
#include "base/rl-column.h"
#include "formats/rl-load.h"
#include "formats/rl-source.h"
#include "render/rl-screen.h"
#include "view/rl-view.h"

#include <string.h>
#include <sys/wait.h>
#include <time.h>

enum { N_RUNS = 5, MIN_READ_SIZE = 1 << 16, MAX_READ_SIZE = 1 << 22 };

/* The wall time, CPU time and peak memory, then the drawables and the leftovers. */
#define RESULT_TYPE "(dddtt)"

static double read_clock_ms(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

BenchCost bench_start(void) {
    return (BenchCost){read_clock_ms(CLOCK_MONOTONIC), read_clock_ms(CLOCK_PROCESS_CPUTIME_ID),
                       NAN};
}

BenchCost bench_stop(BenchCost start) {
    const BenchCost now = bench_start();
    return (BenchCost){now.wall_ms - start.wall_ms, now.cpu_ms - start.cpu_ms, NAN};
}

static double read_status_mb(const char *path, const char *field) {
    g_autofree char *status = NULL;
    g_file_get_contents(path, &status, NULL, NULL);
    const char *line = status ? strstr(status, field) : NULL;
    return line ? g_ascii_strtod(line + strlen(field), NULL) * 1024 / 1e6 : NAN;
}

/* Not getrusage(), whose peak starts at the parent's. */
static double read_peak_mb(void) { return read_status_mb("/proc/self/status", "VmHWM:"); }

static gboolean read_through(const char *path, size_t size, GError **error) {
    g_autoptr(RlSource) source = rl_source_open(path, error);
    static _Alignas(4096) uint8_t buffer[MAX_READ_SIZE]; /* Unaligned, it fills far more slowly. */
    for (int64_t offset = 0; source && offset < source->size; offset += (int64_t)size)
        if (rl_source_read(source, offset, buffer, size, error) < 0)
            return FALSE;
    return source != NULL;
}

static void draw_picture(RlRun *run) {
    static const RlCanvas canvas = {1920, 1080, 1, FALSE, "sans-serif", 13};
    /* Both stay, since freeing the store would wait for its work in the background. */
    static RlPyramidStore *store;
    static RlView *view;
    store = rl_pyramid_store_new(NULL, NULL);
    view = rl_view_new();
    rl_view_set_runs(view, run, NULL);
    g_autoptr(RlScreen) screen = rl_screen_new(store);
    g_auto(RlPicture) picture = rl_screen_draw(screen, rl_view_get_state(view), &canvas, TRUE);
    g_assert(cairo_surface_status(picture.image) == CAIRO_STATUS_SUCCESS);
}

static gboolean analyze(const RlRun *run, const char *path, GError **error) {
    g_autoptr(RlWaitReport) report =
        rl_wait_report_new(rl_waits_get(run), &(RlSelection){NULL, RL_RANGE_ALL});
    if (report->causes->len == 0)
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, "%s: nothing waits", path);
    return report->causes->len > 0;
}

/* The work is "load", "picture", "waits", or the size of the buffer for a plain read. */
gboolean bench_run_child(const char *work, const char *path, GError **error) {
    const size_t read_size = MIN(g_ascii_strtoull(work, NULL, 10), MAX_READ_SIZE);
    BenchCost start = bench_start();
    g_autoptr(RlRun) run = read_size == 0 ? rl_run_load(path, NULL, error) : NULL;
    if (read_size == 0 ? !run : !read_through(path, read_size, error))
        return FALSE;
    if (g_str_equal(work, "picture"))
        draw_picture(run);
    if (run && g_str_equal(work, "waits")) {
        start = bench_start();
        if (!analyze(run, path, error))
            return FALSE;
    }
    const BenchCost cost = bench_stop(start);
    const guint64 n_drawables = run ? run->n_states + run->n_events + run->n_arrows : 0;
    const guint64 n_leftovers = run ? run->n_leftovers : 0;
    g_autoptr(GVariant) result = g_variant_ref_sink(g_variant_new(
        RESULT_TYPE, cost.wall_ms, cost.cpu_ms, read_peak_mb(), n_drawables, n_leftovers));
    g_autofree char *text = g_variant_print(result, FALSE);
    g_print("%s\n", text);
    return TRUE;
}

static gboolean measure_once(const char *work, const char *path, uint64_t n_expected,
                             BenchCost *cost, GError **error) {
    g_autoptr(GSubprocess) child =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE, error, "/proc/self/exe",
                         BENCH_CHILD_OPTION, work, path, NULL);
    g_autofree char *text = NULL;
    if (!child || !g_subprocess_communicate_utf8(child, NULL, NULL, &text, NULL, error) ||
        !g_subprocess_wait_check(child, NULL, error))
        return FALSE;
    g_autoptr(GVariant) result =
        g_variant_parse(G_VARIANT_TYPE(RESULT_TYPE), text, NULL, NULL, error);
    if (!result)
        return FALSE;
    guint64 n_drawables, n_leftovers;
    g_variant_get(result, RESULT_TYPE, &cost->wall_ms, &cost->cpu_ms, &cost->peak_mb, &n_drawables,
                  &n_leftovers);
    if (n_drawables == n_expected && n_leftovers == 0)
        return TRUE;
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                "%s: the run does not hold what was written", path);
    return FALSE;
}

static gboolean measure(const char *work, const char *path, uint64_t n_expected, BenchCost *best,
                        GError **error) {
    for (size_t i = 0; i < N_RUNS; i++) {
        BenchCost cost;
        if (!measure_once(work, path, n_expected, &cost, error))
            return FALSE;
        if (i == 0 || cost.wall_ms < best->wall_ms)
            *best = cost;
    }
    return TRUE;
}

gboolean bench_measure_read(Bench *bench, BenchTrace trace, BenchCost *cost, size_t *best_size,
                            GError **error) {
    const char *path = bench_get_trace(bench, trace, error);
    for (size_t size = MIN_READ_SIZE; path && size <= MAX_READ_SIZE; size *= 4) {
        g_autofree char *work = g_strdup_printf("%zu", size);
        BenchCost one;
        if (!measure(work, path, 0, &one, error))
            return FALSE;
        if (size == MIN_READ_SIZE || one.wall_ms < cost->wall_ms) {
            *cost = one;
            *best_size = size;
        }
    }
    return path != NULL;
}

gboolean bench_measure_picture(Bench *bench, BenchTrace trace, BenchCost *cost, GError **error) {
    const char *path = bench_get_trace(bench, trace, error);
    return path && measure("picture", path, bench_trace_count_drawables(trace), cost, error);
}

gboolean bench_measure_load(Bench *bench, BenchTrace trace, BenchCost *cost, GError **error) {
    const char *path = bench_get_trace(bench, trace, error);
    return path && measure("load", path, bench_trace_count_drawables(trace), cost, error);
}

gboolean bench_measure_waits(const char *path, uint64_t n_drawables, BenchCost *cost,
                             GError **error) {
    return measure("waits", path, n_drawables, cost, error);
}

gboolean bench_measure_path(const char *path, uint64_t n_drawables, BenchCost *cost,
                            GError **error) {
    return measure("load", path, n_drawables, cost, error);
}

static char *dup_rankline_path(GError **error) {
    g_autofree char *self = g_file_read_link("/proc/self/exe", error);
    return self ? g_canonicalize_filename("../../../rankline", self) : NULL;
}

static gboolean check_end(int status, const char *text, const char *refusal, GError **error) {
    if (!refusal)
        return g_spawn_check_wait_status(status, error);
    if (WIFEXITED(status) && WEXITSTATUS(status) == 2 && strstr(text, refusal))
        return TRUE;
    g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, "expected “%s”, not: %s", refusal,
                text);
    return FALSE;
}

static gboolean run_program(const char *program, const char *const *args, const char *refusal,
                            size_t n_runs, BenchCost *cost, GError **error) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    /* A child of ours would start with our own peak memory, and take long to fork. */
    g_strv_builder_add_many(words, "time", "--format=%e %U %S %M", program, NULL);
    g_strv_builder_addv(words, (const char **)args);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    for (size_t i = 0; i < n_runs; i++) {
        g_autofree char *text = NULL;
        int status;
        if (!g_spawn_sync(NULL, argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL,
                          NULL, NULL, &text, &status, error) ||
            !check_end(status, text, refusal, error))
            return FALSE;
        char *rest = strrchr(g_strchomp(text), '\n');
        const double wall_ms = 1e3 * g_ascii_strtod(rest ? rest : text, &rest);
        const double user_s = g_ascii_strtod(rest, &rest), system_s = g_ascii_strtod(rest, &rest);
        if (i == 0 || wall_ms < cost->wall_ms)
            *cost = (BenchCost){wall_ms, (user_s + system_s) * 1e3,
                                g_ascii_strtod(rest, NULL) * 1024 / 1e6};
    }
    return TRUE;
}

static gboolean run_command(const char *const *args, size_t n_runs, BenchCost *cost,
                            GError **error) {
    g_autofree char *rankline = dup_rankline_path(error);
    return rankline && run_program(rankline, args, NULL, n_runs, cost, error);
}

gboolean bench_measure_program(const char *program, const char *const *args, BenchCost *cost,
                               GError **error) {
    return run_program(program, args, NULL, N_RUNS, cost, error);
}

gboolean bench_run_command(const char *const *args, GError **error) {
    return run_command(args, 1, &(BenchCost){0}, error);
}

gboolean bench_measure_command(const char *const *args, BenchCost *cost, GError **error) {
    return run_command(args, N_RUNS, cost, error);
}

gboolean bench_measure_refusal(const char *const *args, const char *refusal, BenchCost *cost,
                               GError **error) {
    g_autofree char *rankline = dup_rankline_path(error);
    return rankline && run_program(rankline, args, refusal, N_RUNS, cost, error);
}

gboolean bench_measure_capped(const char *const *args, size_t cap, BenchCost *cost,
                              GError **error) {
    g_autofree char *rankline = dup_rankline_path(error);
    if (!rankline)
        return FALSE;
    g_autofree char *limit = g_strdup_printf("--as=%zu", cap);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, cap > 0 ? limit : "--", rankline, NULL);
    g_strv_builder_addv(words, (const char **)args);
    g_auto(GStrv) all = g_strv_builder_end(words);
    return run_program("prlimit", (const char *const *)all, NULL, 1, cost, error);
}

gboolean bench_watch_private_mb(const char *const *args, double *peak_mb, GError **error) {
    g_autofree char *rankline = dup_rankline_path(error);
    if (!rankline)
        return FALSE;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add(words, rankline);
    g_strv_builder_addv(words, (const char **)args);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    GPid child;
    if (!g_spawn_async(NULL, argv, NULL, G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL,
                       NULL, NULL, &child, error))
        return FALSE;
    g_autofree char *path = g_strdup_printf("/proc/%d/status", child);
    int status = -1;
    for (*peak_mb = NAN; waitpid(child, &status, WNOHANG) == 0; g_usleep(1000))
        *peak_mb = fmax(*peak_mb, read_status_mb(path, "RssAnon:"));
    return g_spawn_check_wait_status(status, error);
}

static gint compare_costs(gconstpointer a, gconstpointer b) {
    return RL_COMPARE(((const BenchCost *)a)->wall_ms, ((const BenchCost *)b)->wall_ms);
}

BenchCost bench_find_percentile(BenchCost *costs, size_t n, size_t percent) {
    qsort(costs, n, sizeof *costs, compare_costs);
    return costs[(n * percent + 99) / 100 - 1];
}
