#include "formats/hdf5/rl-h5-datatype.h"

#include "base/rl-error.h"
#include "formats/hdf5/rl-h5-attributes.h"

#include <glib/gi18n.h>
#include <string.h>

enum { MAX_DEPTH = 32 };

typedef struct {
    size_t n_bits, exponent_bits, mantissa_bits, bias;
    H5T_norm_t norm;
} FloatLayout;

static const FloatLayout float_layouts[] = {
    [RL_FLOAT_HALF] = {16, 5, 10, 15, H5T_NORM_IMPLIED},
    [RL_FLOAT_SINGLE] = {32, 8, 23, 127, H5T_NORM_IMPLIED},
    [RL_FLOAT_DOUBLE] = {64, 11, 52, 1023, H5T_NORM_IMPLIED},
    [RL_FLOAT_EXTENDED] = {80, 15, 64, 16383, H5T_NORM_NONE},
    [RL_FLOAT_QUAD] = {128, 15, 112, 16383, H5T_NORM_IMPLIED},
};

static const H5T_str_t paddings[] = {
    [RL_PAD_NULL_TERMINATED] = H5T_STR_NULLTERM,
    [RL_PAD_NULLS] = H5T_STR_NULLPAD,
    [RL_PAD_SPACES] = H5T_STR_SPACEPAD,
};

/* A string that the library allocated. */
typedef char LibraryText;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LibraryText, H5free_memory)

size_t rl_h5_datatype_get_buffer_size(const RlDatatype *type) {
    switch (type->type_class) {
    case RL_CLASS_STRING:
        return type->size > 0 ? type->size : sizeof(char *);
    case RL_CLASS_ARRAY:
        return type->n_items * rl_h5_datatype_get_buffer_size(type->base);
    case RL_CLASS_SEQUENCE:
        return sizeof(hvl_t);
    case RL_CLASS_REFERENCE:
        return sizeof(hobj_ref_t);
    case RL_CLASS_REGION:
        return sizeof(hdset_reg_ref_t);
    default:
        return type->size;
    }
}

typedef struct {
    bool is_converted;
    int depth;
    const char *problem; /* NULL for damage. */
} Reading;

static RlDatatype *read_type(Reading *reading, hid_t id);

static RlDatatype *refuse(Reading *reading, const char *problem) {
    reading->problem = problem;
    return NULL;
}

static RlByteOrder read_order(hid_t id) {
    return H5Tget_order(id) == H5T_ORDER_BE ? RL_ORDER_BIG : RL_ORDER_LITTLE;
}

static RlDatatype *read_float(Reading *reading, hid_t id, size_t size) {
    size_t sign_at, exponent_at, exponent_bits, mantissa_at, mantissa_bits;
    if (H5Tget_fields(id, &sign_at, &exponent_at, &exponent_bits, &mantissa_at, &mantissa_bits) <
            0 ||
        sign_at >= 8 * size || exponent_at + exponent_bits > 8 * size ||
        mantissa_at + mantissa_bits > 8 * size || exponent_bits == 0 || mantissa_bits == 0)
        return NULL;
    const size_t bias = H5Tget_ebias(id);
    for (size_t i = 0; i < G_N_ELEMENTS(float_layouts); i++) {
        const FloatLayout *layout = &float_layouts[i];
        if (sign_at == layout->n_bits - 1 && exponent_bits == layout->exponent_bits &&
            mantissa_bits == layout->mantissa_bits && exponent_at == mantissa_bits &&
            mantissa_at == 0 && bias == layout->bias && H5Tget_norm(id) == layout->norm &&
            H5Tget_order(id) != H5T_ORDER_VAX)
            return rl_datatype_new_float((RlFloatFormat)i, size, read_order(id));
    }
    reading->is_converted = true;
    if (exponent_bits < 11 && mantissa_bits <= 52 && bias < 512)
        return rl_datatype_new_float(RL_FLOAT_DOUBLE, 8, read_order(id));
    if (exponent_bits <= 15 && mantissa_bits <= 112 && bias <= 16383)
        return rl_datatype_new_float(RL_FLOAT_QUAD, 16, read_order(id));
    return refuse(reading, _("its floating-point format is not supported"));
}

