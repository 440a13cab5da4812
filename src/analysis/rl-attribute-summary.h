/* An attribute that differs, as one short row of a table for people. */
#pragma once

#include "analysis/rl-attribute-diff.h"

/* Raw bytes. */
typedef struct {
    char *name;
    GString *values[2]; /* In A and in B. */
} RlAttributeSummary;

/* The first differences, as size_t rows of the diff. Timestamps come last, since they differ
 * between any two runs. */
GArray *rl_attribute_summary_pick(const RlAttributeDiff *diff, size_t max_rows);

/* For a row that is a difference. */
void rl_attribute_summary_init(RlAttributeSummary *summary, const RlAttributeDiff *diff,
                               size_t index, size_t max_value_bytes);

/* It may be all zeros. */
void rl_attribute_summary_clear(RlAttributeSummary *summary);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlAttributeSummary, rl_attribute_summary_clear)
