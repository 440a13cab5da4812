#include "base/rl-paths.h"

#include "config.h"

#include <glib.h>

static char *dup_folder(const char *built, const char *installed) {
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : ".");
    g_autofree char *marker = g_build_filename(folder, "meson-info", NULL);
    return g_file_test(marker, G_FILE_TEST_IS_DIR) ? g_build_filename(folder, built, NULL)
                                                   : g_strdup(installed);
}

char *rl_paths_dup_locale_folder(void) { return dup_folder("po", RL_LOCALE_DIR); }

char *rl_paths_dup_schema_folder(void) {
    return dup_folder("data", RL_DATA_DIR "/glib-2.0/schemas");
}

char **rl_paths_dup_samples(void) {
    g_autofree char *folder = dup_folder("data/samples", RL_DATA_DIR "/rankline/samples");
    char **paths = g_new0(char *, 3);
    paths[0] = g_build_filename(folder, "heat-good.h5", NULL);
    paths[1] = g_build_filename(folder, "heat-slow.h5", NULL);
    return paths;
}
