#include "analysis/rl-attribute-diff.h"
#include "analysis/rl-attribute-spelling.h"
#include "formats/hdf5/rl-h5-attributes.h"
#include "formats/hdf5/rl-h5-guard.h"
#include "rl-test-files.h"
#include "rl-test-program.h"
#include "rl-test-run.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <yajl/yajl_tree.h>

#define DIFF(...) RL_TEST_RANKLINE("diff", "--attributes", __VA_ARGS__)

static const char *get_data(const char *name) {
    return g_test_get_filename(G_TEST_DIST, "data", "hdf5", name, NULL);
}

static hid_t create_file(const char *path, H5F_libver_t version) {
    g_auto(RlH5Id) creation = H5Pcreate(H5P_FILE_CREATE);
    g_auto(RlH5Id) access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_obj_track_times(creation, false);
    H5Pset_libver_bounds(access, version, MAX(version, H5F_LIBVER_V18));
    const hid_t file = H5Fcreate(path, H5F_ACC_TRUNC, creation, access);
    g_assert_cmpint(file, >=, 0);
    return file;
}

static void put_scalar(hid_t object, const char *name, hid_t type, hid_t buffer_type,
                       const void *value) {
    g_auto(RlH5Id) space = H5Screate(H5S_SCALAR);
    g_auto(RlH5Id) attribute = H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    g_assert_cmpint(H5Awrite(attribute, buffer_type, value), >=, 0);
}

static void put_int(hid_t object, const char *name, int32_t value) {
    put_scalar(object, name, H5T_STD_I32LE, H5T_NATIVE_INT32, &value);
}

static RlAttributes *read_set(const char *path) {
    g_autoptr(GError) error = NULL;
    g_auto(RlH5Id) file = rl_h5_open_file(path, &error);
    g_assert_no_error(error);
    RlAttributes *set = rl_attributes_new();
    rl_h5_read_attributes(file, set, NULL, &error);
    g_assert_no_error(error);
    rl_attributes_seal(set);
    return set;
}

/* Returns how many attributes were left out. */
static guint write_set(const RlAttributes *set, const char *path) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) left_out = g_ptr_array_new_with_free_func(g_free);
    g_auto(RlH5Id) file = create_file(path, H5F_LIBVER_V18);
    rl_h5_write_attributes(file, set, left_out, NULL, &error);
    g_assert_no_error(error);
    return left_out->len;
}

static void assert_same_sets(const RlAttributes *a, const RlAttributes *b) {
    g_assert_cmpuint(rl_attributes_get_count(a), >, 0);
    g_assert_cmpuint(rl_attributes_get_count(a), ==, rl_attributes_get_count(b));
    for (size_t i = 0; i < rl_attributes_get_count(a); i++) {
        const RlAttribute *x = rl_attributes_get(a, i), *y = rl_attributes_get(b, i);
        g_assert_cmpstr(x->object, ==, y->object);
        g_assert_cmpstr(x->name, ==, y->name);
        g_assert_cmpstr(x->problem, ==, NULL);
        g_assert_cmpstr(y->problem, ==, NULL);
        g_assert_cmpmem(x->shape.dims, (int)(8 * x->shape.rank), y->shape.dims,
                        (int)(8 * y->shape.rank));
        if (x->shape.is_null != y->shape.is_null || !rl_datatype_equal(x->type, y->type) ||
            rl_attribute_count_differences(x, y, (RlTolerance){0}, NULL) > 0)
            g_error("%s of %s has changed", x->name, x->object);
    }
}

static void assert_round_trip(const RlAttributes *set) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const char *path = rl_test_folder_get(folder, "copy.h5");
    g_assert_cmpuint(write_set(set, path), ==, 0);
    g_autoptr(RlAttributes) copy = read_set(path);
    assert_same_sets(set, copy);
}

static void assert_refused(const char *path, const char *cause) {
    g_autoptr(RlTestResult) result = DIFF(get_data("runs-a.h5"), path);
    g_assert_cmpint(result->status, ==, 2);
    g_assert_cmpstr(result->out, ==, "");
    rl_test_assert_contains(result->err, path);
    rl_test_assert_contains(result->err, cause);
    g_assert_cmpstr(strchr(result->err, '\n'), ==, "\n");
}

