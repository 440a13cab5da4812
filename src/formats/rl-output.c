#include "formats/rl-output.h"

#include "base/rl-error.h"
#include "formats/rl-load.h"

#include <glib/gi18n.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static gboolean is_same_file(const char *a, const char *b) {
    struct stat x, y;
    return stat(a, &x) == 0 && stat(b, &y) == 0 && x.st_dev == y.st_dev && x.st_ino == y.st_ino;
}

gboolean rl_output_check_input(const char *path, const char *input, GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    if (!input ||
        !(is_same_file(path, input) || (is_same_file(folder, input) && rl_run_probe(path, NULL))))
        return TRUE;
    g_set_error_literal(error, RL_ERROR, RL_ERROR_OUTPUT,
                        _("is one of the inputs; choose another name"));
    rl_error_prefix_path(error, path);
    return FALSE;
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
