/* What to tell of the selected drawable. All text is plain. Both may read a whole run. */
#pragma once

#include "view/rl-navigation.h"

enum { RL_MAX_LINKS = 3 };

typedef struct {
    RlMove move;
    const char *label; /* Static. */
    char *text;        /* Names where the move leads. */
} RlDetailsLink;

typedef struct {
    char *title;
    GStrv facts; /* Labels and values in turn. */
    RlDetailsLink links[RL_MAX_LINKS];
    size_t n_links;
    gboolean may_wait; /* It is a call that waits, or one whose waits are not at hand. */
    char *wait;        /* How long it waits and for whom, or NULL. */
    const char *wait_kind;
} RlDetails;

/* NULL if nothing is selected. */
RlDetails *rl_details_new(const RlViewState *state);
void rl_details_free(RlDetails *details);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlDetails, rl_details_free)

/* The selected drawable among those of its kind on the shown lanes. */
typedef struct {
    RlDurations durations[RL_MAX_RUNS];
    RlDurationScale scale; /* Holds both runs. */
    uint64_t bins[RL_MAX_RUNS][RL_N_DURATION_BINS];
    guint n_runs;
    int64_t own_ns;
} RlRanking;

/* NULL unless a state or an arrow is selected. Free it with g_free(). */
RlRanking *rl_ranking_new(const RlViewState *state);

/* "The longest of 400" or "No. 3 of 400, longest first", for the selected one's own run. */
char *rl_ranking_dup_place(const RlDurations *durations);
