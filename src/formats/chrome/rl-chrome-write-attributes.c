#include "formats/chrome/rl-chrome-write-attributes.h"

#include "base/rl-text.h"

#include <glib/gi18n.h>
#include <string.h>
#include <yajl/yajl_common.h>

/* The generator's depth, less the top level and a value's own. */
enum { MAX_LEVELS = YAJL_MAX_DEPTH - 4 };

typedef struct {
    RlJson *json;
    RlChromeFlushFunc flush;
    gpointer data;
} Writer;

static gboolean can_write(const RlDatatype *type, size_t level) {
    if (level > MAX_LEVELS)
        return FALSE;
    switch (type->type_class) {
    case RL_CLASS_STRING:
    case RL_CLASS_ENUM:
        return TRUE;
    case RL_CLASS_INTEGER:
    case RL_CLASS_BITFIELD:
        return type->size <= sizeof(uint64_t);
    case RL_CLASS_FLOAT:
        return type->format == RL_FLOAT_SINGLE || type->format == RL_FLOAT_DOUBLE;
    case RL_CLASS_ARRAY:
    case RL_CLASS_SEQUENCE:
        return can_write(type->base, level + 1);
    case RL_CLASS_COMPOUND:
        for (guint i = 0; i < type->members->len; i++)
            if (!can_write(rl_datatype_get_member(type, i)->type, level + 1))
                return FALSE;
        return TRUE;
    default:
        return FALSE;
    }
}

static uint64_t get_bits(RlValue value) {
    uint64_t bits = 0;
    for (size_t i = sizeof bits; i-- > 0;)
        bits = bits << 8 | rl_value_get_byte(value, i);
    return bits;
}

static void write_integer(RlJson *json, const char *key, RlValue value) {
    const RlDatatype *type =
        value.type->type_class == RL_CLASS_ENUM ? value.type->base : value.type;
    uint64_t bits = get_bits((RlValue){type, value.slot, value.block});
    if (type->is_signed && type->size < sizeof bits && bits >> (8 * type->size - 1))
        bits |= UINT64_MAX << 8 * type->size;
    if (type->is_signed || bits <= INT64_MAX) {
        rl_json_add_int(json, key, (int64_t)bits);
    } else {
        g_autofree char *digits = g_strdup_printf("%" G_GUINT64_FORMAT, bits);
        rl_json_add_text(json, key, digits);
    }
}

