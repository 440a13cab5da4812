#include "formats/rl-stamp.h"

#include "formats/otf2/rl-otf2-archive.h"
#include "formats/rl-load.h"
#include "formats/rl-source.h"

#include <string.h>
#include <sys/stat.h>

static gboolean add_file(GChecksum *sum, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return FALSE;
    const int64_t facts[] = {(int64_t)status.st_ino, status.st_size, status.st_mtim.tv_sec,
                             status.st_mtim.tv_nsec};
    g_checksum_update(sum, (const guchar *)path, -1);
    g_checksum_update(sum, (const guchar *)facts, sizeof facts);
    return TRUE;
}

static void add_archive_parts(GChecksum *sum, const char *anchor) {
    g_autofree char *stem = g_strndup(anchor, strlen(anchor) - strlen(RL_OTF2_SUFFIX));
    g_autofree char *definitions = g_strconcat(stem, ".def", NULL);
    add_file(sum, definitions);
    g_autoptr(GPtrArray) parts = rl_source_list_folder(stem, NULL);
    for (guint i = 0; parts && i < parts->len; i++)
        add_file(sum, parts->pdata[i]);
}

static gboolean add_trace(GChecksum *sum, const char *path) {
    if (g_str_has_suffix(path, RL_OTF2_SUFFIX))
        add_archive_parts(sum, path);
    return add_file(sum, path);
}

static gboolean add_folder(GChecksum *sum, const char *folder) {
    g_autoptr(GPtrArray) paths = rl_source_list_folder(folder, NULL);
    gboolean has_trace = FALSE;
    for (guint i = 0; paths && i < paths->len; i++)
        if (g_file_test(paths->pdata[i], G_FILE_TEST_IS_REGULAR) &&
            rl_run_probe(paths->pdata[i], NULL))
            has_trace |= add_trace(sum, paths->pdata[i]);
    return has_trace;
}

uint64_t rl_stamp_take(const char *path) {
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);
    if (!(g_file_test(path, G_FILE_TEST_IS_DIR) ? add_folder : add_trace)(sum, path))
        return 0;
    uint64_t digest[2];
    g_checksum_get_digest(sum, (guint8 *)digest, &(gsize){sizeof digest});
    return digest[0] | 1;
}

RlRun *rl_run_load_stamped(const char *path, RlJob *job, GError **error) {
    const uint64_t stamp = rl_stamp_take(path);
    RlRun *run = rl_run_load(path, job, error);
    if (run)
        run->stamp = stamp;
    return run;
}
