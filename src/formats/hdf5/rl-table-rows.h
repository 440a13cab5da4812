/* The table's rows in file order, checked and made compact. The caller holds the lock. */
#pragma once

#include "formats/hdf5/rl-h5.h"
#include "model/rl-builder.h"

typedef enum {
    RL_ROW_BEGIN,
    RL_ROW_END,
    RL_ROW_EVENT,
    RL_ROW_SEND,
    RL_ROW_RECV,
} RlRowKind;

typedef struct {
    int64_t time_ns;
    int64_t bytes;
    uint32_t lane : 29;
    uint32_t kind : 3; /* An RlRowKind. */
    union {
        uint32_t category;
        int32_t peer; /* Of a message; never negative. */
    };
    int32_t tag;
    int32_t comm;
} RlTableRow;

static inline gboolean rl_table_row_is_message(const RlTableRow *row) {
    return row->kind >= RL_ROW_SEND;
}

typedef struct RlTableRows RlTableRows;

/* Takes a bounded batch, and returns FALSE to stop. */
typedef gboolean (*RlTableRowsFunc)(const RlTableRow *rows, size_t n_rows, gpointer data);

typedef struct {
    RlTableRowsFunc func;
    gpointer data;
    gboolean is_preview; /* Gives times, lanes and kinds only, and warns of nothing. */
    double from, to;     /* The share of the job. */
} RlTableScan;

/* The rows' lanes and categories are the builder's. */
RlTableRows *rl_table_rows_open(hid_t file, RlBuilder *builder, GError **error);
void rl_table_rows_free(RlTableRows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlTableRows, rl_table_rows_free)

/* Rows that cannot be read become warnings, or an error if no row can. Stopping is no failure. */
gboolean rl_table_rows_scan(RlTableRows *rows, const RlTableScan *scan, RlJob *job, GError **error);

/* For a lane that a scan has given. */
int32_t rl_table_rows_get_rank(const RlTableRows *rows, uint32_t lane);
