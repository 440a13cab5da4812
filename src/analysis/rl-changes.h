/* The exclusive time of each state in two runs, side by side. States are matched by name, and lanes
 * by rank and thread. */
#pragma once

#include "analysis/rl-stats.h"

/* Index 0 is run A and 1 is run B. */
typedef struct {
    const char *name; /* Borrowed from a run. */
    RlFamily family;
    int32_t rank, thread;   /* 0 in a sum over lanes. */
    uint32_t lanes[2];      /* RL_NO_LANE in a sum over lanes, and where the count is 0. */
    uint32_t categories[2]; /* RL_NO_CATEGORY where the count is 0. */
    int64_t counts[2];      /* 0 for what is only in the other run. */
    int64_t exclusive_ns[2];
} RlChange;

static inline int64_t rl_change_get_ns(const RlChange *change) {
    return change->exclusive_ns[1] - change->exclusive_ns[0];
}

/* For people: "+1.230 s", and "+7.5 %" or "only in B". */
char *rl_change_dup_signed(int64_t change_ns);
char *rl_change_dup_relative(const RlChange *change);

/* Arrays of RlChange, the largest absolute change first. The range holds on each run's clock. */
GArray *rl_changes_by_lane(const RlRun *a, const RlRun *b, const RlSelection *selection);
GArray *rl_changes_by_name(const RlRun *a, const RlRun *b, const RlSelection *selection);

/* For each of b's categories a key that both runs share: a's number for the same name, or else
 * its own number plus a's count of categories. */
uint32_t *rl_changes_match_categories(const RlRun *a, const RlRun *b);
