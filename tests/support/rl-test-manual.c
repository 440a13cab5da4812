#include "rl-test-manual.h"

static void add_page(const char *prefix, const char *folder, const char *name, GTestDataFunc test) {
    g_autofree char *test_path = g_build_path("/", prefix, name, NULL);
    g_test_add_data_func_full(test_path, g_canonicalize_filename(name, folder), test, g_free);
}

void rl_test_manual_add(const char *prefix, GTestDataFunc test) {
    g_autofree char *root = g_canonicalize_filename("..", g_test_get_dir(G_TEST_DIST));
    g_autofree char *docs = g_build_filename(root, "docs", NULL);
    add_page(prefix, root, "README.md", test);
    g_autoptr(GDir) folder = g_dir_open(docs, 0, NULL);
    g_assert_nonnull(folder);
    for (const char *name = g_dir_read_name(folder); name; name = g_dir_read_name(folder))
        if (g_str_has_suffix(name, ".md"))
            add_page(prefix, docs, name, test);
}

void rl_test_manual_split(const char *page, char **prose, char **blocks) {
    g_auto(GStrv) parts = g_regex_split_simple("^ *(?:```|~~~).*$", page, G_REGEX_MULTILINE, 0);
    GString *sides[] = {g_string_new(NULL), g_string_new(NULL)};
    for (size_t i = 0; parts[i]; i++)
        g_string_append(sides[i % 2], parts[i]);
    *prose = g_string_free(sides[0], FALSE);
    *blocks = g_string_free(sides[1], FALSE);
}

GStrv rl_test_manual_find(const char *text, const char *pattern) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_assert_nonnull(regex);
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *group = g_match_info_fetch(match, 1);
        g_strv_builder_add(found, group);
    }
    return g_strv_builder_end(found);
}