static bool check_precision(Reading *reading, hid_t id, size_t size) {
    const size_t precision = H5Tget_precision(id);
    const int offset = H5Tget_offset(id);
    reading->is_converted |= precision != 8 * size;
    return precision > 0 && offset >= 0 && precision + (size_t)offset <= 8 * size;
}

static RlDatatype *read_string(hid_t id, size_t size) {
    const H5T_str_t stored = H5Tget_strpad(id);
    for (size_t i = 0; i < G_N_ELEMENTS(paddings); i++)
        if (paddings[i] == stored)
            return rl_datatype_new_string(H5Tis_variable_str(id) > 0 ? 0 : size, (RlPadding)i,
                                          H5Tget_cset(id) == H5T_CSET_UTF8);
    return NULL;
}

static RlDatatype *read_base(Reading *reading, hid_t id) {
    g_auto(RlH5Id) base = H5Tget_super(id);
    return read_type(reading, base);
}

static RlDatatype *read_enum(Reading *reading, hid_t id, size_t size) {
    g_auto(RlH5Id) base_id = H5Tget_super(id);
    g_autoptr(RlDatatype) base = read_type(reading, base_id);
    if (!base || base->type_class != RL_CLASS_INTEGER || base->size != size)
        return NULL;
    if (size > RL_DATATYPE_MAX_ENUM_SIZE)
        return refuse(reading, _("its enum is wider than 64 bits"));
    g_autoptr(RlDatatype) type = rl_datatype_new_enum(base);
    const hid_t wide = base->is_signed ? H5T_NATIVE_INT64 : H5T_NATIVE_UINT64;
    const int n_members = H5Tget_nmembers(id);
    for (int i = 0; i < n_members; i++) {
        g_autoptr(LibraryText) name = H5Tget_member_name(id, (unsigned)i);
        uint64_t value = 0;
        if (!name || H5Tget_member_value(id, (unsigned)i, &value) < 0 ||
            H5Tconvert(base_id, wide, 1, &value, NULL, H5P_DEFAULT) < 0)
            return NULL;
        rl_datatype_add_enumerator(type, name, value);
    }
    return g_steal_pointer(&type);
}

/* For a compound whose converted members have outgrown their places. */
static void pack(RlDatatype *compound) {
    compound->size = 0;
    for (guint i = 0; i < compound->members->len; i++) {
        RlMember *member = &g_array_index(compound->members, RlMember, i);
        member->offset = compound->size;
        member->size = rl_h5_datatype_get_buffer_size(member->type);
        compound->size += member->size;
    }
}

static RlDatatype *read_compound(Reading *reading, hid_t id, size_t size) {
    g_autoptr(RlDatatype) type = rl_datatype_new_compound(size);
    bool is_resized = false;
    const int n_members = H5Tget_nmembers(id);
    for (int i = 0; i < n_members; i++) {
        g_autoptr(LibraryText) name = H5Tget_member_name(id, (unsigned)i);
        g_auto(RlH5Id) member_id = H5Tget_member_type(id, (unsigned)i);
        g_autoptr(RlDatatype) member = read_type(reading, member_id);
        const size_t offset = H5Tget_member_offset(id, (unsigned)i);
        const size_t member_size = H5Tget_size(member_id);
        if (!name || !member || rl_datatype_find_member(type, name) || offset > size ||
            member_size > size - offset)
            return NULL;
        is_resized |= member_size != rl_h5_datatype_get_buffer_size(member);
        rl_datatype_add_member(type, name, member, offset, member_size);
    }
    if (is_resized)
        pack(type);
    return n_members > 0 ? g_steal_pointer(&type) : NULL;
}

static RlDatatype *read_array(Reading *reading, hid_t id) {
    hsize_t stored[H5S_MAX_RANK];
    uint64_t dims[H5S_MAX_RANK], n_items = 1;
    const int rank = H5Tget_array_ndims(id);
    if (rank < 1 || rank > H5S_MAX_RANK || H5Tget_array_dims2(id, stored) < 0)
        return NULL;
    for (int i = 0; i < rank; i++) {
        dims[i] = stored[i];
        if (!g_uint64_checked_mul(&n_items, n_items, dims[i]) || n_items == 0 ||
            n_items > RL_H5_MAX_ATTRIBUTE_SIZE)
            return NULL;
    }
    g_autoptr(RlDatatype) base = read_base(reading, id);
    return base ? rl_datatype_new_array(base, dims, (size_t)rank) : NULL;
}