/* A line of pairs.tsv. */
enum { PAIR_A, PAIR_B, PAIR_OPTIONS, PAIR_EXPECTED, PAIR_STATUS };

static void assert_pair(const char *const *pair, const char *a, const char *b) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(GStrv) options = g_strsplit(pair[PAIR_OPTIONS], " ", -1);
    g_strv_builder_add_many(builder, "diff", a, b, "--attributes", "--format", "tsv", NULL);
    g_strv_builder_addv(builder, (const char **)options);
    g_auto(GStrv) args = g_strv_builder_end(builder);
    g_autoptr(RlTestResult) result =
        rl_test_spawn(g_getenv("RANKLINE"), NULL, (const char *const *)args);
    g_assert_cmpstr(result->err, ==, "");
    g_assert_cmpint(result->status, ==, g_ascii_strtoll(pair[PAIR_STATUS], NULL, 10));
    g_autoptr(GRegex) values = g_regex_new("\t[^\t\n]*\t[^\t\n]*\n", 0, 0, NULL);
    g_autofree char *rows = g_regex_replace_literal(values, result->out, -1, 0, "\n", 0, NULL);
    g_autofree char *expected = rl_test_dup_contents(get_data(pair[PAIR_EXPECTED]), NULL);
    g_assert_cmpstr(rows, ==, expected);
}

static void test_pair(gconstpointer data) {
    const char *const *pair = data;
    assert_pair(pair, get_data(pair[PAIR_A]), get_data(pair[PAIR_B]));
}

static herr_t assert_timeless(hid_t root G_GNUC_UNUSED, const char *name G_GNUC_UNUSED,
                              const H5O_info_t *info, void *data G_GNUC_UNUSED) {
    g_assert_cmpint(info->atime | info->mtime | info->ctime | info->btime, ==, 0);
    return 0;
}

static void test_round_trip(gconstpointer data) {
    const char *const *pair = data;
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    for (int side = PAIR_A; side <= PAIR_B; side++) {
        const char *path = rl_test_folder_get(folder, pair[side]);
        const char *again = rl_test_folder_get(folder, "again.h5");
        g_autoptr(RlAttributes) set = read_set(get_data(pair[side]));
        g_assert_cmpuint(write_set(set, path) + write_set(set, again), ==, 0);
        g_autoptr(RlAttributes) copy = rl_attributes_new();
        g_assert_true(rl_h5_guard_read_attributes(path, copy, NULL, NULL));
        rl_attributes_seal(copy);
        assert_same_sets(set, copy);

        gsize size, size_again;
        g_autofree char *bytes = rl_test_dup_contents(path, &size);
        g_autofree char *bytes_again = rl_test_dup_contents(again, &size_again);
        g_assert_cmpmem(bytes, (int)size, bytes_again, (int)size_again);
        g_auto(RlH5Id) file = rl_h5_open_file(path, NULL);
        g_assert_cmpint(
            H5Ovisit2(file, H5_INDEX_NAME, H5_ITER_INC, assert_timeless, NULL, H5O_INFO_TIME), ==,
            0);
    }
    assert_pair(pair, rl_test_folder_get(folder, pair[PAIR_A]),
                rl_test_folder_get(folder, pair[PAIR_B]));
}

static void test_repacked(void) {
    g_autofree char *tool = g_find_program_in_path("h5repack");
    if (!tool) {
        g_test_skip("h5repack is not installed");
        return;
    }
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const char *path = rl_test_folder_get(folder, "plain.h5"),
               *packed = rl_test_folder_get(folder, "packed.h5");
    g_autoptr(RlAttributes) set = read_set(get_data("runs-a.h5"));
    write_set(set, path);
    g_autoptr(RlTestResult) result =
        rl_test_spawn(tool, NULL, RL_TEST_ARGS("-f", "GZIP=6", path, packed));
    g_assert_cmpint(result->status, ==, 0);
    g_autoptr(RlAttributes) copy = read_set(packed);
    assert_same_sets(set, copy);
}

static void test_clog(void) {
    const char *trace = rl_test_get_recorded("chain.clog2");
    g_autoptr(RlRun) run = rl_test_load(trace);
    assert_round_trip(run->attributes);
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const char *path = rl_test_folder_get(folder, "copy.h5");
    write_set(run->attributes, path);
    g_autoptr(RlTestResult) result = DIFF(trace, path);
    g_assert_cmpint(result->status, ==, 0);
}

