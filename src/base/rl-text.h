/* Names and values from traces are arbitrary bytes. These make them safe to print. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Appends a TSV cell: `\\`, `\t`, `\n`, and `\xe9` for any other control byte or byte that is not
 * UTF-8. A negative length means NUL-terminated. */
void rl_text_append_escaped(GString *out, const char *bytes, gssize length);

/* One line of valid UTF-8 that XML and Pango accept. It is the TSV form, except that a backslash
 * stays single. The result is plain text, not markup. */
char *rl_text_dup_display(const char *bytes);

/* As rl_text_dup_display(), cut to at most max_chars characters with an ellipsis. */
char *rl_text_dup_short(const char *bytes, size_t max_chars);

/* The ASCII twin of a dash, a space or a full-width form, as word processors and East Asian
 * keyboards produce them. 0 for what is invisible, such as a byte order mark. */
gunichar rl_text_fold_char(gunichar c);

/* A typed or pasted value as it looks: valid UTF-8, folded, with no space at either end. */
char *rl_text_dup_folded(const char *bytes);

/* A count for people, with the locale's digit groups. */
char *rl_text_dup_count(uint64_t count);

/* Whether a spreadsheet would take a cell for a formula unless an apostrophe came first. */
gboolean rl_text_needs_apostrophe(const char *cell);
