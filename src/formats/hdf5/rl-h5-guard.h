/* libhdf5 trusts what it reads where the format has no checksums, so a damaged file can crash it or
 * send it round a loop. Here a child process takes that risk. */
#pragma once

#include "base/rl-job.h"
#include "model/rl-attributes.h"

/* As rl_h5_read_attributes(), from a path. Call it before opening a foreign file: once it has
 * succeeded, the library has survived the file's groups, object headers and attributes, though not
 * the contents of its datasets. Any thread may call it, with the lock or without. */
gboolean rl_h5_guard_read_attributes(const char *path, RlAttributes *attributes, RlJob *job,
                                     GError **error);
