/* The numbers that arrows are limited to, as people type them: `3`, `1:5`, `1k:`, `:2M`. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Tags fit 32 bits. Sizes are not negative, and may end in k, M or G for powers of 1024. */
typedef enum { RL_BOUNDS_TAG, RL_BOUNDS_SIZE, RL_N_BOUNDS_KINDS } RlBoundsKind;

/* Both ends are included. An open end is the extreme of the kind's type, as in RlArrowLimits. */
typedef struct {
    int64_t min, max;
} RlBounds;

/* An empty text limits nothing. A failure is an RL_ERROR_SYNTAX that says what to type. */
gboolean rl_bounds_parse(const char *text, RlBoundsKind kind, RlBounds *bounds, GError **error);

/* A text that parses to the same bounds. */
char *rl_bounds_dup_text(RlBounds bounds, RlBoundsKind kind);
