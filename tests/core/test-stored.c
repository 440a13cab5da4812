/* Our own HDF5 format: nothing is lost, old files open, and bad ones are refused. */
#include "analysis/rl-attribute-diff.h"
#include "formats/hdf5/rl-stored.h"
#include "formats/rl-load.h"
#include "formats/rl-metadata.h"
#include "render/rl-figure.h"
#include "rl-test-files.h"
#include "rl-test-program.h"
#include "rl-test-run.h"
#include "view/rl-view.h"

#include <string.h>

static const char *const traces[] = {
    "aborted",      "chain.clog2",        "comms.clog2",   "heat-slow.clog2", "nested.clog2",
    "sloppy.clog2", "small-blocks.clog2", "threads.clog2", "truncated.clog2", "workers.clog2"};

static void store(const RlRun *run, const char *path) {
    g_autoptr(GPtrArray) left_out = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    rl_stored_write(run, path, left_out, NULL, &error);
    g_assert_no_error(error);
    g_assert_cmpuint(left_out->len, ==, 0);
}

static const char *store_recorded(RlTestFolder *folder, const char *name) {
    g_autoptr(RlRun) run = rl_test_load(rl_test_get_recorded(name));
    store(run, rl_test_folder_get(folder, "run.h5"));
    return rl_test_folder_get(folder, "run.h5");
}

static gint compare_lines(gconstpointer a, gconstpointer b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static GStrv dup_sorted_output(const char *command, const char *path, const char *option) {
    g_autoptr(RlTestResult) result =
        RL_TEST_RANKLINE(command, path, option, "--format=tsv", "--from=1ms");
    g_assert_cmpint(result->status, ==, 0);
    GStrv lines = g_strsplit(result->out, "\n", -1);
    qsort(lines, g_strv_length(lines), sizeof *lines, compare_lines);
    return lines;
}

static void assert_same_output(const char *a, const char *b) {
    g_auto(GStrv) dump_a = dup_sorted_output("dump", a, "--cargo"),
                  dump_b = dup_sorted_output("dump", b, "--cargo");
    g_auto(GStrv) stats_a = dup_sorted_output("stats", a, "--by=lane"),
                  stats_b = dup_sorted_output("stats", b, "--by=lane");
    g_assert_cmpuint(g_strv_length(dump_a), >, 10);
    g_assert_cmpstrv(dump_a, dump_b);
    g_assert_cmpstrv(stats_a, stats_b);
}

static void test_round_trip(gconstpointer name) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const char *path = store_recorded(folder, name);
    assert_same_output(rl_test_get_recorded(name), path);
    g_autoptr(RlRun) before = rl_test_load(rl_test_get_recorded(name)), after = rl_test_load(path);
    g_assert_cmpint(after->is_cut, ==, before->is_cut);
    g_assert_cmpmem(&after->span, sizeof(RlRange), &before->span, sizeof(RlRange));
    g_assert_cmpuint(after->warnings->len, ==, before->warnings->len);
    for (guint i = 0; i < before->warnings->len; i++)
        g_assert_cmpstr(after->warnings->pdata[i], ==, before->warnings->pdata[i]);
    for (size_t i = 0; i < before->n_categories; i++)
        g_assert_cmphex(after->categories[i].color, ==, before->categories[i].color);
    for (size_t i = 0; i < before->n_lanes; i++)
        g_assert_cmpmem(after->lanes[i].collectives,
                        (int)(after->lanes[i].n_collectives * sizeof(RlCollective)),
                        before->lanes[i].collectives,
                        (int)(before->lanes[i].n_collectives * sizeof(RlCollective)));
    g_autoptr(RlAttributeDiff) diff =
        rl_attribute_diff_new(before->attributes, after->attributes, NULL, NULL, NULL);
    g_assert_cmpuint(rl_attribute_diff_get_counts(diff)->by_status[RL_DIFF_SAME], ==,
                     rl_attribute_diff_get_n_rows(diff));
}

