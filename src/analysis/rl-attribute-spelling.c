#include "analysis/rl-attribute-spelling.h"

#include "analysis/rl-attribute-number.h"
#include "base/rl-text.h"

#include <glib/gi18n.h>
#include <inttypes.h>
#include <string.h>

static void append_dims(GString *out, const uint64_t *dims, size_t rank) {
    for (size_t i = 0; i < rank; i++)
        g_string_append_printf(out, "%c%" PRIu64, i == 0 ? '[' : 'x', dims[i]);
    g_string_append_c(out, ']');
}

void rl_spelling_append_shape(GString *out, RlShape shape, RlSpelling spelling) {
    if (shape.rank > 0)
        append_dims(out, shape.dims, shape.rank);
    else if (spelling == RL_SPELLING_HDF5)
        g_string_append(out, shape.is_null ? "H5S_NULL" : "H5S_SCALAR");
    else
        g_string_append(out, shape.is_null ? "null" : "scalar");
}

static void append_members(GString *out, const RlDatatype *type, RlSpelling spelling) {
    g_string_append_c(out, '{');
    for (guint i = 0; i < type->members->len; i++) {
        const RlMember *member = rl_datatype_get_member(type, i);
        g_string_append_printf(out, "%s%s: ", i > 0 ? ", " : "", member->name);
        rl_spelling_append_type(out, member->type, spelling);
    }
    g_string_append_c(out, '}');
}

static void append_our_type(GString *out, const RlDatatype *type) {
    size_t bits = 8 * type->size;
    switch (type->type_class) {
    case RL_CLASS_INTEGER:
        g_string_append_printf(out, "%sint%zu", type->is_signed ? "" : "u", bits);
        break;
    case RL_CLASS_FLOAT:
        g_string_append_printf(out, "float%zu", type->format == RL_FLOAT_EXTENDED ? 80 : bits);
        break;
    case RL_CLASS_STRING:
        g_string_append(out, "string");
        if (type->size > 0)
            g_string_append_printf(out, "(%zu)", type->size);
        break;
    case RL_CLASS_ENUM:
        g_string_append(out, "enum");
        return;
    case RL_CLASS_BITFIELD:
        g_string_append_printf(out, "bits%zu", bits);
        break;
    case RL_CLASS_OPAQUE:
        g_string_append_printf(out, "opaque(%zu)", type->size);
        break;
    case RL_CLASS_TIME:
        g_string_append_printf(out, "time(%zu)", type->size);
        break;
    case RL_CLASS_COMPOUND:
        append_members(out, type, RL_SPELLING_OURS);
        break;
    case RL_CLASS_ARRAY:
        g_string_append(out, "array");
        append_dims(out, type->dims, type->rank);
        append_our_type(g_string_append(out, " of "), type->base);
        break;
    case RL_CLASS_SEQUENCE:
        append_our_type(g_string_append(out, "sequence of "), type->base);
        break;
    case RL_CLASS_REFERENCE:
        g_string_append(out, "reference");
        break;
    case RL_CLASS_REGION:
        g_string_append(out, "region");
        break;
    }
    if (type->order == RL_ORDER_BIG && type->size > 1)
        g_string_append(out, " big-endian");
}

static void append_hdf5_string(GString *out, const RlDatatype *type) {
    static const char *const paddings[] = {"NULLTERM", "NULLPAD", "SPACEPAD"};
    if (type->size > 0)
        g_string_append_printf(out, "H5T_STRING {%zu", type->size);
    else
        g_string_append(out, "H5T_STRING {H5T_VARIABLE");
    g_string_append_printf(out, ", H5T_STR_%s, H5T_CSET_%s}", paddings[type->padding],
                           type->is_utf8 ? "UTF8" : "ASCII");
}

