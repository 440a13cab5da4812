/* Shows the progress of work that takes over a second, if standard error is a terminal. */
#pragma once

#include "base/rl-job.h"

typedef struct RlProgress RlProgress;

RlProgress *rl_progress_start(const char *path);
RlJob *rl_progress_get_job(RlProgress *progress);

/* Wipes the line, and frees the progress. */
void rl_progress_stop(RlProgress *progress);
