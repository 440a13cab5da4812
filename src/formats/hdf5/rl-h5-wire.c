/* A record is a tag and then fields, each a size and its bytes. */
#include "formats/hdf5/rl-h5-wire.h"

#include <string.h>

typedef enum {
    TAG_FAILURE,
    TAG_OBJECT,
    TAG_TYPE,
    TAG_MEMBER /* Of the last type. */,
    TAG_ENUMERATOR,
    TAG_ATTRIBUTE,
    TAG_UNREADABLE,
    TAG_END
} Tag;

enum { MAX_FIELDS = 4, MAX_RANK = 32 };

typedef struct {
    const char *bytes;
    size_t size;
} Field;

typedef struct {
    uint32_t tag;
    int32_t number; /* An error's code, or the position of a type among those sent. */
    uint64_t is_null;
    uint64_t sizes[MAX_FIELDS];
} Header;

static Field text_field(const char *text) { return (Field){text, strlen(text) + 1}; }

static void send_record(FILE *stream, Header header, const Field fields[MAX_FIELDS]) {
    for (size_t i = 0; i < MAX_FIELDS; i++)
        header.sizes[i] = fields[i].size;
    /* A failed write shows at the other end, where the last record is missing. */
    (void)fwrite(&header, sizeof header, 1, stream);
    for (size_t i = 0; i < MAX_FIELDS; i++)
        if (fields[i].size > 0)
            (void)fwrite(fields[i].bytes, 1, fields[i].size, stream);
}

/* Sends a type, after its parts, the first time that it is met. Returns its position. The struct
 * goes as it is; the other end looks at none of its pointers. */
static int32_t send_type(FILE *stream, GHashTable *sent, const RlDatatype *type) {
    gpointer position;
    if (g_hash_table_lookup_extended(sent, type, NULL, &position))
        return GPOINTER_TO_INT(position);
    const guint n_members = type->members ? type->members->len : 0;
    for (guint i = 0; i < n_members; i++)
        send_type(stream, sent, rl_datatype_get_member(type, i)->type);
    const int32_t base = type->base ? send_type(stream, sent, type->base) : -1;
    send_record(stream, (Header){.tag = TAG_TYPE, .number = base},
                (Field[MAX_FIELDS]){text_field(type->tag ? type->tag : ""),
                                    {(const char *)type, sizeof *type},
                                    {(const char *)type->dims, type->rank * sizeof *type->dims}});
    for (guint i = 0; i < n_members; i++) {
        const RlMember *member = rl_datatype_get_member(type, i);
        send_record(
            stream, (Header){.tag = TAG_MEMBER, .number = send_type(stream, sent, member->type)},
            (Field[MAX_FIELDS]){text_field(member->name), {(const char *)member, sizeof *member}});
    }
    for (guint i = 0; type->enumerators && i < type->enumerators->len; i++) {
        const RlEnumerator *entry = &g_array_index(type->enumerators, RlEnumerator, i);
        send_record(
            stream, (Header){.tag = TAG_ENUMERATOR},
            (Field[MAX_FIELDS]){text_field(entry->name), {(const char *)entry, sizeof *entry}});
    }
    const int32_t next = (int32_t)g_hash_table_size(sent);
    g_hash_table_insert(sent, (gpointer)type, GINT_TO_POINTER(next));
    return next;
}

static void send_attribute(FILE *stream, GHashTable *sent, const RlAttribute *attribute) {
    Field fields[MAX_FIELDS] = {text_field(attribute->object), text_field(attribute->name)};
    if (attribute->problem) {
        fields[2] = text_field(attribute->problem);
        send_record(stream, (Header){.tag = TAG_UNREADABLE}, fields);
        return;
    }
    const int32_t type = send_type(stream, sent, attribute->type);
    const RlShape shape = attribute->shape;
    fields[2] = (Field){(const char *)shape.dims, shape.rank * sizeof *shape.dims};
    fields[3] = (Field){(const char *)attribute->block, attribute->block_size};
    send_record(stream, (Header){.tag = TAG_ATTRIBUTE, .number = type, .is_null = shape.is_null},
                fields);
}

void rl_h5_wire_send(FILE *stream, const RlAttributes *attributes, const GError *failure) {
    if (failure) {
        send_record(stream, (Header){.tag = TAG_FAILURE, .number = failure->code},
                    (Field[MAX_FIELDS]){text_field(g_quark_to_string(failure->domain)),
                                        text_field(failure->message)});
        return;
    }
    for (size_t i = 0; i < rl_attributes_get_n_objects(attributes); i++) {
        const RlObjectName *name = rl_attributes_get_object(attributes, i);
        send_record(stream, (Header){.tag = TAG_OBJECT},
                    (Field[MAX_FIELDS]){text_field(name->path), text_field(name->first_path)});
    }
    g_autoptr(GHashTable) sent = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < rl_attributes_get_count(attributes); i++)
        send_attribute(stream, sent, rl_attributes_get(attributes, i));
    send_record(stream, (Header){.tag = TAG_END}, (Field[MAX_FIELDS]){{0}});
}

