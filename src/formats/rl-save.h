/* Writes a run in the format that the file's name asks for: HDF5 or Chrome JSON. */
#pragma once

#include "base/rl-job.h"
#include "model/rl-run.h"

/* Fails unless the name asks for one, which keeps a slip from replacing a trace. */
gboolean rl_run_check_save_path(const char *path, GError **error);

/* Writes the file whole or not at all, and never over the run's own. Appends to `left_out` a line
 * for each thing that the format cannot hold. Errors name the path. */
gboolean rl_run_save(const RlRun *run, const char *path, GPtrArray *left_out, RlJob *job,
                     GError **error);
