/* A run that goes through temporary files is stored byte for byte as one that stays in memory, and
 * the files never stay behind. */
#include "formats/hdf5/rl-stored.h"
#include "formats/rl-load.h"
#include "formats/rl-matcher.h"
#include "rl-test-files.h"
#include "rl-test-program.h"
#include "rl-test-run.h"

static const char *const traces[] = {"aborted",        "comms.clog2",  "heat-slow.clog2",
                                     "nested.clog2",   "sloppy.clog2", "threads.clog2",
                                     "truncated.clog2"};

static void assert_same_bytes(const char *path_a, const char *path_b) {
    gsize size_a, size_b;
    g_autofree char *a = rl_test_dup_contents(path_a, &size_a),
                    *b = rl_test_dup_contents(path_b, &size_b);
    g_assert_cmpmem(a, (int)size_a, b, (int)size_b);
}

static size_t count_entries(const char *folder) {
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    size_t n = 0;
    while (g_dir_read_name(entries))
        n++;
    return n;
}

static void assert_same_conversion(const char *input, const char *suffix) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    g_autofree char *held = g_strconcat(folder->path, "/held", suffix, NULL),
                    *spilled = g_strconcat(folder->path, "/spilled", suffix, NULL);
    g_autoptr(RlTestResult) a = RL_TEST_RANKLINE("convert", input, held);
    g_autoptr(RlTestResult) b = RL_TEST_RANKLINE("convert", input, spilled, "--memory=0.0001");
    g_assert_cmpint(b->status, ==, 0);
    g_assert_cmpstr(a->err, ==, b->err);
    assert_same_bytes(held, spilled);
    g_assert_cmpuint(count_entries(folder->path), ==, 2);
}

static void test_recorded(gconstpointer name) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    g_autoptr(RlRun) run = rl_run_load_spilling(
        rl_test_get_recorded(name), rl_test_folder_get(folder, "run.h5"), 100, NULL, NULL);
    g_assert_nonnull(run->spilled);
    g_assert_cmpuint(count_entries(folder->path), ==, 0);
    assert_same_conversion(rl_test_get_recorded(name), ".h5");
}

static void test_other_formats(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const char *trace = rl_test_get_recorded("comms.clog2"),
               *json = rl_test_folder_get(folder, "run.json"),
               *table = rl_test_folder_get(folder, "table.h5");
    assert_same_conversion(trace, ".json");
    rl_test_result_free(RL_TEST_RANKLINE("convert", trace, json));
    assert_same_conversion(json, ".h5");
    rl_test_result_free(rl_test_spawn(
        "/usr/bin/python3", NULL,
        RL_TEST_ARGS(
            "-c",
            "import sys, h5py\n"
            "with h5py.File(sys.argv[1], 'w') as f:\n"
            "    for k, v in dict(time=list(range(200)), rank=[0] * 200,\n"
            "                     kind=['begin', 'end'] * 100, name=['a'] * 200).items():\n"
            "        f['events/' + k] = v\n",
            table)));
    assert_same_conversion(table, ".h5");
}

typedef struct {
    const char *path;
    int32_t n_lanes, n_records;
    int32_t noise_ns; /* On a clock that gains 10 ns a record. */
    size_t max_held_bytes;
} Shape;

static const Shape shapes[] = {
    {"/spill/made/every-record", 5, 3000, 1, 1},
    {"/spill/made/one-lane", 1, 200000, 1, 2000000},
    {"/spill/made/shuffled", 2, 200000, 5000000, 300000},
    {"/spill/made/many-lanes", 3000, 150000, 500, 100000},
};

static void add_record(RlBuilder *builder, RlMatcher *matcher, const Shape *shape, int64_t i,
                       GRand *rand) {
    static const char *const names[] = {"a", "b", "c", "MPI_Barrier"};
    const int32_t rank = g_rand_int_range(rand, 0, shape->n_lanes),
                  kind = g_rand_int_range(rand, 0, 20);
    const uint32_t lane = rl_builder_lane(builder, rank, 0);
    const uint32_t category = rl_builder_category(builder, names[g_rand_int_range(rand, 0, 4)]);
    /* Coarse, so that many times are equal. */
    const int64_t time_ns = (10 * i + g_rand_int_range(rand, 0, shape->noise_ns)) / 200 * 200;
    const int64_t end_ns = time_ns + 200 * (int64_t)g_rand_int_range(rand, 0, 3);
    g_autofree char *text =
        g_rand_int_range(rand, 0, 10) == 0 ? g_strdup_printf("%d", (int)i) : NULL;
    const RlMark mark = {
        time_ns, lane, category, category, rl_builder_add_text(builder, lane, text), 3};
    if (kind < 3)
        rl_matcher_begin(matcher, &mark);
    else if (kind < 6)
        rl_matcher_end(matcher, &mark);
    else if (kind < 13)
        rl_builder_add_state(builder, lane, rl_builder_next_order(builder, lane), category, time_ns,
                             end_ns, NULL);
    else if (kind < 14)
        rl_builder_add_event(builder, lane, (RlEvent){time_ns, category, mark.text});
    else
        rl_test_add_arrow(builder, rank, g_rand_int_range(rand, 0, shape->n_lanes), time_ns,
                          end_ns);
}

