/* Makes drawables of a rank's records, once all ranks have been surveyed. */
#pragma once

#include "formats/recording/rl-recording-rank.h"

void rl_recording_add_record(RlRecording *recording, RlRecordingRank *rank, const RlPartHead *head);
