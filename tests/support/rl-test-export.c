#include "rl-test-export.h"

#include "formats/hdf5/rl-h5.h"

#include <string.h>

#define CALL "start:i8 end:i8 globalTid:u8 "

/* A column is NAME:TYPE, where "V" is a variable string. */
static const struct {
    const char *name, *columns;
} schemas[] = {
    {"MPI_P2P_EVENTS",
     CALL "textId:u4 commHandle:u8 tag:i4 remoteRank:i4 size:u8 requestHandle:u8"},
    {"MPI_START_WAIT_EVENTS", CALL "textId:u4 requestHandle:u8"},
    {"MPI_COLLECTIVES_EVENTS",
     CALL "textId:u4 commHandle:u8 rootRank:i4 size:u8 recvSize:u8 requestHandle:u8"},
    {"NVTX_EVENTS", "start:i8 end:i8 eventType:u4 text:V globalTid:u8 color:u4 textId:u4 "
                    "domainId:u8 jsonText:V"},
    {"MPI_OTHER_EVENTS", CALL "textId:u4"},
    {"MPI_RANKS", "globalTid:u8 rank:i4"},
    {"MPI_COMMUNICATORS", "rank:i4 timestamp:i8 commHandle:u8 parentHandle:u8 localRank:i4 size:i4 "
                          "groupRoot:i4 groupRootUid:i4 members:V commUid:u8"},
    {"CUPTI_ACTIVITY_KIND_RUNTIME", CALL "nameId:u4"},
    {"OSRT_API", CALL "nameId:u4"},
    {"CUPTI_ACTIVITY_KIND_KERNEL",
     "start:i8 end:i8 globalPid:u8 shortName:u4 deviceId:u4 streamId:u4"},
    {"CUPTI_ACTIVITY_KIND_MEMCPY",
     "start:i8 end:i8 globalPid:u8 copyKind:u4 deviceId:u4 streamId:u4 bytes:u8"},
    {"PROFILER_OVERHEAD", CALL "nameId:u4"},
    {"GPU_METRICS", "timestamp:i8 value:i8"},
    {"ENUM_NSYS_EVENT_TYPE", "id:i4 name:V"},
    {"ThreadNames", "nameId:u8 priority:u8 globalTid:u8"},
    {"TARGET_INFO_SESSION_START_TIME", "utcEpochNs:u8 utcTime:V"},
    {"TARGET_INFO_SYSTEM_ENV", "name:V value:V nameEnum:i4"},
    {"META_DATA_CAPTURE", "name:V value:V"},
    {"META_DATA_EXPORT", "name:V value:V"},
    {"StringIds", "id:i4 value:V"},
};

enum { MAX_COLUMNS = 10 };

/* In memory, every cell takes 8 bytes. */
typedef union {
    int64_t number;
    const char *text;
} Cell;

typedef struct {
    hid_t dataset, memory_type;
    size_t n_columns;
    gboolean is_text[MAX_COLUMNS];
    hsize_t n_written;
    GArray *cells; /* Of the rows not yet written; NULL until the table has a row. */
} Table;

struct RlTestExport {
    RlH5Lock *lock;
    hid_t file;
    hsize_t chunk_rows;
    GPtrArray *texts;
    GHashTable *ids;
    Table tables[G_N_ELEMENTS(schemas)];
    GError *error;
};

static void check(RlTestExport *export, hid_t result) {
    if (result < 0 && !export->error)
        rl_h5_fail(&export->error, NULL);
}

static hid_t get_number_type(const char *spelling) {
    if (spelling[0] == 'i')
        return spelling[1] == '4' ? H5T_STD_I32LE : H5T_STD_I64LE;
    return spelling[1] == '4' ? H5T_STD_U32LE : H5T_STD_U64LE;
}

static void create_table(RlTestExport *export, size_t index) {
    Table *table = &export->tables[index];
    g_auto(GStrv) words = g_strsplit_set(schemas[index].columns, " :", -1);
    table->n_columns = g_strv_length(words) / 2;
    table->cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    table->memory_type = H5Tcreate(H5T_COMPOUND, table->n_columns * sizeof(Cell));
    g_auto(RlH5Id) stored = H5Tcopy(table->memory_type), text = H5Tcopy(H5T_C_S1);
    H5Tset_size(text, H5T_VARIABLE);
    for (size_t i = 0; i < table->n_columns; i++) {
        const char *name = words[2 * i], *type = words[2 * i + 1];
        table->is_text[i] = *type == 'V';
        const hid_t number = *type == 'u' ? H5T_NATIVE_UINT64 : H5T_NATIVE_INT64;
        H5Tinsert(table->memory_type, name, i * sizeof(Cell), table->is_text[i] ? text : number);
        H5Tinsert(stored, name, i * sizeof(Cell), table->is_text[i] ? text : get_number_type(type));
    }
    H5Tpack(stored);
    g_auto(RlH5Id) creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_chunk(creation, 1, &export->chunk_rows);
    H5Pset_obj_track_times(creation, false);
    H5Pset_shuffle(creation);
    H5Pset_deflate(creation, 1);
    g_auto(RlH5Id) space = H5Screate_simple(1, &(hsize_t){0}, &(hsize_t){H5S_UNLIMITED});
    table->dataset = H5Dcreate2(export->file, schemas[index].name, stored, space, H5P_DEFAULT,
                                creation, H5P_DEFAULT);
    check(export, table->dataset);
}

