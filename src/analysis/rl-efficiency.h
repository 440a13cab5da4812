/* How well a run uses its ranks, as the POP centre of excellence defines it. Useful time is the
 * time outside MPI. */
#pragma once

#include "analysis/rl-stats.h"
#include "base/rl-json.h"

typedef enum {
    RL_FACTOR_PARALLEL,      /* The product of the other two. */
    RL_FACTOR_BALANCE,       /* The ranks' mean useful time over the greatest. */
    RL_FACTOR_COMMUNICATION, /* The greatest over the length of the range. */
    RL_N_FACTORS
} RlFactor;

/* The words for programs, and the translated ones. */
extern const char *const rl_factor_names[RL_N_FACTORS];
const char *rl_factor_get_title(RlFactor factor);

typedef struct {
    gboolean is_known; /* FALSE without MPI, without lanes, or in a range of no length. */
    double factors[RL_N_FACTORS]; /* From 0 to 1. */
} RlEfficiency;

/* It needs no list of waits, and mostly takes no longer than statistics do. */
RlEfficiency rl_efficiency_compute(const RlRun *run, const RlSelection *selection);

/* For people: "87.5 %". */
char *rl_efficiency_dup_percent(double share);

/* The same, or a dash where it is not known. */
char *rl_efficiency_dup_factor(const RlEfficiency *efficiency, RlFactor factor);

/* An object, whose members are null where the efficiency is not known. */
void rl_efficiency_add_to_json(const RlEfficiency *efficiency, RlJson *json, const char *key);
