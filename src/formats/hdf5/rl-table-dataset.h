/* A one-dimensional dataset, seen through a window of bounded size that follows its chunks.
 * Nothing here opens another file. The caller holds the lock. */
#pragma once

#include "formats/hdf5/rl-h5.h"

typedef struct RlTableDataset RlTableDataset;

/* The rows from `first` up to, not including, `end`. Lent until the dataset's next window. */
typedef struct {
    uint64_t first;
    uint64_t end;
    const char *bytes; /* NULL if these rows cannot be read. */
    size_t row_size;
    GError *cause; /* Set if they cannot. */
} RlTableWindow;

/* As H5Oopen(), except that it fails where the way leads out of the file. */
hid_t rl_table_open_object(hid_t parent, const char *name);

RlTableDataset *rl_table_dataset_open(hid_t parent, const char *name, GError **error);
void rl_table_dataset_free(RlTableDataset *dataset);

/* What the file claims, which may be far more than it holds. */
uint64_t rl_table_dataset_get_length(const RlTableDataset *dataset);

/* Lent. It is the stored type until members are selected, which comes before the first window. */
hid_t rl_table_dataset_get_type(const RlTableDataset *dataset);
gboolean rl_table_dataset_select(RlTableDataset *dataset, const GPtrArray *members, GError **error);

/* The first row from `row` on that has storage, or the length if none has. *end is past the rows
 * known to have storage with it. The time it takes does not depend on the claimed length. */
uint64_t rl_table_dataset_find_stored(RlTableDataset *dataset, uint64_t row, uint64_t *end);

/* The window around a row below the length. Rows without storage hold the fill value. */
const RlTableWindow *rl_table_dataset_get_window(RlTableDataset *dataset, uint64_t row);

static inline const char *rl_table_window_get_row(const RlTableWindow *window, uint64_t row) {
    return window->bytes + (row - window->first) * window->row_size;
}
