/* What is being looked at, as a plain value. Its parts never change and are counted, so a copy is
 * cheap and another thread may draw from it. */
#pragma once

#include "view/rl-item.h"
#include "view/rl-note.h"
#include "view/rl-tracks.h"

typedef struct {
    RlRun *runs[RL_MAX_RUNS];
    guint n_runs;
    /* The view's time is run A's clock. Add a run's offset to get that run's clock. */
    int64_t offsets_ns[RL_MAX_RUNS];
    RlRange range; /* Visible; never empty. */

    RlFilter *filter; /* May be NULL. */
    RlTracks *tracks;
    RlPalette *palette;
    double lane_zoom;   /* 1 fits all tracks; 2 shows half of them. */
    double lane_scroll; /* The share of the tracks that is above the top. */

    GArray *notes; /* RlNote. */
    RlItem selected;
    gboolean has_marked;
    RlRange marked; /* The range that the user has selected. */
} RlViewState;

RlViewState *rl_view_state_copy(const RlViewState *state);
void rl_view_state_free(RlViewState *state);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlViewState, rl_view_state_free)

/* All runs from start to end, in the view's time. */
RlRange rl_view_state_get_whole(const RlViewState *state);

/* Between the view's time and a run's clock. */
static inline RlRange rl_view_state_to_run(const RlViewState *state, guint run, RlRange range) {
    return (RlRange){range.from_ns + state->offsets_ns[run], range.to_ns + state->offsets_ns[run]};
}

static inline RlRange rl_view_state_from_run(const RlViewState *state, guint run, RlRange range) {
    return (RlRange){range.from_ns - state->offsets_ns[run], range.to_ns - state->offsets_ns[run]};
}

/* FALSE if the runs hold only attributes. */
static inline gboolean rl_view_state_has_timeline(const RlViewState *state) {
    return state->n_runs > 0 &&
           state->runs[0]->n_lanes + state->runs[state->n_runs - 1]->n_lanes > 0;
}

/* A run's name, told apart from the other's. */
char *rl_view_state_dup_run_name(const RlViewState *state, guint run);

/* "one.clog2" or "one.clog2 and two.clog2". */
char *rl_view_state_dup_title(const RlViewState *state);

/* Why a note is not in the picture, as a phrase, or NULL if it is. */
const char *rl_view_state_check_note(const RlViewState *state, const RlNote *note);
