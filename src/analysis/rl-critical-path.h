/* The chain of work without a wait in it that leads from a run's start to its end. */
#pragma once

#include "analysis/rl-stats.h"
#include "analysis/rl-waits.h"

/* Each step begins where the one before it ends. */
typedef struct {
    int64_t to_ns; /* First, for rl_times_before(). */
    int64_t from_ns;
    uint32_t lane;
} RlPathStep;

/* For rl-waits.c, which keeps the steps. */
GArray *rl_critical_path_find(const RlWaits *waits, const RlCalls *calls);

/* The first step that ends after a time, or the number of steps. */
guint rl_critical_path_find_step(const RlWaits *waits, int64_t time_ns);

/* Time on one lane in one state, as the innermost. */
typedef struct {
    uint32_t lane;
    uint32_t category; /* RL_NO_CATEGORY for time in no state. */
    int64_t time_ns;
    int64_t longest_at_ns; /* Where its longest stretch on the path begins. */
} RlPathRow;

/* An array of RlPathRow for the part of the path within a selection, the largest first. */
GArray *rl_critical_path_sum(const RlWaits *waits, const RlSelection *selection);
