/* The files that runs have mapped, which other programs may overwrite in place. */
#pragma once

#include "formats/rl-source.h"
#include "model/rl-run.h"

/* The whole file, for a run's storage. NULL if it cannot be mapped. */
GBytes *rl_mapping_new(const RlSource *source);

/* From now on, a mapping whose file was cut short turns to zeros instead of raising SIGBUS. */
void rl_mapping_survive_faults(void);

/* Fails if the run's mapped file has been written to. Its columns are then zeros for good. */
gboolean rl_mapping_check_run(const RlRun *run, GError **error);
