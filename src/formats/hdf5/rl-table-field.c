#include "formats/hdf5/rl-table-field.h"

#include "base/rl-error.h"
#include "base/rl-time.h"

#include <glib/gi18n.h>

enum { MAX_NUMBER_BYTES = 32, MAX_TEXT_BYTES = 1 << 16 };

struct RlTableField {
    RlFieldClass class;
    size_t offset, size;
    gboolean is_variable;
    /* A number goes from stored to swapped to wide, as libhdf5 is slow to do both at once. Wide has
     * the number's own sign, so only more than 64 bits can make it clamp. */
    hid_t stored, swapped, wide;
    gboolean is_unsigned, may_clamp;
    GHashTable *labels; /* Of an enum, by wide value. */
    const char *rows;
    size_t row_size;
    gpointer numbers;
    size_t capacity;
    char *text;
    size_t text_capacity;
};

/* libhdf5 takes a damaged type's word for where its bits are. */
static gboolean is_sound_number(hid_t type) {
    const size_t n_bits = 8 * H5Tget_size(type), precision = H5Tget_precision(type);
    if (n_bits > 8 * MAX_NUMBER_BYTES || precision == 0 ||
        (size_t)H5Tget_offset(type) + precision > n_bits)
        return FALSE;
    size_t sign, exponent, n_exponent, mantissa, n_mantissa;
    return H5Tget_class(type) == H5T_INTEGER ||
           (H5Tget_fields(type, &sign, &exponent, &n_exponent, &mantissa, &n_mantissa) >= 0 &&
            sign < n_bits && n_exponent > 0 && n_exponent < 64 && n_mantissa > 0 &&
            exponent + n_exponent <= n_bits && mantissa + n_mantissa <= n_bits);
}

static gboolean prepare_number(RlTableField *field, hid_t type) {
    if (H5Tget_size(type) != field->size || !is_sound_number(type))
        return FALSE;
    field->stored = H5Tcopy(type);
    field->swapped = H5Tcopy(type);
    H5Tset_order(field->swapped, H5Tget_order(H5T_NATIVE_INT));
    if (H5Tget_class(type) == H5T_FLOAT) {
        field->wide = H5T_NATIVE_LDOUBLE;
        return TRUE;
    }
    field->is_unsigned = H5Tget_sign(type) == H5T_SGN_NONE;
    field->may_clamp = H5Tget_precision(type) > 64;
    field->wide = field->is_unsigned ? H5T_NATIVE_UINT64 : H5T_NATIVE_INT64;
    return TRUE;
}

static gboolean widen(const RlTableField *field, gpointer values, size_t n) {
    return H5Tconvert(field->stored, field->swapped, n, values, NULL, H5P_DEFAULT) >= 0 &&
           H5Tconvert(field->swapped, field->wide, n, values, NULL, H5P_DEFAULT) >= 0;
}

static gboolean prepare_enum(RlTableField *field, hid_t type) {
    g_auto(RlH5Id) base = H5Tget_super(type);
    if (H5Tget_class(base) != H5T_INTEGER || !prepare_number(field, base))
        return FALSE;
    field->labels = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (int i = H5Tget_nmembers(type) - 1; i >= 0; i--) {
        uint64_t value[MAX_NUMBER_BYTES / sizeof(uint64_t)] = {0};
        if (H5Tget_member_value(type, (unsigned)i, value) < 0 || !widen(field, value, 1))
            return FALSE;
        char *label = H5Tget_member_name(type, (unsigned)i);
        g_hash_table_insert(field->labels, GSIZE_TO_POINTER(value[0]), g_strdup(label));
        H5free_memory(label);
    }
    return TRUE;
}

/* C's `char name[16]` and Fortran's `character name(16)` are often declared as what they are. */
static gboolean is_character_array(hid_t type) {
    g_auto(RlH5Id) base = H5Tget_super(type);
    return H5Tget_size(base) == 1 &&
           (H5Tget_class(base) == H5T_INTEGER || H5Tget_class(base) == H5T_STRING);
}

static gboolean prepare(RlTableField *field, hid_t type) {
    switch (H5Tget_class(type)) {
    case H5T_INTEGER:
        field->class = RL_FIELD_INTEGER;
        return prepare_number(field, type);
    case H5T_FLOAT:
        field->class = RL_FIELD_FLOAT;
        return prepare_number(field, type);
    case H5T_ENUM:
        return prepare_enum(field, type);
    case H5T_STRING:
        field->is_variable = H5Tis_variable_str(type) > 0;
        return TRUE;
    case H5T_ARRAY:
        return is_character_array(type);
    default:
        return FALSE;
    }
}

