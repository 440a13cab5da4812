/* `diff` without `--attributes`. */
#pragma once

#include "analysis/rl-attribute-diff.h"
#include "cli/rl-cli.h"

/* Compares the two runs that the arguments name, and prints the result. It gives RL_EXIT_DIFFERENT
 * only if B is longer by more than max_percent, which may be infinite. */
RlExit rl_diff_timing_run(const RlCliArgs *args, const RlDiffOptions *options, double max_percent,
                          gboolean needs_waits, GError **error);
