#include "fuzz-edits.h"

#include "base/rl-time.h"
#include "rl-test-table.h"

/* The inputs that are kept depend on these numbers, and on the order of `spellings`. */
typedef enum {
    SET_CELL,
    ADD_TO_CELL,
    COPY_CELL,
    FILL_CELLS,
    REPEAT_ROW,
    REMOVE_ROW,
    CUT_ROWS,
    RETYPE_COLUMN,
    REMOVE_TABLE,
    N_ACTIONS
} Action;

/* Each number is taken modulo what there is. */
typedef struct {
    uint8_t action, table, column, unused;
    uint16_t row, other_row;
    uint8_t value[8];
} Edit;
_Static_assert(sizeof(Edit) == sizeof(RlFuzzHeader), "an input is records of one size");

enum { MAX_EDITS = 24, MAX_COLUMNS = 256 };

/* "-" removes a column. */
static const char *const spellings[] = {"-",   "i1",  "u1", ">i2", "i4", "u4", "i8",
                                        ">u8", "i16", "f4", ">f8", "S3", "V"};

/* A dataset or an attribute. A plain one has a single column. */
typedef struct {
    char *path;
    char *attribute; /* NULL for a dataset. */
    hid_t type;
    GArray *rows;
    gboolean is_removed;
    uint8_t retyped[MAX_COLUMNS]; /* 0, or 1 more than a place in `spellings`. */
} Table;

struct RlFuzzOriginal {
    GArray *tables;
    GPtrArray *strings; /* The leak checker cannot follow the pointers in packed rows. */
    const char *left_out;
};

RlFuzzHeader rl_fuzz_get_header(const uint8_t *data, size_t size) {
    RlFuzzHeader header = {0};
    if (size >= sizeof header)
        memcpy(&header, data, sizeof header);
    return header;
}

void rl_fuzz_add_headers(GPtrArray *seeds, guint n_originals, guint n_variants) {
    for (guint i = 0; i < n_originals * n_variants; i++) {
        const RlFuzzHeader header = {.original = (uint8_t)(i / n_variants),
                                     .variant = (uint8_t)(i % n_variants),
                                     .chunk_rows = i % 3 == 2 ? 50 : 0};
        g_ptr_array_add(seeds, g_bytes_new(&header, sizeof header));
    }
}

static Table *add_table(GArray *tables, const char *path, hid_t type, hid_t space) {
    GArray *rows = g_array_new(FALSE, TRUE, (guint)H5Tget_size(type));
    g_array_set_size(rows, (guint)ok(H5Sget_simple_extent_npoints(space)));
    g_array_append_vals(tables,
                        &(Table){.path = g_strdup(path), .type = H5Tcopy(type), .rows = rows}, 1);
    return &g_array_index(tables, Table, tables->len - 1);
}

static void read_attributes(GArray *tables, hid_t object, const char *path, hsize_t n_attributes) {
    for (hsize_t i = 0; i < n_attributes; i++) {
        g_auto(RlH5Id) attribute = ok(
            H5Aopen_by_idx(object, ".", H5_INDEX_NAME, H5_ITER_INC, i, H5P_DEFAULT, H5P_DEFAULT));
        g_auto(RlH5Id) type = H5Aget_type(attribute), space = H5Aget_space(attribute);
        if (H5Tget_class(type) != H5T_INTEGER && H5Tget_class(type) != H5T_STRING)
            continue;
        char name[256];
        ok(H5Aget_name(attribute, sizeof name, name));
        Table *table = add_table(tables, path, type, space);
        table->attribute = g_strdup(name);
        if (table->rows->len > 0)
            ok(H5Aread(attribute, type, table->rows->data));
    }
}

static void *allocate_string(size_t size, void *strings) {
    void *string = g_malloc(size);
    g_ptr_array_add(strings, string);
    return string;
}

static herr_t read_object(hid_t file, const char *path, const H5O_info_t *info, void *data) {
    const RlFuzzOriginal *original = data;
    if (original->left_out && g_regex_match_simple(original->left_out, path, 0, 0))
        return 0;
    g_auto(RlH5Id) object = ok(H5Oopen(file, path, H5P_DEFAULT));
    if (info->type == H5O_TYPE_DATASET) {
        g_auto(RlH5Id) type = H5Dget_type(object), space = H5Dget_space(object);
        const GArray *rows = add_table(original->tables, path, type, space)->rows;
        g_auto(RlH5Id) transfer = H5Pcreate(H5P_DATASET_XFER);
        H5Pset_vlen_mem_manager(transfer, allocate_string, original->strings, NULL, NULL);
        if (rows->len > 0)
            ok(H5Dread(object, type, H5S_ALL, H5S_ALL, transfer, rows->data));
    }
    read_attributes(original->tables, object, path, info->num_attrs);
    return 0;
}

