/* Records the programs of programs/, and looks at what came of it. Any failure ends the test. */
#pragma once

#include "rl-test-files.h"
#include "rl-test-program.h"
#include "rl-test-run.h"

/* A line of sh, in which `record ARGS` writes run.h5, and `on N ARGS` records a scenario. */
RlTestResult *run_script(RlTestFolder *folder, const char *script);

/* Its run.h5, after it has ended with this status, or for -1 with any failure. */
RlRun *record_in(RlTestFolder *folder, const char *script, int status);
RlRun *record(const char *script, int status);

/* Holds every arrow to the rule in programs/scenario.h. */
void assert_arrows(const RlRun *run, size_t n);

size_t count_states(const RlRun *run, int32_t rank, const char *name);

/* As for people; NULL if there is none. */
char *dup_attribute(const RlRun *run, const char *object, const char *name);
