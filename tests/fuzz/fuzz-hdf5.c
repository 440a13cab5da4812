/* The contents of stored runs, event tables and Nsight exports. The inputs that are kept are edits
 * to these originals, so add new ones at the end and leave the others as they are. */
#include "formats/rl-save.h"
#include "fuzz-edits.h"
#include "fuzz.h"
#include "rl-test-export.h"
#include "rl-test-run.h"
#include "rl-test-table.h"

#include <glib/gstdio.h>
#include <unistd.h>

enum { N_STORED = 5, N_TABLES = 4, N_EXPORTS = 3, MAPPED_SIZE = 32 << 20 };

static const char *get_path(const char *name) {
    return rl_test_folder_get(rl_fuzz_get_folder(), name);
}

static RlFuzzOriginal *read_fixture(const char *name, const char *left_out) {
    g_autofree char *path = g_test_build_filename(G_TEST_DIST, "data", name, NULL);
    return rl_fuzz_original_read(path, left_out);
}

/* Long enough for pyramids. */
static RlRun *make_long_run(void) {
    RlBuilder *builder = rl_builder_new();
    for (int64_t time_ns = 0; time_ns < 105000; time_ns += 100) {
        rl_test_add_state(builder, 0, "work", time_ns, time_ns + 90);
        rl_test_add_state(builder, 0, "MPI_Send", time_ns + 10, time_ns + 20);
        if (time_ns % 1000 == 0)
            rl_test_add_arrow(builder, 0, 1, time_ns + 10, time_ns + 50);
    }
    rl_test_add_state(builder, 1, "MPI_Recv", 0, 105004);
    return rl_test_finish(builder);
}

static RlFuzzOriginal *make_stored(guint index) {
    static const char *const fixtures[] = {"run-v1.h5", "run-v1-checkpoints.h5",
                                           "run-v1-leftovers.h5"};
    static const char other_groups[] = "^(?!rankline_run)";
    if (index < G_N_ELEMENTS(fixtures))
        return read_fixture(fixtures[index], other_groups);
    /* The export has labels and collectives. */
    g_autofree char *path =
        g_test_build_filename(G_TEST_DIST, "data", "nsight", "nsys-ring.h5", NULL);
    g_autoptr(RlRun) run = index == G_N_ELEMENTS(fixtures) ? rl_test_load(path) : make_long_run();
    g_autoptr(GPtrArray) left_out = g_ptr_array_new_with_free_func(g_free);
    g_assert_true(rl_run_save(run, get_path("made.h5"), left_out, NULL, NULL));
    return rl_fuzz_original_read(get_path("made.h5"), other_groups);
}

/* The variant is a file large enough to be mapped, whose values nobody reads through. */
static gboolean run_stored(const uint8_t *data, size_t size) {
    static RlFuzzOriginal *originals[N_STORED];
    const RlFuzzHeader header = rl_fuzz_get_header(data, size);
    const guint index = header.original % N_STORED;
    if (!originals[index])
        originals[index] = make_stored(index);
    const char *path = get_path("stored.h5");
    rl_fuzz_write_edited(originals[index], data, size, path);
    if (header.variant % 2)
        g_assert_no_errno(truncate(path, MAPPED_SIZE));
    return rl_fuzz_load(path);
}

