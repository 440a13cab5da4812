#include "base/rl-error.h"
#include "formats/hdf5/rl-event-table.h"
#include "formats/rl-load.h"
#include "rl-test-files.h"
#include "rl-test-program.h"
#include "rl-test-run.h"
#include "rl-test-table.h"

#include <inttypes.h>
#include <sys/inotify.h>
#include <unistd.h>

typedef struct {
    RlTestFolder *folder;
    const char *path;
    hid_t file;
} Fixture;

static void set_up(Fixture *fixture, gconstpointer data G_GNUC_UNUSED) {
    fixture->folder = rl_test_folder_new();
    fixture->path = rl_test_folder_get(fixture->folder, "trace.h5");
    fixture->file = ok(H5Fcreate(fixture->path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
}

static void close_file(Fixture *fixture) {
    rl_h5_close(fixture->file);
    fixture->file = H5I_INVALID_HID;
}

static void tear_down(Fixture *fixture, gconstpointer data G_GNUC_UNUSED) {
    close_file(fixture);
    g_assert_cmpint(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL & ~H5F_OBJ_DATATYPE), ==, 0);
    rl_test_folder_free(fixture->folder);
}

static RlRun *load(Fixture *fixture) {
    close_file(fixture);
    return rl_test_load(fixture->path);
}

static void assert_refused(Fixture *fixture, const char *part) {
    g_autoptr(GError) error = NULL;
    close_file(fixture);
    g_assert_null(rl_run_load(fixture->path, NULL, &error));
    g_assert_true(error->domain == RL_ERROR);
    rl_test_assert_contains(error->message, part);
}

/* A trace and what it must read as. The rows come in steps: rows of one step have one time and
 * must keep their order, and nothing else about the order matters. */
typedef struct {
    GArray *rows;
    GString *expected;
} Trace;

static void trace_clear(Trace *trace) {
    g_array_unref(trace->rows);
    g_string_free(trace->expected, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trace, trace_clear)

enum { STEP_ROWS = 2 };

static Trace make_trace(GRand *rand, int n_rounds) {
    Trace trace = {g_array_new(FALSE, FALSE, sizeof(Row)), g_string_new(NULL)};
    for (int round = 0; round < n_rounds; round++) {
        const int t = 10 * round, rank = g_rand_int_range(rand, 0, 3), peer = (rank + 1) % 3;
        const int thread = g_rand_int_range(rand, 0, 2), tag = g_rand_int_range(rand, 0, 2);
        const int size = g_rand_int_range(rand, 0, 100);
        const Row rows[] = {
            {{t, rank, BEGIN, OUTER, thread}},
            {{t, rank, EVENT, MARK, thread}},
            {{t + 1, rank, BEGIN, INNER, thread}},
            {{t + 1, rank, END, INNER, thread}},
            {{t + 2, rank, SEND, 0, thread, peer, tag, size, 1}},
            {{t + 2, rank, SEND, 0, 1 - thread, peer, tag, size + 1, 1}},
            {{t + 3, peer, RECV, 0, 0, rank, tag, 0, 1}},
            {{t + 3, rank, END, OUTER, thread}},
            {{t + 4, peer, RECV, 0, 1, rank, tag, 0, 1}},
            {{t + 4, peer, SEND, 0, 1, -1, tag, 0, 1}},
        };
        g_array_append_vals(trace.rows, rows, G_N_ELEMENTS(rows));
        const int64_t us = 1000, t_ns = t * us;
        g_string_append_printf(trace.expected,
                               "state outer %d.%d %" PRId64 " %" PRId64
                               ";event a märk %d.%d %" PRId64 ";state inner %d.%d %" PRId64
                               " %" PRId64 ";",
                               rank, thread, t_ns, t_ns + 3 * us, rank, thread, t_ns, rank, thread,
                               t_ns + us, t_ns + us);
        for (int i = 0; i < 2; i++)
            g_string_append_printf(
                trace.expected, "arrow %d.%d %d.%d %" PRId64 " %" PRId64 " %d %d;", rank,
                thread ^ i, peer, i, t_ns + 2 * us, t_ns + (3 + i) * us, tag, size + i);
    }
    return trace;
}

/* Rows of one step end up anywhere, but in their own order. */
static void shuffle(GRand *rand, GArray *array) {
    g_autoptr(GArray) copy = g_array_copy(array);
    g_autofree guint *steps = g_new0(guint, array->len);
    g_autofree guint *n_taken = g_new0(guint, array->len);
    for (guint i = 0; i < array->len; i++) {
        const guint other = (guint)g_rand_int_range(rand, 0, (gint32)i + 1);
        steps[i] = steps[other];
        steps[other] = i / STEP_ROWS;
    }
    for (guint i = 0; i < array->len; i++)
        g_array_index(array, Row, i) =
            g_array_index(copy, Row, steps[i] * STEP_ROWS + n_taken[steps[i]]++);
}

static gint compare_ranks(gconstpointer a, gconstpointer b) {
    return (gint)(((const Row *)a)->cells[RANK] - ((const Row *)b)->cells[RANK]);
}

#define PICK(rand, ...)                                                                            \
    ((const char *const[]){__VA_ARGS__})[g_rand_int_range(                                         \
        rand, 0, G_N_ELEMENTS(((const char *const[]){__VA_ARGS__})))]

static Layout pick_layout(GRand *rand) {
    static const hsize_t chunk_rows[] = {0, 1, 7, 500, 20000};
    Layout layout = {.units = "us", .units_type = PICK(rand, "V", "S2", "S8", "P5")};
    for (size_t i = 0; i < N_COLUMNS; i++)
        layout.types[i] = PICK(rand, "i1", "u1", ">i2", "u3", "i4", ">u4", ">i8", "u8", "i16");
    layout.types[TIME] = PICK(rand, "f4", ">f4", "f8", ">f8", "f16", "u4", ">i8", "u8");
    layout.types[PEER] = PICK(rand, "i1", ">i2", "i3", "i4", ">i8", "f8");
    layout.types[KIND] = PICK(rand, "S6", "P9", "V", "C8", "E1", ">E4");
    layout.types[NAME] = PICK(rand, "S9", "P16", "V", "C12", ">E2", "u1", ">i4");
    layout.is_group = g_rand_boolean(rand);
    layout.is_pandas = g_rand_boolean(rand);
    layout.has_units_array = g_rand_boolean(rand);
    layout.is_upper_case = g_rand_boolean(rand);
    layout.has_extra = g_rand_boolean(rand);
    layout.is_compressed = g_rand_boolean(rand);
    layout.padding = (size_t)g_rand_int_range(rand, 0, 4);
    layout.chunk_rows = chunk_rows[g_rand_int_range(rand, 0, G_N_ELEMENTS(chunk_rows))];
    return layout;
}

static void test_any_layout(Fixture *fixture, gconstpointer data) {
    const guint seed = GPOINTER_TO_UINT(data);
    g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
    /* The first ones span several windows, and the shuffled one two piles of the sorter. */
    g_auto(Trace) trace = make_trace(rand, seed < 3 ? (const int[]){2200, 2200, 8000}[seed] : 40);
    if (seed % 3 == 1)
        g_array_sort(trace.rows, compare_ranks);
    if (seed % 3 == 2)
        shuffle(rand, trace.rows);
    Layout layout = pick_layout(rand);
    if (seed < 3)
        layout.chunk_rows = (const hsize_t[]){20000, 0, 300}[seed];
    write_table(fixture->file, &layout, (const Row *)(gpointer)trace.rows->data, trace.rows->len);
    g_autoptr(RlRun) run = load(fixture);
    rl_test_assert_rows(run, trace.expected->str);
    g_assert_cmpuint(run->warnings->len, ==, 0);
    g_assert_cmpstr(run->format, ==, "hdf5-events");
}

typedef struct {
    const char *name;
    Layout layout;
    size_t n_rows;
    Row rows[4];
    const char *expected; /* Rows, or after a "!" a part of the error. */
    const char *warning;
} Case;

/* Row 1 has the cells, after a row that is in order. */
#define SECOND(...)                                                                                \
    2, {                                                                                           \
        {{0, 0, EVENT}}, {                                                                         \
            { __VA_ARGS__ }                                                                        \
        }                                                                                          \
    }
#define ONE(...)                                                                                   \
    1, {                                                                                           \
        {                                                                                          \
            { __VA_ARGS__ }                                                                        \
        }                                                                                          \
    }

static const Case cases[] = {
    {"time/float-is-seconds",
     {.types = {"f4"}},
     ONE(-1.5, 0, EVENT),
     "event outer 0.0 -1500000000",
     NULL},
    {"time/integer-epoch",
     {.types = {"u8"}},
     ONE(1700000000123456789, 0, EVENT),
     "event outer 0.0 1700000000123456789",
     NULL},
    {"time/float-epoch",
     {.types = {"f8"}},
     ONE(1700000000 + 1.0L / 512, 0, EVENT),
     "event outer 0.0 1700000000001953125",
     NULL},
    {"time/float-epoch-in-us",
     {.types = {"f8"}, .units = "us"},
     ONE(1700000000123456.25L, 0, EVENT),
     "event outer 0.0 1700000000123456250",
     NULL},
    {"time/integer-in-s", {.units = "s"}, ONE(2, 0, EVENT), "event outer 0.0 2000000000", NULL},
    {"time/float-in-ns",
     {.types = {"f8"}, .units = "ns"},
     ONE(2.75, 0, EVENT),
     "event outer 0.0 3",
     NULL},
    {"optional-columns",
     {.types = {[THREAD] = "-", [TAG] = "-", "-", "-"}},
     2,
     {{{1, 0, SEND, 0, 0, 1}}, {{2, 1, RECV}}},
     "arrow 0.0 1.0 1 2 0 0",
     NULL},
    {"no-peers",
     {.types = {[PEER] = "-"}},
     SECOND(1, 0, SEND),
     "event outer 0.0 0",
     "no column “peer”"},
    {"missing-values",
     {.types = {[PEER] = "f8", "f8"}},
     2,
     {{{1, 0, SEND, 0, 0, NAN}}, {{2, 0, SEND, 0, 0, 1, NAN, 8}}},
     "send 0.0 2 1 0 8",
     NULL},
    {"unused-cells",
     {.types = {[NAME] = "i4"}},
     2,
     {{{1, 0, BEGIN, INNER, 0, 1e12, 1e12, 0, 1e12}}, {{2, 0, RECV, -1, 0, 3}}},
     "open inner 0.0 1; recv 0.0 2 3 0 0",
     NULL},
    {"communicators-differ",
     {.padding = 0},
     2,
     {{{1, 0, SEND, 0, 0, 1, 0, 0, 5}}, {{2, 1, RECV}}},
     "send 0.0 1 1 0 0; recv 1.0 2 0 0 0",
     NULL},
    {"threads-share-a-channel",
     {.padding = 0},
     3,
     {{{2, 0, SEND, 0, 0, 1}}, {{1, 0, SEND, 0, 1, 1}}, {{3, 1, RECV}}},
     "arrow 0.1 1.0 1 3 0 0; send 0.0 2 1 0 0",
     NULL},
    {"end-before-begin-at-one-time",
     {.padding = 0},
     3,
     {{{9, 0, END}}, {{5, 0, END}}, {{5, 0, BEGIN}}},
     "stray outer 0.0 5; state outer 0.0 5 9",
     NULL},
    {"empty", {.chunk_rows = 4}, 0, {{{0}}}, "", "has no rows"},
    {"error/no-rank", {.types = {[RANK] = "-"}}, ONE(0), "!has no column “rank”", NULL},
    {"error/no-name",
     {.types = {[NAME] = "-"}, .is_group = TRUE},
     ONE(0),
     "!has no column “name”",
     NULL},
    {"error/integer-kind",
     {.types = {[KIND] = "i4"}},
     ONE(0),
     "!“kind”: is neither a string nor an enum",
     NULL},
    {"error/text-time", {.types = {"V"}}, ONE(0), "!“time”: is not a number", NULL},
    {"error/wide-name", {.types = {[NAME] = "S70000"}}, ONE(0), "!“name”: is wider than", NULL},
    {"error/unknown-kind", {.padding = 0}, SECOND(1, 0, BAD_KIND), "!“kind”, row 1: “jump”", NULL},
    {"error/outside-enum",
     {.types = {[KIND] = "E1"}},
     SECOND(1, 0, 20),
     "!“kind”, row 1: is no member",
     NULL},
    {"error/nan-time", {.types = {"f8"}}, SECOND(NAN), "!“time”, row 1: is not finite", NULL},
    {"error/infinite-time",
     {.types = {">f4"}},
     SECOND(INFINITY),
     "!“time”, row 1: is not finite",
     NULL},
    {"error/late-float",
     {.types = {"f8"}},
     SECOND(1e18),
     "!“time”, row 1: is more than 73 years",
     NULL},
    {"error/late-unsigned",
     {.types = {"u8"}},
     SECOND(0x1p64L - 1),
     "!“time”, row 1: is more than",
     NULL},
    {"error/time-wraps", {.units = "s"}, SECOND(0x1p55L), "!“time”, row 1: is more than", NULL},
    {"error/negative-rank", {.padding = 0}, SECOND(1, -1), "!“rank”, row 1: is outside", NULL},
    {"error/fractional-rank",
     {.types = {[RANK] = "f8"}},
     SECOND(1, 0.5),
     "!“rank”, row 1: is not a whole",
     NULL},
    {"error/huge-thread",
     {.padding = 0},
     SECOND(1, 0, BEGIN, 0, 0x1p31),
     "!“thread”, row 1: is outside",
     NULL},
    {"error/unsigned-peer",
     {.types = {[PEER] = "u4"}},
     SECOND(1, 0, SEND, 0, 0, 0x1p32 - 1),
     "!“peer”, row 1: is outside",
     NULL},
    {"error/huge-tag",
     {.padding = 0},
     SECOND(1, 0, SEND, 0, 0, 1, 0x1p31),
     "!“tag”, row 1: is outside",
     NULL},
    {"error/unsigned-bytes",
     {.types = {[BYTES] = "u8"}},
     SECOND(1, 0, SEND, 0, 0, 1, 0, 0x1p63),
     "!“bytes”, row 1: is outside",
     NULL},
    {"error/wide-bytes",
     {.types = {[BYTES] = "i16"}},
     SECOND(1, 0, SEND, 0, 0, 1, 0, 0x1p70),
     "!“bytes”, row 1: is outside",
     NULL},
    {"error/huge-comm",
     {.padding = 0},
     SECOND(1, 0, BEGIN, BCAST, 0, 0, 0, 0, 0x1p40),
     "!“comm”, row 1: is outside",
     NULL},
    {"error/index-past-names",
     {.types = {[NAME] = "i4"}},
     SECOND(1, 0, BEGIN, 4),
     "!“name”, row 1: index 4 is outside /names",
     NULL},
    {"error/negative-index",
     {.types = {[NAME] = "i4"}},
     SECOND(1, 0, BEGIN, -1),
     "!“name”, row 1: index -1 is outside /names",
     NULL},
    {"error/no-names",
     {.types = {[NAME] = "i4"}, .lacks_names = TRUE},
     ONE(0),
     "!has no /names",
     NULL},
    {"error/unknown-units", {.units = "min"}, ONE(0), "!“units”: “min”", NULL},
    {"error/numeric-units",
     {.units = "", .units_type = "i4"},
     ONE(0),
     "!“units”: is not a single string",
     NULL},
};

static void test_case(Fixture *fixture, gconstpointer data) {
    const Case *row = data;
    write_table(fixture->file, &row->layout, row->rows, row->n_rows);
    if (*row->expected == '!') {
        assert_refused(fixture, row->expected + 1);
        return;
    }
    g_autoptr(RlRun) run = load(fixture);
    rl_test_assert_rows(run, row->expected);
    g_assert_cmpuint(run->warnings->len, ==, row->warning != NULL);
    if (row->warning)
        rl_test_assert_warning(run, row->warning);
}

static void test_collective(Fixture *fixture, gconstpointer data G_GNUC_UNUSED) {
    const Row rows[] = {{{1, 0, BEGIN, BCAST, [COMM] = 7}}, {{2, 0, END, BCAST, [COMM] = 9}}};
    write_table(fixture->file, &(Layout){0}, rows, 2);
    g_autoptr(RlRun) run = load(fixture);
    g_assert_cmpuint(run->lanes[0].n_collectives, ==, 1);
    g_assert_cmpint(run->lanes[0].collectives[0].comm, ==, 7);
}

/* Row i is an event at time i. */
static void write_events(hid_t file, const Layout *layout, size_t n_rows) {
    g_autofree Row *rows = g_new(Row, n_rows);
    for (size_t i = 0; i < n_rows; i++)
        rows[i] = (Row){{(long double)i, 0, EVENT}};
    write_table(file, layout, rows, n_rows);
}

static void damage_chunk(hid_t file, const char *path, hsize_t first) {
    g_auto(RlH5Id) dataset = ok(H5Dopen2(file, path, H5P_DEFAULT));
    ok(H5Dwrite_chunk(dataset, H5P_DEFAULT, 0, &first, 8, "nonsense"));
}

static void test_damaged_chunks(Fixture *fixture, gconstpointer data G_GNUC_UNUSED) {
    write_events(fixture->file, &(Layout){.chunk_rows = 2, .is_compressed = TRUE}, 8);
    damage_chunk(fixture->file, "events", 2);
    damage_chunk(fixture->file, "events", 4);
    g_autoptr(RlRun) run = load(fixture);
    rl_test_assert_rows(run, "event outer 0.0 0; event outer 0.0 1;"
                             "event outer 0.0 6; event outer 0.0 7");
    rl_test_assert_warning(run, "/events: rows 2 to 5 cannot be read");
    g_assert_cmpuint(run->warnings->len, ==, 1);
    g_assert_false(run->is_cut);
}

static void test_cut_file(Fixture *fixture, gconstpointer data G_GNUC_UNUSED) {
    const hsize_t chunk_rows = 1000;
    write_events(fixture->file, &(Layout){.chunk_rows = chunk_rows}, 4 * chunk_rows);
    haddr_t address;
    {
        g_auto(RlH5Id) dataset = ok(H5Dopen2(fixture->file, "events", H5P_DEFAULT));
        ok(H5Dget_chunk_info_by_coord(dataset, &(hsize_t){3 * chunk_rows}, NULL, &address, NULL));
    }
    close_file(fixture);
    g_assert_no_errno(truncate(fixture->path, (off_t)address + 100));
    g_autoptr(RlRun) run = load(fixture);
    g_assert_cmpuint(run->n_events, ==, 3 * chunk_rows);
    g_assert_true(run->is_cut);
    rl_test_assert_warning(run, "the file is cut short");
    rl_test_assert_warning(run, "/events: rows 3000 to 3999 cannot be read");
}

/* Its superblock has a checksum. */
static void test_cut_new_file(Fixture *fixture, gconstpointer data) {
    close_file(fixture);
    g_auto(RlH5Id) access = ok(H5Pcreate(H5P_FILE_ACCESS));
    ok(H5Pset_libver_bounds(access, H5F_LIBVER_LATEST, H5F_LIBVER_LATEST));
    fixture->file = ok(H5Fcreate(fixture->path, H5F_ACC_TRUNC, H5P_DEFAULT, access));
    test_cut_file(fixture, data);
}

static void test_damaged_column(Fixture *fixture, gconstpointer data G_GNUC_UNUSED) {
    write_events(fixture->file, &(Layout){.chunk_rows = 1, .is_compressed = TRUE, .is_group = TRUE},
                 4);
    damage_chunk(fixture->file, "events/rank", 0);
    g_autoptr(RlRun) run = load(fixture);
    rl_test_assert_rows(run, "event outer 0.0 2; event outer 0.0 3");
    rl_test_assert_warning(run, "column “rank”: rows 0 to 1 cannot be read");
}

static void test_damaged_names(Fixture *fixture, gconstpointer data G_GNUC_UNUSED) {
    const Layout layout = {.types = {[NAME] = "i4"}, .chunk_rows = 1, .is_compressed = TRUE};
    write_table(fixture->file, &layout, (Row[]){{{1, 0, EVENT, INNER}}, {{2, 0, EVENT}}}, 2);
    damage_chunk(fixture->file, "names", INNER);
    g_autoptr(RlRun) run = load(fixture);
    rl_test_assert_rows(run, "event #1 0.0 1; event outer 0.0 2");
    rl_test_assert_warning(run, "/names, row 1");
}

static void test_missing_filter(Fixture *fixture, gconstpointer data G_GNUC_UNUSED) {
    const H5Z_class2_t filter = {H5Z_CLASS_T_VERS, PRIVATE_FILTER, 1,    1,
                                 "homemade",       NULL,           NULL, pass_through};
    ok(H5Zregister(&filter));
    write_events(fixture->file, &(Layout){.chunk_rows = 2, .has_private_filter = TRUE}, 6);
    close_file(fixture);
    ok(H5Zunregister(PRIVATE_FILTER));
    assert_refused(fixture, "rows 0 to 5 cannot be read: compression filter 300 (homemade)");
}

static void test_sparse(Fixture *fixture, gconstpointer is_compressed) {
    const hsize_t far = UINT64_C(1) << 40;
    write_events(fixture->file, &(Layout){.chunk_rows = 1, .is_compressed = is_compressed != NULL},
                 1);
    const hid_t dataset = ok(H5Dopen2(fixture->file, "events", H5P_DEFAULT));
    char chunk[256];
    uint32_t mask;
    ok(H5Dread_chunk(dataset, H5P_DEFAULT, &(hsize_t){0}, &mask, chunk));
    const size_t size = H5Dget_storage_size(dataset);
    ok(H5Dset_extent(dataset, &(hsize_t){2 * far}));
    for (hsize_t row = 3; row < 8; row++)
        ok(H5Dwrite_chunk(dataset, H5P_DEFAULT, mask, &row, size, chunk));
    ok(H5Dwrite_chunk(dataset, H5P_DEFAULT, mask, &(hsize_t){1000000000}, size, chunk));
    rl_h5_close(dataset);
    g_autoptr(RlRun) run = load(fixture);
    g_assert_cmpuint(run->n_events, ==, 7);
    rl_test_assert_warning(run, "rows 1 to 2 cannot be read");
    rl_test_assert_warning(run, "rows 8 to 999999999 cannot be read");
    rl_test_assert_warning(run, "rows 1000000001 to 2199023255551 cannot be read");
    g_assert_true(run->is_cut);
}

static void test_unwritten(Fixture *fixture, gconstpointer chunk_rows) {
    g_auto(RlH5Id) type = H5Tcreate(H5T_COMPOUND, 32);
    g_auto(RlH5Id) text = new_type("S8", NULL);
    for (size_t i = 0; i <= NAME; i++)
        ok(H5Tinsert(type, column_names[i], 8 * i, i < KIND ? H5T_STD_I64LE : text));
    write_dataset(fixture->file, "events", &(Layout){0}, GPOINTER_TO_SIZE(chunk_rows), type,
                  UINT64_C(1) << 50, NULL);
    assert_refused(fixture, "rows 0 to 1125899906842623 cannot be read: no data is stored");
}

/* A group of two events that lacks the column "thread". */
static void write_open_group(hid_t file) {
    write_events(file, &(Layout){.types = {[THREAD] = "-"}, .is_group = TRUE}, 2);
}

static void add_threads(hid_t file, const char *path, hid_t space, hid_t creation) {
    rl_h5_close(
        ok(H5Dcreate2(file, path, H5T_NATIVE_INT, space, H5P_DEFAULT, creation, H5P_DEFAULT)));
}

static void test_fill_value(Fixture *fixture, gconstpointer data G_GNUC_UNUSED) {
    write_open_group(fixture->file);
    g_auto(RlH5Id) space = H5Screate_simple(1, &(hsize_t){2}, NULL);
    g_auto(RlH5Id) creation = H5Pcreate(H5P_DATASET_CREATE);
    ok(H5Pset_fill_value(creation, H5T_NATIVE_INT, &(int){5}));
    add_threads(fixture->file, "elsewhere", space, creation);
    ok(H5Lcreate_soft("/elsewhere", fixture->file, "events/thread", H5P_DEFAULT, H5P_DEFAULT));
    g_autoptr(RlRun) run = load(fixture);
    rl_test_assert_rows(run, "event outer 0.5 0; event outer 0.5 1");
}

typedef struct {
    const char *name, *path;
    int n_dimensions;
    hsize_t size[2];
    const char *expected;
} ShapeCase;

static const ShapeCase shape_cases[] = {
    {"error/other-length",
     "events/thread",
     1,
     {3},
     "“thread”: has length 3, but “time” has length 2"},
    {"error/matrix", "events/thread", 2, {2, 2}, "“thread”: is not a one-dimensional dataset"},
    {"error/column-twice", "events/RANK", 1, {2}, "more than one column “rank”"},
};

static void test_shape(Fixture *fixture, gconstpointer data) {
    const ShapeCase *row = data;
    write_open_group(fixture->file);
    g_auto(RlH5Id) space = H5Screate_simple(row->n_dimensions, row->size, NULL);
    add_threads(fixture->file, row->path, space, H5P_DEFAULT);
    assert_refused(fixture, row->expected);
}

static void assert_no_table(Fixture *fixture) {
    g_autoptr(RlRun) run = load(fixture);
    g_assert_cmpstr(run->format, ==, "hdf5");
}

static void test_unrelated(Fixture *fixture, gconstpointer is_group) {
    write_events(fixture->file,
                 &(Layout){.types = {"-", "-", "-", "-"}, .is_group = is_group != NULL}, 2);
    assert_no_table(fixture);
}

static void test_other_file(Fixture *fixture, gconstpointer way) {
    const char *other = rl_test_folder_get(fixture->folder, "other.h5");
    const hid_t other_file = ok(H5Fcreate(other, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    write_events(other_file, &(Layout){.is_group = TRUE}, 2);
    rl_h5_close(other_file);
    const hid_t file = fixture->file;
    g_auto(RlH5Id) space = H5Screate_simple(1, &(hsize_t){2}, NULL);
    g_auto(RlH5Id) creation = H5Pcreate(H5P_DATASET_CREATE);
    const gboolean is_whole = g_str_equal(way, "table");
    if (!is_whole)
        write_open_group(file);
    ok(H5Lcreate_external(other, "/events", file, is_whole ? "events" : "away", H5P_DEFAULT,
                          H5P_DEFAULT));
    if (g_str_equal(way, "link"))
        ok(H5Lcreate_soft("/away/thread", file, "events/thread", H5P_DEFAULT, H5P_DEFAULT));
    if (g_str_equal(way, "virtual"))
        ok(H5Pset_virtual(creation, space, other, "/events/thread", space));
    if (g_str_equal(way, "stored"))
        ok(H5Pset_external(creation, other, 0, 8));
    if (!is_whole && !g_str_equal(way, "link"))
        add_threads(file, "events/thread", space, creation);
    close_file(fixture);

    const int watcher = (int)ok(inotify_init1(IN_NONBLOCK));
    ok(inotify_add_watch(watcher, other, IN_OPEN));
    if (is_whole)
        assert_no_table(fixture);
    else
        assert_refused(fixture, way);
    struct inotify_event event;
    g_assert_cmpint(read(watcher, &event, sizeof event), ==, -1);
    close(watcher);
}

static void test_cancel(Fixture *fixture, gconstpointer data G_GNUC_UNUSED) {
    /* Reading on would end in the other error. */
    write_table(fixture->file, &(Layout){0}, &(Row){{0, 0, BAD_KIND}}, 1);
    g_autoptr(RlH5Lock) lock = rl_h5_lock();
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(RlBuilder) builder = rl_builder_new();
    g_autoptr(GError) error = NULL;
    g_cancellable_cancel(cancellable);
    g_assert_false(
        rl_event_table_read(fixture->file, builder, &(RlJob){.cancellable = cancellable}, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void test_documented_example(Fixture *fixture, gconstpointer data G_GNUC_UNUSED) {
    g_autofree char *page = rl_test_dup_contents(
        g_test_get_filename(G_TEST_DIST, "..", "docs", "event-table.md", NULL), NULL);
    g_auto(GStrv) parts = g_regex_split_simple("```(?:python)?\n", page, 0, 0);
    g_assert_cmpuint(g_strv_length(parts), ==, 3);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(parts[1]), "\n", -1);
    g_assert_cmpuint(g_strv_length(lines), <=, 10);
    close_file(fixture);
    g_autofree char *script =
        g_strconcat("import os, sys; os.chdir(sys.argv[1])\n", parts[1], NULL);
    g_autoptr(RlTestResult) result =
        rl_test_spawn("/usr/bin/python3", NULL, RL_TEST_ARGS("-c", script, fixture->folder->path));
    g_assert_cmpstr(result->err, ==, "");
    g_assert_cmpint(result->status, ==, 0);
    g_autoptr(RlRun) run = load(fixture);
    rl_test_assert_rows(run, "state solve 0.0 0 2000000; state MPI_Recv 1.0 500000 2500000;"
                             "arrow 0.0 1.0 2000000 2500000 0 0; event checkpoint 1.0 3000000");
}

static void add(const char *name, void (*test)(Fixture *, gconstpointer), gconstpointer data) {
    g_autofree char *path = g_strconcat("/event-table/", name, NULL);
    g_test_add(path, Fixture, data, set_up, test, tear_down);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        add(cases[i].name, test_case, &cases[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(shape_cases); i++)
        add(shape_cases[i].name, test_shape, &shape_cases[i]);
    add("collective", test_collective, NULL);
    add("damage/chunks", test_damaged_chunks, NULL);
    add("damage/cut-file", test_cut_file, NULL);
    add("damage/cut-new-file", test_cut_new_file, NULL);
    add("damage/column", test_damaged_column, NULL);
    add("damage/names", test_damaged_names, NULL);
    add("damage/missing-filter", test_missing_filter, NULL);
    add("unwritten/gaps", test_sparse, NULL);
    add("unwritten/compressed-gaps", test_sparse, "compressed");
    add("unwritten/contiguous", test_unwritten, NULL);
    add("unwritten/chunked", test_unwritten, GSIZE_TO_POINTER(16));
    add("unwritten/soft-linked-fill-value", test_fill_value, NULL);
    add("unrelated/compound", test_unrelated, NULL);
    add("unrelated/group", test_unrelated, "group");
    add("other-file/table", test_other_file, "table");
    add("other-file/link", test_other_file, "link");
    add("other-file/virtual", test_other_file, "virtual");
    add("other-file/storage", test_other_file, "stored");
    add("cancel", test_cancel, NULL);
    add("documented-example", test_documented_example, NULL);
    for (guint seed = 0; seed < 150; seed++) {
        g_autofree char *name = g_strdup_printf("any-layout/%u", seed);
        add(name, test_any_layout, GUINT_TO_POINTER(seed));
    }
    return g_test_run();
}
