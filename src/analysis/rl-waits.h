/* Every stretch in which an MPI call stood still until another lane came. docs/waits.md has the
 * definitions. The list never changes once made. */
#pragma once

#include "analysis/rl-calls.h"

#define RL_NO_WAIT UINT32_MAX

typedef struct {
    int64_t to_ns;      /* First, for rl_times_before(). At most the call's end. */
    int64_t from_ns;    /* The call's begin, and always less. */
    int64_t partner_ns; /* When the partner came: to_ns, or later where clocks are skewed. */
    int64_t before_ns;  /* The sum of the lane's earlier waits. */
    int64_t level_ns;   /* When this lane and the partner were last level. */
    int64_t passed_ns;  /* The part that is owed to the partner's own waits, and not to its work. */
    uint32_t lane, edge;
    uint32_t partner_lane;
    uint32_t partner_end;  /* Where the partner's waits before it came end in the list. */
    uint32_t partner_edge; /* One of the partner's edges near partner_ns, where searches start. */
    uint16_t kind;         /* An RlWaitKind. */
    uint16_t is_all_to_all;
} RlWait;

typedef struct {
    const RlRun *run;
    RlWait *waits; /* Lane after lane, each in time order. */
    uint32_t n_waits;
    uint32_t *firsts; /* By lane, with one more for the end. */
    uint32_t *order;  /* All waits, each after its lane's earlier ones and its partner's. */
    RlPartnerCounts counts;
    gboolean has_mpi;
    GArray *path; /* RlPathStep, in time order; empty without MPI. */
} RlWaits;

/* Worked out once, and kept with the run. For any thread. */
const RlWaits *rl_waits_get(const RlRun *run);

/* NULL unless they have been worked out. It never blocks. */
const RlWaits *rl_waits_peek(const RlRun *run);

enum { RL_MAX_DRAWABLES_FOR_WAITS = 2000000 };

/* Whether they are known, or cheap enough to be worked out without having been asked for. */
static inline gboolean rl_waits_are_at_hand(const RlRun *run) {
    return run->n_states + run->n_arrows <= RL_MAX_DRAWABLES_FOR_WAITS || rl_waits_peek(run);
}

static inline int64_t rl_wait_get_length(const RlWait *wait) { return wait->to_ns - wait->from_ns; }

static inline int64_t rl_wait_clip(const RlWait *wait, RlRange range) {
    return MAX(MIN(wait->to_ns, range.to_ns) - MAX(wait->from_ns, range.from_ns), 0);
}

/* How long the lane has waited up to a time that lies after its earlier waits. */
static inline int64_t rl_wait_sum_until(const RlWait *wait, int64_t time_ns) {
    return wait->before_ns + rl_wait_clip(wait, (RlRange){wait->from_ns, time_ns});
}

/* The call's, in the run's numbering. */
uint32_t rl_wait_get_category(const RlWait *wait, const RlRun *run);

/* The first of a lane's waits that ends after a time; the lane's end in the list if none does. */
uint32_t rl_waits_find_after(const RlWaits *waits, uint32_t lane, int64_t time_ns);

/* The same, and the quicker the nearer a place in the list is to the answer. */
uint32_t rl_waits_find_near(const RlWaits *waits, uint32_t lane, int64_t time_ns, uint32_t near);

/* The wait of the call that is open at a time on a lane, or RL_NO_WAIT. */
uint32_t rl_waits_find_in_call(const RlWaits *waits, uint32_t lane, int64_t time_ns);

/* How long a lane has waited up to a time. The search starts at a place in the list. */
int64_t rl_waits_sum_until(const RlWaits *waits, uint32_t lane, int64_t time_ns, uint32_t near);

/* The word for programs, and the translated one. */
const char *rl_wait_kind_get_name(RlWaitKind kind);
const char *rl_wait_kind_get_title(RlWaitKind kind);
