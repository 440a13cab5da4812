#include "base/rl-text.h"

#include <inttypes.h>
#include <string.h>

/* The length of the character at bytes if it may be printed as it is, otherwise 0. */
static size_t printable_length(const char *bytes, size_t n_left, gboolean for_display) {
    const uint8_t first = (uint8_t)*bytes;
    if (first < 0x80)
        return first >= 0x20 && first != 0x7f && (for_display || first != '\\');
    const gunichar c = g_utf8_get_char_validated(bytes, (gssize)n_left);
    if (!g_unichar_validate(c))
        return 0;
    /* XML forbids U+FFFE and U+FFFF; Pango breaks the line at the other three. */
    if (for_display && (c == 0xfffe || c == 0xffff || c == 0x85 || c == 0x2028 || c == 0x2029))
        return 0;
    return (size_t)g_unichar_to_utf8(c, NULL);
}

static void append(GString *out, const char *bytes, size_t length, gboolean for_display) {
    size_t plain_from = 0;
    for (size_t at = 0; at < length;) {
        const size_t n = printable_length(bytes + at, length - at, for_display);
        if (n > 0) {
            at += n;
            continue;
        }
        g_string_append_len(out, bytes + plain_from, (gssize)(at - plain_from));
        if (bytes[at] == '\\')
            g_string_append(out, "\\\\");
        else if (bytes[at] == '\t')
            g_string_append(out, "\\t");
        else if (bytes[at] == '\n')
            g_string_append(out, "\\n");
        else
            g_string_append_printf(out, "\\x%02x", (uint8_t)bytes[at]);
        plain_from = ++at;
    }
    g_string_append_len(out, bytes + plain_from, (gssize)(length - plain_from));
}

void rl_text_append_escaped(GString *out, const char *bytes, gssize length) {
    append(out, bytes, length < 0 ? strlen(bytes) : (size_t)length, FALSE);
}

char *rl_text_dup_display(const char *bytes) {
    GString *out = g_string_new(NULL);
    append(out, bytes, strlen(bytes), TRUE);
    return g_string_free(out, FALSE);
}

char *rl_text_dup_short(const char *bytes, size_t max_chars) {
    g_autofree char *text = rl_text_dup_display(bytes);
    if ((size_t)g_utf8_strlen(text, -1) <= max_chars)
        return g_steal_pointer(&text);
    if (max_chars == 0)
        return g_strdup("");
    *g_utf8_offset_to_pointer(text, (glong)max_chars - 1) = '\0';
    return g_strconcat(text, "…", NULL);
}

gunichar rl_text_fold_char(gunichar c) {
    if (c >= 0xff01 && c <= 0xff5e)
        return c - 0xff01 + '!';
    if (c == 0x2212 || g_unichar_type(c) == G_UNICODE_DASH_PUNCTUATION)
        return '-';
    return g_unichar_isspace(c) ? ' ' : g_unichar_type(c) == G_UNICODE_FORMAT ? 0 : c;
}

char *rl_text_dup_folded(const char *bytes) {
    g_autofree char *valid = g_utf8_make_valid(bytes, -1);
    GString *out = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar c = rl_text_fold_char(g_utf8_get_char(at));
        if (c != 0)
            g_string_append_unichar(out, c);
    }
    return g_strstrip(g_string_free(out, FALSE));
}

char *rl_text_dup_count(uint64_t count) { return g_strdup_printf("%'" PRIu64, count); }

/* A leading quote counts, because a spreadsheet strips it and reads on, across tabs and lines. */
gboolean rl_text_needs_apostrophe(const char *cell) {
    cell += strspn(cell, " ");
    if (*cell == '\0' || !strchr("=+-@\"", *cell))
        return FALSE;
    char *end;
    g_ascii_strtod(cell, &end);
    const gboolean is_number = *cell == '-' && g_ascii_isdigit(cell[1]) && *end == '\0';
    return !is_number;
}
