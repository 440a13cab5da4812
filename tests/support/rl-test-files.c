#include "rl-test-files.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

RlTestFolder *rl_test_folder_new(void) {
    RlTestFolder *folder = g_new(RlTestFolder, 1);
    *folder = (RlTestFolder){g_dir_make_tmp("rankline-test-XXXXXX", NULL), g_string_chunk_new(256)};
    g_assert_nonnull(folder->path);
    return folder;
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int type G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED) {
    return remove(path);
}

void rl_test_folder_free(RlTestFolder *folder) {
    g_assert_no_errno(nftw(folder->path, remove_entry, 8, FTW_DEPTH | FTW_PHYS));
    g_string_chunk_free(folder->paths);
    g_free(folder->path);
    g_free(folder);
}

const char *rl_test_folder_get(RlTestFolder *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder->path, name, NULL);
    return g_string_chunk_insert_const(folder->paths, path);
}

const char *rl_test_folder_write(RlTestFolder *folder, const char *name, gconstpointer bytes,
                                 gssize size) {
    const char *path = rl_test_folder_get(folder, name);
    g_autoptr(GError) error = NULL;
    g_file_set_contents_full(path, bytes, size, G_FILE_SET_CONTENTS_NONE, 0666, &error);
    g_assert_no_error(error);
    /* GLib 2.74 leaves the tail of a longer file. */
    g_assert_no_errno(truncate(path, size < 0 ? (off_t)strlen(bytes) : size));
    return path;
}

char *rl_test_dup_contents(const char *path, gsize *size) {
    char *contents = NULL;
    g_autoptr(GError) error = NULL;
    g_file_get_contents(path, &contents, size, &error);
    g_assert_no_error(error);
    return contents;
}

const char *rl_test_get_recorded(const char *name) {
    return g_test_get_filename(G_TEST_DIST, "data", "clog", name, NULL);
}