RlFuzzOriginal *rl_fuzz_original_read(const char *path, const char *left_out) {
    RlFuzzOriginal *original = g_new(RlFuzzOriginal, 1);
    *original =
        (RlFuzzOriginal){g_array_new(FALSE, FALSE, sizeof(Table)), g_ptr_array_new(), left_out};
    g_autoptr(RlH5Lock) lock = rl_h5_lock();
    /* Else each conversion allocates megabytes, which is slow under AddressSanitizer. */
    ok(H5set_free_list_limits(-1, -1, -1, -1, -1, -1));
    g_auto(RlH5Id) file = ok(H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT));
    ok(H5Ovisit2(file, H5_INDEX_NAME, H5_ITER_INC, read_object, original, H5O_INFO_ALL));
    return original;
}

static gboolean is_compound(const Table *table) {
    return H5Tget_class(table->type) == H5T_COMPOUND;
}

static unsigned count_columns(const Table *table) {
    return is_compound(table) ? (unsigned)H5Tget_nmembers(table->type) : 1;
}

static char *get_row(const Table *table, size_t row) {
    return table->rows->data + row * g_array_get_element_size(table->rows);
}

static void edit_cells(const Table *table, const Edit *edit, GStringChunk *texts) {
    const unsigned column = edit->column % count_columns(table);
    g_auto(RlH5Id) type =
        is_compound(table) ? H5Tget_member_type(table->type, column) : H5Tcopy(table->type);
    const size_t offset = is_compound(table) ? H5Tget_member_offset(table->type, column) : 0;
    const size_t size = MIN(H5Tget_size(type), sizeof edit->value);
    const size_t row = edit->row % table->rows->len, other_row = edit->other_row % table->rows->len;
    uint64_t value = 0, old = 0;
    memcpy(&value, edit->value, sizeof value);
    memcpy(&old, get_row(table, row) + offset, size);
    if (edit->action == COPY_CELL)
        memcpy(&value, get_row(table, other_row) + offset, size);
    else if (H5Tis_variable_str(type) > 0)
        value = value ? (uintptr_t)g_string_chunk_insert_len(texts, (const char *)edit->value,
                                                             sizeof edit->value)
                      : 0;
    else if (edit->action == ADD_TO_CELL)
        value += old;
    for (size_t i = row; i <= (edit->action == FILL_CELLS ? MAX(row, other_row) : row); i++)
        memcpy(get_row(table, i) + offset, &value, size);
}

static void apply(Table *table, const Edit *edit, GStringChunk *texts) {
    const guint n_rows = table->rows->len;
    if (edit->action == REMOVE_TABLE) {
        table->is_removed = TRUE;
    } else if (edit->action == RETYPE_COLUMN) {
        table->retyped[edit->column % count_columns(table)] =
            1 + edit->value[0] % G_N_ELEMENTS(spellings);
    } else if (n_rows == 0) {
        return;
    } else if (edit->action == CUT_ROWS) {
        g_array_set_size(table->rows, edit->row % n_rows);
    } else if (edit->action == REMOVE_ROW) {
        g_array_remove_index(table->rows, edit->row % n_rows);
    } else if (edit->action == REPEAT_ROW) {
        g_autofree char *row =
            g_memdup2(get_row(table, edit->row % n_rows), H5Tget_size(table->type));
        g_array_insert_vals(table->rows, edit->other_row % n_rows, row, 1);
    } else {
        edit_cells(table, edit, texts);
    }
}

/* Negative if no column is left. */
static hid_t new_column_type(const Table *table, unsigned column) {
    if (table->retyped[column] == 0)
        return is_compound(table) ? H5Tget_member_type(table->type, column) : H5Tcopy(table->type);
    const char *spelling = spellings[table->retyped[column] - 1];
    return *spelling == '-' ? H5I_INVALID_HID : new_type(spelling, NULL);
}

static hid_t new_stored_type(const Table *table) {
    static const uint8_t none[MAX_COLUMNS];
    if (memcmp(table->retyped, none, sizeof none) == 0)
        return H5Tcopy(table->type);
    if (!is_compound(table))
        return new_column_type(table, 0);
    g_auto(RlH5Id) row = H5Tcreate(H5T_COMPOUND, H5Tget_size(table->type) + 16 * (size_t)MAX_EDITS);
    size_t offset = 0;
    for (unsigned i = 0; i < count_columns(table); i++) {
        g_auto(RlH5Id) type = new_column_type(table, i);
        if (type < 0)
            continue;
        char *name = H5Tget_member_name(table->type, i);
        ok(H5Tinsert(row, name, offset, type));
        H5free_memory(name);
        offset += H5Tget_size(type);
    }
    return offset > 0 && H5Tpack(row) >= 0 ? H5Tcopy(row) : H5I_INVALID_HID;
}