static RlBuilder *fill_builder(const Shape *shape, const RlSpill *spill) {
    rl_spill_set_thread_default(spill);
    RlBuilder *builder = rl_builder_new();
    rl_spill_set_thread_default(NULL);
    g_autoptr(RlMatcher) matcher = rl_matcher_new(builder);
    g_autoptr(GRand) rand = g_rand_new_with_seed(7);
    for (int64_t i = 0; i < shape->n_records; i++)
        add_record(builder, matcher, shape, i, rand);
    g_assert_true(rl_matcher_finish(matcher, NULL, NULL));
    return builder;
}

static gboolean store(const RlRun *run, const char *path, RlJob *job, GError **error) {
    g_autoptr(GPtrArray) left_out = g_ptr_array_new_with_free_func(g_free);
    return rl_stored_write(run, path, left_out, job, error);
}

static void test_made(gconstpointer data) {
    const Shape *shape = data;
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const char *held_path = rl_test_folder_get(folder, "held.h5"),
               *spilled_path = rl_test_folder_get(folder, "spilled.h5");
    const RlSpill spill = {folder->path, shape->max_held_bytes, NULL};
    g_autoptr(RlRun) held = rl_test_finish(fill_builder(shape, NULL)),
                     spilled = rl_test_finish(fill_builder(shape, &spill));
    g_assert_null(held->spilled);
    g_assert_nonnull(spilled->spilled);
    g_assert_true(store(held, held_path, NULL, NULL) && store(spilled, spilled_path, NULL, NULL));
    assert_same_bytes(held_path, spilled_path);
    /* Opening a small file replays its edges against its checkpoints. */
    g_autoptr(RlRun) opened = rl_test_load(spilled_path);
    g_assert_cmpuint(opened->n_states, ==, held->n_states);
}

/* While spilling, indexing or writing. */
static void test_cancelled(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const size_t n_open_files = count_entries("/proc/self/fd");
    for (int phase = 0; phase < 3; phase++) {
        g_autoptr(GCancellable) cancellable = g_cancellable_new();
        g_cancellable_cancel(cancellable);
        RlJob job = {.cancellable = cancellable};
        const RlSpill spill = {folder->path, 1000, phase == 0 ? &job : NULL};
        g_autoptr(RlBuilder) builder = fill_builder(shapes, &spill);
        g_autoptr(GError) error = NULL;
        g_autoptr(RlRun) run = rl_builder_finish(builder, phase == 1 ? &job : NULL, &error);
        g_assert_cmpint(run != NULL, ==, phase == 2);
        if (run)
            g_assert_false(store(run, rl_test_folder_get(folder, "run.h5"), &job, &error));
        g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    }
    g_assert_cmpuint(count_entries(folder->path), ==, 0);
    g_assert_cmpuint(count_entries("/proc/self/fd"), ==, n_open_files);
}

/* A limit on file size fails a write as a full disk does. */
static void test_full_disk(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    g_autoptr(RlTestResult) full = rl_test_spawn(
        "sh", NULL,
        RL_TEST_ARGS("-c", "ulimit -f 20; exec \"$RANKLINE\" convert \"$1\" \"$2\" --memory=0.001",
                     "sh", rl_test_get_recorded("heat-good.clog2"),
                     rl_test_folder_get(folder, "run.h5")));
    g_assert_cmpint(full->status, ==, 2);
    g_autofree char *message = g_strdup_printf(
        "cannot keep temporary data in the folder “%s”: File too large", folder->path);
    rl_test_assert_contains(full->err, message);
    g_assert_cmpuint(count_entries(folder->path), ==, 0);
}

static void test_refusals(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const char *trace = rl_test_get_recorded("heat-good.clog2");
    g_autoptr(RlTestResult) none =
        RL_TEST_RANKLINE("convert", trace, rl_test_folder_get(folder, "run.h5"), "--memory=0");
    g_assert_cmpint(none->status, ==, 2);
    rl_test_assert_contains(none->err, "--memory must be above 0");
    g_autoptr(RlTestResult) nowhere =
        RL_TEST_RANKLINE("convert", trace, rl_test_folder_get(folder, "missing/run.h5"));
    g_assert_cmpint(nowhere->status, ==, 2);
    rl_test_assert_contains(nowhere->err, "run.h5: cannot be written");
    g_assert_null(strstr(nowhere->err, "warning")); /* The trace has one, and was not read. */
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(traces); i++) {
        g_autofree char *path = g_strconcat("/spill/recorded/", traces[i], NULL);
        g_test_add_data_func(path, traces[i], test_recorded);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++)
        g_test_add_data_func(shapes[i].path, &shapes[i], test_made);
    g_test_add_func("/spill/other-formats", test_other_formats);
    g_test_add_func("/spill/cancelled", test_cancelled);
    g_test_add_func("/spill/full-disk", test_full_disk);
    g_test_add_func("/spill/refusals", test_refusals);
    return g_test_run();
}
