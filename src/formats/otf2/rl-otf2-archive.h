#pragma once

#include "base/rl-job.h"
#include "model/rl-run.h"

#define RL_OTF2_SUFFIX ".otf2"

/* Only in a build with RL_HAVE_OTF2. The anchor's name has the suffix. */
RlRun *rl_otf2_archive_read(const char *anchor, RlJob *job, GError **error);