/* The fixtures are frozen: never convert them again. The first has --attr answer=42. */
static void test_labels_and_undrawn(void) {
    RlBuilder *builder = rl_builder_new();
    rl_test_add_state(builder, 0, "work", 0, 10);
    rl_builder_set_label(builder, rl_builder_lane(builder, 0, 0), "python / stream 7");
    rl_builder_add_undrawn(builder, "counter", 3);
    rl_builder_add_undrawn(builder, "sample", 10);
    rl_builder_add_undrawn(builder, "counter", 4);
    g_autoptr(RlRun) made = rl_test_finish(builder);
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const char *path = rl_test_folder_get(folder, "run.h5");
    store(made, path);
    g_autoptr(RlRun) run = rl_test_load(path);
    g_autofree char *name = rl_run_dup_lane_name(run, 0);
    g_assert_cmpstr(name, ==, "rank 0 (python / stream 7)");
    g_autoptr(RlTestResult) json = RL_TEST_RANKLINE("info", path, "--format=json");
    rl_test_assert_contains(json->out, "\"counter\": 7");
    g_autoptr(RlTestResult) tsv = RL_TEST_RANKLINE("info", path, "--format=tsv");
    g_assert_true(g_str_has_suffix(tsv->out, "\t17\n"));
    g_autoptr(RlTestResult) text = RL_TEST_RANKLINE("info", path);
    rl_test_assert_contains(text->out, "sample: 10\n");
}

static void test_version_1(void) {
    const char *path = g_test_get_filename(G_TEST_DIST, "data", "run-v1.h5", NULL);
    assert_same_output(rl_test_get_recorded("sloppy.clog2"),
                       g_test_get_filename(G_TEST_DIST, "data", "run-v1-leftovers.h5", NULL));
    assert_same_output(rl_test_get_recorded("small-blocks.clog2"),
                       g_test_get_filename(G_TEST_DIST, "data", "run-v1-checkpoints.h5", NULL));
    assert_same_output(rl_test_get_recorded("nested.clog2"), path);
    g_autoptr(RlRun) run = rl_test_load(path);
    g_assert_nonnull(rl_attributes_find(run->attributes, "/", "answer"));
}

static void test_same_bytes(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const char *first = store_recorded(folder, "comms.clog2"),
               *second = rl_test_folder_get(folder, "again.h5");
    g_autoptr(RlTestResult) result =
        RL_TEST_RANKLINE("convert", rl_test_get_recorded("comms.clog2"), second);
    gsize first_size, second_size;
    g_autofree char *a = rl_test_dup_contents(first, &first_size),
                    *b = rl_test_dup_contents(second, &second_size);
    g_assert_cmpmem(a, (int)first_size, b, (int)second_size);
}

static void test_other_programs(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const char *path = store_recorded(folder, "heat-slow.clog2"),
               *packed = rl_test_folder_get(folder, "packed.h5");
    g_autoptr(RlTestResult) repack =
        rl_test_spawn("h5repack", NULL, RL_TEST_ARGS("-f", "SHUF", "-f", "GZIP=6", path, packed));
    g_assert_cmpint(repack->status, ==, 0);
    assert_same_output(path, packed);

    g_autofree char *page = rl_test_dup_contents(
        g_test_get_filename(G_TEST_DIST, "..", "docs", "run-format.md", NULL), NULL);
    g_auto(GStrv) parts = g_regex_split_simple("```(?:python)?\n(?=import|$)", page, 0, 0);
    g_autoptr(RlTestResult) example =
        rl_test_spawn("/usr/bin/python3", NULL, RL_TEST_ARGS("-c", parts[1], packed));
    g_assert_cmpstr(example->err, ==, "");
    g_auto(GStrv) pieces = g_strsplit(example->out, "\ncompute ", -1);
    g_assert_cmpuint(g_strv_length(pieces), ==, 50 + 1);
}

/* Large enough to be mapped. */
static RlRun *make_large_run(void) {
    RlBuilder *builder = rl_builder_new();
    for (int64_t i = 0; i < 600000; i++) {
        rl_test_add_state(builder, (int32_t)(i % 3), i % 2 ? "odd" : "even", 10 * i, 10 * i + 7);
        rl_test_add_arrow(builder, (int32_t)(i % 3), 0, 10 * i, 10 * i + 5);
    }
    return rl_test_finish(builder);
}

