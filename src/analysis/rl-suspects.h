/* The work that grew from a first run to a second by more than the runs' own noise. Time in MPI is
 * never a suspect: waiting is a symptom. */
#pragma once

#include "analysis/rl-stats.h"

typedef enum {
    RL_SUSPECT_SLOWER,     /* Its instances take longer. */
    RL_SUSPECT_MORE_OFTEN, /* There are more of them. */
    RL_SUSPECT_NEW,        /* The first run has none on this lane. */
} RlSuspectKind;

/* Lanes, categories, edges and times are the second run's. */
typedef struct {
    RlSuspectKind kind;
    uint32_t lane;
    uint32_t category; /* RL_NO_CATEGORY for the time outside MPI and every other state. */
    int64_t change_ns;
    size_t counts[2];
    uint32_t edge;   /* Begins the instance from which it stays slow, or the first extra one. */
    RlRange stretch; /* From there until it recovers, or else to the lane's end. */
    gboolean is_from_start, recovers;
    double base_ns, excess_ns; /* In the stretch: the first run's time, and what is added. */
    /* The change in its time on the critical path, and in the waiting that it causes. Both are 0
     * until rl_consequences_weigh(). */
    int64_t path_ns, waited_ns;
} RlSuspect;

/* Searches one way or two: from runs[0] to runs[1], and back. lengths_ns are the runs' within the
 * selection. For each way, `suspects` receives an array of RlSuspect, the likeliest cause first.
 * Returns by how much the lengths may differ and mean nothing. */
int64_t rl_suspects_find(const RlRun *const *runs, const RlSelection *selection,
                         const int64_t *lengths_ns, guint n_ways, GArray **suspects);