RlTableField *rl_table_field_new(hid_t type, size_t offset, unsigned classes, GError **error) {
    g_autoptr(RlTableField) field = g_new0(RlTableField, 1);
    field->class = RL_FIELD_TEXT;
    field->offset = offset;
    field->size = H5Tget_size(type);
    field->stored = field->swapped = field->wide = H5I_INVALID_HID;
    if (!prepare(field, type) || !(field->class & classes)) {
        g_set_error_literal(error, RL_ERROR, RL_ERROR_FORMAT,
                            classes == RL_FIELD_TEXT  ? _("is neither a string nor an enum")
                            : classes & RL_FIELD_TEXT ? _("is neither a string nor an integer")
                                                      : _("is not a number"));
        return NULL;
    }
    if (field->size > MAX_TEXT_BYTES) {
        g_set_error(error, RL_ERROR, RL_ERROR_LIMIT, _("is wider than %d bytes"), MAX_TEXT_BYTES);
        return NULL;
    }
    return g_steal_pointer(&field);
}

void rl_table_field_free(RlTableField *field) {
    rl_h5_close(field->stored);
    rl_h5_close(field->swapped);
    g_clear_pointer(&field->labels, g_hash_table_unref);
    g_free(field->numbers);
    g_free(field->text);
    g_free(field);
}

RlFieldClass rl_table_field_get_class(const RlTableField *field) { return field->class; }

static inline void gather(char *to, const char *from, size_t size, size_t stride, size_t n) {
    for (size_t i = 0; i < n; i++)
        memcpy(to + i * size, from + i * stride, size);
}

gboolean rl_table_field_load(RlTableField *field, const char *rows, size_t row_size, size_t n_rows,
                             GError **error) {
    field->rows = rows + field->offset;
    field->row_size = row_size;
    if (field->wide < 0)
        return TRUE;
    if (n_rows > field->capacity) {
        field->capacity = n_rows;
        field->numbers = g_realloc_n(field->numbers, n_rows, MAX_NUMBER_BYTES);
    }
    /* A constant size turns the copy into one instruction. */
    if (field->size == 4)
        gather(field->numbers, field->rows, 4, row_size, n_rows);
    else if (field->size == 8)
        gather(field->numbers, field->rows, 8, row_size, n_rows);
    else
        gather(field->numbers, field->rows, field->size, row_size, n_rows);
    return widen(field, field->numbers, n_rows) || rl_h5_fail(error, NULL);
}

RlCellStatus rl_table_field_get_integer(const RlTableField *field, size_t index, int64_t least,
                                        int64_t most, int64_t *value) {
    if (field->class == RL_FIELD_FLOAT) {
        const long double real = ((const long double *)field->numbers)[index];
        if (isnan(real))
            return RL_CELL_NOT_A_NUMBER;
        if (real < (long double)least || real > (long double)most)
            return real < (long double)least ? RL_CELL_TOO_LOW : RL_CELL_TOO_HIGH;
        *value = (int64_t)real;
        return (long double)*value == real ? RL_CELL_OK : RL_CELL_NOT_WHOLE;
    }
    *value = ((const int64_t *)field->numbers)[index];
    if (*value > most ||
        (field->is_unsigned ? *value < 0 : field->may_clamp && *value == INT64_MAX))
        return RL_CELL_TOO_HIGH;
    if (*value < least || (field->may_clamp && *value == INT64_MIN))
        return RL_CELL_TOO_LOW;
    return RL_CELL_OK;
}

RlCellStatus rl_table_field_get_time(const RlTableField *field, size_t index, int64_t unit_ns,
                                     int64_t *time_ns) {
    if (field->class == RL_FIELD_FLOAT) {
        const long double real = ((const long double *)field->numbers)[index];
        if (!isfinite(real))
            return RL_CELL_NOT_A_NUMBER;
        if (fabsl(real * (long double)unit_ns) >= (long double)RL_TIME_LIMIT_NS - 1)
            return RL_CELL_TOO_HIGH;
        /* The whole units are split off so that a date is rounded only once. */
        const int64_t whole = llrintl(real);
        *time_ns = whole * unit_ns + llrintl((real - (long double)whole) * (long double)unit_ns);
        return RL_CELL_OK;
    }
    int64_t count;
    if (rl_table_field_get_integer(field, index, INT64_MIN, INT64_MAX, &count) != RL_CELL_OK ||
        __builtin_mul_overflow(count, unit_ns, time_ns) || *time_ns >= RL_TIME_LIMIT_NS ||
        *time_ns <= -RL_TIME_LIMIT_NS)
        return RL_CELL_TOO_HIGH;
    return RL_CELL_OK;
}

const char *rl_table_field_get_text(RlTableField *field, size_t index) {
    const char *text = field->rows + index * field->row_size;
    size_t length;
    if (field->labels) {
        const uint64_t value = ((const uint64_t *)field->numbers)[index];
        text = g_hash_table_lookup(field->labels, GSIZE_TO_POINTER(value));
        if (!text)
            return NULL;
        length = strlen(text);
    } else if (field->is_variable) {
        const char *pointer;
        memcpy(&pointer, text, sizeof pointer); /* A packed row may misalign it. */
        text = pointer ? pointer : "";
        length = strlen(text);
    } else {
        length = strnlen(text, field->size);
    }
    while (length > 0 && text[length - 1] == ' ')
        length--;
    if (length >= field->text_capacity) {
        field->text_capacity = length + 1;
        field->text = g_realloc(field->text, field->text_capacity);
    }
    memcpy(field->text, text, length);
    field->text[length] = '\0';
    return field->text;
}
