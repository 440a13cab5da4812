/* A run in our own indexed HDF5 format. */
#pragma once

#include "base/rl-job.h"
#include "formats/hdf5/rl-h5.h"
#include "model/rl-run.h"

/* Reads all but the attributes into a new run. Large files are mapped where their layout allows.
 * The caller holds the lock, and adds the path to an error. */
gboolean rl_stored_read(hid_t file, const RlSource *source, RlRun *run, RlJob *job, GError **error);

/* Hand a run, without its attributes, from a child process to its parent through an empty file: the
 * same tables one after another, each behind its length. Errors leave out the path. */
gboolean rl_stored_send(const RlRun *run, int fd, RlJob *job, GError **error);
gboolean rl_stored_receive(int fd, RlRun *run, GError **error);

/* Fails unless the name ends as an HDF5 file's does, which keeps a slip from replacing a trace. */
gboolean rl_stored_check_path(const char *path, GError **error);

/* Writes the file whole or not at all, and never over the run's own. Appends to `left_out` a line
 * for each attribute that cannot be stored. Errors name the path. */
gboolean rl_stored_write(const RlRun *run, const char *path, GPtrArray *left_out, RlJob *job,
                         GError **error);
