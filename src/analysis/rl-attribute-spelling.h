/* Types, shapes and values in words. Results are raw bytes, because they quote names and texts:
 * pass them through rl_text_append_escaped() or rl_spelling_dup_display(). */
#pragma once

#include "model/rl-attributes.h"

typedef enum {
    RL_SPELLING_OURS, /* int32, scalar */
    RL_SPELLING_HDF5, /* H5T_STD_I32LE, H5S_SCALAR */
} RlSpelling;

void rl_spelling_append_type(GString *out, const RlDatatype *type, RlSpelling spelling);
void rl_spelling_append_shape(GString *out, RlShape shape, RlSpelling spelling);

/* Appends about max_bytes at most, then an ellipsis. Text is quoted. */
void rl_spelling_append_value(GString *out, RlValue value, size_t max_bytes);

/* All of an attribute's items, or why it could not be read. A long list is cut with an ellipsis and
 * its count. A text that stands alone is quoted only if it is empty or has a space at an end. */
void rl_spelling_append_attribute(GString *out, const RlAttribute *attribute, size_t max_bytes);

/* As rl_text_dup_display(), for bytes that may hold NULs. */
char *rl_spelling_dup_display(const char *bytes, size_t length);
