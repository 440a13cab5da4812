#pragma once

#include "base/rl-job.h"
#include "model/rl-run.h"

/* Reads one merged log, or the per-rank files of one run. */
RlRun *rl_clog2_read_records(const char *const *paths, size_t n_paths, gboolean is_per_rank,
                             RlJob *job, GError **error);
