#include "base/rl-text.h"

typedef struct {
    const char *path, *bytes, *cell, *display;
} EscapeCase;

static const EscapeCase escape_cases[] = {
    {"/text/escape/empty", "", "", ""},
    {"/text/escape/markup-stays", "<b>\"%s\" &", "<b>\"%s\" &", "<b>\"%s\" &"},
    {"/text/escape/utf-8-stays", "é→😀", "é→😀", "é→😀"},
    {"/text/escape/backslash", "a\\t", "a\\\\t", "a\\t"},
    {"/text/escape/tab-and-newline", "a\tb\n", "a\\tb\\n", "a\\tb\\n"},
    {"/text/escape/other-controls", "\r\x1b\x7f", "\\x0d\\x1b\\x7f", "\\x0d\\x1b\\x7f"},
    {"/text/escape/latin-1", "caf\xe9s", "caf\\xe9s", "caf\\xe9s"},
    {"/text/escape/cut-character", "é\xe2\x86", "é\\xe2\\x86", "é\\xe2\\x86"},
    {"/text/escape/overlong", "\xc0\xaf", "\\xc0\\xaf", "\\xc0\\xaf"},
    {"/text/escape/surrogate", "\xed\xa0\x80", "\\xed\\xa0\\x80", "\\xed\\xa0\\x80"},
    {"/text/escape/line-separator", "\u2028", "\u2028", "\\xe2\\x80\\xa8"},
    {"/text/escape/not-in-xml", "\xef\xbf\xbf", "\xef\xbf\xbf", "\\xef\\xbf\\xbf"},
};

static void test_escape(gconstpointer data) {
    const EscapeCase *row = data;
    g_autoptr(GString) cell = g_string_new(NULL);
    rl_text_append_escaped(cell, row->bytes, -1);
    g_assert_cmpstr(cell->str, ==, row->cell);
    g_autofree char *display = rl_text_dup_display(row->bytes);
    g_assert_cmpstr(display, ==, row->display);
}

static void test_length_decides_the_end(void) {
    g_autoptr(GString) line = g_string_new("1\t");
    rl_text_append_escaped(line, "a\0é", 3);
    g_assert_cmpstr(line->str, ==, "1\ta\\x00\\xc3");
}

typedef struct {
    const char *path, *bytes;
    size_t max_chars;
    const char *expected;
} ShortCase;

static const ShortCase short_cases[] = {
    {"/text/short/fits-exactly", "ééé", 3, "ééé"},
    {"/text/short/ellipsis-counts", "éééé", 3, "éé…"},
    {"/text/short/escapes-count", "a\tbc", 4, "a\\t…"},
    {"/text/short/room-for-one", "ab", 1, "…"},
    {"/text/short/no-room", "ab", 0, ""},
};

static void test_short(gconstpointer data) {
    const ShortCase *row = data;
    g_autofree char *text = rl_text_dup_short(row->bytes, row->max_chars);
    g_assert_cmpstr(text, ==, row->expected);
}

static void test_largest_count(void) {
    g_autofree char *text = rl_text_dup_count(UINT64_MAX);
    g_assert_cmpstr(text, ==, "18446744073709551615");
}

/* What a script does to read a cell. */
static GString *unescape(const char *cell) {
    GString *bytes = g_string_new(NULL);
    for (const char *at = cell; *at != '\0'; at++) {
        g_assert_false(g_ascii_iscntrl(*at));
        char byte = *at;
        if (byte == '\\') {
            const char kind = *++at;
            if (kind == 'x') {
                byte = (char)(g_ascii_xdigit_value(at[1]) * 16 + g_ascii_xdigit_value(at[2]));
                at += 2;
            } else if (kind == 't')
                byte = '\t';
            else if (kind == 'n')
                byte = '\n';
            else
                g_assert_cmpint(kind, ==, '\\');
        }
        g_string_append_c(bytes, byte);
    }
    return bytes;
}

static void test_any_bytes_read_back(void) {
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    for (int32_t round = 0; round < 5000; round++) {
        char bytes[24];
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = (char)g_rand_int_range(rand, 0, 256);
        g_autoptr(GString) cell = g_string_new(NULL);
        rl_text_append_escaped(cell, bytes, sizeof bytes);
        g_assert_true(g_utf8_validate_len(cell->str, cell->len, NULL));
        g_autoptr(GString) read = unescape(cell->str);
        g_assert_cmpmem(read->str, (int)read->len, bytes, sizeof bytes);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(escape_cases); i++)
        g_test_add_data_func(escape_cases[i].path, &escape_cases[i], test_escape);
    for (size_t i = 0; i < G_N_ELEMENTS(short_cases); i++)
        g_test_add_data_func(short_cases[i].path, &short_cases[i], test_short);
    g_test_add_func("/text/length-decides-the-end", test_length_decides_the_end);
    g_test_add_func("/text/largest-count", test_largest_count);
    g_test_add_func("/text/any-bytes-read-back", test_any_bytes_read_back);
    return g_test_run();
}