static void append_hdf5_type(GString *out, const RlDatatype *type) {
    size_t bits = 8 * type->size;
    const char *order = type->order == RL_ORDER_BIG ? "BE" : "LE";
    switch (type->type_class) {
    case RL_CLASS_INTEGER:
        g_string_append_printf(out, "H5T_STD_%c%zu%s", type->is_signed ? 'I' : 'U', bits, order);
        break;
    case RL_CLASS_FLOAT:
        if (type->format == RL_FLOAT_EXTENDED)
            g_string_append(out, "H5T_NATIVE_LDOUBLE");
        else
            g_string_append_printf(out, "H5T_IEEE_F%zu%s", bits, order);
        break;
    case RL_CLASS_STRING:
        append_hdf5_string(out, type);
        break;
    case RL_CLASS_ENUM:
        append_hdf5_type(g_string_append(out, "H5T_ENUM of "), type->base);
        break;
    case RL_CLASS_BITFIELD:
        g_string_append_printf(out, "H5T_STD_B%zu%s", bits, order);
        break;
    case RL_CLASS_OPAQUE:
        g_string_append_printf(out, "H5T_OPAQUE {%zu, \"%s\"}", type->size,
                               type->tag ? type->tag : "");
        break;
    case RL_CLASS_TIME:
        g_string_append_printf(out, "H5T_UNIX_D%zu%s", bits, order);
        break;
    case RL_CLASS_COMPOUND:
        append_members(g_string_append(out, "H5T_COMPOUND "), type, RL_SPELLING_HDF5);
        break;
    case RL_CLASS_ARRAY:
        append_dims(g_string_append(out, "H5T_ARRAY "), type->dims, type->rank);
        append_hdf5_type(g_string_append(out, " of "), type->base);
        break;
    case RL_CLASS_SEQUENCE:
        append_hdf5_type(g_string_append(out, "H5T_VLEN of "), type->base);
        break;
    case RL_CLASS_REFERENCE:
        g_string_append(out, "H5T_STD_REF_OBJ");
        break;
    case RL_CLASS_REGION:
        g_string_append(out, "H5T_STD_REF_DSETREG");
        break;
    }
}

void rl_spelling_append_type(GString *out, const RlDatatype *type, RlSpelling spelling) {
    if (spelling == RL_SPELLING_HDF5)
        append_hdf5_type(out, type);
    else
        append_our_type(out, type);
}

/* Writing stops soon after the string reaches the limit. */
typedef struct {
    GString *out;
    size_t limit;
    bool is_cut;
} Writer;

static Writer start_writing(GString *out, size_t max_bytes) {
    return (Writer){out, out->len + MIN(max_bytes, SIZE_MAX - out->len), false};
}

/* Writes what goes before a part of a list. Returns false if the list ends here for lack of room.
 */
static bool begin_part(Writer *writer, size_t index, const char *separator) {
    if (writer->is_cut)
        return false;
    if (index > 0)
        g_string_append(writer->out, separator);
    writer->is_cut = writer->out->len >= writer->limit;
    if (writer->is_cut)
        g_string_append(writer->out, "…");
    return !writer->is_cut;
}

static void write_text(Writer *writer, RlValue value, bool stands_alone) {
    size_t length;
    const char *text = rl_value_get_text(value, &length);
    bool is_bare = stands_alone && length > 0 && text[0] != ' ' && text[length - 1] != ' ';
    size_t n_shown = MIN(length, writer->limit - MIN(writer->limit, writer->out->len));
    /* A character is not cut in two. */
    for (int i = 0; i < 3 && n_shown < length && (text[n_shown] & 0xc0) == 0x80; i++)
        n_shown++;
    writer->is_cut = n_shown < length;
    g_string_append(writer->out, is_bare ? "" : "\"");
    g_string_append_len(writer->out, text, (gssize)n_shown);
    g_string_append(writer->out, writer->is_cut ? "…" : is_bare ? "" : "\"");
}

static void write_hex(Writer *writer, RlValue value) {
    size_t size = value.type->size;
    bool is_number = value.type->type_class == RL_CLASS_BITFIELD;
    g_string_append(writer->out, "0x");
    for (size_t i = 0; i < size && begin_part(writer, i, ""); i++)
        g_string_append_printf(writer->out, "%02x",
                               is_number ? rl_value_get_byte(value, size - 1 - i) : value.slot[i]);
}

static void write_reference(Writer *writer, RlReference reference) {
    GString *out = writer->out;
    if (reference.target != RL_TARGET_OBJECT) {
        g_string_append(out, reference.target == RL_TARGET_NULL ? "null" : "dangling");
        return;
    }
    g_string_append(out, reference.path);
    if (reference.selection == RL_SELECT_ALL)
        g_string_append(out, " all");
    size_t n_points = reference.rank > 0 ? reference.n_coordinates / reference.rank : 0;
    for (size_t i = 0; i < n_points; i++) {
        bool ends_block = reference.selection == RL_SELECT_BLOCKS && i % 2 == 1;
        if (!begin_part(writer, i + 1, ends_block ? "-" : " "))
            return;
        for (size_t axis = 0; axis < reference.rank; axis++) {
            uint64_t at;
            memcpy(&at, (const char *)reference.coordinates + (i * reference.rank + axis) * 8, 8);
            g_string_append_printf(out, "%c%" PRIu64, axis == 0 ? '(' : ',', at);
        }
        g_string_append_c(out, ')');
    }
}

