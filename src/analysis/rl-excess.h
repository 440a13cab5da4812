/* What a wait's partner did more of than the waiting lane, since the two were level. */
#pragma once

#include "analysis/rl-blame.h"

/* Scratch for one thread, and the latest answer. */
typedef struct {
    const RlWaits *waits;
    RlCursor cursor;
    GArray *rows;
    uint32_t *slots; /* By the run's slot: the place in `parts`, plus one. */
    GArray *parts;   /* RlExcessPart; at least one, and each above 0. */
    double total_ns;
} RlExcess;

typedef struct {
    uint32_t category; /* As in RlBlame. */
    int64_t time_ns;
} RlExcessPart;

RlExcess rl_excess_init(const RlWaits *waits);
void rl_excess_clear(RlExcess *excess);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlExcess, rl_excess_clear)

void rl_excess_find(RlExcess *excess, const RlWait *wait);

/* What the time after one of a lane's edges counts as. */
uint32_t rl_excess_classify(const RlRun *run, const RlLane *lane, size_t edge);
