/* libhdf5 trusts what it reads where the format has no checksums, so a damaged file can crash it or
 * send it round a loop. Here a child process takes that risk. */
#pragma once

#include "base/rl-job.h"
#include "formats/hdf5/rl-h5.h"
#include "model/rl-attributes.h"

/* As rl_h5_read_attributes(), from a path, and with the settings of an Nsight export. Call it
 * before opening a foreign file: once it has succeeded, the library has survived the file's groups,
 * object headers and attributes, though not the contents of its datasets. Any thread may call it,
 * with the lock or without. */
gboolean rl_h5_guard_read_attributes(const char *path, RlAttributes *attributes, RlJob *job,
                                     GError **error);

/* Runs in the child, so it can hand its result back only through a file. It must report often,
 * and its job starts at the caller's share. */
typedef gboolean (*RlH5Work)(hid_t file, gpointer data, RlJob *job, GError **error);

/* The same, and then more work on the open file, which may take time and memory to suit its size.
 * Here a file that is cut short opens too, and the work must fail if it can make nothing of it. */
gboolean rl_h5_guard_read(const char *path, RlAttributes *attributes, RlH5Work work, gpointer data,
                          RlJob *job, GError **error);

/* In the child, around a part of the file that the rest can do without. If the child dies in there,
 * another starts over, and for that one entering fails. The name is static. */
gboolean rl_h5_guard_enter_part(const char *name, GError **error);
void rl_h5_guard_leave_part(void);

/* In the child. */
gboolean rl_h5_guard_is_file_cut(void);
