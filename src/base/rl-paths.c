#include "base/rl-paths.h"

#include "config.h"

#include <stdlib.h>
#include <sys/stat.h>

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

char *rl_paths_dup_recorder(void) {
    g_autofree char *folder = dup_folder("src/record", RL_LIBRARY_DIR);
    return g_build_filename(folder, "librankline-record.so", NULL);
}

char **rl_paths_dup_samples(void) {
    g_autofree char *folder = dup_folder("data/samples", RL_DATA_DIR "/rankline/samples");
    char **paths = g_new0(char *, 3);
    paths[0] = g_build_filename(folder, "heat-good.h5", NULL);
    paths[1] = g_build_filename(folder, "heat-slow.h5", NULL);
    return paths;
}

gboolean rl_paths_are_same_file(const char *a, const char *b) {
    struct stat x, y;
    return stat(a, &x) == 0 && stat(b, &y) == 0 && x.st_dev == y.st_dev && x.st_ino == y.st_ino;
}

static GStrv split_absolute(const char *path) {
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    return g_strsplit(g_path_skip_root(absolute), "/", -1);
}

char *rl_paths_dup_relative(const char *folder, const char *path) {
    g_auto(GStrv) from = split_absolute(folder), to = split_absolute(path);
    size_t n_shared = 0;
    while (from[n_shared] && g_strcmp0(from[n_shared], to[n_shared]) == 0)
        n_shared++;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (size_t i = n_shared; from[i]; i++)
        g_strv_builder_add(builder, "..");
    g_strv_builder_addv(builder, (const char **)to + n_shared);
    g_auto(GStrv) steps = g_strv_builder_end(builder);
    return steps[0] ? g_strjoinv("/", steps) : g_strdup(".");
}

char *rl_paths_dup_real_folder(const char *path) {
    g_autofree char *target = realpath(path, NULL);
    g_autofree char *folder = g_path_get_dirname(target ? target : path);
    g_autofree char *real = realpath(folder, NULL);
    return g_canonicalize_filename(real ? real : folder, NULL);
}
