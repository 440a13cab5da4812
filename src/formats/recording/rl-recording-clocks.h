#pragma once

#include "formats/recording/rl-recording-rank.h"

/* Sets each rank's clock from the readings. Zero is when the first rank entered MPI_Init. */
/* Returns a warning, or NULL. */
const char *rl_recording_set_clocks(RlRecording *recording);
