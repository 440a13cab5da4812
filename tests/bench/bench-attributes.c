/* The attribute diff beside h5diff, on the same two files. */
#include "base/rl-error.h"
#include "bench-measure.h"
#include "formats/hdf5/rl-h5-attributes.h"

#include <math.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N_ATTRIBUTES = 100000, N_RUNS = 3, MAX_CPU_S = 10 };

/* Integers, floats and texts in turn. One in a thousand differs in the second file. */
static gboolean write_file(const char *path, uint32_t n_objects, bool is_second, GError **error) {
    g_autoptr(RlAttributes) set = rl_attributes_new();
    for (uint32_t i = 0; i < N_ATTRIBUTES; i++) {
        g_autofree char *object = g_strdup_printf("/step%u", i % n_objects);
        g_autofree char *name = g_strdup_printf("setting%u", i / n_objects);
        const uint32_t value = i + (is_second && i % 1000 == 0);
        g_autofree char *text = g_strdup_printf("mesh%u", value);
        if (i % 3 == 0)
            rl_attributes_add_int(set, object, name, value);
        else if (i % 3 == 1)
            rl_attributes_add_double(set, object, name, value / 7.0);
        else
            rl_attributes_add_text(set, object, name, text);
    }
    rl_attributes_seal(set);
    g_autoptr(RlH5Lock) lock = rl_h5_lock();
    g_auto(RlH5Id) access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18);
    g_auto(RlH5Id) file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, access);
    g_autoptr(GPtrArray) left_out = g_ptr_array_new_with_free_func(g_free);
    return file < 0 ? rl_h5_fail(error, path)
                    : rl_h5_write_attributes(file, set, left_out, NULL, error);
}

static void limit_time(gpointer data G_GNUC_UNUSED) {
    setrlimit(RLIMIT_CPU, &(struct rlimit){MAX_CPU_S, MAX_CPU_S});
}

static double to_ms(struct timeval time) {
    return (double)time.tv_sec * 1e3 + (double)time.tv_usec / 1e3;
}

static gboolean measure(const char *const *argv, BenchCost *best, bool *is_stopped,
                        GError **error) {
    *is_stopped = false;
    for (int i = 0; i < N_RUNS && !*is_stopped; i++) {
        const BenchCost start = bench_start();
        GPid child;
        int status;
        struct rusage usage;
        if (!g_spawn_async(NULL, (char **)argv, NULL,
                           G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL, limit_time, NULL,
                           &child, error))
            return FALSE;
        if (wait4(child, &status, 0, &usage) < 0)
            return rl_error_from_errno(error);
        const BenchCost cost = {bench_stop(start).wall_ms,
                                to_ms(usage.ru_utime) + to_ms(usage.ru_stime), NAN};
        *is_stopped = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
        if (!*is_stopped && !(WIFEXITED(status) && WEXITSTATUS(status) == 1)) {
            g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, "%s did not find the differences",
                        argv[0]);
            return FALSE;
        }
        if (i == 0 || cost.wall_ms < best->wall_ms)
            *best = cost;
    }
    return TRUE;
}

static gboolean compare(Bench *bench, const char *a, const char *b, uint32_t n_objects,
                        GError **error) {
    g_autofree char *self = g_file_read_link("/proc/self/exe", error);
    if (!self || !write_file(a, n_objects, false, error) || !write_file(b, n_objects, true, error))
        return FALSE;
    g_autofree char *rankline = g_canonicalize_filename("../../../rankline", self);
    g_autofree char *h5diff = g_find_program_in_path("h5diff");
    const char *const commands[2][6] = {{rankline, "diff", a, b, "--attributes"}, {h5diff, a, b}};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        BenchCost cost = {NAN, NAN, NAN};
        bool is_stopped = false;
        if (commands[i][0] && !measure(commands[i], &cost, &is_stopped, error))
            return FALSE;
        g_autofree char *what = g_strdup_printf("%s, %u x %u", i == 0 ? "rankline" : "h5diff",
                                                n_objects, N_ATTRIBUTES / n_objects);
        bench_report(bench, what, cost,
                     !commands[i][0] ? "not installed"
                     : is_stopped    ? "stopped unfinished"
                                     : "objects x attributes");
    }
    return TRUE;
}

static gboolean run(Bench *bench, GError **error) {
    static const uint32_t object_counts[] = {1, 1000, 20000, N_ATTRIBUTES};
    g_autofree char *folder = g_dir_make_tmp("rankline-bench-XXXXXX", error);
    if (!folder)
        return FALSE;
    g_autofree char *a = g_build_filename(folder, "a.h5", NULL);
    g_autofree char *b = g_build_filename(folder, "b.h5", NULL);
    gboolean ok = TRUE;
    for (size_t i = 0; ok && i < G_N_ELEMENTS(object_counts); i++)
        ok = compare(bench, a, b, object_counts[i], error);
    unlink(a);
    unlink(b);
    rmdir(folder);
    return ok;
}

const BenchGroup bench_group_attributes = {
    "attrs",
    "each program on two cached files with 100,000 attributes; the fastest of 3 runs, stopped "
    "after 10 s of CPU time",
    run};
