/* Turns the stored values of one column, whatever their type, into numbers or text. The caller
 * holds the lock. */
#pragma once

#include "formats/hdf5/rl-h5.h"

typedef enum {
    RL_FIELD_INTEGER = 1 << 0,
    RL_FIELD_FLOAT = 1 << 1,
    RL_FIELD_TEXT = 1 << 2, /* A string or an enum. */
} RlFieldClass;

typedef enum {
    RL_CELL_OK,
    RL_CELL_NOT_A_NUMBER,
    RL_CELL_NOT_WHOLE,
    RL_CELL_TOO_LOW,
    RL_CELL_TOO_HIGH,
} RlCellStatus;

typedef struct RlTableField RlTableField;

/* For values at an offset in their rows. Fails unless the type is of one of the classes. */
RlTableField *rl_table_field_new(hid_t type, size_t offset, unsigned classes, GError **error);
void rl_table_field_free(RlTableField *field);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlTableField, rl_table_field_free)

RlFieldClass rl_table_field_get_class(const RlTableField *field);

/* The getters index these rows, which must outlive the use of them. */
gboolean rl_table_field_load(RlTableField *field, const char *rows, size_t row_size, size_t n_rows,
                             GError **error);

/* A number that is whole and lies from `least` to `most`. */
RlCellStatus rl_table_field_get_integer(const RlTableField *field, size_t index, int64_t least,
                                        int64_t most, int64_t *value);

/* A number of units, to the nearest nanosecond. */
RlCellStatus rl_table_field_get_time(const RlTableField *field, size_t index, int64_t unit_ns,
                                     int64_t *time_ns);

/* Without trailing spaces, and lent until the next call. NULL if an enum has no such value. */
const char *rl_table_field_get_text(RlTableField *field, size_t index);