static void write_value(Writer *writer, RlValue value);

/* Writes nested lists of the items that start at `first`. */
static void write_items(Writer *writer, RlValue first, const uint64_t *dims, size_t rank) {
    if (rank == 0) {
        write_value(writer, first);
        return;
    }
    size_t stride = rl_shape_count_items((RlShape){false, rank - 1, dims + 1});
    g_string_append_c(writer->out, '[');
    for (size_t i = 0; i < dims[0] && begin_part(writer, i, ", "); i++) {
        write_items(writer, first, dims + 1, rank - 1);
        first.slot += stride * first.type->slot_size;
    }
    g_string_append_c(writer->out, ']');
}

static void write_compound(Writer *writer, RlValue value) {
    g_string_append_c(writer->out, '{');
    for (guint i = 0; i < value.type->members->len && begin_part(writer, i, ", "); i++) {
        const RlMember *member = rl_datatype_get_member(value.type, i);
        g_string_append_printf(writer->out, "%s: ", member->name);
        write_value(writer, rl_value_get_member(value, member));
    }
    g_string_append_c(writer->out, '}');
}

static void write_value(Writer *writer, RlValue value) {
    switch (value.type->type_class) {
    case RL_CLASS_INTEGER:
    case RL_CLASS_FLOAT:
        rl_number_append(writer->out, value);
        break;
    case RL_CLASS_ENUM:
        if (rl_value_get_enum_name(value))
            g_string_append(writer->out, rl_value_get_enum_name(value));
        else
            rl_number_append(writer->out, value);
        break;
    case RL_CLASS_STRING:
        write_text(writer, value, false);
        break;
    case RL_CLASS_BITFIELD:
    case RL_CLASS_OPAQUE:
    case RL_CLASS_TIME:
        write_hex(writer, value);
        break;
    case RL_CLASS_COMPOUND:
        write_compound(writer, value);
        break;
    case RL_CLASS_ARRAY:
        write_items(writer, rl_value_get_item(value, 0), value.type->dims, value.type->rank);
        break;
    case RL_CLASS_SEQUENCE:
        write_items(writer, rl_value_get_item(value, 0), &(uint64_t){rl_value_get_n_items(value)},
                    1);
        break;
    case RL_CLASS_REFERENCE:
    case RL_CLASS_REGION:
        write_reference(writer, rl_value_get_reference(value));
        break;
    }
}

void rl_spelling_append_value(GString *out, RlValue value, size_t max_bytes) {
    Writer writer = start_writing(out, max_bytes);
    write_value(&writer, value);
}

void rl_spelling_append_attribute(GString *out, const RlAttribute *attribute, size_t max_bytes) {
    if (attribute->problem) {
        g_string_append_printf(out, _("unreadable: %s"), attribute->problem);
        return;
    }
    RlShape shape = attribute->shape;
    size_t count = rl_shape_count_items(shape);
    Writer writer = start_writing(out, max_bytes);
    if (count == 0)
        g_string_append(out, shape.is_null ? "null" : "[]");
    else if (shape.rank == 0 && attribute->type->type_class == RL_CLASS_STRING)
        write_text(&writer, rl_attribute_get_item(attribute, 0), true);
    else
        write_items(&writer, rl_attribute_get_item(attribute, 0), shape.dims, shape.rank);
    if (!writer.is_cut)
        return;
    if (count == 1 && (attribute->type->type_class == RL_CLASS_ARRAY ||
                       attribute->type->type_class == RL_CLASS_SEQUENCE))
        count = rl_value_get_n_items(rl_attribute_get_item(attribute, 0));
    if (count > 1)
        g_string_append_printf(out, ngettext(" (%zu element)", " (%zu elements)", count), count);
}

char *rl_spelling_dup_display(const char *bytes, size_t length) {
    g_autoptr(GString) plain = g_string_sized_new(length);
    for (size_t i = 0; i < length; i++) {
        if (bytes[i] == '\0')
            g_string_append(plain, "\\x00");
        else
            g_string_append_c(plain, bytes[i]);
    }
    return rl_text_dup_display(plain->str);
}
