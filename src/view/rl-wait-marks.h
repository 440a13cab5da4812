/* What the timeline shows of the wait analysis. */
#pragma once

#include "analysis/rl-waits.h"

/* "Why does this call wait?" It names the call by its place, as a callout does. */
typedef struct {
    gboolean is_asked;
    guint run;
    int32_t rank, thread;
    int64_t time_ns; /* On the run's clock. */
} RlQuestion;

typedef struct {
    gboolean shades_waits, shows_path;
    RlQuestion why;
} RlWaitMarks;

/* Whether a run's waits have to be worked out for them. */
static inline gboolean rl_wait_marks_need(const RlWaitMarks *marks, guint run) {
    return marks->shades_waits || marks->shows_path ||
           (marks->why.is_asked && marks->why.run == run);
}

static inline RlQuestion rl_question_at(const RlRun *run, guint index, uint32_t lane,
                                        int64_t time_ns) {
    return (RlQuestion){TRUE, index, run->lanes[lane].rank, run->lanes[lane].thread, time_ns};
}

static inline gboolean rl_question_equal(const RlQuestion *a, const RlQuestion *b) {
    return a->is_asked == b->is_asked && a->run == b->run && a->rank == b->rank &&
           a->thread == b->thread && a->time_ns == b->time_ns;
}

/* The wait that a question about one of the runs means, or RL_NO_WAIT. The waits may be NULL. */
static inline uint32_t rl_question_find_wait(const RlQuestion *why, guint run,
                                             const RlWaits *waits) {
    const uint32_t lane = waits && why->is_asked && why->run == run
                              ? rl_run_find_lane(waits->run, why->rank, why->thread)
                              : RL_NO_LANE;
    return lane == RL_NO_LANE ? RL_NO_WAIT : rl_waits_find_in_call(waits, lane, why->time_ns);
}
