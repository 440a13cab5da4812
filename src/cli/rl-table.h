/* Rows of results, written to standard output as aligned text, TSV or a JSON array of objects. */
#pragma once

#include "base/rl-json.h"
#include "cli/rl-cli.h"

typedef struct {
    const char *key;   /* For programs. Text whose columns have none gets no header. */
    const char *title; /* For people; untranslated. */
    gboolean is_number;
} RlTableColumn;

typedef struct RlTable RlTable;

/* In the JSON form the array goes into `json` under `key`, or stands alone if json is NULL. */
RlTable *rl_table_new(RlOutputFormat format, const RlTableColumn *columns, size_t n_columns,
                      RlJson *json, const char *key);

/* Writes what is still to write, and frees the table. */
void rl_table_finish(RlTable *table);

/* Cells are added left to right, row after row. A NULL text is a cell that does not apply. */
void rl_table_add_text(RlTable *table, const char *text);
void rl_table_add_int(RlTable *table, int64_t value);
void rl_table_add_time(RlTable *table, int64_t duration_ns);
