#include "rl-test-excess.h"

#include "config.h"
#include "rl-test-clog.h"
#include "rl-test-export.h"
#include "rl-test-table.h"

#if RL_HAVE_OTF2
#include "rl-test-otf2.h"
#endif

/* The numbers are those of the manual, not of the code. */
const RlTestLimit rl_test_limits[] = {
    {"lanes", 2000000, "has more than 2000000 lanes"},
    {"names", 2000000, "has more than 2000000 different names"},
    {"lane-names", 65535, "rank 0 has more than 65535 different states on one thread"},
    {"depth", 32767, "rank 0 has more than 32767 states open at once on one thread"},
};

/* A record's time is its index, in microseconds. */
typedef struct {
    int32_t rank, number;
    uint8_t kind;
    char name[11];
} Record;

static int32_t count_records(RlTestMeasure measure, int32_t count) {
    return measure >= RL_TEST_LANE_NAMES ? 2 * count : count;
}

static Record get_record(RlTestMeasure measure, int32_t count, int32_t index) {
    Record record = {.rank = measure == RL_TEST_LANES ? index : 0, .kind = EVENT};
    if (measure == RL_TEST_NAMES)
        record.number = index;
    else if (measure == RL_TEST_LANE_NAMES)
        record = (Record){.number = index / 2, .kind = index % 2 == 0 ? BEGIN : END};
    else if (measure == RL_TEST_DEPTH)
        record.kind = index < count ? BEGIN : END;
    g_snprintf(record.name, sizeof record.name, "%d", record.number);
    return record;
}

static void save(const char *path, const GString *bytes) {
    g_assert_true(g_file_set_contents_full(path, bytes->str, (gssize)bytes->len,
                                           G_FILE_SET_CONTENTS_NONE, 0666, NULL));
}

static void write_log(const char *path, RlTestMeasure measure, int32_t count, gboolean is_clog1) {
    g_autoptr(RlTestClog) log = rl_test_clog_new((RlTestClogOptions){.is_clog1 = is_clog1});
    int32_t n_defined = 0;
    for (int32_t i = 0; i < count_records(measure, count); i++) {
        const Record record = get_record(measure, count, i);
        const int32_t id = 1000 + 2 * record.number;
        if (record.number == n_defined && record.kind == EVENT)
            rl_test_clog_define_event(log, id, record.name, "");
        else if (record.number == n_defined)
            rl_test_clog_define_state(log, id, id + 1, record.name, "red", "");
        n_defined = record.number + 1;
        log->rank = record.rank;
        rl_test_clog_event(log, i * INT64_C(1000), id + (record.kind == END));
    }
    rl_test_clog_end(log);
    save(path, log->bytes);
}

static void write_clog1(const char *path, RlTestMeasure measure, int32_t count) {
    write_log(path, measure, count, TRUE);
}

static void write_clog2(const char *path, RlTestMeasure measure, int32_t count) {
    write_log(path, measure, count, FALSE);
}

static void write_chrome(const char *path, RlTestMeasure measure, int32_t count) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (int32_t i = 0; i < count_records(measure, count); i++) {
        const Record record = get_record(measure, count, i);
        g_string_append_printf(text, "%c{\"ph\":\"%c\",\"ts\":%d,\"pid\":%d,\"name\":\"%s\"}",
                               i == 0 ? '[' : ',', "BEi"[record.kind], i, record.rank, record.name);
    }
    save(path, g_string_append_c(text, ']'));
}

