#include "formats/chrome/rl-chrome-parse.h"

#include "base/rl-error.h"
#include "base/rl-text.h"
#include "formats/chrome/rl-chrome-stream.h"
#include "formats/chrome/rl-chrome-tokens.h"
#include "model/rl-builder.h"

#include <glib/gi18n.h>

enum { MAX_VALUE_MIB = 64, MAX_RECORDS = 2000000000 };

#define JSON_SPACES " \t\r\n"

typedef struct yajl_handle_t Yajl;

typedef struct {
    RlChromeStream *stream;
    RlChromeFile *file;
    RlChromeTokens *tokens;
    Yajl *yajl;
    GString *text;
    uint64_t n_parsed;
    size_t n_pending; /* Bytes that gave no token yet. */
    gboolean is_over;
    char *fault; /* What ended the text early. */
} Parse;

static gboolean parse_init(Parse *parse, const RlSource *source, GError **error) {
    parse->stream = rl_chrome_stream_open(source, error);
    parse->file = rl_chrome_file_new(source->path);
    parse->tokens = rl_chrome_tokens_new(parse->file);
    parse->yajl = yajl_alloc(&rl_chrome_tokens_callbacks, NULL, parse->tokens);
    yajl_config(parse->yajl, yajl_dont_validate_strings, 1);
    parse->text = g_string_new(NULL);
    return parse->stream != NULL;
}

