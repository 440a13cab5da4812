/* The objects of a file, outside RL_H5_RUN_GROUP, by the names that a depth-first walk over hard
 * links gives them. A group is entered once. The caller holds the lock. */
#pragma once

#include "formats/hdf5/rl-h5.h"

typedef struct {
    uint64_t address;
    const char *first_path;
    const char *least_path;
    char *problem; /* Why it could not be opened or its links listed, or NULL. */
} RlH5Object;

typedef struct {
    char *path;
    const RlH5Object *object;
} RlH5Link;

typedef struct {
    GArray *links;          /* RlH5Link, in the order of the walk. The root is the first. */
    GHashTable *by_address; /* Private. */
} RlH5Objects;

/* Called for each link, with its object open or else a negative id. Returns whether to go on. */
typedef bool (*RlH5Visit)(const RlH5Link *link, hid_t object, void *data);

/* Walks the file. Adds 1 to the atomic `n_steps` for every link. */
RlH5Objects *rl_h5_objects_new(hid_t file, RlH5Visit visit, void *data, gint *n_steps,
                               GError **error);
void rl_h5_objects_free(RlH5Objects *objects);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlH5Objects, rl_h5_objects_free)

/* NULL if the walk met no object there. */
const RlH5Object *rl_h5_objects_find(const RlH5Objects *objects, uint64_t address);