static void use(RlRun *run) {
    g_autoptr(RlView) view = rl_view_new();
    rl_view_set_runs(view, run, NULL);
    for (int i = 0; i < 2; i++) {
        rl_scene_free(
            rl_figure_draw(&(RlFigure){.size = {300, 200, 96, FALSE}, .parts = RL_PARTS_USUAL},
                           rl_view_get_state(view), NULL));
        rl_view_zoom(view, 3000, 0.4);
    }
}

static void scramble(const char *path, const char *name, size_t n_bytes, guint32 seed) {
    g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
    g_autoptr(RlH5Lock) lock = rl_h5_lock();
    g_auto(RlH5Id) file = H5Fopen(path, H5F_ACC_RDWR, H5P_DEFAULT),
                   group = H5Gopen2(file, RL_H5_RUN_GROUP, H5P_DEFAULT);
    if (!rl_h5_has_child(group, name))
        return;
    g_auto(RlH5Id) dataset = H5Dopen2(group, name, H5P_DEFAULT), type = H5Dget_type(dataset);
    const size_t size = H5Dget_storage_size(dataset);
    g_autofree uint8_t *bytes = g_malloc(size);
    g_assert_cmpint(H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, bytes), >=, 0);
    for (size_t i = 0; i < n_bytes && size > 0; i++)
        bytes[g_rand_int_range(rand, 0, (gint32)size)] = (uint8_t)g_rand_int(rand);
    g_assert_cmpint(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, bytes), >=, 0);
}

static void test_mapped(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const char *path = rl_test_folder_get(folder, "large.h5");
    g_autoptr(RlRun) made = make_large_run();
    store(made, path);
    RlRun *run = rl_test_load(path);
    g_autofree char *maps = rl_test_dup_contents("/proc/self/maps", NULL);
    rl_test_assert_contains(maps, "large.h5");
    store(made, path); /* Replacing the file leaves the open run whole. */
    g_assert_cmpuint(run->n_arrows, ==, 600000);
    g_assert_cmpmem(run->lanes[2].time_ns, (int)run->lanes[2].n_edges * 8, made->lanes[2].time_ns,
                    (int)made->lanes[2].n_edges * 8);
    rl_run_unref(run);

    /* Nobody reads a mapped file through, so whatever uses it must bear nonsense. */
    const char *const unchecked[] = {"edge_top",   "edge_row", "sums",
                                     "open_edges", "arrows",   "edge_time_ns"};
    for (size_t i = 0; i < G_N_ELEMENTS(unchecked); i++)
        scramble(path, unchecked[i], 100000, 1);
    g_autoptr(RlRun) damaged = rl_test_load(path);
    use(damaged);
    g_autoptr(RlTestResult) dump = RL_TEST_RANKLINE("dump", path, "--from=1ms", "--to=1.1ms");
    g_assert_cmpint(dump->status, ==, 0);
}

static void test_damaged_tables(void) {
    const char *const tables[] = {"summary",         "category_names", "lanes",    "arrow_bins",
                                  "arrows",          "edge_time_ns",   "edge_top", "edge_row",
                                  "lane_categories", "checkpoints",    "sums",     "open_edges",
                                  "events",          "leftovers",      "cargo",    "texts"};
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    g_autoptr(RlRun) sound = rl_test_load(rl_test_get_recorded("truncated.clog2"));
    const char *path = rl_test_folder_get(folder, "run.h5");
    size_t n_refused = 0;
    for (size_t i = 0; i < 3 * G_N_ELEMENTS(tables); i++) {
        store(sound, path);
        scramble(path, tables[i / 3], 1 + i % 3 * 4, (guint32)i);
        g_autoptr(GError) error = NULL;
        g_autoptr(RlRun) run = rl_run_load(path, NULL, &error);
        if (run)
            use(run);
        else
            rl_test_assert_contains(error->message, "run.h5: the file is damaged");
        n_refused += !run;
    }
    g_assert_cmpuint(n_refused, >, G_N_ELEMENTS(tables));
}

static void assert_refused(const RlTestResult *result, const char *cause) {
    g_assert_cmpint(result->status, ==, 2);
    rl_test_assert_contains(result->err, cause);
    g_assert_null(strstr(result->err, "HDF5-DIAG"));
}