static RlDatatype *read_by_class(Reading *reading, hid_t id, size_t size) {
    const H5T_class_t type_class = H5Tget_class(id);
    if ((type_class == H5T_INTEGER || type_class == H5T_FLOAT) &&
        size > RL_DATATYPE_MAX_NUMBER_SIZE)
        return refuse(reading, _("its numbers are wider than 128 bits"));
    switch (type_class) {
    case H5T_INTEGER:
        return check_precision(reading, id, size)
                   ? rl_datatype_new_integer(size, H5Tget_sign(id) == H5T_SGN_2, read_order(id))
                   : NULL;
    case H5T_BITFIELD:
        return check_precision(reading, id, size) ? rl_datatype_new_bitfield(size, read_order(id))
                                                  : NULL;
    case H5T_FLOAT:
        return read_float(reading, id, size);
    case H5T_TIME:
        return rl_datatype_new_time(size, read_order(id));
    case H5T_STRING:
        return read_string(id, size);
    case H5T_OPAQUE: {
        g_autoptr(LibraryText) tag = H5Tget_tag(id);
        return rl_datatype_new_opaque(size, tag ? tag : "");
    }
    case H5T_ENUM:
        return read_enum(reading, id, size);
    case H5T_COMPOUND:
        return read_compound(reading, id, size);
    case H5T_ARRAY:
        return read_array(reading, id);
    case H5T_VLEN: {
        g_autoptr(RlDatatype) base = read_base(reading, id);
        return base ? rl_datatype_new_sequence(base) : NULL;
    }
    case H5T_REFERENCE:
        /* H5Tequal() also compares where a type lives, and so misses some nested references. */
        if (size == sizeof(hobj_ref_t))
            return rl_datatype_new_reference();
        if (size == sizeof(hdset_reg_ref_t))
            return rl_datatype_new_region();
        return refuse(reading, _("its kind of reference is not supported"));
    default:
        return refuse(reading, _("its class of type is not supported"));
    }
}

static RlDatatype *read_type(Reading *reading, hid_t id) {
    const size_t size = H5Tget_size(id);
    if (size == 0 || size > RL_H5_MAX_ATTRIBUTE_SIZE)
        return NULL;
    if (reading->depth == MAX_DEPTH)
        return refuse(reading, _("its type is nested too deeply"));
    reading->depth++;
    g_autoptr(RlDatatype) type = read_by_class(reading, id, size);
    reading->depth--;
    /* The library fills buffers by its size, and we walk them by ours. */
    if (!type || type->slot_size > RL_H5_MAX_ATTRIBUTE_SIZE ||
        (!reading->is_converted && rl_h5_datatype_get_buffer_size(type) != size))
        return NULL;
    return g_steal_pointer(&type);
}

RlDatatype *rl_h5_datatype_read(hid_t id, bool *is_converted, GError **error) {
    Reading reading = {0};
    RlDatatype *type = read_type(&reading, id);
    *is_converted = reading.is_converted;
    if (!type)
        g_set_error_literal(error, RL_ERROR, reading.problem ? RL_ERROR_FORMAT : RL_ERROR_DAMAGED,
                            reading.problem ? reading.problem : _("its type is damaged"));
    return type;
}

static hid_t keep_if(bool is_made, hid_t id) {
    if (is_made)
        return id;
    rl_h5_close(id);
    return H5I_INVALID_HID;
}

static bool set_order(hid_t id, const RlDatatype *type) {
    return H5Tset_order(id, type->order == RL_ORDER_BIG ? H5T_ORDER_BE : H5T_ORDER_LE) >= 0;
}

static hid_t create_whole(hid_t model, const RlDatatype *type) {
    const hid_t id = H5Tcopy(model);
    return keep_if(H5Tset_size(id, type->size) >= 0 && H5Tset_precision(id, 8 * type->size) >= 0 &&
                       set_order(id, type),
                   id);
}

