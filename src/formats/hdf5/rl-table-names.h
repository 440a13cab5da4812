/* The categories that indices into /names stand for. Only the parts that rows refer to are read.
 * The caller holds the lock. */
#pragma once

#include "formats/hdf5/rl-h5.h"
#include "model/rl-builder.h"

typedef struct RlTableNames RlTableNames;

RlTableNames *rl_table_names_open(hid_t file, RlBuilder *builder, GError **error);
void rl_table_names_free(RlTableNames *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlTableNames, rl_table_names_free)

/* Both fail for an index outside /names. An entry that cannot be read is named by its number, with
 * a warning. */
const char *rl_table_names_get_text(RlTableNames *names, int64_t index, GError **error);
gboolean rl_table_names_find(RlTableNames *names, int64_t index, uint32_t *category,
                             GError **error);
