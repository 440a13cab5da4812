#include "base/rl-error.h"

#include "base/rl-text.h"

#include <errno.h>

GQuark rl_error_quark(void) { return g_quark_from_static_string("rl-error"); }

gboolean rl_error_from_errno(GError **error) {
    const int code = errno;
    g_set_error_literal(error, G_FILE_ERROR, g_file_error_from_errno(code), g_strerror(code));
    return FALSE;
}

void rl_error_prefix_path(GError **error, const char *path) {
    g_autofree char *name = rl_text_dup_display(path);
    g_prefix_error(error, "%s: ", name);
}
