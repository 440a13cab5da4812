/* Checks a small JSON document that people may have edited, and says what is wrong in their terms.
 */
#pragma once

#include <glib.h>

/* The text as UTF-8 with a NUL after it and no byte order mark. It may come as UTF-16 with one. */
GString *rl_json_syntax_decode(const char *bytes, size_t size, GError **error);

/* Gives the line of each value as a guint, in the order in which the values begin. An error names
 * the line. */
GArray *rl_json_syntax_check(const GString *text, GError **error);
