/* Writes event tables in any layout that HDF5 allows. Any failure ends the test. */
#pragma once

#include "formats/hdf5/rl-h5.h"

enum { TIME, RANK, KIND, NAME, THREAD, PEER, TAG, BYTES, COMM, N_COLUMNS };
enum { BEGIN, END, EVENT, SEND, RECV, BAD_KIND };
enum { OUTER, INNER, BCAST, MARK };
enum { PRIVATE_FILTER = 300 };

static const char *const column_names[] = {"time", "rank", "kind",  "name", "thread",
                                           "peer", "tag",  "bytes", "comm"};
static const char *const kinds[] = {"begin", "End", "EVENT ", "send", "Recv", "jump", NULL};
static const char *const names[] = {"outer", "inner  ", "MPI_Bcast", "a märk", NULL};

/* Wide enough for every 64-bit integer and for floats. */
typedef struct {
    long double cells[N_COLUMNS];
} Row;

/* A type is spelled as in numpy ("i4", ">f8", "S9"), or "P9" for padding with spaces, "C9" for an
 * array of characters, "V" for a variable string, "E2" for an enum, "-" for no column. */
typedef struct {
    const char *types[N_COLUMNS]; /* NULL for the usual one. */
    const char *units, *units_type;
    gboolean has_units_array, is_group, is_pandas, is_upper_case, has_extra, is_compressed;
    gboolean has_private_filter, lacks_names;
    size_t padding;
    hsize_t chunk_rows;
} Layout;

static inline hid_t ok(hid_t result) {
    g_assert_cmpint(result, >=, 0);
    return result;
}

hid_t new_type(const char *spelling, const char *const *labels);

size_t pass_through(unsigned flags G_GNUC_UNUSED, size_t n G_GNUC_UNUSED,
                    const unsigned *values G_GNUC_UNUSED, size_t size,
                    size_t *capacity G_GNUC_UNUSED, void **buffer G_GNUC_UNUSED);

void write_dataset(hid_t parent, const char *name, const Layout *layout, hsize_t chunk_rows,
                   hid_t type, hsize_t n_rows, const char *bytes);

void write_table(hid_t file, const Layout *layout, const Row *rows, size_t n_rows);
