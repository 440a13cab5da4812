/* The rows of a diff that someone asked to see, and those rows as text to paste. */
#pragma once

#include "analysis/rl-attribute-diff.h"

/* A new array of const RlDiffRow *, in the diff's order; incomplete if cancelled. The search is
 * literal UTF-8 and ignores case. It looks in the path and in the first 64 KiB of each value. */
GPtrArray *rl_attribute_listing_select(const RlAttributeDiff *diff, bool without_same,
                                       const char *search, GCancellable *cancellable);

/* TSV with a header, of both sides or of A alone. A cell that a spreadsheet would take for a
 * formula starts with an apostrophe. Values are cut to what a spreadsheet's cell holds. */
char *rl_attribute_listing_dup_tsv(const RlDiffRow *const *rows, size_t n_rows, bool is_pair);
