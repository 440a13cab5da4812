#include "formats/rl-source.h"

#include "base/rl-error.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

RlSource *rl_source_open(const char *path, GError **error) {
    g_autoptr(RlSource) source = g_new0(RlSource, 1);
    source->path = g_strdup(path);
    /* Without O_NONBLOCK, opening a pipe waits for a writer. */
    source->fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;
    if (source->fd < 0 || fstat(source->fd, &status) != 0) {
        rl_error_from_errno(error);
        return NULL;
    }
    if (!S_ISREG(status.st_mode)) {
        g_set_error_literal(error, RL_ERROR, RL_ERROR_FORMAT,
                            S_ISDIR(status.st_mode)
                                ? _("is a folder, not a file")
                                : _("is a pipe or a device; save the trace to a file first"));
        return NULL;
    }
    source->size = status.st_size;
    const gssize n_read = rl_source_read(source, 0, source->head, RL_SOURCE_HEAD_SIZE, error);
    source->n_head = (size_t)n_read;
    return n_read < 0 ? NULL : g_steal_pointer(&source);
}

void rl_source_free(RlSource *source) {
    if (source->fd >= 0)
        close(source->fd);
    g_free(source->path);
    g_free(source);
}

gssize rl_source_read(const RlSource *source, int64_t offset, gpointer buffer, size_t size,
                      GError **error) {
    size_t n_done = 0;
    while (n_done < size) {
        const ssize_t n = TEMP_FAILURE_RETRY(
            pread(source->fd, (char *)buffer + n_done, size - n_done, offset + (off_t)n_done));
        if (n == 0)
            break;
        if (n < 0) {
            rl_error_from_errno(error);
            return -1;
        }
        n_done += (size_t)n;
    }
    return (gssize)n_done;
}

static int compare_entries(const struct dirent **a, const struct dirent **b) {
    return strverscmp((*a)->d_name, (*b)->d_name);
}

GPtrArray *rl_source_list_folder(const char *folder, GError **error) {
    struct dirent **entries;
    const int n_entries = scandir(folder, &entries, NULL, compare_entries);
    if (n_entries < 0) {
        rl_error_from_errno(error);
        return NULL;
    }
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < n_entries; i++) {
        if (entries[i]->d_name[0] != '.')
            g_ptr_array_add(paths, g_build_filename(folder, entries[i]->d_name, NULL));
        free(entries[i]);
    }
    free(entries);
    return paths;
}

char *rl_source_dup_missing_ranks(guint n_missing, int32_t n_ranks, int32_t first) {
    if (n_missing == 1)
        return g_strdup_printf(_("rank %d of %d is missing"), first, n_ranks);
    return g_strdup_printf(ngettext("%u of %d ranks is missing, the first being rank %d",
                                    "%u of %d ranks are missing, the first being rank %d",
                                    n_missing),
                           n_missing, n_ranks, first);
}
