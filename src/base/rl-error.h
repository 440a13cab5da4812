#pragma once

#include <glib.h>

#define RL_ERROR (rl_error_quark())

typedef enum {
    RL_ERROR_SYNTAX,  /* Something that the user typed. */
    RL_ERROR_FORMAT,  /* A file that is no trace, or one that we cannot read. */
    RL_ERROR_DAMAGED, /* A file of a known format with nothing left to show. */
    RL_ERROR_LIMIT,   /* Input past a limit stated in docs/limits.md. */
    RL_ERROR_OUTPUT,  /* A result that cannot be made or written. */
    RL_ERROR_NO_RUN,  /* A folder whose files of one format do not form a run. */
    RL_ERROR_VIEW,    /* A saved view where a run was expected. */
} RlError;

GQuark rl_error_quark(void);

/* Sets a G_FILE_ERROR whose message is the system's text for errno. Returns FALSE. */
gboolean rl_error_from_errno(GError **error);

/* Puts "PATH: " before the message, on one line whatever bytes the path holds. */
void rl_error_prefix_path(GError **error, const char *path);
