/* Raw records in the table /events of a plain HDF5 file. The caller holds the lock. */
#pragma once

#include "formats/hdf5/rl-h5.h"
#include "model/rl-builder.h"

/* Whether the file has something that is meant to be the table. */
gboolean rl_event_table_recognize(hid_t file);

/* Feeds the records through a matcher into the builder, reporting up to 80 % of the job. */
gboolean rl_event_table_read(hid_t file, RlBuilder *builder, RlJob *job, GError **error);
