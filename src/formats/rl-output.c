#include "formats/rl-output.h"

#include "base/rl-error.h"
#include "base/rl-paths.h"
#include "formats/rl-load.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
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

RlOutput *rl_output_begin(const char *path, GError **error) {
    g_autoptr(RlOutput) output = g_new0(RlOutput, 1);
    g_autofree char *target = realpath(path, NULL); /* So that a link stays a link. */
    g_autofree char *folder = g_path_get_dirname(target ? target : path);
    output->path = g_strdup(path);
    output->target = g_strdup(target ? target : path);
    output->draft = g_build_filename(folder, ".rankline-XXXXXX", NULL);
    output->fd = g_mkstemp_full(output->draft, O_RDWR | O_CLOEXEC, 0666);
    if (output->fd < 0) {
        fail(path, error);
        return NULL;
    }
    draft_in_progress = output->draft;
    return g_steal_pointer(&output);
}

const char *rl_output_get_draft_path(const RlOutput *output) { return output->draft; }

gboolean rl_output_commit(RlOutput *output, GError **error) {
    return (fsync(output->fd) == 0 && rename(output->draft, output->target) == 0) ||
           fail(output->path, error);
}

void rl_output_free(RlOutput *output) {
    if (output->fd >= 0) {
        draft_in_progress = NULL;
        unlink(output->draft);
        close(output->fd);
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
    g_autofree char *target = realpath(path, NULL); /* So that a link stays a link. */
    g_autoptr(GError) cause = NULL;
    if (g_file_set_contents_full(target ? target : path, g_bytes_get_data(bytes, NULL),
                                 (gssize)g_bytes_get_size(bytes), G_FILE_SET_CONTENTS_CONSISTENT,
                                 0666, &cause))
        return TRUE;
    /* GLib's message names its temporary file, and ends with the cause. */
    const char *last = g_strrstr(cause->message, ": ");
    g_set_error(error, cause->domain, cause->code, _("cannot be written: %s"),
                last ? last + 2 : cause->message);
    rl_error_prefix_path(error, path);
    return FALSE;
}
