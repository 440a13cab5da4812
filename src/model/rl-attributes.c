#include "model/rl-attributes.h"

#include <stdlib.h>
#include <string.h>

#define CHUNK_SIZE 16384

/* Paths, types and dimensions repeat, so each is kept once. */
struct RlAttributes {
    GArray *items;       /* RlAttribute. */
    GStringChunk *bytes; /* Paths, names, problems and blocks. */
    GHashTable *types;
    GHashTable *dims;        /* GBytes. */
    GArray *objects;         /* RlObjectName. */
    GHashTable *first_paths; /* By path. */
    bool has_aliases;
    bool is_sealed;
};

size_t rl_shape_count_items(RlShape shape) {
    size_t count = shape.is_null ? 0 : 1;
    for (size_t i = 0; i < shape.rank; i++)
        count *= shape.dims[i];
    return count;
}

int rl_attribute_compare_keys(const RlAttribute *a, const RlAttribute *b) {
    int order = a->object == b->object ? 0 : strcmp(a->object, b->object);
    return order != 0 ? order : strcmp(a->name, b->name);
}

static int compare_items(const void *a, const void *b) { return rl_attribute_compare_keys(a, b); }

RlAttributes *rl_attributes_new(void) {
    RlAttributes *attributes = g_atomic_rc_box_new0(RlAttributes);
    attributes->items = g_array_new(FALSE, FALSE, sizeof(RlAttribute));
    attributes->bytes = g_string_chunk_new(CHUNK_SIZE);
    attributes->types = g_hash_table_new_full(rl_datatype_hash, rl_datatype_equal,
                                              (GDestroyNotify)rl_datatype_unref, NULL);
    attributes->dims =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    attributes->objects = g_array_new(FALSE, FALSE, sizeof(RlObjectName));
    attributes->first_paths = g_hash_table_new(g_str_hash, g_str_equal);
    return attributes;
}

RlAttributes *rl_attributes_ref(RlAttributes *attributes) {
    return g_atomic_rc_box_acquire(attributes);
}

static void clear_attributes(gpointer data) {
    RlAttributes *attributes = data;
    g_array_unref(attributes->items);
    g_string_chunk_free(attributes->bytes);
    g_hash_table_unref(attributes->types);
    g_hash_table_unref(attributes->dims);
    g_array_unref(attributes->objects);
    g_hash_table_unref(attributes->first_paths);
}

void rl_attributes_unref(RlAttributes *attributes) {
    g_atomic_rc_box_release_full(attributes, clear_attributes);
}

static const RlDatatype *intern_type(RlAttributes *attributes, const RlDatatype *type) {
    const RlDatatype *known = g_hash_table_lookup(attributes->types, type);
    if (known)
        return known;
    g_hash_table_add(attributes->types, rl_datatype_ref((RlDatatype *)type));
    return type;
}

static const uint64_t *intern_dims(RlAttributes *attributes, RlShape shape) {
    if (shape.rank == 0)
        return NULL;
    g_autoptr(GBytes) dims = g_bytes_new(shape.dims, shape.rank * sizeof *shape.dims);
    if (!g_hash_table_contains(attributes->dims, dims))
        g_hash_table_add(attributes->dims, g_bytes_ref(dims));
    return g_bytes_get_data(g_hash_table_lookup(attributes->dims, dims), NULL);
}

static void append(RlAttributes *attributes, const char *object, const char *name,
                   RlAttribute item) {
    g_return_if_fail(!attributes->is_sealed);
    item.object = g_string_chunk_insert_const(attributes->bytes, object);
    item.name = g_string_chunk_insert(attributes->bytes, name);
    g_array_append_val(attributes->items, item);
}

void rl_attributes_add(RlAttributes *attributes, const char *object, const char *name,
                       const RlDatatype *type, RlShape shape, const void *block,
                       size_t block_size) {
    g_return_if_fail(block_size >= rl_shape_count_items(shape) * type->slot_size);
    shape.dims = intern_dims(attributes, shape);
    const char *copy = block_size > 0
                           ? g_string_chunk_insert_len(attributes->bytes, block, (gssize)block_size)
                           : "";
    append(attributes, object, name,
           (RlAttribute){.type = intern_type(attributes, type),
                         .shape = shape,
                         .block = (const uint8_t *)copy,
                         .block_size = block_size});
}

void rl_attributes_add_unreadable(RlAttributes *attributes, const char *object, const char *name,
                                  const char *problem) {
    append(attributes, object, name,
           (RlAttribute){.problem = g_string_chunk_insert_const(attributes->bytes, problem)});
}