static void write_event_table(const char *path, RlTestMeasure measure, int32_t count) {
    typedef struct {
        int64_t time_ns;
        int32_t rank;
        char kind[8], name[12];
    } Cells;
    const int32_t n_rows = count_records(measure, count);
    g_autofree Cells *rows = g_new0(Cells, (size_t)n_rows);
    for (int32_t i = 0; i < n_rows; i++) {
        const Record record = get_record(measure, count, i);
        rows[i] = (Cells){.time_ns = i * INT64_C(1000), .rank = record.rank};
        g_strlcpy(rows[i].kind, kinds[record.kind], sizeof rows->kind);
        g_strlcpy(rows[i].name, record.name, sizeof rows->name);
    }
    g_auto(RlH5Id) file = ok(H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    g_auto(RlH5Id) type = H5Tcreate(H5T_COMPOUND, sizeof(Cells)), kind = new_type("S8", NULL),
                   name = new_type("S12", NULL);
    ok(H5Tinsert(type, "time", offsetof(Cells, time_ns), H5T_NATIVE_INT64));
    ok(H5Tinsert(type, "rank", offsetof(Cells, rank), H5T_NATIVE_INT32));
    ok(H5Tinsert(type, "kind", offsetof(Cells, kind), kind));
    ok(H5Tinsert(type, "name", offsetof(Cells, name), name));
    write_dataset(file, "events", &(Layout){0}, 0, type, (hsize_t)n_rows, (const char *)rows);
}

static void write_nsight(const char *path, RlTestMeasure measure, int32_t count) {
    enum { NVTX_MARK = 34, PUSH_POP_RANGE = 59 };
    RlTestExport *export = rl_test_export_new(path, 4096);
    for (int32_t i = 0; i < count_records(measure, count); i++) {
        const Record record = get_record(measure, count, i);
        const int64_t end = measure == RL_TEST_DEPTH ? 2 * count - 1 - i : i + 1;
        if (record.kind != END)
            RL_TEST_EXPORT_ADD(export, "NVTX_EVENTS", (i + 1) * INT64_C(1000), (end + 1) * 1000,
                               record.kind == BEGIN ? PUSH_POP_RANGE : NVTX_MARK, 0,
                               rl_test_export_get_tid(1, record.rank + 1), 0,
                               rl_test_export_intern(export, record.name));
    }
    g_assert_true(rl_test_export_finish(export, NULL));
}

#if RL_HAVE_OTF2
static void write_otf2(const char *path, RlTestMeasure measure, int32_t count) {
    RlTestOtf2 *archive = rl_test_otf2_new(path, 1 << 20);
    const int32_t n_records = count_records(measure, count);
    RL_TEST_OTF2_DEFINE(archive, ClockProperties, 1000000, 0, (uint64_t)n_records,
                        OTF2_UNDEFINED_TIMESTAMP);
    rl_test_otf2_define_ranks(archive, 1);
    rl_test_otf2_go_to(archive, 0);
    int32_t n_defined = 0;
    for (int32_t i = 0; i < n_records; i++) {
        const Record record = get_record(measure, count, i);
        const OTF2_RegionRef region = (OTF2_RegionRef)record.number;
        if (record.number == n_defined)
            rl_test_otf2_define_region(archive, region, record.name);
        n_defined = record.number + 1;
        if (record.kind != END)
            RL_TEST_OTF2_EVENT(archive, Enter, (uint64_t)i, region);
        if (record.kind != BEGIN)
            RL_TEST_OTF2_EVENT(archive, Leave, (uint64_t)i, region);
    }
    rl_test_otf2_close(archive);
}
#endif

const RlTestExcessFormat rl_test_excess_formats[] = {{"clog", RL_TEST_LANES, write_clog1},
                                                     {"clog2", RL_TEST_LANES, write_clog2},
                                                     {"chrome", RL_TEST_LANES, write_chrome},
                                                     {"table", RL_TEST_LANES, write_event_table},
                                                     {"nsight", RL_TEST_LANES, write_nsight},
#if RL_HAVE_OTF2
                                                     {"otf2", RL_TEST_NAMES, write_otf2},
#endif
                                                     {0}};

static void write_attribute(hid_t file, const char *name, hsize_t size) {
    g_autofree uint8_t *zeros = g_malloc0(size);
    g_auto(RlH5Id) space = ok(H5Screate_simple(1, &size, NULL));
    g_auto(RlH5Id) attribute =
        ok(H5Acreate2(file, name, H5T_STD_U8LE, space, H5P_DEFAULT, H5P_DEFAULT));
    ok(H5Awrite(attribute, H5T_STD_U8LE, zeros));
}

void rl_test_write_attributes(const char *path, int32_t count, size_t size) {
    g_auto(RlH5Id) access = ok(H5Pcreate(H5P_FILE_ACCESS));
    ok(H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_LATEST));
    g_auto(RlH5Id) file = ok(H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, access));
    write_attribute(file, "small", 1);
    for (int32_t i = 0; i < count; i++) {
        g_autofree char *name = g_strdup_printf("%d", i);
        write_attribute(file, name, size);
    }
}
