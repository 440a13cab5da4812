/* All that the analysis says of a part of a run, for the command, the pane and figures alike. */
#pragma once

#include "analysis/rl-chain.h"
#include "analysis/rl-critical-path.h"
#include "analysis/rl-efficiency.h"

/* The waits of one kind in one call on one lane. */
typedef struct {
    RlWaitKind kind;
    uint32_t lane, category;
    uint32_t longest; /* A wait. */
    int64_t count, time_ns;
} RlWaitRow;

/* Each array has the largest first. */
typedef struct {
    const RlWaits *waits;
    RlEfficiency efficiency;
    int64_t length_ns; /* Of the run within the range. */
    int64_t waited_ns;
    int64_t by_kind_ns[RL_N_WAIT_KINDS];
    GArray *rows;   /* RlWaitRow. */
    GArray *causes; /* RlBlame. */
    GArray *path;   /* RlPathRow. */
} RlWaitReport;

/* It borrows the waits. */
RlWaitReport *rl_wait_report_new(const RlWaits *waits, const RlSelection *selection);
void rl_wait_report_free(RlWaitReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlWaitReport, rl_wait_report_free)

/* Translated sentences on what could not be computed for the run, or should be doubted. */
GStrv rl_waits_dup_remarks(const RlWaits *waits);

/* A translated sentence that tells a chain from its wait to its work. */
char *rl_chain_dup_story(const RlChain *chain, const RlWaits *waits);