static void flush_table(RlTestExport *export, Table *table) {
    const hsize_t n_rows = table->cells->len / table->n_columns;
    check(export, H5Dset_extent(table->dataset, &(hsize_t){table->n_written + n_rows}));
    g_auto(RlH5Id) space = H5Dget_space(table->dataset);
    g_auto(RlH5Id) memory = H5Screate_simple(1, &n_rows, NULL);
    H5Sselect_hyperslab(space, H5S_SELECT_SET, &table->n_written, NULL, &n_rows, NULL);
    check(export, H5Dwrite(table->dataset, table->memory_type, memory, space, H5P_DEFAULT,
                           table->cells->data));
    table->n_written += n_rows;
    g_array_set_size(table->cells, 0);
}

RlTestExport *rl_test_export_new(const char *path, size_t chunk_rows) {
    RlTestExport *export = g_new0(RlTestExport, 1);
    export->lock = rl_h5_lock();
    export->file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    check(export, export->file);
    export->chunk_rows = chunk_rows;
    export->texts = g_ptr_array_new_with_free_func(g_free);
    export->ids = g_hash_table_new(g_str_hash, g_str_equal);
    /* As in real exports, the id that also stands for no value is a string. */
    rl_test_export_intern(export, "GpuMetrics");
    const int64_t name = rl_test_export_intern(export, "EXPORT_PRODUCT_NAME"),
                  value = rl_test_export_intern(export, "NVIDIA Nsight Systems");
    RL_TEST_EXPORT_ADD(export, "META_DATA_EXPORT", name, value);
    return export;
}

int64_t rl_test_export_intern(RlTestExport *export, const char *text) {
    gpointer id;
    if (!g_hash_table_lookup_extended(export->ids, text, NULL, &id)) {
        id = GUINT_TO_POINTER(export->texts->len);
        char *copy = g_strdup(text);
        g_ptr_array_add(export->texts, copy);
        g_hash_table_insert(export->ids, copy, id);
    }
    return GPOINTER_TO_UINT(id);
}

void rl_test_export_add(RlTestExport *export, const char *name, const int64_t *cells,
                        size_t n_cells) {
    size_t index = 0;
    while (!g_str_equal(schemas[index].name, name))
        if (++index == G_N_ELEMENTS(schemas))
            g_error("no table %s", name);
    Table *table = &export->tables[index];
    if (!table->cells)
        create_table(export, index);
    g_assert_cmpuint(n_cells, <=, table->n_columns);
    for (size_t i = 0; i < table->n_columns; i++) {
        Cell cell = {.number = i < n_cells ? cells[i] : 0};
        if (table->is_text[i])
            cell.text = cell.number != 0 || g_str_equal(name, "StringIds")
                            ? export->texts->pdata[cell.number]
                            : "";
        g_array_append_val(table->cells, cell);
    }
    if (table->cells->len == export->chunk_rows * table->n_columns)
        flush_table(export, table);
}

gboolean rl_test_export_finish(RlTestExport *export, GError **error) {
    for (guint id = 0; id < export->texts->len; id++)
        RL_TEST_EXPORT_ADD(export, "StringIds", id, id);
    for (Table *table = export->tables; table < export->tables + G_N_ELEMENTS(schemas); table++) {
        if (!table->cells)
            continue;
        if (table->cells->len > 0)
            flush_table(export, table);
        check(export, H5Dclose(table->dataset));
        rl_h5_close(table->memory_type);
        g_array_unref(table->cells);
    }
    check(export, H5Fclose(export->file));
    rl_h5_unlock(export->lock);
    const gboolean ok = !export->error;
    if (!ok)
        g_propagate_error(error, export->error);
    g_hash_table_unref(export->ids);
    g_ptr_array_unref(export->texts);
    g_free(export);
    return ok;
}