/* Where libhdf5 cannot convert to the new type, the values stay unwritten. */
static void write_edited(hid_t file, const Table *table, hsize_t chunk_rows) {
    g_auto(RlH5Id) type = table->is_removed ? H5I_INVALID_HID : new_stored_type(table);
    if (type < 0)
        return;
    const hsize_t n_rows = table->rows->len;
    g_auto(RlH5Id) space = table->attribute && n_rows == 1 ? H5Screate(H5S_SCALAR)
                                                           : H5Screate_simple(1, &n_rows, NULL);
    g_auto(RlH5Id) links = H5Pcreate(H5P_LINK_CREATE), creation = H5Pcreate(H5P_DATASET_CREATE),
                   transfer = H5Pcreate(H5P_DATASET_XFER);
    H5Pset_create_intermediate_group(links, 1);
    if (table->attribute) {
        rl_h5_close(H5Gcreate2(file, table->path, links, H5P_DEFAULT, H5P_DEFAULT));
        g_auto(RlH5Id) attribute =
            ok(H5Acreate_by_name(file, table->path, table->attribute, type, space, H5P_DEFAULT,
                                 H5P_DEFAULT, H5P_DEFAULT));
        H5Awrite(attribute, table->type, table->rows->data);
        return;
    }
    if (chunk_rows > 0 && chunk_rows <= n_rows)
        ok(H5Pset_chunk(creation, 1, &chunk_rows));
    /* The usual megabyte takes longer to clear than all the rest. */
    H5Pset_buffer(transfer, 1 << 14, NULL, NULL);
    g_auto(RlH5Id) dataset =
        ok(H5Dcreate2(file, table->path, type, space, links, creation, H5P_DEFAULT));
    H5Dwrite(dataset, table->type, H5S_ALL, H5S_ALL, transfer, table->rows->data);
}

void rl_fuzz_write_edited(const RlFuzzOriginal *original, const uint8_t *data, size_t size,
                          const char *path) {
    g_autoptr(RlH5Lock) lock = rl_h5_lock();
    g_auto(RlH5Id) file = ok(H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    g_autoptr(GStringChunk) texts = g_string_chunk_new(256);
    for (guint t = 0; t < original->tables->len; t++) {
        Table table = g_array_index(original->tables, Table, t);
        g_autoptr(GArray) rows = g_array_copy(table.rows);
        table.rows = rows;
        for (size_t i = 1; i < MIN(size / sizeof(Edit), MAX_EDITS + 1); i++) {
            Edit edit;
            memcpy(&edit, data + i * sizeof edit, sizeof edit);
            edit.action %= N_ACTIONS;
            if (edit.table % original->tables->len == t)
                apply(&table, &edit, texts);
        }
        write_edited(file, &table, rl_fuzz_get_header(data, size).chunk_rows);
    }
}

static int64_t pick_value(GRand *rand) {
    static const int64_t limits[] = {
        INT8_MAX,         INT16_MAX, UINT16_MAX,
        1 << 24,          INT32_MAX, UINT32_MAX,
        RL_TIME_LIMIT_NS, INT64_MAX, INT64_C(0x7ff0000000000000) /* An infinite double. */};
    int64_t value = g_rand_int_range(rand, -1, 3);
    if (g_rand_boolean(rand))
        value += limits[g_rand_int_range(rand, 0, G_N_ELEMENTS(limits))];
    else if (g_rand_boolean(rand))
        value += INT64_C(1) << g_rand_int_range(rand, 0, 63);
    return g_rand_int_range(rand, 0, 4) == 0 ? -value : value;
}

static Edit pick_edit(GRand *rand) {
    const uint32_t bits[] = {g_rand_int(rand), g_rand_int(rand), 0, 0};
    Edit edit;
    memcpy(&edit, bits, sizeof edit);
    memcpy(edit.value, &(int64_t){pick_value(rand)}, sizeof edit.value);
    if (g_rand_int_range(rand, 0, 3) > 0)
        edit.action %= FILL_CELLS + 1;
    return edit;
}

/* An input takes milliseconds, so none may be wasted. Where one bad cell gets a file refused, it
 * pays to drop the earlier edits; where it does not, to make many at once. */
size_t rl_fuzz_mutate_edits(uint8_t *data, size_t size, size_t max_size, GRand *rand) {
    const size_t max_records = MIN(max_size / sizeof(Edit), MAX_EDITS + 1);
    size_t n_records = MIN(size / sizeof(Edit), max_records);
    if (n_records == 0)
        return size;
    if (n_records == max_records || g_rand_int_range(rand, 0, 3) > 0) {
        n_records = 1;
        data[offsetof(RlFuzzHeader, variant)] = (uint8_t)g_rand_int(rand);
    }
    const size_t n_more =
        g_rand_int_range(rand, 0, 3) > 0 ? 1 : (size_t)g_rand_int_range(rand, 2, MAX_EDITS);
    for (const size_t end = MIN(n_records + n_more, max_records); n_records < end; n_records++) {
        const Edit edit = pick_edit(rand);
        memcpy(data + n_records * sizeof edit, &edit, sizeof edit);
    }
    return n_records * sizeof(Edit);
}
