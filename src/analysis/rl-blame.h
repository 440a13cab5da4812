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

/* The main line of one wait's blame. */
typedef struct {
    GArray *waits; /* uint32_t: the wait itself, the one that held up its partner, and so on. */
    uint32_t lane; /* The last one's partner, which was working. */
    uint32_t category;
    RlRange work; /* The longest stretch of that work. */
} RlChain;

RlChain rl_chain_follow(const RlWaits *waits, uint32_t wait);
void rl_chain_clear(RlChain *chain);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlChain, rl_chain_clear)

/* The selected wait whose chain leads back to this wait through the most waiting; else this one. */
uint32_t rl_chain_find_end(const RlWaits *waits, uint32_t wait, const RlSelection *selection);

/* A category's name, or what stands for the two that are none; translated or for programs. */
const char *rl_blame_get_name(const RlRun *run, uint32_t category, gboolean is_translated);
