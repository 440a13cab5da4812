/* Turns what each rank recorded of itself into the run's attributes. */
#pragma once

#include "formats/recording/rl-recording-rank.h"

typedef struct RlRecordingSettings RlRecordingSettings;

RlRecordingSettings *rl_recording_settings_new(RlAttributes *attributes);
void rl_recording_settings_free(RlRecordingSettings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlRecordingSettings, rl_recording_settings_free)

/* Ranks come in rising order. The texts are those of the record. */
void rl_recording_settings_add(RlRecordingSettings *settings, int32_t rank,
                               const char *const texts[3], RlJob *job);

/* The header is the lowest rank's. */
void rl_recording_settings_finish(RlRecordingSettings *settings, const RlPartHeader *header);
