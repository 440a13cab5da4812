/* Reads one table of an export by the names of its columns. For the guard's child. */
#pragma once

#include "base/rl-job.h"
#include "formats/hdf5/rl-h5.h"

enum { RL_NSIGHT_MAX_COLUMNS = 9 };

typedef enum {
    RL_NSIGHT_NUMBER = 0,
    RL_NSIGHT_TEXT = 1 << 0,
    RL_NSIGHT_OPTIONAL = 1 << 1, /* Reads as 0 or "" where the table lacks it. */
} RlNsightColumnFlags;

typedef struct {
    const char *name;
    unsigned flags;
} RlNsightColumn;

typedef struct {
    const char *name;
    RlNsightColumn columns[RL_NSIGHT_MAX_COLUMNS + 1]; /* Up to the first without a name. */
} RlNsightSchema;

/* An unsigned number keeps its bits. A text is lent for the call. */
typedef union {
    int64_t number;
    const char *text;
} RlNsightCell;

typedef struct {
    void (*func)(const RlNsightCell *cells, gpointer data);
    gpointer data;
    RlJob *job;
    double from, to; /* The table's share of the job. */
    /* May be NULL. Asked now and then; TRUE ends the scan. */
    gboolean (*has_enough)(gconstpointer data);
} RlNsightScan;

size_t rl_nsight_schema_count_columns(const RlNsightSchema *schema);

/* Gives every row that can be read, and fails if there are others. An absent table has no rows. */
gboolean rl_nsight_table_scan(hid_t file, const RlNsightSchema *schema, const RlNsightScan *scan,
                              GError **error);
