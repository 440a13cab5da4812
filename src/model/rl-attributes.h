/* A run's metadata: typed values on a tree of object paths such as "/" and "/header".
 *
 * One thread adds to a set and seals it. After that it never changes and any thread may read it.
 * Paths and names are arbitrary bytes. Whatever is added is copied. */
#pragma once

#include "model/rl-value.h"

typedef struct {
    bool is_null;
    size_t rank; /* 0 for a scalar and for the null shape. */
    const uint64_t *dims;
} RlShape;

#define RL_SHAPE_SCALAR ((RlShape){.is_null = false})
#define RL_SHAPE_NULL ((RlShape){.is_null = true})

size_t rl_shape_count_items(RlShape shape);

typedef struct {
    const char *object;
    const char *name;
    const char *problem; /* Why it could not be read, or NULL. If set, nothing below is. */
    const RlDatatype *type;
    RlShape shape;
    const uint8_t *block; /* See rl-value.h. */
    size_t block_size;
} RlAttribute;

static inline RlValue rl_attribute_get_item(const RlAttribute *attribute, size_t index) {
    return (RlValue){attribute->type, attribute->block + index * attribute->type->slot_size,
                     attribute->block};
}

/* The order of a sealed set: by object and then by name, as strcmp() has them. */
int rl_attribute_compare_keys(const RlAttribute *a, const RlAttribute *b);

typedef struct RlAttributes RlAttributes;

RlAttributes *rl_attributes_new(void);
RlAttributes *rl_attributes_ref(RlAttributes *attributes);
void rl_attributes_unref(RlAttributes *attributes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlAttributes, rl_attributes_unref)

/* Scalars: an int64, a float64 and a variable string. */
void rl_attributes_add_int(RlAttributes *attributes, const char *object, const char *name,
                           int64_t value);
void rl_attributes_add_double(RlAttributes *attributes, const char *object, const char *name,
                              double value);
void rl_attributes_add_text(RlAttributes *attributes, const char *object, const char *name,
                            const char *bytes);

/* Any attribute. The block holds at least a slot for each item of the shape. */
void rl_attributes_add(RlAttributes *attributes, const char *object, const char *name,
                       const RlDatatype *type, RlShape shape, const void *block, size_t block_size);

/* An attribute that is there but could not be read. The problem is a phrase for people. */
void rl_attributes_add_unreadable(RlAttributes *attributes, const char *object, const char *name,
                                  const char *problem);

/* One name of an object. A walk lists what a group holds under the group's first name alone, so it
 * takes these to tell what a path through another name leads to. */
typedef struct {
    const char *path;
    const char *first_path; /* The same pointer as path, unless this is a second name. */
} RlObjectName;

/* Optional, for sets that come from a file with links. A parent is added before its children. */
void rl_attributes_add_object(RlAttributes *attributes, const char *path, const char *first_path);
size_t rl_attributes_get_n_objects(const RlAttributes *attributes);
const RlObjectName *rl_attributes_get_object(const RlAttributes *attributes, size_t index);
bool rl_attributes_has_aliases(const RlAttributes *attributes);

/* The first name of the added object that a path leads to, or NULL. */
const char *rl_attributes_resolve(const RlAttributes *attributes, const char *path);

/* Sorts the set. Of two attributes with one object and name, the later stays. */
void rl_attributes_seal(RlAttributes *attributes);

size_t rl_attributes_get_count(const RlAttributes *attributes);

/* These need a sealed set, and lend for as long as it lives. _find returns NULL for none. */
const RlAttribute *rl_attributes_get(const RlAttributes *attributes, size_t index);
const RlAttribute *rl_attributes_find(const RlAttributes *attributes, const char *object,
                                      const char *name);

/* The index of an object's first attribute, and how many it has. */
size_t rl_attributes_find_object(const RlAttributes *attributes, const char *object, size_t *count);
