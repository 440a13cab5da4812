#include "analysis/rl-filter-private.h"

#include "base/rl-error.h"
#include "base/rl-text.h"

#include <glib/gi18n.h>
#include <string.h>

#define MAX_QUOTED_CHARS 60

typedef enum {
    TOKEN_END,
    TOKEN_SEMICOLON,
    TOKEN_HIDE,
    TOKEN_COMMA,
    TOKEN_COLON,
    TOKEN_DASH,
    TOKEN_WORD,
} TokenKind;

typedef struct {
    TokenKind kind;
    size_t start, end;
    gboolean follows_space;
} Token;

typedef struct {
    const char *text;
    RlFilterPlace *place;
    GError **error;
} Parser;

/* Reads the character at *at, folded, and moves past it. A byte that is not UTF-8 is U+FFFD. */
static gunichar read_char(const char *text, size_t *at) {
    const gunichar c = g_utf8_get_char_validated(text + *at, -1);
    if (!g_unichar_validate(c)) {
        ++*at;
        return 0xfffd;
    }
    *at += (size_t)g_unichar_to_utf8(c, NULL);
    return rl_text_fold_char(c);
}

/* Byte order marks, zero-width spaces and the like. They are skipped even inside a number, so that
 * an expression means what it looks like. */
static gboolean is_invisible(gunichar c) { return c == 0; }

static TokenKind kind_of(gunichar c) {
    switch (c) {
    case ';':
        return TOKEN_SEMICOLON;
    case '!':
        return TOKEN_HIDE;
    case ',':
        return TOKEN_COMMA;
    case ':':
        return TOKEN_COLON;
    case '-':
        return TOKEN_DASH;
    default:
        return TOKEN_WORD;
    }
}

/* The last token is TOKEN_END, so every other token has a successor. */
static GArray *split_tokens(const char *text) {
    GArray *tokens = g_array_new(FALSE, FALSE, sizeof(Token));
    gboolean follows_space = FALSE, in_word = FALSE;
    size_t at = 0;
    while (text[at] != '\0') {
        const size_t start = at;
        const gunichar c = read_char(text, &at);
        if (is_invisible(c))
            continue;
        const Token token = {kind_of(c), start, at, follows_space};
        follows_space = c == ' ';
        if (follows_space)
            in_word = FALSE;
        else if (in_word && token.kind == TOKEN_WORD)
            g_array_index(tokens, Token, tokens->len - 1).end = at;
        else {
            g_array_append_val(tokens, token);
            in_word = token.kind == TOKEN_WORD;
        }
    }
    const Token end = {TOKEN_END, at, at, follows_space};
    return g_array_append_val(tokens, end);
}

/* The tokens from first up to end in plain form, with no spaces or invisible characters. */
static char *dup_plain(const Parser *parser, const Token *first, const Token *end) {
    GString *out = g_string_new(NULL);
    for (const Token *token = first; token < end; token++)
        for (size_t at = token->start; at < token->end;) {
            const gunichar c = read_char(parser->text, &at);
            if (!is_invisible(c))
                g_string_append_unichar(out, c);
        }
    return g_string_free(out, FALSE);
}

/* Marks the tokens from first up to end as the error's place, and returns them for quoting. */
static char *blame(const Parser *parser, const Token *first, const Token *end) {
    const RlFilterPlace place = {first->start, end[-1].end};
    if (parser->place)
        *parser->place = place;
    g_autofree char *part = g_strndup(parser->text + place.start, place.end - place.start);
    return rl_text_dup_short(part, MAX_QUOTED_CHARS);
}

static G_GNUC_PRINTF(2, 3) gboolean fail(const Parser *parser, const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_propagate_error(parser->error, g_error_new_valist(RL_ERROR, RL_ERROR_SYNTAX, format, args));
    va_end(args);
    return FALSE;
}

static gboolean fail_word(const Parser *parser, const Token *token, const char *word) {
    g_autofree char *part = blame(parser, token, token + 1);
    g_auto(GStrv) pair = g_regex_split_simple("^([0-9]{1,9})(\\.+|…)([0-9]{1,9})$", word, 0, 0);
    if (g_strv_length(pair) < 4)
        return fail(parser, _("“%s” is not a number; type one like 4, or a range like 0:7"), part);
    if (strcmp(pair[2], ".") == 0)
        return fail(parser, _("“%s” is not a whole number; for a thread of a rank, type %s,%s"),
                    part, pair[1], pair[3]);
    return fail(parser, _("“%s” is not a number; for a range, type %s:%s"), part, pair[1], pair[3]);
}

