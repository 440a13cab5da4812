/* Writes files as `nsys export --type hdf` lays them out: packed rows, in chunks with shuffle and
 * deflate. The benchmark uses it too, so a failure is reported and does not end the program. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct RlTestExport RlTestExport;

/* The file already says which product wrote it. Real chunks have 4096 rows. */
RlTestExport *rl_test_export_new(const char *path, size_t chunk_rows);

/* The id of a text in StringIds. It is also what a cell of a text column holds; 0 is "" there. */
int64_t rl_test_export_intern(RlTestExport *export, const char *text);

/* The cells are in the order of the table's columns in rl-test-export.c; those left out are 0. */
void rl_test_export_add(RlTestExport *export, const char *name, const int64_t *cells,
                        size_t n_cells);
#define RL_TEST_EXPORT_ADD(export, table, ...)                                                     \
    rl_test_export_add(export, table, (const int64_t[]){__VA_ARGS__},                              \
                       sizeof((const int64_t[]){__VA_ARGS__}) / sizeof(int64_t))

static inline int64_t rl_test_export_get_tid(int64_t process, int64_t thread) {
    return INT64_C(1) << 48 | process << 24 | thread;
}

/* Frees the export. */
gboolean rl_test_export_finish(RlTestExport *export, GError **error);