void rl_attributes_add_int(RlAttributes *attributes, const char *object, const char *name,
                           int64_t value) {
    g_autoptr(RlDatatype) type = rl_datatype_new_integer(sizeof value, true, RL_ORDER_NATIVE);
    rl_attributes_add(attributes, object, name, type, RL_SHAPE_SCALAR, &value, sizeof value);
}

void rl_attributes_add_double(RlAttributes *attributes, const char *object, const char *name,
                              double value) {
    g_autoptr(RlDatatype) type =
        rl_datatype_new_float(RL_FLOAT_DOUBLE, sizeof value, RL_ORDER_NATIVE);
    rl_attributes_add(attributes, object, name, type, RL_SHAPE_SCALAR, &value, sizeof value);
}

void rl_attributes_add_text(RlAttributes *attributes, const char *object, const char *name,
                            const char *bytes) {
    g_autoptr(RlDatatype) type = rl_datatype_new_string(0, RL_PAD_NULL_TERMINATED, true);
    g_autoptr(GString) block = g_string_new(NULL);
    rl_block_set_text(block, rl_block_append_slots(block, type, 1), bytes, strlen(bytes));
    rl_attributes_add(attributes, object, name, type, RL_SHAPE_SCALAR, block->str, block->len);
}

void rl_attributes_add_object(RlAttributes *attributes, const char *path, const char *first_path) {
    g_return_if_fail(!attributes->is_sealed);
    char *name = g_string_chunk_insert_const(attributes->bytes, path);
    char *first = g_string_chunk_insert_const(attributes->bytes, first_path);
    if (g_hash_table_contains(attributes->first_paths, name))
        return;
    g_hash_table_insert(attributes->first_paths, name, first);
    g_array_append_vals(attributes->objects, &(RlObjectName){name, first}, 1);
    attributes->has_aliases |= name != first;
}

size_t rl_attributes_get_n_objects(const RlAttributes *attributes) {
    return attributes->objects->len;
}

const RlObjectName *rl_attributes_get_object(const RlAttributes *attributes, size_t index) {
    g_assert(index < attributes->objects->len);
    return &g_array_index(attributes->objects, RlObjectName, index);
}

bool rl_attributes_has_aliases(const RlAttributes *attributes) { return attributes->has_aliases; }

const char *rl_attributes_resolve(const RlAttributes *attributes, const char *path) {
    const char *found = g_hash_table_lookup(attributes->first_paths, path);
    if (found || !attributes->has_aliases || path[0] != '/')
        return found;
    g_auto(GStrv) steps = g_strsplit(path + 1, "/", -1);
    found = "/";
    for (GStrv step = steps; *step && found; step++) {
        g_autofree char *next = g_strconcat(found[1] ? found : "", "/", *step, NULL);
        found = g_hash_table_lookup(attributes->first_paths, next);
    }
    return found;
}

void rl_attributes_seal(RlAttributes *attributes) {
    if (attributes->is_sealed)
        return;
    /* The sort is stable, so the last of equal keys is the one added last. */
    g_array_sort(attributes->items, compare_items);
    RlAttribute *items = (RlAttribute *)attributes->items->data;
    guint count = attributes->items->len, n_kept = 0;
    for (guint i = 0; i < count; i++) {
        if (i + 1 == count || rl_attribute_compare_keys(&items[i], &items[i + 1]) != 0)
            items[n_kept++] = items[i];
    }
    g_array_set_size(attributes->items, n_kept);
    attributes->is_sealed = true;
}

size_t rl_attributes_get_count(const RlAttributes *attributes) { return attributes->items->len; }

const RlAttribute *rl_attributes_get(const RlAttributes *attributes, size_t index) {
    g_assert(attributes->is_sealed && index < attributes->items->len);
    return &g_array_index(attributes->items, RlAttribute, index);
}

const RlAttribute *rl_attributes_find(const RlAttributes *attributes, const char *object,
                                      const char *name) {
    g_assert(attributes->is_sealed);
    if (attributes->items->len == 0)
        return NULL;
    const RlAttribute key = {.object = object, .name = name};
    return bsearch(&key, attributes->items->data, attributes->items->len, sizeof key,
                   compare_items);
}

size_t rl_attributes_find_object(const RlAttributes *attributes, const char *object,
                                 size_t *count) {
    const size_t n_items = attributes->items->len;
    size_t first = 0;
    for (size_t end = n_items; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (strcmp(rl_attributes_get(attributes, middle)->object, object) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    *count = 0;
    while (first + *count < n_items &&
           g_str_equal(rl_attributes_get(attributes, first + *count)->object, object))
        ++*count;
    return first;
}
