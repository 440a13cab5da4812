/* The standard streams, which may be closed or on a full disk. */
#pragma once

#include <glib.h>

/* Call it before any file is opened. */
void rl_streams_set_up(void);

/* Flushes standard output, and fails if anything written to it was lost. */
gboolean rl_streams_finish(GError **error);

/* Prints the one line with which the program fails. */
void rl_streams_print_error(const GError *error);