/* Leaves *value as it is for a word that stands for an empty field. */
static gboolean parse_field(const Parser *parser, const Token *token, int32_t *value) {
    static const char *const wildcards[] = {"*", "x", "start", "end"};
    g_autofree char *word = dup_plain(parser, token, token + 1);
    for (size_t i = 0; i < G_N_ELEMENTS(wildcards); i++)
        if (g_ascii_strcasecmp(word, wildcards[i]) == 0)
            return TRUE;
    if (word[strspn(word, "0123456789")] != '\0')
        return fail_word(parser, token, word);
    guint64 number = 0;
    if (!g_ascii_string_to_unsigned(word, 10, 0, INT32_MAX, &number, NULL)) {
        g_autofree char *part = blame(parser, token, token + 1);
        return fail(parser, _("“%s” is too large; type a number up to %d"), part, INT32_MAX);
    }
    *value = (int32_t)number;
    return TRUE;
}

/* `-3` could be a negative rank, a range with no start or a wish to hide, so it is none of them. */
static gboolean fail_leading_dash(const Parser *parser, const Token *first, const Token *end) {
    g_autofree char *part = blame(parser, first, end);
    return fail(parser, _("“%s” starts with a dash; type a range like 0-3, or hide a rank like !3"),
                part);
}

/* Reads one side of a pattern, which may have no tokens. */
static gboolean parse_range(const Parser *parser, const Token *first, const Token *end,
                            RlFilterRange *range) {
    int32_t fields[3] = {-1, -1, -1};
    size_t field = 0;
    if (first < end && first->kind == TOKEN_DASH)
        return fail_leading_dash(parser, first, end);
    for (const Token *token = first; token < end; token++) {
        if (token->kind == TOKEN_WORD) {
            if (!parse_field(parser, token, &fields[field]))
                return FALSE;
            if (field == 2 && fields[2] == 0) {
                g_autofree char *part = blame(parser, token, token + 1);
                return fail(parser, _("“%s” cannot be a stride; type 1 or more"), part);
            }
        } else if (field == 2 || (field == 1 && token->kind == TOKEN_DASH)) {
            g_autofree char *part = blame(parser, first, end);
            return fail(parser,
                        _("“%s” is not a range; type min:max or min:max:stride, like 0:8:2"), part);
        } else
            field++;
    }
    if (field == 0)
        fields[1] = fields[0];
    *range = (RlFilterRange){MAX(fields[0], 0), fields[1] < 0 ? RL_FILTER_NO_MAX : fields[1],
                             MAX(fields[2], 1)};
    if (range->min <= range->max)
        return TRUE;
    g_autofree char *part = blame(parser, first, end);
    if (range->stride > 1)
        return fail(parser, _("“%s” runs backwards; type %d:%d:%d"), part, range->max, range->min,
                    range->stride);
    return fail(parser, _("“%s” runs backwards; type %d:%d"), part, range->max, range->min);
}

static const Token *find_comma(const Token *first, const Token *end) {
    while (first < end && first->kind != TOKEN_COMMA)
        first++;
    return first;
}

/* Rewrites a list such as `0,1,2` as patterns. NULL if that gives nothing valid and short. */
static char *dup_list_as_patterns(const Parser *parser, const Token *first, const Token *end,
                                  gboolean hides) {
    const Parser quiet = {parser->text, NULL, NULL};
    g_autoptr(GString) out = g_string_new(NULL);
    while (first < end) {
        const Token *comma = find_comma(first, end);
        RlFilterRange range;
        if (!parse_range(&quiet, first, comma, &range))
            return NULL;
        g_autofree char *item = dup_plain(parser, first, comma);
        if (*item != '\0' && out->len > 0) {
            const gboolean would_join = *item == ':' || strchr(":-", out->str[out->len - 1]);
            g_string_append(out, would_join ? "; " : " ");
        }
        if (*item != '\0')
            g_string_append_printf(out, "%s%s", hides ? "!" : "", item);
        first = comma + 1;
    }
    return out->len > 0 && out->len <= MAX_QUOTED_CHARS ? g_strdup(out->str) : NULL;
}

