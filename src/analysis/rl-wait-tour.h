/* Visits all waits slice by slice. A slice is the same fraction of every lane's waits, and so
 * roughly a stretch of the run: the partners' data stays in the cache, however long the run is. */
#pragma once

#include "analysis/rl-waits.h"
#include "base/rl-parallel.h"

/* The number of shares is fixed, so that threads do not change a sum. */
enum { RL_N_WAIT_SHARES = 8 };

typedef struct {
    const RlWaits *waits;
    size_t n_slices;
    size_t piece, end_piece; /* A piece is one lane's part of a slice. */
    uint32_t next, end;      /* What is left of the last piece. */
} RlWaitTour;

static inline RlWaitTour rl_wait_tour_start(const RlWaits *waits, size_t share) {
    enum { PER_SLICE = 8192, PER_PIECE = 64 };
    const size_t n_lanes = waits->run->n_lanes,
                 n_slices = 1 + waits->n_waits / MAX(PER_SLICE, PER_PIECE * n_lanes);
    return (RlWaitTour){.waits = waits,
                        .n_slices = n_slices,
                        .piece = n_slices * n_lanes * share / RL_N_WAIT_SHARES,
                        .end_piece = n_slices * n_lanes * (share + 1) / RL_N_WAIT_SHARES};
}

/* Gives the next place in the list, or FALSE at the share's end. */
static inline gboolean rl_wait_tour_next(RlWaitTour *tour, uint32_t *wait) {
    for (; tour->next == tour->end; tour->piece++) {
        if (tour->piece == tour->end_piece)
            return FALSE;
        const size_t n_lanes = tour->waits->run->n_lanes, slice = tour->piece / n_lanes;
        const uint32_t *first = &tour->waits->firsts[tour->piece % n_lanes];
        tour->next = *first + (uint32_t)((first[1] - *first) * slice / tour->n_slices);
        tour->end = *first + (uint32_t)((first[1] - *first) * (slice + 1) / tour->n_slices);
    }
    *wait = tour->next++;
    return TRUE;
}

/* Calls a function for each share, on several threads if that pays. */
static inline void rl_waits_share_out(const RlWaits *waits, RlParallelFunc func, gpointer data) {
    enum { MIN_FOR_THREADS = 20000 };
    if (waits->n_waits >= MIN_FOR_THREADS)
        rl_parallel_for(RL_N_WAIT_SHARES, func, data);
    else
        for (size_t share = 0; share < RL_N_WAIT_SHARES; share++)
            func(share, data);
}