static void test_odd_names(void) {
    g_autoptr(RlAttributes) set = rl_attributes_new();
    rl_attributes_add_int(set, "/a/b", "", 1);
    rl_attributes_add_int(set, "/a/b", "(rankline: no name)", 2);
    rl_attributes_add_text(set, "/caf\xe9", "x/y", "");
    rl_attributes_seal(set);
    assert_round_trip(set);
}

static void test_dangling_references(void) {
    g_autoptr(RlAttributes) set = rl_attributes_new();
    for (int i = 0; i < 2; i++) {
        g_autoptr(RlDatatype) type = i ? rl_datatype_new_region() : rl_datatype_new_reference();
        g_autoptr(GString) block = g_string_new(NULL);
        rl_block_set_reference(block, rl_block_append_slots(block, type, 2),
                               &(RlReference){.target = RL_TARGET_DANGLING});
        rl_attributes_add(set, "/", i ? "region" : "object", type,
                          (RlShape){false, 1, (uint64_t[]){2}}, block->str, block->len);
    }
    rl_attributes_seal(set);
    assert_round_trip(set);
}

static void test_left_out(void) {
    g_autoptr(RlAttributes) set = rl_attributes_new();
    g_autofree char *long_name = g_strnfill(70000, 'n');
    rl_attributes_add_int(set, "/", long_name, 1);
    rl_attributes_add_int(set, "/" RL_H5_RUN_GROUP, "version", 1);
    rl_attributes_add_unreadable(set, "/", "broken", "why");
    rl_attributes_add_int(set, "/", "sound", 1);
    rl_attributes_seal(set);
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const char *path = rl_test_folder_get(folder, "copy.h5");
    g_assert_cmpuint(write_set(set, path), ==, 3);
    g_autoptr(RlAttributes) copy = read_set(path);
    g_assert_cmpuint(rl_attributes_get_count(copy), ==, 1);
    g_assert_nonnull(rl_attributes_find(copy, "/", "sound"));
}

static void assert_value(const RlAttributes *set, const char *name, const char *expected) {
    g_autoptr(GString) text = g_string_new(NULL);
    rl_spelling_append_attribute(text, rl_attributes_find(set, "/", name), 100);
    g_assert_cmpstr(text->str, ==, expected);
}

static void test_unusual_numbers(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const char *path = rl_test_folder_get(folder, "odd.h5");
    const hid_t file = create_file(path, H5F_LIBVER_V18);
    g_auto(RlH5Id) narrow = H5Tcopy(H5T_STD_I32BE);
    H5Tset_precision(narrow, 12);
    H5Tset_offset(narrow, 3);
    put_scalar(file, "narrow", narrow, H5T_NATIVE_INT32, &(int32_t){-7});
    g_auto(RlH5Id) bfloat = H5Tcopy(H5T_IEEE_F32LE);
    H5Tset_fields(bfloat, 15, 7, 8, 0, 7);
    H5Tset_size(bfloat, 2);
    g_auto(RlH5Id) record = H5Tcreate(H5T_COMPOUND, 3);
    H5Tinsert(record, "x", 0, bfloat);
    H5Tinsert(record, "n", 2, H5T_STD_U8LE);
    put_scalar(file, "record", record, record, "\xc0\x3f\x09");
    put_scalar(file, "long", H5T_NATIVE_LDOUBLE, H5T_NATIVE_DOUBLE, &(double){0.25});
    put_scalar(file, "time", H5T_UNIX_D64BE, H5T_UNIX_D64BE, "12345678");
    rl_h5_close(file);
    g_autoptr(RlAttributes) set = read_set(path);
    assert_value(set, "narrow", "-7");
    assert_value(set, "record", "{x: 1.5, n: 9}");
    assert_value(set, "long", "0.25");
    assert_round_trip(set);
}

static void test_text(void) {
    g_autoptr(RlTestResult) result = DIFF(get_data("runs-a.h5"), get_data("runs-b.h5"));
    g_assert_cmpint(result->status, ==, 1);
    rl_test_assert_contains(result->out, "[1]: 28 → 56 (+28)\n");
    rl_test_assert_contains(result->out, "process_grid: not comparable. The shape is [2] in A");
    rl_test_assert_contains(result->out, "OMP_PROC_BIND: only in A\n");
    g_assert_true(g_str_has_suffix(result->out, "\n8 differences found\n"));
}

