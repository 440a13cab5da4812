/* How a row's status and values look, in the list and in the details alike. */
#pragma once

#include "analysis/rl-attribute-diff.h"

#include <gtk/gtk.h>

/* "Only in A", "Changed in 3 elements". */
char *rl_attribute_marks_dup_status(const RlDiffRow *row);

/* Sets the icon and its colour. */
void rl_attribute_marks_show_status(GtkImage *image, RlDiffStatus status);

/* Shows raw bytes as plain text. */
void rl_attribute_marks_show_bytes(GtkLabel *label, const GString *bytes);

/* Shows about max_bytes of a string around the part that `other` lacks, and marks that part.
 * Returns whether the part is nearer the end than the start. */
bool rl_attribute_marks_show_text(GtkLabel *label, RlValue text, RlValue other, size_t max_bytes);

/* Shows one side of a row; a dash if it is absent. A label that ellipsizes is told at which end. */
void rl_attribute_marks_show_side(GtkLabel *label, const RlDiffRow *row, const RlAttribute *side,
                                  size_t max_bytes);

/* Whether the row is a changed pair of single strings. */
bool rl_attribute_marks_is_text_change(const RlDiffRow *row);
