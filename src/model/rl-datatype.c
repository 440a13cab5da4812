#include "model/rl-datatype.h"

#include "model/rl-value.h"

#include <string.h>

static RlDatatype *new_type(RlTypeClass type_class, size_t size, size_t slot_size) {
    RlDatatype *type = g_atomic_rc_box_new0(RlDatatype);
    type->type_class = type_class;
    type->size = size;
    type->slot_size = slot_size;
    return type;
}

static RlDatatype *new_ordered(RlTypeClass type_class, size_t size, RlByteOrder order) {
    RlDatatype *type = new_type(type_class, size, size);
    type->order = order;
    return type;
}

RlDatatype *rl_datatype_new_integer(size_t size, bool is_signed, RlByteOrder order) {
    g_return_val_if_fail(size > 0 && size <= RL_DATATYPE_MAX_NUMBER_SIZE, NULL);
    RlDatatype *type = new_ordered(RL_CLASS_INTEGER, size, order);
    type->is_signed = is_signed;
    return type;
}

RlDatatype *rl_datatype_new_float(RlFloatFormat format, size_t size, RlByteOrder order) {
    static const size_t least_sizes[] = {2, 4, 8, 10, 16};
    g_return_val_if_fail(size >= least_sizes[format] && size <= RL_DATATYPE_MAX_NUMBER_SIZE, NULL);
    RlDatatype *type = new_ordered(RL_CLASS_FLOAT, size, order);
    type->format = format;
    return type;
}

RlDatatype *rl_datatype_new_string(size_t size, RlPadding padding, bool is_utf8) {
    RlDatatype *type = new_type(RL_CLASS_STRING, size, size > 0 ? size : sizeof(RlSpan));
    type->padding = padding;
    type->is_utf8 = is_utf8;
    return type;
}

RlDatatype *rl_datatype_new_bitfield(size_t size, RlByteOrder order) {
    return new_ordered(RL_CLASS_BITFIELD, size, order);
}

RlDatatype *rl_datatype_new_opaque(size_t size, const char *tag) {
    RlDatatype *type = new_type(RL_CLASS_OPAQUE, size, size);
    type->tag = g_strdup(tag);
    return type;
}

RlDatatype *rl_datatype_new_time(size_t size, RlByteOrder order) {
    return new_ordered(RL_CLASS_TIME, size, order);
}

RlDatatype *rl_datatype_new_reference(void) {
    return new_type(RL_CLASS_REFERENCE, 0, sizeof(RlReferenceSlot));
}

RlDatatype *rl_datatype_new_region(void) {
    return new_type(RL_CLASS_REGION, 0, sizeof(RlReferenceSlot));
}

RlDatatype *rl_datatype_new_array(RlDatatype *base, const uint64_t *dims, size_t rank) {
    size_t n_items = 1;
    for (size_t i = 0; i < rank; i++)
        n_items *= dims[i];
    RlDatatype *type = new_type(RL_CLASS_ARRAY, n_items * base->size, n_items * base->slot_size);
    type->base = rl_datatype_ref(base);
    type->dims = g_memdup2(dims, rank * sizeof *dims);
    type->rank = rank;
    type->n_items = n_items;
    return type;
}

RlDatatype *rl_datatype_new_sequence(RlDatatype *base) {
    RlDatatype *type = new_type(RL_CLASS_SEQUENCE, 0, sizeof(RlSpan));
    type->base = rl_datatype_ref(base);
    return type;
}

static void clear_enumerator(gpointer data) { g_free(((RlEnumerator *)data)->name); }

RlDatatype *rl_datatype_new_enum(RlDatatype *integer) {
    g_return_val_if_fail(integer->type_class == RL_CLASS_INTEGER, NULL);
    g_return_val_if_fail(integer->size <= RL_DATATYPE_MAX_ENUM_SIZE, NULL);
    RlDatatype *type = new_ordered(RL_CLASS_ENUM, integer->size, integer->order);
    type->base = rl_datatype_ref(integer);
    type->enumerators = g_array_new(FALSE, FALSE, sizeof(RlEnumerator));
    g_array_set_clear_func(type->enumerators, clear_enumerator);
    type->lookup = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    return type;
}

void rl_datatype_add_enumerator(RlDatatype *type, const char *name, uint64_t value) {
    RlEnumerator entry = {g_strdup(name), value & (UINT64_MAX >> (64 - 8 * type->size))};
    g_array_append_val(type->enumerators, entry);
    g_hash_table_insert(type->lookup, g_memdup2(&entry.bits, sizeof entry.bits), entry.name);
}

const char *rl_datatype_find_enumerator(const RlDatatype *type, uint64_t bits) {
    return g_hash_table_lookup(type->lookup, &bits);
}

