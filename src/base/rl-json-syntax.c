#include "base/rl-json-syntax.h"

#include "base/rl-error.h"
#include "base/rl-text.h"

#include <glib/gi18n.h>
#include <string.h>
#include <yajl/yajl_parse.h>

enum { MAX_DEPTH = 32 };

typedef struct {
    const char *text;
    yajl_handle parser;
    GArray *lines;
    size_t n_counted; /* The bytes before `line`'s last known place. */
    guint line, depth;
    const char *fault;
} Check;

GString *rl_json_syntax_decode(const char *bytes, size_t size, GError **error) {
    const gboolean is_wide =
        size >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0);
    g_autofree char *narrow =
        is_wide ? g_convert(bytes, (gssize)size, "UTF-8", "UTF-16", NULL, &size, NULL) : NULL;
    if (is_wide && !narrow) {
        g_set_error_literal(error, RL_ERROR, RL_ERROR_DAMAGED,
                            _("the text is not UTF-8; save the file as UTF-8"));
        return NULL;
    }
    GString *text = g_string_new_len(is_wide ? narrow : bytes, (gssize)size);
    return g_string_erase(text, 0, g_str_has_prefix(text->str, "\xef\xbb\xbf") ? 3 : 0);
}

/* The offsets must not decrease. */
static guint find_line(Check *check, size_t offset) {
    for (; check->n_counted < offset; check->n_counted++) {
        const char *at = check->text + check->n_counted;
        check->line += *at == '\n' || (*at == '\r' && at[1] != '\n');
    }
    return check->line;
}

static int on_value(void *data) {
    Check *check = data;
    const guint line = find_line(check, yajl_get_bytes_consumed(check->parser));
    g_array_append_val(check->lines, line);
    return TRUE;
}

static int on_boolean(void *data, int value G_GNUC_UNUSED) { return on_value(data); }

static int on_number(void *data, const char *digits G_GNUC_UNUSED, size_t length G_GNUC_UNUSED) {
    return on_value(data);
}

static int on_key(void *data, const unsigned char *text, size_t length) {
    Check *check = data;
    if (!g_utf8_validate_len((const char *)text, length, NULL))
        check->fault = _("a text holds \\u0000, or something else that is no character");
    return !check->fault;
}

static int on_string(void *data, const unsigned char *text, size_t length) {
    return on_key(data, text, length) && on_value(data);
}

static int on_open(void *data) {
    Check *check = data;
    if (++check->depth > MAX_DEPTH)
        check->fault = _("lists and objects are nested too deeply");
    return !check->fault && on_value(data);
}

static int on_close(void *data) {
    ((Check *)data)->depth--;
    return TRUE;
}

static gboolean is_curly_quote(gunichar c) { return c >= 0x2018 && c <= 0x201f; }

/* A usual slip that starts at this character, outside any text in quotes. */
static const char *name_slip(const char *at) {
    const gunichar c = g_utf8_get_char(at);
    if (c == ',') {
        const char next = at[1 + strspn(at + 1, " \t\r\n")];
        return next == ']' || next == '}' ? _("remove the comma after the last entry") : NULL;
    }
    if (c == '#' || g_str_has_prefix(at, "//") || g_str_has_prefix(at, "/*"))
        return _("remove the comment");
    if (c == '\'' || is_curly_quote(c))
        return _("use straight double quotes (\")");
    const gunichar folded = rl_text_fold_char(c);
    return c > 0x7f && (folded == ' ' || folded == 0)
               ? _("replace the non-breaking or invisible space with a plain one")
               : NULL;
}

/* Looks up to where yajl stopped, and moves that offset to the slip. */
static const char *find_slip(const GString *text, size_t *offset) {
    const char *const last = text->str + *offset;
    gboolean in_quotes = FALSE;
    for (const char *at = text->str; at <= last && *at; at = g_utf8_next_char(at)) {
        const char *slip = NULL;
        if (*at == '"')
            in_quotes = !in_quotes;
        else if (!in_quotes)
            slip = at < last || *at != ',' ? name_slip(at) : NULL;
        else if (*at == '\n' || *at == '\r')
            slip = _("close the text with a straight double quote (\") on the same line");
        else if (*at == '\\' && at[1] && !strchr("\"\\/bfnrtu", *++at))
            slip = _("write a backslash as \\\\");
        if (slip) {
            *offset = (size_t)(at - text->str);
            return slip;
        }
    }
    return NULL;
}

static char *dup_syntax_fault(yajl_handle parser, const GString *text, size_t *offset) {
    const char *slip = find_slip(text, offset);
    if (slip)
        return g_strdup_printf(_("not valid JSON; %s"), slip);
    unsigned char *message = yajl_get_error(parser, FALSE, NULL, 0);
    char *fault = g_strdup_printf(_("not valid JSON; look for a stray or missing comma, quote or "
                                    "bracket here or just before (%s)"),
                                  g_strchomp((char *)message));
    yajl_free_error(parser, message);
    return fault;
}

/* yajl_tree tells no line, cuts a text at \u0000, and frees its nesting by recursion. */
GArray *rl_json_syntax_check(const GString *text, GError **error) {
    static const yajl_callbacks callbacks = {.yajl_null = on_value,
                                             .yajl_boolean = on_boolean,
                                             .yajl_number = on_number,
                                             .yajl_string = on_string,
                                             .yajl_map_key = on_key,
                                             .yajl_start_map = on_open,
                                             .yajl_end_map = on_close,
                                             .yajl_start_array = on_open,
                                             .yajl_end_array = on_close};
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(guint));
    Check check = {.text = text->str, .lines = lines, .line = 1};
    g_autofree char *fault = NULL;
    size_t offset = text->len;
    const char *valid_end;
    check.parser = yajl_alloc(&callbacks, NULL, &check);
    if (!g_utf8_validate_len(text->str, text->len, &valid_end)) {
        fault = g_strdup(_("the text is not UTF-8; save the file as UTF-8"));
        offset = (size_t)(valid_end - text->str);
    } else if (yajl_parse(check.parser, (const unsigned char *)text->str, text->len) !=
               yajl_status_ok) {
        offset = MIN(offset, yajl_get_bytes_consumed(check.parser));
        fault = check.fault ? g_strdup(check.fault) : dup_syntax_fault(check.parser, text, &offset);
    } else if (yajl_complete_parse(check.parser) != yajl_status_ok) {
        fault = g_strdup(text->len > 0 ? _("the file ends too early") : _("the file is empty"));
    }
    yajl_free(check.parser);
    if (!fault)
        return g_steal_pointer(&lines);
    g_set_error(error, RL_ERROR, RL_ERROR_DAMAGED, _("line %u: %s"), find_line(&check, offset),
                fault);
    return NULL;
}
