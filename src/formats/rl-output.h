/* An output file appears whole or not at all, and never replaces an input. Errors name the path. */
#pragma once

#include <glib.h>

/* Fails if writing to the path would replace the input: a file, a folder of traces, or NULL. */
gboolean rl_output_check_input(const char *path, const char *input, GError **error);

gboolean rl_output_write(const char *path, GBytes *bytes, GError **error);
