/* Makes one run of the exports that belong to it. */
#pragma once

#include "formats/nsight/rl-nsight-part.h"

/* The share of a load that reading the files takes. */
#define RL_NSIGHT_READ_SHARE 0.5

/* Takes one part or more, on one clock and in the order of their ranks, and releases their rows. */
RlRun *rl_nsight_run_build(const GPtrArray *parts, RlBuilder *builder, RlJob *job, GError **error);