static bool take_record(Field *rest, Header *header, Field fields[MAX_FIELDS]) {
    if (rest->size < sizeof *header)
        return false;
    memcpy(header, rest->bytes, sizeof *header);
    *rest = (Field){rest->bytes + sizeof *header, rest->size - sizeof *header};
    for (size_t i = 0; i < MAX_FIELDS; i++) {
        if (header->sizes[i] > rest->size)
            return false;
        fields[i] = (Field){rest->bytes, header->sizes[i]};
        *rest = (Field){rest->bytes + fields[i].size, rest->size - fields[i].size};
    }
    return true;
}

static RlDatatype *rebuild_type(const RlDatatype *sent, RlDatatype *base, const char *tag,
                                const uint64_t *dims) {
    switch (sent->type_class) {
    case RL_CLASS_INTEGER:
        return rl_datatype_new_integer(sent->size, sent->is_signed, sent->order);
    case RL_CLASS_FLOAT:
        return rl_datatype_new_float(sent->format, sent->size, sent->order);
    case RL_CLASS_STRING:
        return rl_datatype_new_string(sent->size, sent->padding, sent->is_utf8);
    case RL_CLASS_ENUM:
        return rl_datatype_new_enum(base);
    case RL_CLASS_BITFIELD:
        return rl_datatype_new_bitfield(sent->size, sent->order);
    case RL_CLASS_OPAQUE:
        return rl_datatype_new_opaque(sent->size, tag);
    case RL_CLASS_TIME:
        return rl_datatype_new_time(sent->size, sent->order);
    case RL_CLASS_COMPOUND:
        return rl_datatype_new_compound(sent->size);
    case RL_CLASS_ARRAY:
        return rl_datatype_new_array(base, dims, sent->rank);
    case RL_CLASS_SEQUENCE:
        return rl_datatype_new_sequence(base);
    case RL_CLASS_REFERENCE:
        return rl_datatype_new_reference();
    default:
        return rl_datatype_new_region();
    }
}

static void receive(RlAttributes *attributes, GPtrArray *types, const Header *header,
                    const Field *fields) {
    RlDatatype *named = (guint)header->number < types->len ? types->pdata[header->number] : NULL;
    RlDatatype *last = types->len > 0 ? types->pdata[types->len - 1] : NULL;
    const char *text = fields[0].bytes;
    /* Fields are unaligned. */
    union {
        RlDatatype type;
        RlMember member;
        RlEnumerator entry;
    } sent = {0};
    uint64_t dims[MAX_RANK];
    memcpy(&sent, fields[1].bytes, MIN(fields[1].size, sizeof sent));
    memcpy(dims, fields[2].bytes, MIN(fields[2].size, sizeof dims));
    switch (header->tag) {
    case TAG_OBJECT:
        rl_attributes_add_object(attributes, text, fields[1].bytes);
        break;
    case TAG_TYPE:
        g_ptr_array_add(types, rebuild_type(&sent.type, named, text, dims));
        break;
    case TAG_MEMBER:
        rl_datatype_add_member(last, text, named, sent.member.offset, sent.member.size);
        break;
    case TAG_ENUMERATOR:
        rl_datatype_add_enumerator(last, text, sent.entry.bits);
        break;
    case TAG_ATTRIBUTE:
        rl_attributes_add(attributes, text, fields[1].bytes, named,
                          (RlShape){header->is_null, fields[2].size / sizeof *dims, dims},
                          fields[3].bytes, fields[3].size);
        break;
    default:
        rl_attributes_add_unreadable(attributes, text, fields[1].bytes, fields[2].bytes);
    }
}

gboolean rl_h5_wire_receive(const GString *bytes, RlAttributes *attributes, GError **error) {
    g_autoptr(GPtrArray) types = g_ptr_array_new_with_free_func((GDestroyNotify)rl_datatype_unref);
    Field rest = {bytes->str, bytes->len}, fields[MAX_FIELDS];
    Header header;
    while (take_record(&rest, &header, fields)) {
        if (header.tag == TAG_FAILURE)
            g_set_error_literal(error, g_quark_from_string(fields[0].bytes), header.number,
                                fields[1].bytes);
        if (header.tag == TAG_FAILURE || header.tag == TAG_END)
            return header.tag == TAG_END;
        receive(attributes, types, &header, fields);
    }
    return FALSE;
}
