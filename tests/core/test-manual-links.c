/* Every relative link and picture of the manual leads to a file, and to a heading if it names one.
 */
#include "rl-test-files.h"
#include "rl-test-manual.h"

static GStrv find_in_prose(const char *path, const char *pattern) {
    g_autofree char *page = rl_test_dup_contents(path, NULL), *prose = NULL, *blocks = NULL;
    rl_test_manual_split(page, &prose, &blocks);
    return rl_test_manual_find(prose, pattern);
}

/* A heading's anchor is its words in lower case, without punctuation and joined by dashes. */
static gboolean has_anchor(const char *path, const char *anchor) {
    g_auto(GStrv) headings = find_in_prose(path, "^#+ +(.*)$");
    for (GStrv heading = headings; *heading; heading++) {
        g_autofree char *lower = g_utf8_strdown(*heading, -1);
        g_auto(GStrv) pieces = rl_test_manual_find(lower, "([\\w -]+)");
        g_autofree char *words = g_strjoinv("", pieces);
        if (g_str_equal(g_strdelimit(words, " ", '-'), anchor))
            return TRUE;
    }
    return FALSE;
}

static gboolean leads_somewhere(const char *path, const char *link) {
    if (g_uri_peek_scheme(link))
        return TRUE;
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_strndup(link, strcspn(link, "#"));
    g_autofree char *target = *name ? g_build_filename(folder, name, NULL) : g_strdup(path);
    const char *anchor = strchr(link, '#');
    return g_file_test(target, G_FILE_TEST_EXISTS) && (!anchor || has_anchor(target, anchor + 1));
}

static char *dup_broken_links(const char *path) {
    g_auto(GStrv) links =
        find_in_prose(path, "(?:\\]\\(|\\b(?:src|href)=\"|^\\[[^]]+\\]: +)([^\\s\")]+)");
    GString *broken = g_string_new(NULL);
    for (GStrv link = links; *link; link++)
        if (!leads_somewhere(path, *link))
            g_string_append_printf(broken, "%s;", *link);
    return g_string_free(broken, FALSE);
}

static void test_page(gconstpointer path) {
    g_autofree char *broken = dup_broken_links(path);
    g_assert_cmpstr(broken, ==, "");
}

static void test_finds_broken_links(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    rl_test_folder_write(folder, "b.md", "# The `diff`, again\n```sh\n# Comment\n```\n", -1);
    g_autofree char *broken = dup_broken_links(
        rl_test_folder_write(folder, "a.md",
                             "# Top\n[1](b.md) [2](b.md#the-diff-again) [3](#top) [4](c.md)\n"
                             "[5](b.md#comment) [6](#end) ![7](a.png) <img src=\"b.png\">\n"
                             "[8](https://example.org)\n[9]: d.md\n",
                             -1));
    g_assert_cmpstr(broken, ==, "c.md;b.md#comment;#end;a.png;b.png;d.md;");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/manual-links/finds-broken-links", test_finds_broken_links);
    rl_test_manual_add("/manual-links", test_page);
    return g_test_run();
}
