/* `diff --attributes`. */
#pragma once

#include "analysis/rl-attribute-diff.h"
#include "cli/rl-cli.h"

/* Compares two HDF5 files, or runs of any format, and prints the result. Attributes that cannot be
 * read are named on standard error, and give RL_EXIT_ERROR with the error unset. */
RlExit rl_diff_attributes_run(const char *path_a, const char *path_b, const RlDiffOptions *options,
                              RlOutputFormat format, GError **error);
