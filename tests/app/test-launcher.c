/* A file manager has no terminal, so what the desktop entry starts reports in the window. */
#include "config.h"
#include "rl-test-files.h"

#include <gio/gio.h>

/* Runs the entry's command on so many copies of a bad file, and waits for a window's title. */
static void assert_says(guint n_files, const char *title) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const char *bad = rl_test_folder_write(folder, "bad.clog2", "no trace", -1);
    g_autoptr(GKeyFile) entry = g_key_file_new();
    g_assert_true(g_key_file_load_from_file(
        entry, g_test_get_filename(G_TEST_DIST, "..", "data", RL_APP_ID ".desktop.in", NULL),
        G_KEY_FILE_NONE, NULL));
    g_autofree char *exec = g_key_file_get_string(entry, G_KEY_FILE_DESKTOP_GROUP, "Exec", NULL);
    g_auto(GStrv) words = g_strsplit(exec, " ", -1);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, g_getenv("RANKLINE"));
    for (GStrv word = words + 1; *word && !g_str_equal(*word, "%F"); word++)
        g_strv_builder_add(builder, *word);
    for (guint i = 0; i < n_files; i++)
        g_strv_builder_add(builder, bad);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_NONE);
    g_subprocess_launcher_setenv(launcher, "XDG_STATE_HOME", folder->path, TRUE);
    g_autoptr(GSubprocess) program =
        g_subprocess_launcher_spawnv(launcher, (const char *const *)argv, NULL);
    g_autoptr(GSubprocess) search =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_SILENCE, NULL, "timeout", "60", "xdotool",
                         "search", "--sync", "--onlyvisible", "--name", title, NULL);
    const gboolean is_found = g_subprocess_wait_check(search, NULL, NULL);
    g_subprocess_force_exit(program);
    g_assert_true(g_subprocess_wait(program, NULL, NULL));
    g_assert_true(is_found);
}

static void test_bad_file(void) { assert_says(1, "Cannot Open the Run"); }

static void test_many_files(void) { assert_says(3, "Too Many Files"); }

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/launcher/bad-file", test_bad_file);
    g_test_add_func("/launcher/many-files", test_many_files);
    return g_test_run();
}
