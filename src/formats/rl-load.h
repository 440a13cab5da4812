#pragma once

#include "base/rl-job.h"
#include "model/rl-run.h"

/* Reads a file, or a folder of per-rank files, in any format. Blocks; the job may be NULL.
 * An error's message is one line that starts with the path. */
RlRun *rl_run_load(const char *path, RlJob *job, GError **error);

/* Fails at once where rl_run_load() would fail without reading far. */
gboolean rl_run_probe(const char *path, GError **error);
