/* A file's attributes, to and from the model. The caller holds the lock. */
#pragma once

#include "base/rl-job.h"
#include "formats/hdf5/rl-h5.h"
#include "model/rl-attributes.h"

#define RL_H5_WHOLE_OBJECT "*"

/* Bytes of values in memory. A larger attribute is unreadable; a larger total is an error. */
#define RL_H5_MAX_ATTRIBUTE_SIZE ((size_t)256 << 20)
#define RL_H5_MAX_ATTRIBUTES_SIZE ((size_t)1 << 30)

/* Adds those of every object outside RL_H5_RUN_GROUP to an unsealed set. One that cannot be read
 * is added as unreadable; so is, under the name RL_H5_WHOLE_OBJECT, an object whose attributes or
 * links cannot be listed. The job, which may be NULL, is for cancelling.
 * A damaged file can crash the library: see rl-h5-guard.h. */
gboolean rl_h5_read_attributes(hid_t file, RlAttributes *attributes, RlJob *job, GError **error);

/* The same, adding 1 to the atomic `n_steps` for every link and attribute, as a sign of life. */
gboolean rl_h5_read_attributes_counting(hid_t file, RlAttributes *attributes, RlJob *job,
                                        gint *n_steps, GError **error);

/* Writes a sealed set into a new file so that it reads back the same, in type and shape too.
 * Appends to `left_out` one line for each attribute that cannot be stored. The objects that it
 * makes have no timestamps; the root's are up to the file's creation properties. */
gboolean rl_h5_write_attributes(hid_t file, const RlAttributes *attributes, GPtrArray *left_out,
                                RlJob *job, GError **error);
