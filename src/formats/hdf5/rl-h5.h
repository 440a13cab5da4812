/* What every use of libhdf5 shares: one caller at a time, no printed error stacks, errors in our
 * own words, and ids that close with their scope. Errors give the cause and leave out the path. */
#pragma once

#include "formats/rl-source.h"

#include <hdf5.h>

/* The group that holds a run in our own format. It is no part of the run's metadata. */
#define RL_H5_RUN_GROUP "rankline_run"

/* Any id that must be closed; negative for none. */
typedef hid_t RlH5Id;
void rl_h5_close(hid_t id);
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(RlH5Id, rl_h5_close, H5I_INVALID_HID)

/* Declare `g_autoptr(RlH5Lock) lock = rl_h5_lock();` before any id. A thread may take it twice. */
typedef struct RlH5Lock RlH5Lock;
RlH5Lock *rl_h5_lock(void);
void rl_h5_unlock(RlH5Lock *lock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlH5Lock, rl_h5_unlock)

/* Looks for the signature, also behind a user block. Needs no lock. */
gboolean rl_h5_recognize(const RlSource *source);

/* For reading, even while another program holds the file. */
hid_t rl_h5_open_file(const char *path, GError **error);

/* Call it with the running count of one object's attributes. The library visits those in
 * hash order, all over their heap, and its default cache then misses on nearly every one. */
void rl_h5_fit_cache(hid_t object, size_t n_entries);

/* Whether a name in a group is a hard link, so that opening it leads to no other file. */
gboolean rl_h5_has_child(hid_t group, const char *name);

/* Sets "WHAT: CAUSE" for the call that has just failed, and returns FALSE. WHAT may be NULL.
 * Any other call to the library in between, even one that closes an id, erases the cause.
 * What the system refused, as on a full disk, is a G_FILE_ERROR. */
gboolean rl_h5_fail(GError **error, const char *what);

/* Says that the file is cut short, and returns FALSE. */
gboolean rl_h5_fail_as_cut(GError **error);
