/* Why one of two runs is slower, as facts. rl-headline.h puts them into words. */
#pragma once

#include "analysis/rl-changes.h"
#include "analysis/rl-efficiency.h"
#include "analysis/rl-suspects.h"

typedef enum {
    RL_CAUSE_NONE,       /* Only noise. */
    RL_CAUSE_SOME_LANES, /* A state is slower on some of the lanes. */
    RL_CAUSE_ALL_LANES,
    RL_CAUSE_MORE_OFTEN,
    RL_CAUSE_NEW_STATE,
    RL_CAUSE_NETWORK,  /* MPI calls take longer, and no work accounts for it. */
    RL_CAUSE_UNCLEAR,  /* The lengths differ, and nothing stands out. */
    RL_CAUSE_UNPAIRED, /* The range holds work of the slower run that it lacks of the other. */
} RlCause;

/* Index 0 is run A and 1 is run B. It borrows the runs, and never changes. */
typedef struct {
    const RlRun *runs[2];
    RlRange ranges[2]; /* Each run within the selection. */
    int64_t lengths_ns[2];
    gboolean fills_range;      /* Both do, so their lengths are the range's. */
    size_t n_ranks[2];         /* That pass the filter. */
    GArray *by_name, *by_lane; /* RlChange. */
    GArray *suspects;          /* RlSuspect: the work that grew in B. */
    gboolean is_weighed;       /* The suspects have their consequences. */
    RlEfficiency efficiencies[2];

    gboolean lengths_differ; /* By more than noise. */
    guint slow;              /* The run that the rest is about: B, unless it is the faster. */
    RlCause cause;
    GArray *culprits;        /* RlSuspect: the leading state on each lane that counts, or none. */
    gboolean is_everywhere;  /* They are on all the lanes that the runs share, two or more. */
    const RlChange *wait;    /* Where most time is added in MPI off those lanes, or NULL. */
    int64_t latencies_ns[2]; /* The median message, for RL_CAUSE_NETWORK; 0 with none. */
    const RlChange *loop;    /* For RL_CAUSE_MORE_OFTEN: the main loop, if it runs longer. */
} RlComparison;

/* The selection's range holds on each run's own clock. For any thread. */
RlComparison *rl_comparison_new(const RlRun *a, const RlRun *b, const RlSelection *selection);
void rl_comparison_free(RlComparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlComparison, rl_comparison_free)
