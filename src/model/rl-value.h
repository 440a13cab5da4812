/* How an attribute's items lie in memory.
 *
 * An attribute's data is one unaligned block that starts with a slot for each item, in row-major
 * order. The slot of a number, enum, bitfield, opaque value, time or fixed string is its stored
 * bytes. That of a compound or an array is its parts' slots, without gaps. Whatever varies in
 * length lies later in the block, and its slot points there by offset. So a block can be copied,
 * and a plain array of numbers is already one. */
#pragma once

#include "model/rl-datatype.h"

/* The slot of a variable string (bytes) or a sequence (slots of its base). */
typedef struct {
    uint64_t offset;
    uint64_t count;
} RlSpan;

typedef enum { RL_TARGET_NULL, RL_TARGET_DANGLING, RL_TARGET_OBJECT } RlTarget;
typedef enum { RL_SELECT_NONE, RL_SELECT_ALL, RL_SELECT_POINTS, RL_SELECT_BLOCKS } RlSelectionKind;

typedef struct {
    RlSpan path;
    RlSpan coordinates;
    uint32_t rank;
    uint16_t target;
    uint16_t selection;
} RlReferenceSlot;

/* An object reference, or with a selection a region reference. */
typedef struct {
    RlTarget target;
    const char *path; /* Empty unless the target is an object. */
    RlSelectionKind selection;
    uint32_t rank;
    /* Unaligned uint64_t: rank of them for a point; for a block its first corner, then its last. */
    const void *coordinates;
    size_t n_coordinates;
} RlReference;

/* One item. It borrows from the attribute. */
typedef struct {
    const RlDatatype *type;
    const uint8_t *slot;
    const uint8_t *block;
} RlValue;

/* Array, sequence. */
size_t rl_value_get_n_items(RlValue value);
RlValue rl_value_get_item(RlValue value, size_t index);

static inline RlValue rl_value_get_member(RlValue value, const RlMember *member) {
    return (RlValue){member->type, value.slot + member->slot_offset, value.block};
}

/* A string's text without its padding. It is not terminated, and may hold NULs. */
const char *rl_value_get_text(RlValue value, size_t *length);

/* A byte of a number, enum or bitfield, counted from the least significant; 0 past its size. */
static inline uint8_t rl_value_get_byte(RlValue value, size_t index) {
    size_t size = value.type->size;
    if (index >= size)
        return 0;
    return value.slot[value.type->order == RL_ORDER_BIG ? size - 1 - index : index];
}

/* An enum's name, or NULL if its value has none. */
const char *rl_value_get_enum_name(RlValue value);

RlReference rl_value_get_reference(RlValue value);

/* A block is built in a GString. Places in it are offsets, because it moves as it grows.
 * This appends zeroed slots, which read as 0, empty or null, and returns the first's offset. */
size_t rl_block_append_slots(GString *block, const RlDatatype *type, size_t count);

/* Fills the slot of a variable string. */
void rl_block_set_text(GString *block, size_t slot, const char *bytes, size_t length);

/* Fills the slot of a sequence. Returns the offset of its items, for the caller to fill. */
size_t rl_block_set_sequence(GString *block, size_t slot, const RlDatatype *base, size_t count);

void rl_block_set_reference(GString *block, size_t slot, const RlReference *reference);
