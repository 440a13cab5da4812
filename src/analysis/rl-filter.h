/* Which lanes to show, by rank and thread. docs/filters.md has the syntax.
 * A filter never changes, so any thread may use, ref and unref it. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct RlFilter RlFilter;

/* A part of an expression, as byte offsets on character boundaries. The end is exclusive. */
typedef struct {
    size_t start, end;
} RlFilterPlace;

/* Reads an expression, which may hold any bytes. One with no pattern matches every lane.
 * A failure is an RL_ERROR_SYNTAX whose one line quotes the offending part and says what to type;
 * place, unless NULL, is then set to that part, which is never empty. */
RlFilter *rl_filter_parse(const char *text, RlFilterPlace *place, GError **error);

RlFilter *rl_filter_ref(RlFilter *filter);
void rl_filter_unref(RlFilter *filter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlFilter, rl_filter_unref)

/* A NULL filter matches every lane. */
gboolean rl_filter_matches(const RlFilter *filter, int32_t rank, int32_t thread);

/* The expression as it was typed. It is valid UTF-8. */
const char *rl_filter_get_text(const RlFilter *filter);

/* Whether the filter is NULL or has no pattern. `*` is a pattern, though it hides nothing. */
gboolean rl_filter_is_empty(const RlFilter *filter);

/* One translated line of plain text: "All threads of ranks 3, 5 and 7". Takes NULL too. */
char *rl_filter_dup_description(const RlFilter *filter);
