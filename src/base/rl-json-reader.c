#include "base/rl-json-reader.h"

#include "base/rl-error.h"
#include "base/rl-json-syntax.h"
#include "base/rl-locale.h"
#include "base/rl-text.h"
#include "base/rl-time.h"

#include <glib/gi18n.h>
#include <stdlib.h>
#include <string.h>
#include <yajl/yajl_tree.h>

enum { MAX_WARNINGS = 10, MAX_SHOWN_CHARS = 40 };

struct RlJsonReader {
    yajl_val root;
    GArray *lines; /* Of the values. */
    GPtrArray *warnings;
    yajl_val last_warned; /* The object that the last warning is about. */
    GError *error;
};

RlJsonReader *rl_json_reader_new(const char *bytes, size_t size, GPtrArray *warnings,
                                 GError **error) {
    g_autoptr(GString) text = rl_json_syntax_decode(bytes, size, error);
    GArray *lines = text ? rl_json_syntax_check(text, error) : NULL;
    if (!lines)
        return NULL;
    const RlJsonReader reader = {yajl_tree_parse(text->str, NULL, 0), lines, warnings, NULL, NULL};
    return g_memdup2(&reader, sizeof reader);
}

void rl_json_reader_free(RlJsonReader *reader) {
    yajl_tree_free(reader->root);
    g_array_unref(reader->lines);
    g_clear_error(&reader->error);
    g_free(reader);
}

RlJsonNode rl_json_reader_get_root(RlJsonReader *reader) {
    return (RlJsonNode){.reader = reader, .value = reader->root};
}

gboolean rl_json_reader_finish(RlJsonReader *reader, GError **error) {
    if (!reader->error)
        return TRUE;
    g_propagate_error(error, g_error_copy(reader->error));
    return FALSE;
}

/* Such as "notes[2].color". */
static char *dup_place(const RlJsonNode *node) {
    GString *place = g_string_new(NULL);
    for (; node->parent; node = node->parent) {
        g_autofree char *step = node->key ? rl_text_dup_short(node->key, MAX_SHOWN_CHARS)
                                          : g_strdup_printf("[%zu]", node->index);
        g_string_prepend(place, step);
        if (node->key && node->parent->parent)
            g_string_prepend_c(place, '.');
    }
    return g_string_free(place, FALSE);
}

/* Counts the values that begin before the wanted one, until it is found. */
static gboolean count_before(yajl_val value, yajl_val wanted, guint *count) {
    if (value == wanted)
        return TRUE;
    ++*count;
    const gboolean is_object = value->type == yajl_t_object;
    const size_t n = is_object                     ? value->u.object.len
                     : value->type == yajl_t_array ? value->u.array.len
                                                   : 0;
    for (size_t i = 0; i < n; i++)
        if (count_before((is_object ? value->u.object.values : value->u.array.values)[i], wanted,
                         count))
            return TRUE;
    return FALSE;
}

/* What is absent has the line of its object. The whole document has none. */
static char *dup_with_line(const RlJsonNode *node, const char *message) {
    while (!node->value && node->parent)
        node = node->parent;
    guint index = 0;
    return node->parent && count_before(node->reader->root, node->value, &index)
               ? g_strdup_printf(_("line %u: %s"), g_array_index(node->reader->lines, guint, index),
                                 message)
               : g_strdup(message);
}

void rl_json_fail(const RlJsonNode *node, const char *format, ...) {
    if (node->reader->error)
        return;
    va_list args;
    va_start(args, format);
    g_autofree char *cause = g_strdup_vprintf(format, args);
    va_end(args);
    g_autofree char *place = dup_place(node);
    g_autofree char *placed = g_strconcat(place, *place ? ": " : "", cause, NULL);
    g_autofree char *message = dup_with_line(node, placed);
    node->reader->error = g_error_new_literal(RL_ERROR, RL_ERROR_DAMAGED, message);
}

static gboolean is_present(const RlJsonNode *node) { return node->value && !node->reader->error; }

static gboolean has_type(const RlJsonNode *node, yajl_type type, const char *complaint) {
    if (is_present(node) && node->value->type != type)
        rl_json_fail(node, "%s", complaint);
    return is_present(node);
}

static gboolean has_members(const RlJsonNode *node) {
    return has_type(node, yajl_t_object, _("must be an object in { }"));
}

RlJsonNode rl_json_get_member(const RlJsonNode *object, const char *key) {
    RlJsonNode node = {object->reader, NULL, object, key, 0};
    const size_t n_members = has_members(object) ? object->value->u.object.len : 0;
    for (size_t i = 0; i < n_members; i++) {
        if (!g_str_equal(object->value->u.object.keys[i], key))
            continue;
        const gboolean is_repeated = node.value != NULL;
        node.value = object->value->u.object.values[i];
        if (is_repeated)
            rl_json_fail(&node, _("is given twice"));
    }
    node.value = YAJL_IS_NULL(node.value) ? NULL : node.value;
    return node;
}

