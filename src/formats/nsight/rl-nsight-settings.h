/* An export has no HDF5 attributes. Its settings are rows of tables, and become attributes here. */
#pragma once

#include "base/rl-job.h"
#include "formats/hdf5/rl-h5.h"
#include "model/rl-attributes.h"

#define RL_NSIGHT_CAPTURE "/META_DATA_CAPTURE"
#define RL_NSIGHT_EXPORT "/META_DATA_EXPORT"

/* Both are for the guard's child. A table that is damaged leaves an unreadable attribute. */
gboolean rl_nsight_recognize(hid_t file);
void rl_nsight_settings_read(hid_t file, RlAttributes *attributes, RlJob *job);

/* Of a sealed set: 0 or "" unless the setting is there and of that type. */
int64_t rl_nsight_settings_get_number(const RlAttributes *settings, const char *object,
                                      const char *name);
char *rl_nsight_settings_dup_text(const RlAttributes *settings, const char *object,
                                  const char *name);

/* Adds the sealed settings of a run's first file as they are. Of any other file, it adds those that
 * differ from the first's, under a group named after the file's rank. */
void rl_nsight_settings_merge(RlAttributes *merged, const RlAttributes *first,
                              const RlAttributes *settings, int32_t rank);
