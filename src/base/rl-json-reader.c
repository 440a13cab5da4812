#include "base/rl-json-reader.h"

#include "base/rl-error.h"
#include "base/rl-text.h"
#include "base/rl-time.h"

#include <glib/gi18n.h>
#include <string.h>
#include <yajl/yajl_parse.h>
#include <yajl/yajl_tree.h>

enum { MAX_DEPTH = 32, MAX_WARNINGS = 10, MAX_SHOWN_CHARS = 40 };

struct RlJsonReader {
    yajl_val root;
    GPtrArray *warnings;
    GError *error;
};

typedef struct {
    guint depth;
    const char *fault;
} Check;

static int on_open(void *data) {
    Check *check = data;
    if (++check->depth > MAX_DEPTH)
        check->fault = _("lists and objects are nested too deeply");
    return !check->fault;
}

static int on_close(void *data) {
    ((Check *)data)->depth--;
    return TRUE;
}

static int on_string(void *data, const unsigned char *text, size_t length) {
    Check *check = data;
    if (!g_utf8_validate_len((const char *)text, length, NULL))
        check->fault = _("a text holds \\u0000, or something else that is no character");
    return !check->fault;
}

static guint count_lines(const char *text, size_t length) {
    guint n_lines = 1;
    for (size_t i = 0; i < length; i++)
        n_lines += text[i] == '\n';
    return n_lines;
}

static char *dup_syntax_fault(yajl_handle parser) {
    unsigned char *message = yajl_get_error(parser, FALSE, NULL, 0);
    char *fault = g_strdup_printf(_("not valid JSON; look for a stray or missing comma, quote or "
                                    "bracket here or just before (%s)"),
                                  g_strchomp((char *)message));
    yajl_free_error(parser, message);
    return fault;
}

/* yajl_tree tells no line, cuts a text at \u0000, and frees its nesting by recursion. */
static gboolean check_syntax(const char *text, size_t length, GError **error) {
    static const yajl_callbacks callbacks = {.yajl_string = on_string,
                                             .yajl_map_key = on_string,
                                             .yajl_start_map = on_open,
                                             .yajl_end_map = on_close,
                                             .yajl_start_array = on_open,
                                             .yajl_end_array = on_close};
    Check check = {0};
    g_autofree char *fault = NULL;
    const char *valid_end;
    if (!g_utf8_validate_len(text, length, &valid_end)) {
        fault = g_strdup(_("the text is not UTF-8; save the file as UTF-8"));
        length = (size_t)(valid_end - text);
    } else {
        yajl_handle parser = yajl_alloc(&callbacks, NULL, &check);
        if (yajl_parse(parser, (const unsigned char *)text, length) != yajl_status_ok) {
            fault = check.fault ? g_strdup(check.fault) : dup_syntax_fault(parser);
            length = MIN(length, yajl_get_bytes_consumed(parser));
        } else if (yajl_complete_parse(parser) != yajl_status_ok) {
            fault = g_strdup(length > 0 ? _("the file ends too early") : _("the file is empty"));
        }
        yajl_free(parser);
    }
    if (fault)
        g_set_error(error, RL_ERROR, RL_ERROR_DAMAGED, _("line %u: %s"), count_lines(text, length),
                    fault);
    return !fault;
}

RlJsonReader *rl_json_reader_new(const char *text, size_t length, GPtrArray *warnings,
                                 GError **error) {
    const size_t n_skipped = g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0;
    if (!check_syntax(text + n_skipped, length - n_skipped, error))
        return NULL;
    const RlJsonReader reader = {yajl_tree_parse(text + n_skipped, NULL, 0), warnings, NULL};
    return g_memdup2(&reader, sizeof reader);
}

void rl_json_reader_free(RlJsonReader *reader) {
    yajl_tree_free(reader->root);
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

void rl_json_fail(const RlJsonNode *node, const char *format, ...) {
    if (node->reader->error)
        return;
    va_list args;
    va_start(args, format);
    node->reader->error = g_error_new_valist(RL_ERROR, RL_ERROR_DAMAGED, format, args);
    va_end(args);
    g_autofree char *place = dup_place(node);
    if (*place)
        g_prefix_error(&node->reader->error, "%s: ", place);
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
        if (node.value)
            rl_json_fail(&node, _("is given twice"));
        node.value = object->value->u.object.values[i];
    }
    node.value = YAJL_IS_NULL(node.value) ? NULL : node.value;
    return node;
}

RlJsonNode rl_json_get_element(const RlJsonNode *array, size_t index) {
    return (RlJsonNode){array->reader, array->value->u.array.values[index], array, NULL, index};
}

const RlJsonNode *rl_json_require(const RlJsonNode *node) {
    if (!node->value)
        rl_json_fail(node, _("is missing"));
    return node;
}

void rl_json_expect_keys(const RlJsonNode *object, const char *const *keys) {
    GPtrArray *warnings = object->reader->warnings;
    const size_t n_members = has_members(object) ? object->value->u.object.len : 0;
    for (size_t i = 0; i < n_members && warnings->len < MAX_WARNINGS; i++) {
        const RlJsonNode member = {.parent = object, .key = object->value->u.object.keys[i]};
        if (g_strv_contains(keys, member.key))
            continue;
        g_autofree char *place = dup_place(&member);
        g_ptr_array_add(warnings, g_strdup_printf(_("the unknown key “%s” is ignored"), place));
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
    gint64 value = fallback;
    if (digits && !g_ascii_string_to_signed(digits, 10, min, max, &value, NULL))
        rl_json_fail(node, _("must be a whole number from %lld to %lld"), (long long)min,
                     (long long)max);
    return value;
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
