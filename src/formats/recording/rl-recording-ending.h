/* What is left when the records end: for a run that died, where each rank stood and whom it waited
 * for. */
#pragma once

#include "formats/recording/rl-recording-rank.h"

void rl_recording_end(RlRecording *recording);
