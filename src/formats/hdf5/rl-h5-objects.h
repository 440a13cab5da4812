/* The objects of a file, outside RL_H5_RUN_GROUP, by the names that a depth-first walk over hard
 * links gives them. A group is entered once. The caller holds the lock. */
#pragma once

#include "base/rl-job.h"
#include "formats/hdf5/rl-h5.h"

typedef struct {
    uint64_t address;
    const char *first_path;
    const char *least_path;
    char *problem; /* Why what it holds could not be listed, or NULL. */
} RlH5Object;

typedef struct {
    char *path;
    const RlH5Object *object;
} RlH5Link;

typedef struct {
    GArray *links;          /* RlH5Link, in the order of the walk. The root is the first. */
    GHashTable *by_address; /* Private. */
} RlH5Objects;

/* Adds 1 to the atomic `n_steps` for every link. */
RlH5Objects *rl_h5_objects_new(hid_t file, RlJob *job, gint *n_steps, GError **error);
void rl_h5_objects_free(RlH5Objects *objects);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlH5Objects, rl_h5_objects_free)

/* NULL if the walk met no object there. */
const RlH5Object *rl_h5_objects_find(const RlH5Objects *objects, uint64_t address);
