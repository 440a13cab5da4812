/* H5Lvisit() walks in the same order, but gives up at the first damaged object. */
#include "formats/hdf5/rl-h5-objects.h"

#include <string.h>

typedef struct {
    char *path;
    uint64_t address;
} Pending;

typedef struct {
    GArray *stack; /* Pending; the next is the last. */
    const char *parent;
    gint *n_steps;
} Walk;

static herr_t push_link(hid_t group G_GNUC_UNUSED, const char *name, const H5L_info_t *link,
                        void *data) {
    Walk *walk = data;
    g_atomic_int_inc(walk->n_steps);
    const bool is_root = walk->parent[1] == '\0';
    if (link->type != H5L_TYPE_HARD || (is_root && g_str_equal(name, RL_H5_RUN_GROUP)))
        return 0;
    /* Only damage gives such a name, and looking it up could lead through other links. */
    if (name[0] == '\0' || strchr(name, '/'))
        return -1;
    const Pending pending = {g_strconcat(is_root ? "" : walk->parent, "/", name, NULL),
                             link->u.address};
    g_array_append_val(walk->stack, pending);
    return 0;
}

static int compare_backwards(const void *a, const void *b) {
    return strcmp(((const Pending *)b)->path, ((const Pending *)a)->path);
}

static void enter(Walk *walk, hid_t id, RlH5Object *object) {
    const guint first = walk->stack->len;
    walk->parent = object->first_path;
    if (id < 0 || (H5Iget_type(id) == H5I_GROUP &&
                   H5Literate(id, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, push_link, walk) < 0)) {
        g_autoptr(GError) error = NULL;
        rl_h5_fail(&error, NULL);
        object->problem = g_strdup(error->message);
    }
    qsort(&g_array_index(walk->stack, Pending, first), walk->stack->len - first, sizeof(Pending),
          compare_backwards);
}

static void free_object(gpointer data) {
    g_free(((RlH5Object *)data)->problem);
    g_free(data);
}

static void clear_link(gpointer data) { g_free(((RlH5Link *)data)->path); }

RlH5Objects *rl_h5_objects_new(hid_t file, RlH5Visit visit, void *data, gint *n_steps,
                               GError **error) {
    H5O_info_t root;
    if (H5Oget_info2(file, &root, H5O_INFO_BASIC) < 0) {
        rl_h5_fail(error, NULL);
        return NULL;
    }
    g_autoptr(RlH5Objects) objects = g_new(RlH5Objects, 1);
    objects->links = g_array_new(FALSE, FALSE, sizeof(RlH5Link));
    g_array_set_clear_func(objects->links, clear_link);
    objects->by_address = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_object);
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(Pending));
    g_array_append_vals(stack, &(Pending){g_strdup("/"), root.addr}, 1);
    Walk walk = {stack, NULL, n_steps};
    for (bool goes_on = true; goes_on && stack->len > 0;) {
        const Pending next = g_array_index(stack, Pending, stack->len - 1);
        g_array_set_size(stack, stack->len - 1);
        RlH5Object *object = g_hash_table_lookup(objects->by_address, &next.address);
        /* By address, since a path would be followed from the root again for every object. */
        g_auto(RlH5Id) id = H5Oopen_by_addr(file, next.address);
        if (!object) {
            object = g_new(RlH5Object, 1);
            *object = (RlH5Object){next.address, next.path, next.path, NULL};
            g_hash_table_insert(objects->by_address, &object->address, object);
            enter(&walk, id, object);
        } else if (strcmp(next.path, object->least_path) < 0) {
            object->least_path = next.path;
        }
        const RlH5Link link = {next.path, object};
        g_array_append_val(objects->links, link);
        goes_on = visit(&link, id, data);
        g_atomic_int_inc(n_steps);
    }
    for (guint i = 0; i < stack->len; i++)
        g_free(g_array_index(stack, Pending, i).path);
    return g_steal_pointer(&objects);
}

void rl_h5_objects_free(RlH5Objects *objects) {
    g_array_unref(objects->links);
    g_hash_table_unref(objects->by_address);
    g_free(objects);
}

const RlH5Object *rl_h5_objects_find(const RlH5Objects *objects, uint64_t address) {
    return g_hash_table_lookup(objects->by_address, &address);
}
