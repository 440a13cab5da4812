/* Adding settings to a run. Later sources win over earlier ones. */
#pragma once

#include "base/rl-job.h"
#include "model/rl-run.h"

/* Adds to an unsealed set. The value is a number if reading it as one loses nothing, so that "1.10"
 * and "007" stay text. */
void rl_metadata_add_value(RlAttributes *attributes, const char *object, const char *name,
                           const char *value);

/* The same from `NAME=VALUE` or `GROUP/NAME=VALUE`. */
gboolean rl_metadata_add_setting(RlAttributes *attributes, const char *setting, GError **error);

/* Adds the attributes of an HDF5 file, at the paths that they have there. Errors name the file. */
gboolean rl_metadata_add_file(RlAttributes *attributes, const char *path, RlJob *job,
                              GError **error);

/* The run with these sealed attributes laid over its own. */
RlRun *rl_metadata_attach(RlRun *run, const RlAttributes *attributes);
