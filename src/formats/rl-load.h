#pragma once

#include "base/rl-job.h"
#include "model/rl-run.h"

/* Reads a file, or a folder of per-rank files, in any format. Blocks; the job may be NULL.
 * An error's message is one line that starts with the path. */
RlRun *rl_run_load(const char *path, RlJob *job, GError **error);

enum { RL_USUAL_HELD_MB = 64 };

/* The same for a run that is only to be written to `output`, and fails at once if that cannot be.
 * If it names an HDF5 file, records beyond max_held_bytes go to temporary files in its folder, and
 * the run is then of use to rl_stored_write() alone. */
RlRun *rl_run_load_spilling(const char *path, const char *output, size_t max_held_bytes, RlJob *job,
                            GError **error);

/* Fails at once where rl_run_load() would fail without reading far. */
gboolean rl_run_probe(const char *path, GError **error);
