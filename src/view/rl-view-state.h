/* What is being looked at, as a plain value. Its parts never change and are counted, so a copy is
 * cheap and another thread may draw from it. */
#pragma once

#include "analysis/rl-stats.h"
#include "view/rl-alignment.h"
#include "view/rl-item.h"
#include "view/rl-note.h"
#include "view/rl-tracks.h"
#include "view/rl-wait-marks.h"

typedef struct {
    RlRun *runs[RL_MAX_RUNS];
    guint n_runs;
    RlAlignment *alignment; /* The view's time is run A's clock; this gives B's. */
    RlRange range;          /* Visible; never empty. */

    RlFilter *filter; /* May be NULL. */
    RlTracks *tracks;
    RlPalette *palette;
    RlArrowLimits arrow_limits;
    gboolean hides_arrows; /* In the picture; the panes still count them. */
    RlWaitMarks wait_marks;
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
static inline int64_t rl_view_state_to_clock(const RlViewState *state, guint run, int64_t time_ns) {
    return run == 0 ? time_ns : rl_alignment_map(state->alignment, 0, time_ns);
}

static inline int64_t rl_view_state_from_clock(const RlViewState *state, guint run,
                                               int64_t time_ns) {
    return run == 0 ? time_ns : rl_alignment_map(state->alignment, 1, time_ns);
}

static inline RlRange rl_view_state_to_run(const RlViewState *state, guint run, RlRange range) {
    return (RlRange){rl_view_state_to_clock(state, run, range.from_ns),
                     rl_view_state_to_clock(state, run, range.to_ns)};
}

static inline RlRange rl_view_state_from_run(const RlViewState *state, guint run, RlRange range) {
    return (RlRange){rl_view_state_from_clock(state, run, range.from_ns),
                     rl_view_state_from_clock(state, run, range.to_ns)};
}

/* What the panes give figures for, in the view's time: the marked range, else the visible one. */
static inline RlRange rl_view_state_get_focus(const RlViewState *state) {
    return state->has_marked ? state->marked : state->range;
}

/* The shown lanes of a run within a range of the view's time. It borrows the filter. */
static inline RlSelection rl_view_state_select(const RlViewState *state, guint run, RlRange range) {
    return (RlSelection){state->filter, rl_view_state_to_run(state, run, range)};
}

static inline RlSelection rl_view_state_select_focus(const RlViewState *state, guint run) {
    return rl_view_state_select(state, run, rl_view_state_get_focus(state));
}

/* FALSE if the runs hold only attributes. */
static inline gboolean rl_view_state_has_timeline(const RlViewState *state) {
    return (state->runs[0] && state->runs[0]->n_lanes > 0) ||
           (state->runs[1] && state->runs[1]->n_lanes > 0);
}

/* A run's name, told apart from the other's. */
char *rl_view_state_dup_run_name(const RlViewState *state, guint run);

/* "one.clog2" or "one.clog2 and two.clog2". */
char *rl_view_state_dup_title(const RlViewState *state);

/* "A ended at 1.282 s", or that it starts later, if all of a run lies outside the range; else NULL.
 */
char *rl_view_state_dup_absence(const RlViewState *state, guint run);

/* Why a note is not in the picture, as a phrase, or NULL if it is. */
const char *rl_view_state_check_note(const RlViewState *state, const RlNote *note);
