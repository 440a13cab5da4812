/* Holds rows and gives them back by time, equal times in the order they came. It sorts short
 * piles and merges them, so it needs no second copy and can be cancelled at any point. */
#pragma once

#include "formats/hdf5/rl-table-rows.h"

typedef struct RlTableSorter RlTableSorter;

RlTableSorter *rl_table_sorter_new(void);
void rl_table_sorter_free(RlTableSorter *sorter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlTableSorter, rl_table_sorter_free)

/* An RlTableRowsFunc whose data is the sorter. */
gboolean rl_table_sorter_add(const RlTableRow *rows, size_t n_rows, gpointer data);

/* Afterwards the sorter can only be freed. */
gboolean rl_table_sorter_drain(RlTableSorter *sorter, const RlTableScan *scan, RlJob *job,
                               GError **error);
