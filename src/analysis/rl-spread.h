/* Statistics of a range in three forms, with each category's spread over the ranks. */
#pragma once

#include "analysis/rl-stats.h"
#include "base/rl-job.h"

typedef enum {
    RL_SPREAD_CATEGORIES, /* A row for each category, summed over the lanes. */
    RL_SPREAD_LANES,      /* A row for each lane, summed over the categories. */
    RL_SPREAD_PARTS,      /* A row for each category on each lane. */
    RL_N_SPREAD_FORMS,
} RlSpreadForm;

typedef struct {
    /* A lane's row names the category with most exclusive time, or RL_NO_CATEGORY. Its two times
     * are equal: the time in any state. */
    RlStatsRow sum;
    guint run;
    double share; /* Exclusive time over the lanes' time where the range and the run overlap. */

    /* For a category: exclusive time by rank. Threads add up, and a rank without it counts as 0. */
    int64_t min_ns, mean_ns, max_ns;
    int32_t max_rank; /* The lowest of equals. */

    guint first_part, n_parts; /* For a lane: its parts, in the order of the categories' rows. */
} RlSpreadRow;

typedef struct {
    GArray *rows[RL_N_SPREAD_FORMS]; /* RlSpreadRow. */
} RlSpread;

RlSpread *rl_spread_new(void);
void rl_spread_free(RlSpread *spread);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlSpread, rl_spread_free)

/* Appends a run's rows: categories by falling exclusive time, and lanes in order. */
void rl_spread_add_run(RlSpread *spread, guint index, const RlRun *run,
                       const RlSelection *selection);

/* Finds the longest state of a category that touches the range, on one lane or, for RL_NO_LANE, on
 * all selected ones. FALSE if there is none or the job is cancelled. */
gboolean rl_spread_find_longest(const RlRun *run, const RlSelection *selection, uint32_t category,
                                uint32_t *lane, RlState *state, const RlJob *job);

/* TSV with a header, in any locale. The order holds the numbers of the rows to write. A name that a
 * spreadsheet would take for a formula starts with an apostrophe. */
GBytes *rl_spread_dup_tsv(const RlSpread *spread, RlSpreadForm form, RlRun *const *runs,
                          guint n_runs, const uint32_t *order, size_t n_rows);