static void clear_member(gpointer data) {
    RlMember *member = data;
    g_free(member->name);
    rl_datatype_unref(member->type);
}

RlDatatype *rl_datatype_new_compound(size_t size) {
    RlDatatype *type = new_type(RL_CLASS_COMPOUND, size, 0);
    type->members = g_array_new(FALSE, FALSE, sizeof(RlMember));
    g_array_set_clear_func(type->members, clear_member);
    type->lookup = g_hash_table_new(g_str_hash, g_str_equal);
    return type;
}

void rl_datatype_add_member(RlDatatype *type, const char *name, RlDatatype *member, size_t offset,
                            size_t size) {
    g_return_if_fail(!rl_datatype_find_member(type, name));
    RlMember entry = {g_strdup(name), rl_datatype_ref(member), offset, size, type->slot_size};
    g_array_append_val(type->members, entry);
    g_hash_table_insert(type->lookup, entry.name, GUINT_TO_POINTER(type->members->len));
    type->slot_size += member->slot_size;
}

const RlMember *rl_datatype_find_member(const RlDatatype *type, const char *name) {
    guint ordinal = GPOINTER_TO_UINT(g_hash_table_lookup(type->lookup, name));
    return ordinal > 0 ? rl_datatype_get_member(type, ordinal - 1) : NULL;
}

bool rl_datatype_has_references(const RlDatatype *type) {
    for (guint i = 0; type->members && i < type->members->len; i++)
        if (rl_datatype_has_references(rl_datatype_get_member(type, i)->type))
            return true;
    return type->type_class == RL_CLASS_REFERENCE || type->type_class == RL_CLASS_REGION ||
           (type->base && rl_datatype_has_references(type->base));
}

RlDatatype *rl_datatype_ref(RlDatatype *type) { return g_atomic_rc_box_acquire(type); }

static void clear_type(gpointer data) {
    RlDatatype *type = data;
    g_free(type->tag);
    g_free(type->dims);
    g_clear_pointer(&type->base, rl_datatype_unref);
    g_clear_pointer(&type->lookup, g_hash_table_unref);
    g_clear_pointer(&type->members, g_array_unref);
    g_clear_pointer(&type->enumerators, g_array_unref);
}

void rl_datatype_unref(RlDatatype *type) { g_atomic_rc_box_release_full(type, clear_type); }

static bool members_equal(const RlDatatype *a, const RlDatatype *b) {
    if (a->members->len != b->members->len)
        return false;
    for (guint i = 0; i < a->members->len; i++) {
        const RlMember *x = rl_datatype_get_member(a, i), *y = rl_datatype_get_member(b, i);
        if (x->offset != y->offset || x->size != y->size || !g_str_equal(x->name, y->name) ||
            !rl_datatype_equal(x->type, y->type))
            return false;
    }
    return true;
}

static bool enumerators_equal(const RlDatatype *a, const RlDatatype *b) {
    if (a->enumerators->len != b->enumerators->len)
        return false;
    for (guint i = 0; i < a->enumerators->len; i++) {
        const RlEnumerator *x = &g_array_index(a->enumerators, RlEnumerator, i);
        const RlEnumerator *y = &g_array_index(b->enumerators, RlEnumerator, i);
        if (x->bits != y->bits || !g_str_equal(x->name, y->name))
            return false;
    }
    return true;
}

gboolean rl_datatype_equal(gconstpointer type_a, gconstpointer type_b) {
    const RlDatatype *a = type_a, *b = type_b;
    if (a == b)
        return TRUE;
    return a->type_class == b->type_class && a->size == b->size && a->order == b->order &&
           a->is_signed == b->is_signed && a->format == b->format && a->padding == b->padding &&
           a->is_utf8 == b->is_utf8 && g_strcmp0(a->tag, b->tag) == 0 && a->rank == b->rank &&
           (a->rank == 0 || memcmp(a->dims, b->dims, a->rank * sizeof *a->dims) == 0) &&
           (!a->base || rl_datatype_equal(a->base, b->base)) &&
           (!a->members || members_equal(a, b)) && (!a->enumerators || enumerators_equal(a, b));
}

guint rl_datatype_hash(gconstpointer data) {
    const RlDatatype *type = data;
    guint hash = (guint)type->size * 31 + type->type_class;
    if (type->tag)
        hash = hash * 31 + g_str_hash(type->tag);
    if (type->base)
        hash = hash * 31 + rl_datatype_hash(type->base);
    for (guint i = 0; type->members && i < type->members->len; i++)
        hash = hash * 31 + g_str_hash(rl_datatype_get_member(type, i)->name);
    for (guint i = 0; type->enumerators && i < type->enumerators->len; i++)
        hash = hash * 31 + g_str_hash(g_array_index(type->enumerators, RlEnumerator, i).name);
    return hash;
}
