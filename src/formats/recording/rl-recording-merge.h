#pragma once

#include "base/rl-job.h"
#include "model/rl-run.h"

/* Makes a run of one job's RlRecordingPart, which come by rising rank. `warnings` are lines to add.
 * Its memory depends on the ranks and on the messages in flight, not on the length of the run. */
RlRun *rl_recording_merge(const GPtrArray *parts, const GPtrArray *warnings, RlJob *job,
                          GError **error);
