/* A file's attributes, to and from the model. The caller holds the lock. */
#pragma once

#include "base/rl-job.h"
#include "formats/hdf5/rl-h5.h"
#include "model/rl-attributes.h"

/* Adds those of every object outside RL_H5_RUN_GROUP to an unsealed set. One that cannot be read
 * is added as unreadable. The job, which may be NULL, is for cancelling. */
gboolean rl_h5_read_attributes(hid_t file, RlAttributes *attributes, RlJob *job, GError **error);

/* Writes a sealed set into a new file so that it reads back the same, in type and shape too.
 * Appends to `left_out` one line for each attribute that cannot be stored. */
gboolean rl_h5_write_attributes(hid_t file, const RlAttributes *attributes, GPtrArray *left_out,
                                RlJob *job, GError **error);