static void test_newer_version(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const char *path = store_recorded(folder, "chain.clog2");
    {
        g_autoptr(RlH5Lock) lock = rl_h5_lock();
        g_auto(RlH5Id) file = H5Fopen(path, H5F_ACC_RDWR, H5P_DEFAULT),
                       group = H5Gopen2(file, RL_H5_RUN_GROUP, H5P_DEFAULT);
        g_auto(RlH5Id) version = H5Aopen(group, "version", H5P_DEFAULT);
        g_assert_cmpint(H5Awrite(version, H5T_NATIVE_INT, &(int){1000}), >=, 0);
    }
    g_autoptr(RlTestResult) info = RL_TEST_RANKLINE("info", path);
    assert_refused(info, "run.h5: has format version 1000");
}

static void test_failed_writes(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const char *old = rl_test_folder_write(folder, "old.h5", "precious", -1),
               *trace = rl_test_get_recorded("heat-good.clog2");
    /* A limit on file size fails a write as a full disk does: early, in the columns, and at the
     * end. */
    gsize size;
    g_free(rl_test_dup_contents(
        g_test_get_filename(G_TEST_BUILT, "..", "data", "samples", "heat-good.h5", NULL), &size));
    g_autofree char *nearly_all = g_strdup_printf("%zu", size / 512 - 16);
    const char *const limits[] = {"1", "100", nearly_all};
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++) {
        g_autoptr(RlTestResult) full = rl_test_spawn(
            "sh", NULL,
            RL_TEST_ARGS("-c", "ulimit -f $1; exec \"$RANKLINE\" convert \"$2\" \"$3\"", "sh",
                         limits[i], trace, old));
        assert_refused(full, "old.h5: cannot be written");
    }
    g_autofree char *kept = rl_test_dup_contents(old, NULL);
    g_assert_cmpstr(kept, ==, "precious");
    g_autoptr(GDir) entries = g_dir_open(folder->path, 0, NULL);
    g_assert_cmpstr(g_dir_read_name(entries), ==, "old.h5");
    g_assert_null(g_dir_read_name(entries));

    const char *path = store_recorded(folder, "chain.clog2");
    g_autoptr(RlTestResult) itself = RL_TEST_RANKLINE("convert", path, path);
    g_autoptr(RlTestResult) metadata = RL_TEST_RANKLINE("convert", trace, path, "--metadata", path);
    g_autoptr(RlTestResult) suffix =
        RL_TEST_RANKLINE("convert", path, rl_test_folder_get(folder, "b.clog2"));
    g_autoptr(RlTestResult) setting = RL_TEST_RANKLINE("convert", path, old, "--attr", "nothing");
    assert_refused(itself, "one of the inputs");
    assert_refused(metadata, "one of the inputs");
    assert_refused(suffix, ".h5");
    assert_refused(setting, "NAME=VALUE");
}

static void test_spares_views(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const char *trace = rl_test_get_recorded("chain.clog2");
    g_autoptr(RlTestResult) view = RL_TEST_RANKLINE(
        "convert", trace,
        rl_test_folder_write(folder, "v.json", "{\"format\": \"rankline-view\"}", -1));
    assert_refused(view, "v.json: holds a saved view");
    g_autoptr(RlTestResult) own =
        RL_TEST_RANKLINE("convert", trace, store_recorded(folder, "comms.clog2"));
    g_assert_cmpint(own->status, ==, 0);
}

/* libhdf5 crashes on some of these, in the string heap. */
static void test_damaged_event_table(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const char *path = rl_test_folder_get(folder, "table.h5");
    g_autoptr(RlTestResult) made =
        rl_test_spawn("/usr/bin/python3", NULL,
                      RL_TEST_ARGS("-c",
                                   "import sys, h5py\n"
                                   "with h5py.File(sys.argv[1], 'w') as f:\n"
                                   "    for k, v in dict(time=[0, 1], rank=[0, 0], kind=['begin', "
                                   "'end'], name=['a', 'a']).items():\n"
                                   "        f['events/' + k] = v\n",
                                   path));
    gsize size;
    g_autofree char *bytes = rl_test_dup_contents(path, &size);
    char *heap = memmem(bytes, size, "GCOL", 4);
    g_assert_nonnull(heap);
    memset(heap + 16 + 8, 0x7f, 3); /* The size of its first string. */
    g_autoptr(RlTestResult) info =
        RL_TEST_RANKLINE("info", rl_test_folder_write(folder, "damaged.h5", bytes, (gssize)size));
    assert_refused(info, "damaged.h5: ");
}

