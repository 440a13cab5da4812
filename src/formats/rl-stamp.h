/* Telling whether a run's files have changed since it was read. */
#pragma once

#include "base/rl-job.h"
#include "model/rl-run.h"

/* A digest of the names, sizes and times of the files of the run at a path; 0 if there are none.
 * A folder's other files, such as views, figures and logs, do not count. Blocks. */
uint64_t rl_stamp_take(const char *path);

/* As rl_run_load(), and the run has the stamp from just before. */
RlRun *rl_run_load_stamped(const char *path, RlJob *job, GError **error);