static void test_json(void) {
    g_autoptr(RlTestResult) result =
        DIFF(get_data("runs-a.h5"), get_data("runs-b.h5"), "--format", "json", "--ignore",
             "/environment/*", "--ignore", "flags");
    yajl_val root = yajl_tree_parse(result->out, NULL, 0);
    yajl_val rows = yajl_tree_get(root, (const char *[]){"rows", NULL}, yajl_t_array);
    yajl_val count =
        yajl_tree_get(root, (const char *[]){"counts", "different", NULL}, yajl_t_number);
    g_assert_true(rows && count);
    g_assert_cmpint(count->u.number.i, ==, 5);
    g_assert_cmpuint(rows->u.array.len, >, 5);
    g_assert_cmpuint(rows->u.array.values[0]->u.object.len, ==, 6);
    rl_test_assert_contains(result->out, "\"b\": \"gcc 13.0.0\"");
    yajl_tree_free(root);
}

static void test_bad_options(void) {
    const char *path = get_data("runs-a.h5");
    g_autoptr(RlTestResult) negative = DIFF(path, path, "--delta=-1");
    g_assert_cmpint(negative->status, ==, 2);
    rl_test_assert_contains(negative->err, "--delta: “-1” is not a tolerance");
}

static void test_cut(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    gsize size;
    g_autofree char *bytes = rl_test_dup_contents(get_data("runs-b.h5"), &size);
    for (const gsize *kept = (gsize[]){size - 8, size / 2, 30, 8, 0}; *kept; kept++)
        assert_refused(rl_test_folder_write(folder, "cut.h5", bytes, (gssize)*kept), "cut short");
    assert_refused(rl_test_folder_get(folder, "absent.h5"), "No such file");
}

static void test_held_open(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const char *old_path = rl_test_folder_get(folder, "old.h5"),
               *new_path = rl_test_folder_get(folder, "new.h5");
    g_auto(RlH5Id) old_file = create_file(old_path, H5F_LIBVER_V18);
    g_auto(RlH5Id) new_file = create_file(new_path, H5F_LIBVER_LATEST);
    put_int(old_file, "steps", 3);
    H5Fflush(old_file, H5F_SCOPE_LOCAL);
    H5Fflush(new_file, H5F_SCOPE_LOCAL);
    g_autoptr(RlTestResult) result = DIFF(old_path, old_path, "--format", "tsv");
    rl_test_assert_contains(result->out, "/\tsteps\tsame\t0\t3\t3\n");
    assert_refused(new_path, "h5clear -s");
}

