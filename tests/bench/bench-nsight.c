/* Opening exports of Nsight Systems, beside what libhdf5 alone takes to unpack their tables. */
#include "../support/rl-test-export.h"
#include "base/rl-error.h"
#include "bench-measure.h"
#include "formats/hdf5/rl-h5.h"

#include <glib/gstdio.h>

enum { WORLD = 0x44000000, STEP_NS = 100000, DRAWABLES_PER_STEP = 6, FIRST_PID = 1000 };

typedef struct {
    int32_t n_ranks;
    int32_t n_steps;
    int32_t n_files;
} Ring;

static void write_rank(RlTestExport *export, Ring ring, int32_t rank, int64_t zero_ns) {
    const int64_t tid = rl_test_export_get_tid(FIRST_PID + rank, FIRST_PID + rank),
                  compute = rl_test_export_intern(export, "compute"),
                  irecv = rl_test_export_intern(export, "MPI_Irecv"),
                  isend = rl_test_export_intern(export, "MPI_Isend"),
                  waitall = rl_test_export_intern(export, "MPI_Waitall"),
                  allreduce = rl_test_export_intern(export, "MPI_Allreduce");
    const int32_t left = (rank + ring.n_ranks - 1) % ring.n_ranks,
                  right = (rank + 1) % ring.n_ranks;
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)rank);
    RL_TEST_EXPORT_ADD(export, "MPI_RANKS", tid, rank);
    RL_TEST_EXPORT_ADD(export, "MPI_COMMUNICATORS", rank, 0, WORLD, 0, rank, ring.n_ranks);
    for (int64_t step = 1; step <= ring.n_steps; step++) {
        const int64_t begin = step * STEP_NS - zero_ns,
                      posted = begin + g_rand_int_range(random, 1000, 60000),
                      done = begin + g_rand_int_range(random, 70000, 80000);
        RL_TEST_EXPORT_ADD(export, "NVTX_EVENTS", begin, posted, 59, compute, tid);
        RL_TEST_EXPORT_ADD(export, "MPI_P2P_EVENTS", posted, posted + 500, tid, irecv, WORLD, 7,
                           left, 4096, 1);
        RL_TEST_EXPORT_ADD(export, "MPI_P2P_EVENTS", posted + 600, posted + 900, tid, isend, WORLD,
                           7, right, 4096, 2);
        for (int64_t request = 1; request <= 2; request++)
            RL_TEST_EXPORT_ADD(export, "MPI_START_WAIT_EVENTS", posted + 1000, done, tid, waitall,
                               request);
        RL_TEST_EXPORT_ADD(export, "MPI_COLLECTIVES_EVENTS", done, begin + 90000, tid, allreduce,
                           WORLD, 0, 8, 8);
    }
}

/* Each file's clock starts a little later than the one before. */
static gboolean write_file(const char *path, Ring ring, int32_t index, GError **error) {
    RlTestExport *export = rl_test_export_new(path, 4096);
    RL_TEST_EXPORT_ADD(export, "TARGET_INFO_SESSION_START_TIME",
                       INT64_C(1700000000000000000) + index);
    const int32_t n_ranks = ring.n_ranks / ring.n_files;
    for (int32_t rank = index * n_ranks; rank < (index + 1) * n_ranks; rank++)
        write_rank(export, ring, rank, index);
    return rl_test_export_finish(export, error);
}

static herr_t unpack_table(hid_t file, const char *name, const H5L_info_t *link G_GNUC_UNUSED,
                           void *data G_GNUC_UNUSED) {
    g_auto(RlH5Id) dataset = H5Dopen2(file, name, H5P_DEFAULT);
    g_auto(RlH5Id) type = H5Dget_type(dataset), space = H5Dget_space(dataset);
    g_autofree char *rows =
        g_malloc_n((gsize)MAX(H5Sget_simple_extent_npoints(space), 1), H5Tget_size(type));
    if (H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, rows) < 0)
        return -1;
    return H5Dvlen_reclaim(type, space, H5P_DEFAULT, rows);
}

static gboolean measure_unpacking(const GPtrArray *paths, BenchCost *cost, GError **error) {
    g_autoptr(RlH5Lock) lock = rl_h5_lock();
    BenchCost costs[5];
    for (size_t run = 0; run < G_N_ELEMENTS(costs); run++) {
        const BenchCost start = bench_start();
        for (guint i = 0; i < paths->len; i++) {
            g_auto(RlH5Id) file = rl_h5_open_file(paths->pdata[i], error);
            if (file < 0)
                return FALSE;
            if (H5Literate(file, H5_INDEX_NAME, H5_ITER_INC, NULL, unpack_table, NULL) < 0)
                return rl_h5_fail(error, paths->pdata[i]);
        }
        costs[run] = bench_stop(start);
    }
    *cost = bench_find_percentile(costs, G_N_ELEMENTS(costs), 1);
    return TRUE;
}

static gboolean measure(Bench *bench, Ring ring, GError **error) {
    g_autofree char *name = g_strdup_printf("%d x %d in %d file%s", ring.n_ranks, ring.n_steps,
                                            ring.n_files, ring.n_files == 1 ? "" : "s");
    const char *folder = bench_get_path(bench, name);
    if (g_mkdir(folder, 0700) != 0)
        return rl_error_from_errno(error);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (int32_t i = 0; i < ring.n_files; i++) {
        g_ptr_array_add(paths, g_strdup_printf("%s/rank%d.h5", folder, i));
        if (!write_file(paths->pdata[i], ring, i, error))
            return FALSE;
    }
    const uint64_t n_drawables =
        (uint64_t)ring.n_ranks * (uint64_t)ring.n_steps * DRAWABLES_PER_STEP;
    BenchCost unpacking = {0}, loading = {0};
    if (!measure_unpacking(paths, &unpacking, error) ||
        !bench_measure_path(paths->len == 1 ? paths->pdata[0] : folder, n_drawables, &loading,
                            error))
        return FALSE;
    g_autofree char *note =
        g_strdup_printf("%.1f M drawables, %.1f times H5Dread", (double)n_drawables / 1e6,
                        loading.wall_ms / unpacking.wall_ms);
    bench_report(bench, "H5Dread of every table", unpacking, name);
    bench_report(bench, name, loading, note);
    return TRUE;
}

static gboolean run(Bench *bench, GError **error) {
    static const Ring rings[] = {{64, 500, 1}, {64, 5000, 1}, {64, 5000, 64}, {256, 50, 256}};
    for (size_t i = 0; i < G_N_ELEMENTS(rings); i++)
        if (!measure(bench, rings[i], error))
            return FALSE;
    return TRUE;
}

const BenchGroup bench_group_nsight = {
    "nsight",
    "rl_run_load() of cached exports (ranks x steps) in a new process, whose CPU time and memory "
    "leave out the child that runs libhdf5; the fastest of 5 runs",
    run};
