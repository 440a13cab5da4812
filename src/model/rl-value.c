#include "model/rl-value.h"

#include <string.h>

static RlSpan read_span(RlValue value) {
    RlSpan span;
    memcpy(&span, value.slot, sizeof span);
    return span;
}

size_t rl_value_get_n_items(RlValue value) {
    return value.type->type_class == RL_CLASS_ARRAY ? value.type->n_items : read_span(value).count;
}

RlValue rl_value_get_item(RlValue value, size_t index) {
    const RlDatatype *base = value.type->base;
    const uint8_t *first = value.type->type_class == RL_CLASS_ARRAY
                               ? value.slot
                               : value.block + read_span(value).offset;
    return (RlValue){base, first + index * base->slot_size, value.block};
}

const char *rl_value_get_text(RlValue value, size_t *length) {
    const RlDatatype *type = value.type;
    if (type->size == 0) {
        RlSpan span = read_span(value);
        *length = span.count;
        return (const char *)value.block + span.offset;
    }
    const char *text = (const char *)value.slot;
    size_t end = type->padding == RL_PAD_NULL_TERMINATED ? strnlen(text, type->size) : type->size;
    while (end > 0 &&
           (text[end - 1] == '\0' || (text[end - 1] == ' ' && type->padding == RL_PAD_SPACES)))
        end--;
    *length = end;
    return text;
}

const char *rl_value_get_enum_name(RlValue value) {
    uint64_t bits = 0;
    for (size_t i = value.type->size; i-- > 0;)
        bits = bits << 8 | rl_value_get_byte(value, i);
    return rl_datatype_find_enumerator(value.type, bits);
}

RlReference rl_value_get_reference(RlValue value) {
    RlReferenceSlot slot;
    memcpy(&slot, value.slot, sizeof slot);
    return (RlReference){
        .target = slot.target,
        .path = slot.target == RL_TARGET_OBJECT ? (const char *)value.block + slot.path.offset : "",
        .selection = slot.selection,
        .rank = slot.rank,
        .coordinates = value.block + slot.coordinates.offset,
        .n_coordinates = slot.coordinates.count,
    };
}

size_t rl_block_append_slots(GString *block, const RlDatatype *type, size_t count) {
    size_t offset = block->len;
    g_string_set_size(block, offset + count * type->slot_size);
    memset(block->str + offset, 0, block->len - offset);
    return offset;
}

static RlSpan append_items(GString *block, const void *items, size_t count, size_t item_size) {
    RlSpan span = {block->len, count};
    g_string_append_len(block, items, (gssize)(count * item_size));
    return span;
}

void rl_block_set_text(GString *block, size_t slot, const char *bytes, size_t length) {
    RlSpan span = append_items(block, bytes, length, 1);
    memcpy(block->str + slot, &span, sizeof span);
}

size_t rl_block_set_sequence(GString *block, size_t slot, const RlDatatype *base, size_t count) {
    RlSpan span = {rl_block_append_slots(block, base, count), count};
    memcpy(block->str + slot, &span, sizeof span);
    return span.offset;
}

void rl_block_set_reference(GString *block, size_t slot, const RlReference *reference) {
    RlReferenceSlot filled = {
        .rank = reference->rank,
        .target = (uint16_t)reference->target,
        .selection = (uint16_t)reference->selection,
    };
    if (reference->target == RL_TARGET_OBJECT)
        filled.path = append_items(block, reference->path, strlen(reference->path) + 1, 1);
    filled.coordinates =
        append_items(block, reference->coordinates, reference->n_coordinates, sizeof(uint64_t));
    memcpy(block->str + slot, &filled, sizeof filled);
}
