#pragma once

#include "fuzz.h"
#include "rl-test-clog.h"

/* An ended log of three ranks with every kind of record, in which rank 2 works for work_ns a step.
 */
RlTestClog *rl_fuzz_new_log(RlTestClogOptions options, int32_t n_steps, int64_t work_ns);
