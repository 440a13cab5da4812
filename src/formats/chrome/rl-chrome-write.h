/* A run as Chrome trace-event JSON, for Perfetto and the like. */
#pragma once

#include "base/rl-job.h"
#include "model/rl-run.h"

/* Whether the name ends in .json or .json.gz, in any letter case. */
gboolean rl_chrome_has_suffix(const char *path);

/* Writes the file whole or not at all, never over the run's own, and gzipped if its name says so.
 * Appends to `left_out` a line for each thing that the format cannot hold. Errors name the path. */
gboolean rl_chrome_write(const RlRun *run, const char *path, GPtrArray *left_out, RlJob *job,
                         GError **error);