static gboolean parse_pattern(const Parser *parser, const Token *first, const Token *end,
                              RlFilterPattern *pattern) {
    pattern->hides = first->kind == TOKEN_HIDE;
    const Token *ranks = pattern->hides ? first + 1 : first;
    if (ranks == end) {
        g_autofree char *part = blame(parser, first, end);
        return fail(parser, _("“%s” has nothing to hide; type a pattern after it, like !3"), part);
    }
    if (end->kind == TOKEN_HIDE && !end->follows_space) {
        g_autofree char *part = blame(parser, end, end + 1);
        return fail(parser, _("“%s” must start a pattern; type a space before it, like 0:7 !3"),
                    part);
    }
    const Token *comma = find_comma(ranks, end);
    const Token *threads = comma < end ? comma + 1 : end;
    if (find_comma(threads, end) < end) {
        g_autofree char *part = blame(parser, first, end);
        g_autofree char *list = dup_list_as_patterns(parser, ranks, end, pattern->hides);
        if (list)
            return fail(parser, _("“%s” has more than one comma; to list ranks, type %s"), part,
                        list);
        return fail(parser, _("“%s” has more than one comma; list ranks with spaces, like 0 1 2"),
                    part);
    }
    return parse_range(parser, ranks, comma, &pattern->ranks) &&
           parse_range(parser, threads, end, &pattern->threads);
}

/* A space separates only two words, or comes before `!`: next to `,` `:` or `-` it is layout. */
static const Token *find_pattern_end(const Token *first) {
    const Token *end = first + 1;
    while (end->kind != TOKEN_END && end->kind != TOKEN_SEMICOLON && end->kind != TOKEN_HIDE &&
           !(end->kind == TOKEN_WORD && end[-1].kind == TOKEN_WORD))
        end++;
    return end;
}

static void index_patterns(RlFilter *filter) {
    filter->ranks = g_hash_table_new(NULL, NULL);
    filter->others = g_array_new(FALSE, FALSE, sizeof(RlFilterPattern));
    for (guint i = 0; i < filter->patterns->len; i++) {
        const RlFilterPattern *pattern = &g_array_index(filter->patterns, RlFilterPattern, i);
        gpointer rank = GINT_TO_POINTER(pattern->ranks.min);
        if (pattern->ranks.min != pattern->ranks.max || !rl_filter_range_is_all(pattern->threads))
            g_array_append_vals(filter->others, pattern, 1);
        else if (!g_hash_table_lookup(filter->ranks, rank))
            g_hash_table_insert(filter->ranks, rank, GINT_TO_POINTER(pattern->hides));
    }
}

RlFilter *rl_filter_parse(const char *text, RlFilterPlace *place, GError **error) {
    const Parser parser = {text, place, error};
    g_autoptr(GArray) tokens = split_tokens(text);
    g_autoptr(GArray) patterns = g_array_new(FALSE, FALSE, sizeof(RlFilterPattern));
    gboolean only_hides = TRUE;
    for (const Token *token = &g_array_index(tokens, Token, 0); token->kind != TOKEN_END;) {
        if (token->kind == TOKEN_SEMICOLON) {
            token++;
            continue;
        }
        const Token *end = find_pattern_end(token);
        RlFilterPattern pattern = {0};
        if (!parse_pattern(&parser, token, end, &pattern))
            return NULL;
        g_array_append_val(patterns, pattern);
        only_hides = only_hides && pattern.hides;
        token = end;
    }
    RlFilter *filter = g_atomic_rc_box_new(RlFilter);
    *filter = (RlFilter){
        .text = g_strdup(text), .patterns = g_steal_pointer(&patterns), .only_hides = only_hides};
    index_patterns(filter);
    return filter;
}

static void clear_filter(gpointer data) {
    RlFilter *filter = data;
    g_free(filter->text);
    g_array_unref(filter->patterns);
    g_hash_table_unref(filter->ranks);
    g_array_unref(filter->others);
}

RlFilter *rl_filter_ref(RlFilter *filter) { return g_atomic_rc_box_acquire(filter); }

void rl_filter_unref(RlFilter *filter) { g_atomic_rc_box_release_full(filter, clear_filter); }

static gboolean range_contains(RlFilterRange range, int32_t value) {
    return value >= range.min && value <= range.max && (value - range.min) % range.stride == 0;
}

gboolean rl_filter_matches(const RlFilter *filter, int32_t rank, int32_t thread) {
    if (!filter)
        return TRUE;
    gpointer is_hidden = NULL;
    gboolean shown =
        g_hash_table_lookup_extended(filter->ranks, GINT_TO_POINTER(rank), NULL, &is_hidden) ||
        filter->only_hides;
    if (is_hidden)
        return FALSE;
    for (guint i = 0; i < filter->others->len; i++) {
        const RlFilterPattern *pattern = &g_array_index(filter->others, RlFilterPattern, i);
        if (!range_contains(pattern->ranks, rank) || !range_contains(pattern->threads, thread))
            continue;
        if (pattern->hides)
            return FALSE;
        shown = TRUE;
    }
    return shown;
}

const char *rl_filter_get_text(const RlFilter *filter) { return filter->text; }

gboolean rl_filter_is_empty(const RlFilter *filter) {
    return !filter || filter->patterns->len == 0;
}
