/* Follows waits back, through lanes that were themselves waiting, to the work that caused them. */
#pragma once

#include "analysis/rl-stats.h"
#include "analysis/rl-waits.h"

/* In place of a category: sending, receiving and collectives, as far as they are not waiting. */
#define RL_COMMUNICATING (RL_NO_CATEGORY - 1)

typedef struct {
    uint32_t lane;
    uint32_t category; /* Or RL_COMMUNICATING, or RL_NO_CATEGORY for time in no state. */
    int64_t cost_ns;
    int64_t direct_ns; /* The part that was waited for this lane itself, not down a chain. */
    uint32_t wait;     /* The wait for this lane through which it cost the most. */
} RlBlame;

/* An array of RlBlame, the costliest first, that adds up to exactly the waiting of the
 * selected lanes within the range. The causes may lie anywhere. */
GArray *rl_blame_compute(const RlWaits *waits, const RlSelection *selection);

/* A category's name, or what stands for the two that are none; translated or for programs. */
const char *rl_blame_get_name(const RlRun *run, uint32_t category, gboolean is_translated);