static void test_links(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const char *path = rl_test_folder_get(folder, "links.h5");
    const hid_t file = create_file(path, H5F_LIBVER_V18);
    put_int(file, "n", 1);
    H5Lcreate_hard(file, "/", file, "cycle", H5P_DEFAULT, H5P_DEFAULT);
    H5Lcreate_soft("/loop", file, "loop", H5P_DEFAULT, H5P_DEFAULT);
    H5Lcreate_soft("/nothing", file, "dangling", H5P_DEFAULT, H5P_DEFAULT);
    H5Lcreate_external(get_data("runs-a.h5"), "/solver", file, "outside", H5P_DEFAULT, H5P_DEFAULT);
    const hid_t own = H5Gcreate2(file, RL_H5_RUN_GROUP, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    put_int(own, "version", 1);
    rl_h5_close(own);
    rl_h5_close(file);
    g_autoptr(RlAttributes) set = read_set(path);
    g_assert_cmpuint(rl_attributes_get_count(set), ==, 2);
    g_assert_nonnull(rl_attributes_find(set, "/cycle", "n"));
    assert_round_trip(set);
}

static void test_one_unreadable(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const char *path = rl_test_folder_get(folder, "wide.h5");
    const hid_t file = create_file(path, H5F_LIBVER_V18);
    g_auto(RlH5Id) wide = H5Tcopy(H5T_STD_U8LE);
    H5Tset_size(wide, 32);
    put_scalar(file, "huge", wide, wide, (uint8_t[32]){1});
    put_int(file, "sound", 4);
    rl_h5_close(file);
    g_autoptr(RlTestResult) result = DIFF(path, path, "--format", "tsv");
    g_assert_cmpint(result->status, ==, 2);
    g_assert_cmpstr(strchr(result->out, '\n'), ==, "\n/\tsound\tsame\t0\t4\t4\n");
    rl_test_assert_contains(result->err, "wide.h5: cannot read attribute “huge” of /: its numbers");
}

static size_t pass_through(unsigned flags G_GNUC_UNUSED, size_t n_values G_GNUC_UNUSED,
                           const unsigned *values G_GNUC_UNUSED, size_t size,
                           size_t *capacity G_GNUC_UNUSED, void **buffer G_GNUC_UNUSED) {
    return size;
}

static void test_missing_filter(void) {
    enum { FILTER = 300 }; /* In the range that HDF5 keeps for tests. */
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const char *path = rl_test_folder_get(folder, "filtered.h5");
    int32_t numbers[4] = {1, 2, 3, 4};
    H5Zregister(
        &(H5Z_class2_t){H5Z_CLASS_T_VERS, FILTER, 1, 1, "squeeze", NULL, NULL, pass_through});
    {
        g_auto(RlH5Id) file = create_file(path, H5F_LIBVER_V18);
        g_auto(RlH5Id) space = H5Screate_simple(1, (hsize_t[]){4}, NULL);
        g_auto(RlH5Id) creation = H5Pcreate(H5P_DATASET_CREATE);
        H5Pset_chunk(creation, 1, (hsize_t[]){4});
        H5Pset_filter(creation, FILTER, 0, 0, NULL);
        g_auto(RlH5Id) data =
            H5Dcreate2(file, "data", H5T_STD_I32LE, space, H5P_DEFAULT, creation, H5P_DEFAULT);
        H5Dwrite(data, H5T_NATIVE_INT32, H5S_ALL, H5S_ALL, H5P_DEFAULT, numbers);
        put_int(data, "n", 4);
    }
    g_assert_cmpint(H5Zunregister(FILTER), >=, 0);
    g_autoptr(RlTestResult) result = DIFF(path, path, "--format", "tsv");
    rl_test_assert_contains(result->out, "/data\tn\tsame");

    g_autoptr(GError) error = NULL;
    g_auto(RlH5Id) file = rl_h5_open_file(path, NULL);
    g_auto(RlH5Id) data = H5Dopen2(file, "data", H5P_DEFAULT);
    g_assert_cmpint(H5Dread(data, H5T_NATIVE_INT32, H5S_ALL, H5S_ALL, H5P_DEFAULT, numbers), <, 0);
    rl_h5_fail(&error, "data");
    rl_test_assert_contains(error->message, "data: the compression filter 300 (squeeze) is not");
}

/* A limit on file size stands for a full disk: a write fails with an errno. */
static void test_no_room(void) {
    if (!g_test_subprocess()) {
        g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_DEFAULT);
        g_test_trap_assert_passed();
        g_test_trap_assert_stderr("");
        return;
    }
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    g_autoptr(RlAttributes) set = rl_attributes_new();
    g_autoptr(RlDatatype) type = rl_datatype_new_opaque(1 << 20, "");
    g_autofree void *zeros = g_malloc0(type->size);
    rl_attributes_add(set, "/", "large", type, RL_SHAPE_SCALAR, zeros, type->size);
    rl_attributes_seal(set);
    const hid_t file = create_file(rl_test_folder_get(folder, "full.h5"), H5F_LIBVER_V18);
    (void)signal(SIGXFSZ, SIG_IGN);
    g_assert_no_errno(setrlimit(RLIMIT_FSIZE, &(struct rlimit){8192, 8192}));
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) left_out = g_ptr_array_new_with_free_func(g_free);
    g_assert_false(rl_h5_write_attributes(file, set, left_out, NULL, &error));
    g_assert_cmpstr(error->message, ==, g_strerror(EFBIG));
    g_assert_cmpuint(left_out->len, ==, 0);
    rl_h5_close(file);
}

static const char *write_mutated(RlTestFolder *folder, const char *name, size_t offset,
                                 uint8_t byte) {
    gsize size;
    g_autofree char *bytes = rl_test_dup_contents(get_data(name), &size);
    bytes[offset % size] = (char)byte;
    return rl_test_folder_write(folder, "damaged.h5", bytes, (gssize)size);
}

/* HDF5 1.10.8 reads out of bounds on this file, and mostly crashes. Rankline must live either way.
 */
