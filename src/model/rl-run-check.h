/* Checks a run whose columns came from a file. Each gives the name of the table at fault, or NULL.
 */
#pragma once

#include "model/rl-run.h"

/* What the rest of the program relies on to stay within the columns. It reads little of them. */
const char *rl_run_check_extents(const RlRun *run);

/* Whether the drawables make sense. It reads them all, and needs sound extents. */
const char *rl_run_check_values(const RlRun *run);
