/* Which attributes differ between two sealed sets. A diff never changes, and keeps its sets. */
#pragma once

#include "analysis/rl-attribute-compare.h"

typedef enum {
    RL_DIFF_SAME,
    RL_DIFF_CHANGED,
    RL_DIFF_ONLY_A,
    RL_DIFF_ONLY_B,
    RL_DIFF_NOT_COMPARABLE,
    RL_DIFF_UNREADABLE, /* On either side. It is an error to report, not a difference. */
} RlDiffStatus;
#define RL_DIFF_N_STATUSES (RL_DIFF_UNREADABLE + 1)

/* The word in TSV and JSON: "same", "only-a". */
const char *rl_diff_status_get_key(RlDiffStatus status);

typedef struct {
    const RlAttribute *a; /* NULL where absent. */
    const RlAttribute *b;
    RlDiffStatus status;
    uint64_t n_differences; /* Elements; 0 unless changed. */
} RlDiffRow;

/* A side that is there, for the row's object and name. */
static inline const RlAttribute *rl_diff_row_get_either(const RlDiffRow *row) {
    return row->a ? row->a : row->b;
}

/* "/object/name", in raw bytes. */
char *rl_diff_row_dup_path(const RlDiffRow *row);

/* Why a row is not comparable or unreadable, ready to show. NULL for any other row. */
char *rl_diff_row_dup_reason(const RlDiffRow *row);

/* Appends the raw cell for one side of the row: nothing where it is absent, and type and shape
 * first where the sides cannot be compared. */
void rl_diff_row_append_cell(GString *out, const RlDiffRow *row, const RlAttribute *side,
                             size_t max_bytes);

typedef struct {
    RlTolerance tolerance;
    /* NULL-terminated fnmatch() globs, or NULL. They drop a row by its name or its path. */
    const char *const *ignore;
} RlDiffOptions;

typedef struct {
    size_t by_status[RL_DIFF_N_STATUSES];
    size_t n_common;    /* Rows with both sides. */
    size_t n_different; /* Rows that are neither the same nor unreadable. */
    size_t n_ignored;   /* These have no rows and are in no other count. */
} RlDiffCounts;

typedef struct RlAttributeDiff RlAttributeDiff;

/* A NULL set is an empty one, and NULL options are the defaults. It fails only when cancelled. */
RlAttributeDiff *rl_attribute_diff_new(RlAttributes *a, RlAttributes *b,
                                       const RlDiffOptions *options, GCancellable *cancellable,
                                       GError **error);
RlAttributeDiff *rl_attribute_diff_ref(RlAttributeDiff *diff);
void rl_attribute_diff_unref(RlAttributeDiff *diff);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlAttributeDiff, rl_attribute_diff_unref)

/* Rows are sorted by object and then by name. */
size_t rl_attribute_diff_get_n_rows(const RlAttributeDiff *diff);
const RlDiffRow *rl_attribute_diff_get_row(const RlAttributeDiff *diff, size_t index);
const RlDiffCounts *rl_attribute_diff_get_counts(const RlAttributeDiff *diff);
RlTolerance rl_attribute_diff_get_tolerance(const RlAttributeDiff *diff);
