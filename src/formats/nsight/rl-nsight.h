/* The HDF5 export of NVIDIA Nsight Systems. Each file is decoded in a child of its own, so one that
 * crashes libhdf5 does not take the other ranks with it. The run is built outside. */
#pragma once

#include "formats/nsight/rl-nsight-settings.h"
#include "model/rl-run.h"

/* In the guard's child, for an export that is opened by itself. */
gboolean rl_nsight_send(hid_t file, int fd, RlJob *job, GError **error);

/* Its run, given the sealed attributes that the guard read. */
RlRun *rl_nsight_receive(int fd, RlAttributes *settings, RlJob *job, GError **error);

/* Reads the exports among a folder's HDF5 files. Fails with RL_ERROR_NO_RUN if there is none. */
RlRun *rl_nsight_read_files(const GPtrArray *paths, RlJob *job, GError **error);
