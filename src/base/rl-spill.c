#include "base/rl-spill.h"

#include "base/rl-error.h"
#include "base/rl-parallel.h"
#include "base/rl-text.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

struct RlSpillFile {
    char *folder;
    FILE *stream;
    int64_t size; /* Guarded by the stream's lock. */
    char buffer[1 << 18];
};

static _Thread_local const RlSpill *thread_default;

void rl_spill_set_thread_default(const RlSpill *spill) { thread_default = spill; }

const RlSpill *rl_spill_get_thread_default(void) { return thread_default; }

static gboolean blame(const char *folder, GError **error) {
    g_autofree char *name = rl_text_dup_display(folder);
    g_prefix_error(error, _("cannot keep temporary data in the folder “%s”: "), name);
    return FALSE;
}

static gboolean fail(const char *folder, GError **error) {
    return rl_error_from_errno(error) || blame(folder, error);
}

gboolean rl_spill_prefix_error(GError **error) {
    if (thread_default)
        return blame(thread_default->folder, error);
    g_prefix_error(error, "%s: ", _("cannot keep temporary data"));
    return FALSE;
}

/* Not O_TMPFILE, which the network file systems of clusters lack. */
int rl_spill_open_nameless(const char *folder, GError **error) {
    g_autofree char *path = g_build_filename(folder, ".rankline-XXXXXX", NULL);
    const int fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (fd < 0)
        fail(folder, error);
    else
        unlink(path);
    return fd;
}

RlSpillFile *rl_spill_file_new(const char *folder, GError **error) {
    const int fd = rl_spill_open_nameless(folder, error);
    if (fd < 0)
        return NULL;
    FILE *stream = fdopen(fd, "w");
    if (!stream) {
        fail(folder, error);
        close(fd);
        return NULL;
    }
    RlSpillFile *file = g_new0(RlSpillFile, 1);
    file->folder = g_strdup(folder);
    file->stream = stream;
    (void)setvbuf(stream, file->buffer, _IOFBF, sizeof file->buffer);
    return file;
}

static void close_file(gpointer data) {
    RlSpillFile *file = data;
    (void)fclose(file->stream);
    g_free(file->folder);
    g_free(file);
}

void rl_spill_file_free(RlSpillFile *file) {
    rl_parallel_discard(close_file, file, (size_t)file->size);
}

gboolean rl_spill_file_append(RlSpillFile *file, gconstpointer bytes, size_t size, RlExtent *extent,
                              GError **error) {
    flockfile(file->stream);
    if (extent)
        *extent = (RlExtent){file->size, size};
    file->size += (int64_t)size;
    const gboolean ok = fwrite(bytes, 1, size, file->stream) == size || fail(file->folder, error);
    funlockfile(file->stream);
    return ok;
}

gboolean rl_spill_file_flush(RlSpillFile *file, GError **error) {
    return fflush(file->stream) == 0 || fail(file->folder, error);
}

gboolean rl_spill_file_read(const RlSpillFile *file, RlExtent extent, gpointer bytes,
                            GError **error) {
    for (size_t n_done = 0; n_done < extent.size;) {
        const ssize_t n =
            TEMP_FAILURE_RETRY(pread(fileno_unlocked(file->stream), (char *)bytes + n_done,
                                     extent.size - n_done, extent.offset + (off_t)n_done));
        if (n == 0)
            errno = EIO;
        if (n <= 0)
            return fail(file->folder, error);
        n_done += (size_t)n;
    }
    return TRUE;
}
