/* Where a compound's members and padding lie in the file. */
#pragma once

#include "model/rl-datatype.h"

typedef struct {
    const RlMember *member; /* NULL for a gap. */
    size_t offset;
    size_t size;
    bool is_changed; /* The other compound has no such member or gap at this offset and size. */
} RlLayoutLine;

/* The compound that a type is, or holds through arrays and sequences; otherwise NULL. */
const RlDatatype *rl_layout_find_compound(const RlDatatype *type);

/* A new array of RlLayoutLine by offset, with a line for every gap. `other` may be NULL. */
GArray *rl_layout_list_lines(const RlDatatype *compound, const RlDatatype *other);
