/* The template and the catalogues in po/ agree with the source. */
#include "rl-test-files.h"
#include "rl-test-program.h"

/* Runs a command in the project's root, which must succeed. The argument is its $1. */
static char *dup_output(const char *command, const char *argument) {
    const char *root = g_test_get_filename(G_TEST_DIST, "..", NULL);
    g_autofree char *script = g_strconcat("set -eo pipefail; cd \"$0\"; ", command, NULL);
    g_autoptr(RlTestResult) result =
        rl_test_spawn("bash", NULL, RL_TEST_ARGS("-c", script, root, argument));
    if (result->status != 0) {
        g_test_message("%s%s", result->out, result->err);
        g_test_fail_printf("“%s” fails on %s; see docs/translations.md", command, argument);
    }
    return g_steal_pointer(&result->out);
}

static void test_template(void) {
    g_free(dup_output("plain() { msgcat --no-wrap --no-location --sort-output -; }; "
                      "po/extract | plain | diff <(plain <\"$1\") -",
                      "po/rankline.pot"));
}

static void test_file_list(void) {
    g_autofree char *unlisted =
        dup_output("find src ui -name '*.[ch]' -o -name '*.ui' | grep -vxFf \"$1\" | "
                   "po/extract --files-from=- | sed -n 's/^#: //p' | sort -u",
                   "po/POTFILES");
    g_assert_cmpstr(unlisted, ==, "");
}

static void test_complete(gconstpointer catalogue) {
    g_free(dup_output("msgcmp \"$1\" po/rankline.pot", catalogue));
}

/* Merging marks the format strings as the template does, and only those are checked. */
static void test_formats(gconstpointer catalogue) {
    g_free(dup_output("msgmerge --quiet \"$1\" po/rankline.pot | msgfmt --check -o /dev/null -",
                      catalogue));
}

static void assert_slots_are_in(const char *from, const char *to) {
    g_autoptr(GRegex) slot = g_regex_new("\\{\\w+\\}", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(slot, from, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 0);
        if (!strstr(to, name))
            g_test_fail_printf("%s is in %s but not in %s", name, from, to);
    }
}

/* The headline's sentences have slots such as {gap}, of which msgfmt knows nothing. */
static void test_slots(gconstpointer catalogue) {
    g_autofree char *text = dup_output("msgcat --no-wrap \"$1\"", catalogue);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    const char *english = "";
    guint n_checked = 0;
    for (GStrv line = lines; *line; line++) {
        if (g_str_has_prefix(*line, "msgid")) {
            english = *line;
        } else if (g_str_has_prefix(*line, "msgstr")) {
            assert_slots_are_in(english, *line);
            assert_slots_are_in(*line, english);
            n_checked += strstr(english, "{gap}") != NULL;
        }
    }
    g_assert_cmpuint(n_checked, >, 0);
}

static void add(const char *language, const char *name, GTestDataFunc func) {
    g_autofree char *path = g_strdup_printf("/%s/%s", language, name);
    g_test_add_data_func_full(path, g_strdup_printf("po/%s.po", language), func, g_free);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/template/is-current", test_template);
    g_test_add_func("/template/has-every-file", test_file_list);
    g_autofree char *path = g_test_build_filename(G_TEST_DIST, "..", "po", "LINGUAS", NULL);
    g_autofree char *linguas = rl_test_dup_contents(path, NULL);
    g_auto(GStrv) languages = g_regex_split_simple("#.*|\\s", linguas, 0, 0);
    for (GStrv language = languages; *language; language++) {
        if (!**language)
            continue;
        add(*language, "complete", test_complete);
        add(*language, "formats", test_formats);
        add(*language, "slots", test_slots);
    }
    return g_test_run();
}