static hid_t create_float(const RlDatatype *type) {
    const FloatLayout *layout = &float_layouts[type->format];
    const hid_t id = H5Tcopy(H5T_IEEE_F64LE);
    /* The fields must fit at every step, so the type is widened first and narrowed last. */
    return keep_if(H5Tset_size(id, 16) >= 0 && H5Tset_precision(id, 128) >= 0 &&
                       H5Tset_fields(id, layout->n_bits - 1, layout->mantissa_bits,
                                     layout->exponent_bits, 0, layout->mantissa_bits) >= 0 &&
                       H5Tset_precision(id, layout->n_bits) >= 0 &&
                       H5Tset_size(id, type->size) >= 0 && H5Tset_ebias(id, layout->bias) >= 0 &&
                       H5Tset_norm(id, layout->norm) >= 0 && set_order(id, type),
                   id);
}

static hid_t create_string(const RlDatatype *type) {
    const hid_t id = H5Tcopy(H5T_C_S1);
    return keep_if(H5Tset_size(id, type->size > 0 ? type->size : H5T_VARIABLE) >= 0 &&
                       H5Tset_strpad(id, paddings[type->padding]) >= 0 &&
                       H5Tset_cset(id, type->is_utf8 ? H5T_CSET_UTF8 : H5T_CSET_ASCII) >= 0,
                   id);
}

static hid_t create_enum(const RlDatatype *type, hid_t base) {
    const hid_t id = H5Tenum_create(base);
    bool is_made = true;
    for (guint i = 0; is_made && i < type->enumerators->len; i++) {
        const RlEnumerator *entry = &g_array_index(type->enumerators, RlEnumerator, i);
        uint8_t bytes[RL_DATATYPE_MAX_ENUM_SIZE];
        for (size_t k = 0; k < type->size; k++)
            bytes[type->order == RL_ORDER_BIG ? type->size - 1 - k : k] =
                (uint8_t)(entry->bits >> 8 * k);
        is_made = H5Tenum_insert(id, entry->name, bytes) >= 0;
    }
    return keep_if(is_made, id);
}

static hid_t create_compound(const RlDatatype *type) {
    const hid_t id = H5Tcreate(H5T_COMPOUND, type->size);
    bool is_made = true;
    for (guint i = 0; is_made && i < type->members->len; i++) {
        const RlMember *member = rl_datatype_get_member(type, i);
        g_auto(RlH5Id) member_id = rl_h5_datatype_create(member->type);
        is_made = H5Tinsert(id, member->name, member->offset, member_id) >= 0;
    }
    return keep_if(is_made, id);
}

static hid_t create_array(const RlDatatype *type, hid_t base) {
    hsize_t dims[H5S_MAX_RANK];
    if (type->rank > H5S_MAX_RANK)
        return H5I_INVALID_HID;
    for (size_t i = 0; i < type->rank; i++)
        dims[i] = type->dims[i];
    return H5Tarray_create2(base, (unsigned)type->rank, dims);
}

hid_t rl_h5_datatype_create(const RlDatatype *type) {
    g_auto(RlH5Id) base = type->base ? rl_h5_datatype_create(type->base) : H5I_INVALID_HID;
    switch (type->type_class) {
    case RL_CLASS_INTEGER:
        return create_whole(type->is_signed ? H5T_STD_I8LE : H5T_STD_U8LE, type);
    case RL_CLASS_BITFIELD:
        return create_whole(H5T_STD_B8LE, type);
    case RL_CLASS_TIME:
        return create_whole(H5T_UNIX_D32LE, type);
    case RL_CLASS_FLOAT:
        return create_float(type);
    case RL_CLASS_STRING:
        return create_string(type);
    case RL_CLASS_OPAQUE: {
        const hid_t id = H5Tcreate(H5T_OPAQUE, type->size);
        return keep_if(!type->tag || !*type->tag || H5Tset_tag(id, type->tag) >= 0, id);
    }
    case RL_CLASS_ENUM:
        return create_enum(type, base);
    case RL_CLASS_COMPOUND:
        return create_compound(type);
    case RL_CLASS_ARRAY:
        return create_array(type, base);
    case RL_CLASS_SEQUENCE:
        return H5Tvlen_create(base);
    case RL_CLASS_REFERENCE:
        return H5Tcopy(H5T_STD_REF_OBJ);
    case RL_CLASS_REGION:
        return H5Tcopy(H5T_STD_REF_DSETREG);
    }
    return H5I_INVALID_HID;
}
