/* The main line of one wait's blame: the answer to "Why?". */
#pragma once

#include "analysis/rl-blame.h"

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