static void parse_clear(Parse *parse) {
    g_free(parse->fault);
    g_string_free(parse->text, TRUE);
    yajl_free(parse->yajl);
    rl_chrome_tokens_free(parse->tokens);
    g_clear_pointer(&parse->file, rl_chrome_file_free);
    g_clear_pointer(&parse->stream, rl_chrome_stream_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Parse, parse_clear)

gboolean rl_chrome_looks_like_json(const RlSource *source) {
    g_autoptr(RlChromeStream) stream = rl_chrome_stream_open(source, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    if (!stream || !rl_chrome_stream_read(stream, text))
        return FALSE;
    const char *first = text->str + strspn(text->str, JSON_SPACES);
    if (*first != '{' && *first != '[')
        return FALSE;
    const char *second = first + 1 + strspn(first + 1, JSON_SPACES);
    return second == text->str + text->len ||
           (*second && strchr(*first == '{' ? "\"}" : "{[]\"-0123456789", *second));
}

static char *dup_syntax_fault(Yajl *yajl, uint64_t n_bytes_before) {
    unsigned char *message = yajl_get_error(yajl, FALSE, NULL, 0);
    g_autofree char *cause = g_strchomp(g_strdup((const char *)message));
    yajl_free_error(yajl, message);
    if (g_str_has_suffix(cause, "."))
        cause[strlen(cause) - 1] = '\0';
    const char *colon = strstr(cause, ": "); /* After "lexical error" or "parse error". */
    return g_strdup_printf(_("the JSON is invalid at byte %zu (%s)"),
                           (size_t)n_bytes_before + yajl_get_bytes_consumed(yajl),
                           colon ? colon + 2 : cause);
}

static gboolean check_limits(const RlChromeTokens *tokens, size_t n_pending, GError **error) {
    if (tokens->depth > RL_CHROME_MAX_DEPTH)
        g_set_error(error, RL_ERROR, RL_ERROR_LIMIT, _("has JSON nested more than %d levels deep"),
                    RL_CHROME_MAX_DEPTH);
    else if (n_pending > (size_t)MAX_VALUE_MIB << 20)
        g_set_error(error, RL_ERROR, RL_ERROR_LIMIT, _("has a JSON value of more than %d MiB"),
                    MAX_VALUE_MIB);
    else if (tokens->file->records.length + tokens->file->points.length > MAX_RECORDS)
        g_set_error_literal(error, RL_ERROR, RL_ERROR_LIMIT, _("has more than 2 billion events"));
    else
        return rl_census_check_counts(tokens->file->lanes.length, 0, error);
    return FALSE;
}

/* yajl_complete_parse() is not called: it would take the start of a cut number for a number. */
static gboolean read_piece(Parse *parse, GError **error) {
    const RlChromeTokens *tokens = parse->tokens;
    /* yajl scans an unfinished token anew with each piece, so the pieces grow with it. */
    GString *text = g_string_truncate(parse->text, 0);
    do
        parse->is_over = !rl_chrome_stream_read(parse->stream, text);
    while (!parse->is_over && text->len < parse->n_pending &&
           text->len + parse->n_pending <= (size_t)MAX_VALUE_MIB << 20);
    const uint64_t n_tokens = tokens->n_tokens;
    if (yajl_parse(parse->yajl, (const unsigned char *)text->str, text->len) == yajl_status_error) {
        parse->fault = dup_syntax_fault(parse->yajl, parse->n_parsed);
        parse->is_over = TRUE;
        return TRUE;
    }
    parse->n_parsed += text->len;
    parse->n_pending = tokens->n_tokens == n_tokens ? parse->n_pending + text->len : 0;
    if (parse->is_over)
        parse->fault = g_strdup(rl_chrome_stream_get_fault(parse->stream));
    if (parse->is_over && !parse->fault && tokens->depth > (tokens->is_bare ? 1 : 0))
        parse->fault = g_strdup(_("the file is cut short"));
    return check_limits(tokens, parse->n_pending, error);
}

static gboolean count(const RlSource *source, RlChromeProgressFunc progress, gpointer data,
                      GError **error) {
    g_autoptr(RlCensus) census = rl_census_new();
    g_auto(Parse) parse = {0};
    gboolean ok = parse_init(&parse, source, error);
    parse.file->census = census;
    while (ok && !parse.is_over)
        ok =
            read_piece(&parse, error) && rl_census_check(census, error) && progress(0, data, error);
    return ok;
}

static gboolean check_trace(const RlChromeTokens *tokens, const char *fault, GError **error) {
    const RlChromeFile *file = tokens->file;
    if (tokens->is_trace && (!fault || file->records.length + file->points.length > 0))
        return TRUE;
    if (tokens->n_tokens == 0)
        g_set_error_literal(error, RL_ERROR, RL_ERROR_FORMAT, _("holds no JSON trace"));
    else if (fault && (tokens->is_trace || tokens->depth > 0))
        g_set_error(error, RL_ERROR, tokens->is_trace ? RL_ERROR_DAMAGED : RL_ERROR_FORMAT,
                    _("%s, and no trace event comes before that"), fault);
    else
        g_set_error_literal(error, RL_ERROR, RL_ERROR_FORMAT,
                            _("is JSON, but not a trace: it has no “traceEvents” array, and is no "
                              "array of events"));
    return FALSE;
}

static void add_warnings(const RlChromeTokens *tokens, const char *fault) {
    RlChromeFile *file = tokens->file;
    const char *shortened = rl_chrome_members_get_shortened(tokens->members);
    g_autofree char *member = shortened ? rl_text_dup_short(shortened, 60) : NULL;
    const size_t n_late = file->n_past_limit;
    file->is_cut = fault && tokens->depth > 0;
    if (fault)
        g_ptr_array_add(file->warnings,
                        g_strdup_printf(_("%s; the events before that are shown"), fault));
    if (n_late > 0)
        g_ptr_array_add(
            file->warnings,
            g_strdup_printf(
                ngettext("%zu event is left out: its time is more than 73 years from zero",
                         "%zu events are left out: their times are more than 73 years from zero",
                         n_late),
                n_late));
    if (member)
        g_ptr_array_add(
            file->warnings,
            g_strdup_printf(_("“%s” is too large to be kept whole as attributes"), member));
}

RlChromeFile *rl_chrome_parse(const RlSource *source, RlChromeProgressFunc progress, gpointer data,
                              GError **error) {
    g_auto(Parse) parse = {0};
    if (!parse_init(&parse, source, error))
        return NULL;
    gboolean is_counted = FALSE;
    for (int64_t n_reported = 0; !parse.is_over;) {
        if (!read_piece(&parse, error))
            return NULL;
        const int64_t offset = rl_chrome_stream_get_offset(parse.stream);
        const gboolean is_crowded = MAX(parse.file->lanes.length, parse.file->n_names) > RL_CROWD;
        if (!progress(offset - n_reported, data, error) ||
            (is_crowded && !is_counted && !count(source, progress, data, error)))
            return NULL;
        n_reported = offset;
        is_counted = is_crowded;
    }
    if (!check_trace(parse.tokens, parse.fault, error))
        return NULL;
    add_warnings(parse.tokens, parse.fault);
    parse.file->attributes = rl_chrome_members_dup_attributes(parse.tokens->members);
    return g_steal_pointer(&parse.file);
}
