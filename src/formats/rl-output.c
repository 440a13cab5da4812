#include "formats/rl-output.h"

#include "base/rl-error.h"
#include "base/rl-parallel.h"
#include "base/rl-paths.h"
#include "formats/rl-load.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct RlOutput {
    char *path;
    char *target;
    char *draft;
    int fd;
};

static _Atomic(char *) draft_in_progress;

gboolean rl_output_has_suffix(const char *path, const char *suffix) {
    const char *dot = strrchr(path, '.');
    return dot && g_ascii_strcasecmp(dot, suffix) == 0;
}

gboolean rl_output_check_input(const char *path, const char *input, GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    if (!input || !(rl_paths_are_same_file(path, input) ||
                    (rl_paths_are_same_file(folder, input) && rl_run_probe(path, NULL))))
        return TRUE;
    g_set_error_literal(error, RL_ERROR, RL_ERROR_OUTPUT,
                        _("is one of the inputs; choose another name"));
    rl_error_prefix_path(error, path);
    return FALSE;
}

gboolean rl_output_check_spares_runs(const char *path, GError **error) {
    g_autoptr(GError) cause = NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        (!rl_run_probe(path, &cause) && !g_error_matches(cause, RL_ERROR, RL_ERROR_VIEW)))
        return TRUE;
    g_set_error_literal(error, RL_ERROR, RL_ERROR_OUTPUT,
                        cause ? _("holds a saved view, which would be lost; choose another name")
                              : _("holds data that would be lost; choose another name"));
    rl_error_prefix_path(error, path);
    return FALSE;
}

static gboolean fail(const char *path, GError **error) {
    rl_error_from_errno(error);
    g_prefix_error(error, "%s: ", _("cannot be written"));
    rl_error_prefix_path(error, path);
    return FALSE;
}

char *rl_output_dup_folder(const char *path) {
    g_autofree char *target = realpath(path, NULL);
    return g_path_get_dirname(target ? target : path);
}

/* rename() would replace anything but a folder, whatever its permissions. The mode is for the new
 * file, which must not show what the old one kept private. */
static gboolean check_target(const char *path, int *mode, GError **error) {
    struct stat status;
    const char *fault;
    *mode = 0666;
    if (stat(path, &status) != 0) {
        if (errno != ENOENT)
            return fail(path, error);
        if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            return TRUE;
        fault = _("is a link to a file that does not exist; choose another name");
    } else if (S_ISREG(status.st_mode)) {
        *mode = (int)(status.st_mode & 0666) | 0600;
        return eaccess(path, W_OK) == 0 || fail(path, error);
    } else {
        fault = S_ISDIR(status.st_mode) ? _("is a folder, not a file")
                                        : _("is a pipe or a device; name a file to write");
    }
    g_set_error_literal(error, RL_ERROR, RL_ERROR_OUTPUT, fault);
    rl_error_prefix_path(error, path);
    return FALSE;
}

gboolean rl_output_try(const char *path, GError **error) {
    g_autoptr(RlOutput) trial = rl_output_begin(path, error);
    return trial != NULL;
}

RlOutput *rl_output_begin(const char *path, GError **error) {
    int mode;
    if (!check_target(path, &mode, error))
        return NULL;
    g_autoptr(RlOutput) output = g_new0(RlOutput, 1);
    g_autofree char *target = realpath(path, NULL); /* So that a link stays a link. */
    g_autofree char *folder = rl_output_dup_folder(path);
    output->path = g_strdup(path);
    output->target = g_strdup(target ? target : path);
    output->draft = g_build_filename(folder, ".rankline-XXXXXX", NULL);
    output->fd = g_mkstemp_full(output->draft, O_RDWR | O_CLOEXEC, mode);
    if (output->fd < 0) {
        fail(path, error);
        return NULL;
    }
    draft_in_progress = output->draft;
    return g_steal_pointer(&output);
}

const char *rl_output_get_draft_path(const RlOutput *output) { return output->draft; }

/* Waits for what the last call has sent on its way, and sends the rest. The wait takes a write
 * error away from the commit's fsync(). */
gboolean rl_output_keep_up(RlOutput *output, GError **error) {
    return sync_file_range(output->fd, 0, 0, SYNC_FILE_RANGE_WAIT_BEFORE | SYNC_FILE_RANGE_WRITE) ==
               0 ||
           errno == ENOSYS || rl_error_from_errno(error);
}

gboolean rl_output_commit(RlOutput *output, GError **error) {
    return (fsync(output->fd) == 0 && rename(output->draft, output->target) == 0) ||
           fail(output->path, error);
}

static void close_draft(gpointer fd) { close(GPOINTER_TO_INT(fd)); }

void rl_output_free(RlOutput *output) {
    if (output->fd >= 0) {
        draft_in_progress = NULL;
        const off_t n_freed = unlink(output->draft) == 0 ? lseek(output->fd, 0, SEEK_END) : 0;
        rl_parallel_discard(close_draft, GINT_TO_POINTER(output->fd), (size_t)MAX(n_freed, 0));
    }
    g_free(output->path);
    g_free(output->target);
    g_free(output->draft);
    g_free(output);
}

void rl_output_abandon(void) {
    const char *draft = draft_in_progress;
    if (draft)
        unlink(draft);
}

gboolean rl_output_write(const char *path, GBytes *bytes, GError **error) {
    int mode;
    if (!check_target(path, &mode, error))
        return FALSE;
    g_autofree char *target = realpath(path, NULL); /* So that a link stays a link. */
    g_autoptr(GError) cause = NULL;
    if (g_file_set_contents_full(target ? target : path, g_bytes_get_data(bytes, NULL),
                                 (gssize)g_bytes_get_size(bytes), G_FILE_SET_CONTENTS_CONSISTENT,
                                 mode, &cause))
        return TRUE;
    /* GLib's message names its temporary file, and ends with the cause. */
    const char *last = g_strrstr(cause->message, ": ");
    g_set_error(error, cause->domain, cause->code, _("cannot be written: %s"),
                last ? last + 2 : cause->message);
    rl_error_prefix_path(error, path);
    return FALSE;
}