static RlFuzzOriginal *make_table(guint index) {
    static const Layout layouts[N_TABLES] = {
        {.has_extra = TRUE},
        {.types = {"f8", "i4", "V", "i4", "u1", "f8"}, .units = "us", .is_group = TRUE},
        {.types = {"f4", ">i2", "E1", ">E2", "-", "i4", "u8", "i16"}, .is_pandas = TRUE},
        {.types = {"u8", "f8", "C8", "P9"}, .units = "ms", .units_type = "S2", .padding = 1},
    };
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(Row));
    for (int i = 0; i < 6; i++) {
        const int t = 10 * i, rank = i % 3, peer = (rank + 1) % 3;
        const Row step[] = {{{t, rank, BEGIN, OUTER}},
                            {{t + 1, rank, BEGIN, BCAST}},
                            {{t + 2, rank, SEND, 0, 0, peer, 7, 64}},
                            {{t + 3, rank, END, BCAST}},
                            {{t + 4, peer, RECV, 0, 1, rank, 7}},
                            {{t + 5, rank, EVENT, MARK}},
                            {{t + 6, rank, END, OUTER}}};
        g_array_append_vals(rows, step, G_N_ELEMENTS(step));
    }
    const hid_t file = ok(H5Fcreate(get_path("table.h5"), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    write_table(file, &layouts[index], (gconstpointer)rows->data, rows->len);
    ok(H5Fclose(file));
    return rl_fuzz_original_read(get_path("table.h5"), NULL);
}

static gboolean run_table(const uint8_t *data, size_t size) {
    static RlFuzzOriginal *originals[N_TABLES];
    const guint index = rl_fuzz_get_header(data, size).original % N_TABLES;
    if (!originals[index])
        originals[index] = make_table(index);
    rl_fuzz_write_edited(originals[index], data, size, get_path("table.h5"));
    return rl_fuzz_load(get_path("table.h5"));
}

/* One rank of two, with the tables that the recorded export lacks. */
static void write_rank(const char *path, int64_t rank) {
    RlTestExport *export = rl_test_export_new(path, 16);
    const int64_t tid = rl_test_export_get_tid(100 + rank, 100),
                  pid = rl_test_export_get_tid(100 + rank, 0);
    const int64_t work = rl_test_export_intern(export, "work"), world = 0x44000000;
    const int64_t call =
        rl_test_export_intern(export, rank == 0 ? "MPI_Send_init" : "MPI_Recv_init");
    RL_TEST_EXPORT_ADD(export, "MPI_RANKS", tid, rank);
    RL_TEST_EXPORT_ADD(export, "MPI_COMMUNICATORS", rank, 1, world, 0, rank, 2);
    RL_TEST_EXPORT_ADD(export, "TARGET_INFO_SESSION_START_TIME",
                       INT64_C(1700000000000000000) + rank);
    RL_TEST_EXPORT_ADD(export, "META_DATA_CAPTURE",
                       rl_test_export_intern(export, "PROCESS_0:ENVIRONMENT_VARIABLE"),
                       rl_test_export_intern(export, rank == 0 ? "N=\"1\"" : "N=two"));
    RL_TEST_EXPORT_ADD(export, "ThreadNames", work, 0, tid);
    RL_TEST_EXPORT_ADD(export, "GPU_METRICS", 5, 1);
    RL_TEST_EXPORT_ADD(export, "MPI_P2P_EVENTS", 2, 4, tid, call, world, 7, 1 - rank, 64, 9);
    for (int64_t t = 100; t < 300; t += 100) {
        RL_TEST_EXPORT_ADD(export, "MPI_START_WAIT_EVENTS", t, t + 5, tid,
                           rl_test_export_intern(export, "MPI_Start"), 9);
        RL_TEST_EXPORT_ADD(export, "MPI_START_WAIT_EVENTS", t + 10, t + 15, tid,
                           rl_test_export_intern(export, "MPI_Wait"), 9);
        RL_TEST_EXPORT_ADD(export, "CUPTI_ACTIVITY_KIND_RUNTIME", t + 20, t + 30, tid, work);
        RL_TEST_EXPORT_ADD(export, "OSRT_API", t + 22, t + 28, tid, work);
        RL_TEST_EXPORT_ADD(export, "CUPTI_ACTIVITY_KIND_KERNEL", t + 30, t + 60, pid, work, 0, 7);
        RL_TEST_EXPORT_ADD(export, "CUPTI_ACTIVITY_KIND_MEMCPY", t + 60, t + 70, pid, 1, 0, 7,
                           4096);
    }
    g_assert_true(rl_test_export_finish(export, NULL));
}

static RlFuzzOriginal *make_export(guint index) {
    if (index > 0)
        return read_fixture(index == 1 ? "nsight/nsys-ring.h5" : "nsight/nsys-ring-2026.h5",
                            "^ENUM_(?!NSYS_EVENT_TYPE)");
    write_rank(get_path("rank.h5"), 0);
    return rl_fuzz_original_read(get_path("rank.h5"), NULL);
}

/* The variant is a folder, which also holds a sound file of another rank. */
static gboolean run_nsight(const uint8_t *data, size_t size) {
    static RlFuzzOriginal *originals[N_EXPORTS];
    const RlFuzzHeader header = rl_fuzz_get_header(data, size);
    const guint index = header.original % N_EXPORTS;
    if (g_mkdir(get_path("exports"), 0700) == 0)
        write_rank(get_path("exports/1.h5"), 1);
    if (!originals[index])
        originals[index] = make_export(index);
    rl_fuzz_write_edited(originals[index], data, size, get_path("exports/0.h5"));
    return rl_fuzz_load(get_path(index == 0 && header.variant % 2 ? "exports" : "exports/0.h5"));
}

static void add_stored_seeds(GPtrArray *seeds) { rl_fuzz_add_headers(seeds, N_STORED, 2); }
static void add_table_seeds(GPtrArray *seeds) { rl_fuzz_add_headers(seeds, N_TABLES, 1); }
static void add_nsight_seeds(GPtrArray *seeds) { rl_fuzz_add_headers(seeds, N_EXPORTS, 2); }

const RlFuzzTarget rl_fuzz_stored = {"stored", run_stored, add_stored_seeds, rl_fuzz_mutate_edits};
const RlFuzzTarget rl_fuzz_table = {"table", run_table, add_table_seeds, rl_fuzz_mutate_edits};
const RlFuzzTarget rl_fuzz_nsight = {"nsight", run_nsight, add_nsight_seeds, rl_fuzz_mutate_edits};