static void test_library_crash(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const char *path = write_mutated(folder, "relative-b.h5", 839, 0xff);
    g_autoptr(RlTestResult) result = DIFF(path, path);
    if (result->status != 0)
        rl_test_assert_contains(result->err, "is damaged");
}

/* A heap of strings whose first entry has no size is never read to its end. */
static void test_library_loop(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    gsize size;
    g_autofree char *bytes = rl_test_dup_contents(get_data("strings-a.h5"), &size);
    char *heap = memmem(bytes, size, "GCOL", 4);
    g_assert_nonnull(heap);
    memset(heap + 16, 0, 16);
    const char *path = rl_test_folder_write(folder, "loop.h5", bytes, (gssize)size);
    g_autoptr(RlTestResult) result = DIFF(path, path);
    g_assert_cmpint(result->status, ==, 2);
    rl_test_assert_contains(result->err, "is damaged");
}

static void test_mutations(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    const char *const names[] = {"compounds-a.h5", "references-a.h5", "mixed-a.h5", "links-a.h5"};
    guint n_refused = 0;
    for (size_t i = 0; i < 60; i++) {
        const char *name = names[i % G_N_ELEMENTS(names)];
        const size_t offset = g_rand_int(random);
        const char *path = write_mutated(folder, name, offset, (uint8_t)g_rand_int(random));
        g_autoptr(RlTestResult) result = DIFF(path, get_data(name));
        g_assert_cmpint(result->status, <=, 2);
        g_assert_true(g_regex_match_simple(
            result->status == 2 ? "^(rankline: .*damaged.h5: .*\n)+\\z" : "^\\z", result->err, 0,
            0));
        n_refused += result->status == 2;
    }
    g_assert_cmpuint(n_refused, >, 0);
}

static void test_cancelled(void) {
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_cancellable_cancel(cancellable);
    g_autoptr(RlAttributes) set = rl_attributes_new();
    g_autoptr(GError) error = NULL;
    rl_h5_guard_read_attributes(get_data("runs-a.h5"), set, &(RlJob){.cancellable = cancellable},
                                &error);
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_autoptr(RlH5Lock) lock = rl_h5_lock();
    g_autofree char *list_path =
        g_test_build_filename(G_TEST_DIST, "data", "hdf5", "pairs.tsv", NULL);
    g_autofree char *list = rl_test_dup_contents(list_path, NULL);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(list), "\n", -1);
    g_autoptr(GPtrArray) pairs = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (GStrv line = lines + 1; *line; line++) {
        GStrv pair = g_strsplit(*line, "\t", -1);
        g_ptr_array_add(pairs, pair);
        g_autofree char *diff_path = g_strconcat("/h5/pair/", pair[PAIR_A], NULL);
        g_autofree char *trip_path = g_strconcat("/h5/round-trip/", pair[PAIR_A], NULL);
        g_test_add_data_func(diff_path, pair, test_pair);
        g_test_add_data_func(trip_path, pair, test_round_trip);
    }
    g_test_add_func("/h5/round-trip/repacked", test_repacked);
    g_test_add_func("/h5/round-trip/clog", test_clog);
    g_test_add_func("/h5/round-trip/odd-names", test_odd_names);
    g_test_add_func("/h5/round-trip/dangling-references", test_dangling_references);
    g_test_add_func("/h5/round-trip/unusual-numbers", test_unusual_numbers);
    g_test_add_func("/h5/round-trip/left-out", test_left_out);
    g_test_add_func("/h5/command/text", test_text);
    g_test_add_func("/h5/command/json", test_json);
    g_test_add_func("/h5/command/bad-options", test_bad_options);
    g_test_add_func("/h5/bad/cut", test_cut);
    g_test_add_func("/h5/bad/held-open", test_held_open);
    g_test_add_func("/h5/bad/links", test_links);
    g_test_add_func("/h5/bad/one-unreadable", test_one_unreadable);
    g_test_add_func("/h5/bad/missing-filter", test_missing_filter);
    g_test_add_func("/h5/bad/no-room", test_no_room);
    g_test_add_func("/h5/bad/library-crash", test_library_crash);
    g_test_add_func("/h5/bad/library-loop", test_library_loop);
    g_test_add_func("/h5/bad/mutations", test_mutations);
    g_test_add_func("/h5/cancelled", test_cancelled);
    return g_test_run();
}