static void write_float(RlJson *json, const char *key, RlValue value) {
    const uint64_t bits = get_bits(value);
    float single;
    double number;
    memcpy(&single, &(uint32_t){(uint32_t)bits}, sizeof single);
    memcpy(&number, &bits, sizeof number);
    number = value.type->format == RL_FLOAT_SINGLE ? (double)single : number;
    if (isfinite(number))
        rl_json_add_double(json, key, number);
    else
        rl_json_add_text(json, key, isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity");
}

static gboolean write_value(const Writer *writer, const char *key, RlValue value) {
    RlJson *json = writer->json;
    const RlTypeClass type_class = value.type->type_class;
    gboolean ok = TRUE;
    if (type_class == RL_CLASS_COMPOUND) {
        rl_json_open_object(json, key);
        for (guint i = 0; ok && i < value.type->members->len; i++) {
            const RlMember *member = rl_datatype_get_member(value.type, i);
            g_autofree char *name = g_utf8_make_valid(member->name, -1);
            ok = write_value(writer, name, rl_value_get_member(value, member));
        }
        rl_json_close_object(json);
    } else if (type_class == RL_CLASS_ARRAY || type_class == RL_CLASS_SEQUENCE) {
        rl_json_open_array(json, key);
        for (size_t i = 0; ok && i < rl_value_get_n_items(value); i++)
            ok = write_value(writer, NULL, rl_value_get_item(value, i));
        rl_json_close_array(json);
    } else if (type_class == RL_CLASS_STRING) {
        size_t length;
        const char *bytes = rl_value_get_text(value, &length);
        g_autofree char *text = g_utf8_make_valid(bytes, (gssize)length);
        rl_json_add_text(json, key, text);
    } else if (type_class == RL_CLASS_ENUM && rl_value_get_enum_name(value)) {
        rl_json_add_text(json, key, rl_value_get_enum_name(value));
    } else if (type_class == RL_CLASS_FLOAT) {
        write_float(json, key, value);
    } else {
        write_integer(json, key, value);
    }
    return ok && writer->flush(writer->data);
}

/* One nested array for each dimension from `axis` on. */
static gboolean write_items(const Writer *writer, const char *key, const RlAttribute *attribute,
                            size_t axis, size_t *next_item) {
    if (axis == attribute->shape.rank)
        return write_value(writer, key, rl_attribute_get_item(attribute, (*next_item)++));
    const uint64_t n = rl_shape_count_items(attribute->shape) > 0 ? attribute->shape.dims[axis] : 0;
    gboolean ok = TRUE;
    rl_json_open_array(writer->json, key);
    for (uint64_t i = 0; ok && i < n; i++)
        ok = write_items(writer, NULL, attribute, axis + 1, next_item);
    rl_json_close_array(writer->json);
    return ok;
}

/* A reader would take these for a part of this trace. A rank would put all lanes in one. */
static char *dup_key(const RlRun *run, const char *const *groups, size_t level, const char *name) {
    static const char *const reserved[] = {"traceEvents", "systemTraceEvents",
                                           "baseTimeNanoseconds", NULL};
    const gboolean is_reserved = level == 0 ? g_strv_contains(reserved, name)
                                            : level == 1 && run->n_ranks > 1 &&
                                                  g_str_equal(groups[0], "distributedInfo") &&
                                                  g_str_equal(name, "rank");
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    return g_strconcat(is_reserved ? "source_" : "", valid, NULL);
}

/* With "/" lowest, all that lies below a group comes together. */
static gint compare_objects(gconstpointer a, gconstpointer b) {
    const char *x = (*(const RlAttribute *const *)a)->object;
    const char *y = (*(const RlAttribute *const *)b)->object;
    for (; *x && *x == *y; x++)
        y++;
    return (*x == '/' ? 1 : 2 * (guchar)*x) - (*y == '/' ? 1 : 2 * (guchar)*y);
}

/* Closes and opens objects, to get from one list of groups to another. */
static void change_group(const RlRun *run, RlJson *json, const char *const *from,
                         const char *const *to) {
    size_t n_shared = 0;
    while (from[n_shared] && to[n_shared] && g_str_equal(from[n_shared], to[n_shared]))
        n_shared++;
    for (size_t i = n_shared; from[i]; i++)
        rl_json_close_object(json);
    for (size_t i = n_shared; to[i]; i++) {
        g_autofree char *key = dup_key(run, to, i, to[i]);
        rl_json_open_object(json, key);
    }
}

static char *dup_left_out(const RlAttribute *attribute) {
    g_autofree char *path = g_build_path("/", attribute->object, attribute->name, NULL);
    g_autofree char *shown = rl_text_dup_short(path, 200);
    return g_strdup_printf(_("the attribute %s is left out: %s"), shown,
                           attribute->problem ? attribute->problem
                                              : _("JSON has no form for its value"));
}

gboolean rl_chrome_write_attributes(const RlRun *run, RlJson *json, GPtrArray *left_out,
                                    RlChromeFlushFunc flush, gpointer data) {
    const Writer writer = {json, flush, data};
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (size_t i = 0; i < rl_attributes_get_count(run->attributes); i++)
        g_ptr_array_add(sorted, (gpointer)rl_attributes_get(run->attributes, i));
    g_ptr_array_sort(sorted, compare_objects);
    g_auto(GStrv) open = g_new0(char *, 1);
    for (guint i = 0; i < sorted->len; i++) {
        const RlAttribute *attribute = sorted->pdata[i];
        g_auto(GStrv) groups = g_strsplit(attribute->object + (*attribute->object == '/'), "/", -1);
        const size_t level = g_strv_length(groups);
        if (attribute->problem || !can_write(attribute->type, level + attribute->shape.rank)) {
            g_ptr_array_add(left_out, dup_left_out(attribute));
            continue;
        }
        change_group(run, json, (const char *const *)open, (const char *const *)groups);
        g_autofree char *key = dup_key(run, (const char *const *)groups, level, attribute->name);
        g_strfreev(open);
        open = g_steal_pointer(&groups);
        if (attribute->shape.is_null)
            rl_json_add_text(json, key, NULL);
        else if (!write_items(&writer, key, attribute, 0, &(size_t){0}))
            return FALSE;
    }
    change_group(run, json, (const char *const *)open, (const char *const[]){NULL});
    return TRUE;
}