static void test_settings(void) {
    static const struct {
        const char *setting, *object, *name;
        RlTypeClass type_class;
    } cases[] = {
        {"n=-12", "/", "n", RL_CLASS_INTEGER},
        {"a/b/tol = 1e-6", "/a/b", "tol", RL_CLASS_FLOAT},
        {"/x=1.0", "/", "x", RL_CLASS_FLOAT},
        {"version=1.10", "/", "version", RL_CLASS_STRING},
        {"id=007", "/", "id", RL_CLASS_STRING},
        {"commit=12e4567", "/", "commit", RL_CLASS_STRING},
        {"big=99999999999999999999", "/", "big", RL_CLASS_STRING},
        {"flags=a=b", "/", "flags", RL_CLASS_STRING},
        {"empty=", "/", "empty", RL_CLASS_STRING},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(RlAttributes) attributes = rl_attributes_new();
        g_assert_true(rl_metadata_add_setting(attributes, cases[i].setting, NULL));
        rl_attributes_seal(attributes);
        const RlAttribute *found = rl_attributes_find(attributes, cases[i].object, cases[i].name);
        g_assert_nonnull(found);
        g_assert_cmpint(found->type->type_class, ==, cases[i].type_class);
    }
}

/* Two runs of different lengths differ in their settings alone, never in the file's bookkeeping. */
static void test_metadata(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const char *a = rl_test_folder_get(folder, "a.h5"), *b = rl_test_folder_get(folder, "b.h5");
    g_autoptr(RlTestResult) first =
        RL_TEST_RANKLINE("convert", rl_test_get_recorded("heat-good.clog2"), a,
                         "--attr=solver/tol=0.5", "--attr=n=1");
    g_autoptr(RlTestResult) second = RL_TEST_RANKLINE(
        "convert", rl_test_get_recorded("heat-slow.clog2"), b, "--attr=n=2", "--metadata", a);
    g_autoptr(RlTestResult) diff = RL_TEST_RANKLINE("diff", a, b, "--attributes", "--format=tsv");
    g_autoptr(RlTestResult) rest = RL_TEST_RANKLINE("diff", a, b, "--attributes", "--ignore=n");
    g_assert_cmpint(first->status + second->status + rest->status, ==, 0);
    g_assert_cmpint(diff->status, ==, 1);
    rl_test_assert_contains(diff->out, "/\tn\tchanged\t1\t1\t2\n");
    rl_test_assert_contains(diff->out, "/solver\ttol\tsame\t0\t0.5\t0.5\n");
    g_assert_null(strstr(diff->out, RL_H5_RUN_GROUP));
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(traces); i++) {
        g_autofree char *path = g_strconcat("/stored/round-trip/", traces[i], NULL);
        g_test_add_data_func(path, traces[i], test_round_trip);
    }
    g_test_add_func("/stored/version-1", test_version_1);
    g_test_add_func("/stored/same-bytes", test_same_bytes);
    g_test_add_func("/stored/other-programs", test_other_programs);
    g_test_add_func("/stored/mapped", test_mapped);
    g_test_add_func("/stored/damaged-tables", test_damaged_tables);
    g_test_add_func("/stored/newer-version", test_newer_version);
    g_test_add_func("/stored/failed-writes", test_failed_writes);
    g_test_add_func("/stored/damaged-event-table", test_damaged_event_table);
    g_test_add_func("/stored/settings", test_settings);
    g_test_add_func("/stored/metadata", test_metadata);
    g_test_add_func("/stored/labels-and-undrawn", test_labels_and_undrawn);
    g_test_add_func("/stored/spares-views", test_spares_views);
    return g_test_run();
}
