/* Where the columns of /events are, and what its times count. The caller holds the lock. */
#pragma once

#include "formats/hdf5/rl-table-dataset.h"
#include "formats/hdf5/rl-table-field.h"

/* Those that every table has come first. */
typedef enum {
    RL_TABLE_TIME,
    RL_TABLE_RANK,
    RL_TABLE_KIND,
    RL_TABLE_NAME,
    RL_TABLE_THREAD,
    RL_TABLE_PEER,
    RL_TABLE_TAG,
    RL_TABLE_BYTES,
    RL_TABLE_COMM,
    RL_TABLE_N_COLUMNS,
} RlTableColumn;

typedef struct {
    /* Both NULL for an absent column. The columns of a compound share one dataset. */
    RlTableDataset *datasets[RL_TABLE_N_COLUMNS];
    RlTableField *fields[RL_TABLE_N_COLUMNS];
    gboolean is_compound;
    int64_t unit_ns;
} RlTableColumns;

const char *rl_table_column_get_name(RlTableColumn column);

/* Whether /events has any required column, or is too damaged to tell. */
gboolean rl_table_columns_exist(hid_t file);

/* All columns are equally long. */
RlTableColumns *rl_table_columns_open(hid_t file, GError **error);
void rl_table_columns_free(RlTableColumns *columns);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlTableColumns, rl_table_columns_free)