RlJsonNode rl_json_get_element(const RlJsonNode *array, size_t index) {
    return (RlJsonNode){array->reader, array->value->u.array.values[index], array, NULL, index};
}

const RlJsonNode *rl_json_require(const RlJsonNode *node) {
    const RlJsonReader *reader = node->reader;
    if (node->value)
        return node;
    /* It is likely to be misspelt, and warnings are not shown with an error. */
    if (reader->last_warned && reader->last_warned == node->parent->value)
        rl_json_fail(node, "%s (%s)", _("is missing"),
                     (const char *)reader->warnings->pdata[reader->warnings->len - 1]);
    else
        rl_json_fail(node, _("is missing"));
    return node;
}

void rl_json_expect_keys(const RlJsonNode *object, const char *const *keys) {
    GPtrArray *warnings = object->reader->warnings;
    const size_t n_members = has_members(object) ? object->value->u.object.len : 0;
    for (size_t i = 0; i < n_members && warnings->len < MAX_WARNINGS; i++) {
        const RlJsonNode member = {object->reader, object->value->u.object.values[i], object,
                                   object->value->u.object.keys[i], 0};
        if (g_strv_contains(keys, member.key))
            continue;
        g_autofree char *place = dup_place(&member);
        g_autofree char *warning = g_strdup_printf(_("the unknown key “%s” is ignored"), place);
        g_ptr_array_add(warnings, dup_with_line(&member, warning));
        object->reader->last_warned = object->value;
    }
}

gboolean rl_json_is_object(const RlJsonNode *node) { return YAJL_IS_OBJECT(node->value); }

gboolean rl_json_is_number(const RlJsonNode *node) { return YAJL_IS_NUMBER(node->value); }

size_t rl_json_read_length(const RlJsonNode *array, size_t max) {
    if (has_type(array, yajl_t_array, _("must be a list in [ ]")) &&
        array->value->u.array.len > max)
        rl_json_fail(array, _("has %zu entries; the most is %zu"), array->value->u.array.len, max);
    return is_present(array) ? array->value->u.array.len : 0;
}

const char *rl_json_read_text(const RlJsonNode *node) {
    return has_type(node, yajl_t_string, _("must be a text in quotes")) ? node->value->u.string
                                                                        : NULL;
}

gboolean rl_json_read_boolean(const RlJsonNode *node) {
    return !YAJL_IS_FALSE(node->value) && has_type(node, yajl_t_true, _("must be true or false"));
}

/* Numbers are read from their digits, because yajl's own values depend on the locale. */
static const char *get_digits(const RlJsonNode *node) {
    return has_type(node, yajl_t_number, _("must be a number, without quotes"))
               ? node->value->u.number.r
               : NULL;
}

int64_t rl_json_read_int(const RlJsonNode *node, int64_t min, int64_t max, int64_t fallback) {
    const char *digits = get_digits(node);
    if (!digits)
        return fallback;
    /* Programs write 1000 as 1e3 or 1000.0 too. A long double holds every 64-bit integer. */
    const long double value = strtold_l(digits, NULL, rl_locale_get_c());
    if (value >= (long double)min && value <= (long double)max && value == truncl(value))
        return (int64_t)value;
    rl_json_fail(node, _("must be a whole number from %lld to %lld"), (long long)min,
                 (long long)max);
    return fallback;
}

double rl_json_read_double(const RlJsonNode *node, double min, double max, double fallback) {
    const char *digits = get_digits(node);
    const double value = digits ? g_ascii_strtod(digits, NULL) : fallback;
    if (value >= min && value <= max)
        return value;
    rl_json_fail(node, _("must be a number from %.0f to %.0f"), min, max);
    return fallback;
}

int64_t rl_json_read_time(const RlJsonNode *node, int64_t fallback_ns) {
    if (!is_present(node))
        return fallback_ns;
    const char *text = rl_json_is_number(node) ? get_digits(node) : YAJL_GET_STRING(node->value);
    int64_t time_ns;
    g_autoptr(GError) error = NULL;
    if (text && rl_time_parse(text, &time_ns, &error))
        return time_ns;
    rl_json_fail(node, "%s", error ? error->message : _("must be a time in seconds"));
    return fallback_ns;
}

guint rl_json_read_word(const RlJsonNode *node, const char *const *words) {
    const char *text = rl_json_read_text(node);
    if (!text)
        return 0;
    for (guint i = 0; words[i]; i++)
        if (g_ascii_strcasecmp(text, words[i]) == 0)
            return i;
    g_autofree char *shown = rl_text_dup_short(text, MAX_SHOWN_CHARS);
    g_autofree char *list = g_strjoinv(", ", (GStrv)words);
    rl_json_fail(node, _("“%s” is not one of: %s"), shown, list);
    return 0;
}
