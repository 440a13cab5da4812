#include "rl-test-table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void encode_number(hid_t type, long double number, char *cell) {
    long double value[2] = {number};
    ok(H5Tconvert(H5T_NATIVE_LDOUBLE, type, 1, value, NULL, H5P_DEFAULT));
    memcpy(cell, value, H5Tget_size(type));
}

hid_t new_type(const char *spelling, const char *const *labels) {
    const gboolean is_big = *spelling == '>';
    const char code = spelling[is_big];
    const hsize_t size = g_ascii_strtoull(spelling + is_big + 1, NULL, 10);
    if (code == 'C')
        return ok(H5Tarray_create2(H5T_NATIVE_CHAR, 1, &size));
    if (strchr("SPV", code)) {
        const hid_t text = H5Tcopy(code == 'P' ? H5T_FORTRAN_S1 : H5T_C_S1);
        ok(H5Tset_size(text, code == 'V' ? H5T_VARIABLE : size));
        return text;
    }
    const hid_t real = size == 4 ? H5T_IEEE_F32LE : size == 8 ? H5T_IEEE_F64LE : H5T_NATIVE_LDOUBLE;
    g_auto(RlH5Id) number = H5Tcopy(code == 'f' ? real : code == 'u' ? H5T_STD_U8LE : H5T_STD_I8LE);
    if (code != 'f')
        ok(H5Tset_precision(number, 8 * size));
    ok(H5Tset_order(number, is_big ? H5T_ORDER_BE : H5T_ORDER_LE));
    if (code != 'E')
        return H5Tcopy(number);
    const hid_t choice = ok(H5Tenum_create(number));
    for (int i = 0; labels[i]; i++) {
        char value[8];
        encode_number(number, 7 - 3 * i, value);
        ok(H5Tenum_insert(choice, labels[i], value));
    }
    return choice;
}

static void encode(hid_t type, const char *const *labels, long double value, char *cell) {
    const H5T_class_t class = H5Tget_class(type);
    if (class == H5T_ENUM) {
        g_auto(RlH5Id) base = H5Tget_super(type);
        encode_number(base, 7 - 3 * value, cell);
    } else if (class == H5T_INTEGER || class == H5T_FLOAT) {
        encode_number(type, value, cell);
    } else if (class == H5T_STRING && H5Tis_variable_str(type)) {
        memcpy((void *)cell, &labels[(int)value], sizeof *labels);
    } else {
        const gboolean is_spaced = class == H5T_STRING && H5Tget_strpad(type) == H5T_STR_SPACEPAD;
        const size_t size = H5Tget_size(type);
        memset(cell, is_spaced ? ' ' : 0, size);
        memcpy(cell, labels[(int)value], strnlen(labels[(int)value], size));
    }
}

size_t pass_through(unsigned flags G_GNUC_UNUSED, size_t n G_GNUC_UNUSED,
                    const unsigned *values G_GNUC_UNUSED, size_t size,
                    size_t *capacity G_GNUC_UNUSED, void **buffer G_GNUC_UNUSED) {
    return size;
}

void write_dataset(hid_t parent, const char *name, const Layout *layout, hsize_t chunk_rows,
                   hid_t type, hsize_t n_rows, const char *bytes) {
    g_auto(RlH5Id) creation = H5Pcreate(H5P_DATASET_CREATE);
    if (chunk_rows > 0)
        ok(H5Pset_chunk(creation, 1, &chunk_rows));
    if (chunk_rows > 0 && layout->is_compressed)
        ok(H5Pset_deflate(creation, 1));
    if (layout->has_private_filter)
        ok(H5Pset_filter(creation, PRIVATE_FILTER, 0, 0, NULL));
    g_auto(RlH5Id) space =
        H5Screate_simple(1, &n_rows, chunk_rows ? &(hsize_t){H5S_UNLIMITED} : NULL);
    g_auto(RlH5Id) dataset =
        ok(H5Dcreate2(parent, name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT));
    if (bytes)
        ok(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, bytes));
}

static void write_texts(hid_t file, const Layout *layout) {
    if (!layout->lacks_names) {
        g_auto(RlH5Id) type = new_type(layout->is_group ? "V" : "P12", NULL);
        char bytes[4 * 12];
        for (size_t i = 0; names[i]; i++)
            encode(type, names, (long double)i, bytes + i * H5Tget_size(type));
        write_dataset(file, "names", layout, layout->chunk_rows, type, 4, bytes);
    }
    if (layout->units) {
        g_auto(RlH5Id) type = new_type(layout->units_type ? layout->units_type : "V", NULL);
        g_auto(RlH5Id) space = layout->has_units_array ? H5Screate_simple(1, &(hsize_t){1}, NULL)
                                                       : H5Screate(H5S_SCALAR);
        g_auto(RlH5Id) attribute = ok(H5Acreate_by_name(file, "events", "units", type, space,
                                                        H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
        char value[16];
        encode(type, &layout->units, 0, value);
        ok(H5Awrite(attribute, type, value));
    }
}

void write_table(hid_t file, const Layout *layout, const Row *rows, size_t n_rows) {
    g_auto(RlH5Id) group =
        layout->is_group || layout->is_pandas
            ? ok(H5Gcreate2(file, "events", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT))
            : H5I_INVALID_HID;
    hid_t types[N_COLUMNS];
    size_t offsets[N_COLUMNS], row_size = layout->has_extra ? sizeof(char *) : 0;
    for (size_t i = N_COLUMNS; i-- > 0;) {
        const char *usual = i == KIND || i == NAME ? "S9" : "i8";
        const char *spelling = layout->types[i] ? layout->types[i] : usual;
        types[i] = *spelling == '-' ? -1 : new_type(spelling, i == KIND ? kinds : names);
        offsets[i] = row_size;
        row_size += types[i] < 0 ? 0 : H5Tget_size(types[i]) + layout->padding;
    }
    g_auto(RlH5Id) compound = H5Tcreate(H5T_COMPOUND, row_size);
    g_autofree char *bytes = g_malloc0_n(n_rows, row_size);
    for (size_t i = 0; i < N_COLUMNS; i++) {
        g_auto(RlH5Id) type = types[i];
        if (type < 0)
            continue;
        g_autofree char *name = g_strdup(column_names[i]);
        if (layout->is_upper_case)
            *name = g_ascii_toupper(*name);
        for (size_t row = 0; row < n_rows; row++)
            encode(type, i == KIND ? kinds : names, rows[row].cells[i],
                   bytes +
                       (layout->is_group ? row * H5Tget_size(type) : row * row_size + offsets[i]));
        if (layout->is_group)
            write_dataset(group, name, layout, layout->chunk_rows * (1 + i % 3), type, n_rows,
                          bytes);
        ok(H5Tinsert(compound, name, offsets[i], type));
    }
    g_auto(RlH5Id) extra = new_type("V", NULL);
    if (layout->has_extra)
        ok(H5Tinsert(compound, "timestep", 0, extra));
    if (!layout->is_group)
        write_dataset(file, layout->is_pandas ? "events/table" : "events", layout,
                      layout->chunk_rows, compound, n_rows, bytes);
    write_texts(file, layout);
}
