/* The one observable view state, and the only link between the panes. For the main thread.
 *
 * The signal "changed" carries the RlViewChange flags. The property "filter" is a borrowed
 * RlFilter*, for binding. */
#pragma once

#include "view/rl-figure-options.h"
#include "view/rl-view-state.h"

typedef enum {
    RL_VIEW_RUNS = 1 << 0, /* Comes with all the others. */
    RL_VIEW_RANGE = 1 << 1,
    RL_VIEW_FILTER = 1 << 2, /* Comes with RL_VIEW_TRACKS. */
    RL_VIEW_TRACKS = 1 << 3,
    RL_VIEW_SCROLL = 1 << 4,
    RL_VIEW_NOTES = 1 << 5,
    RL_VIEW_SELECTED = 1 << 6,
    RL_VIEW_MARKED = 1 << 7,
    RL_VIEW_LOOK = 1 << 8,
    RL_VIEW_ALIGNMENT = 1 << 9, /* Comes with RL_VIEW_RANGE. */
    RL_VIEW_ARROWS = 1 << 10,
    RL_VIEW_WAIT_MARKS = 1 << 11,
    RL_VIEW_WAITS_KNOWN = 1 << 12, /* A run's waits have been worked out. */
} RlViewChange;

#define RL_TYPE_VIEW (rl_view_get_type())
G_DECLARE_FINAL_TYPE(RlView, rl_view, RL, VIEW, GObject)

RlView *rl_view_new(void);

/* Valid until the runs change. */
const RlViewState *rl_view_get_state(RlView *self);

/* Shows runs whole, aligned at their starts. b may be NULL, and a too. The filter, the look and the
 * lane choices stay. */
void rl_view_set_runs(RlView *self, RlRun *a, RlRun *b);

/* Each keeps the range, the alignment and the notes as well. */
void rl_view_replace_run(RlView *self, guint index, RlRun *run);
void rl_view_replace_runs(RlView *self, RlRun *a, RlRun *b);
void rl_view_swap_runs(RlView *self);

void rl_view_set_filter(RlView *self, RlFilter *filter);
void rl_view_set_notes(RlView *self, GArray *notes);
void rl_view_set_arrow_limits(RlView *self, const RlArrowLimits *limits);
void rl_view_set_hides_arrows(RlView *self, gboolean hides_arrows);

/* The shade and the path outlast the runs; the question does not. */
void rl_view_set_wait_marks(RlView *self, const RlWaitMarks *marks);

/* Signals RL_VIEW_WAITS_KNOWN if a run has its waits that lacked them at the last call. */
void rl_view_look_for_waits(RlView *self);

/* NULL aligns the starts. */
void rl_view_set_alignment(RlView *self, RlAlignment *alignment);

/* Change these in place, then apply them. */
RlLook *rl_view_get_look(RlView *self);
void rl_view_apply_look(RlView *self);
RlLaneChoices *rl_view_get_lane_choices(RlView *self);
void rl_view_apply_lane_choices(RlView *self);

/* They outlast the runs. Nothing in the window is drawn from them, so a change is not signalled. */
RlFigureOptions *rl_view_get_figure_options(RlView *self);

/* NULL clears. */
void rl_view_select(RlView *self, const RlItem *item);
void rl_view_mark(RlView *self, const RlRange *range);

/* Moving about. Ranges are in the view's time. */

/* Shows exactly this range, which must not be empty, even where it passes the runs' ends. */
void rl_view_set_range(RlView *self, RlRange range);

/* These keep to the runs, and stop zooming in at a few nanoseconds. Moves in quick succession are
 * one step of the history. */
void rl_view_move_to(RlView *self, RlRange range);
void rl_view_zoom(RlView *self, double factor, double anchor /* 0 at the left, 1 at the right. */);
void rl_view_pan(RlView *self, double n_widths);

/* Each of these is a step of its own. */
void rl_view_jump_to(RlView *self, RlRange range);
void rl_view_fit(RlView *self);

/* Zooms to the marked range, else to the selected drawable. FALSE if there is neither. */
gboolean rl_view_zoom_to_selection(RlView *self);

/* Selects a drawable and brings it into sight, moving and zooming no more than it must. */
void rl_view_reveal(RlView *self, const RlItem *item);

/* Brings a stretch of a lane, on its run's clock, into sight at a size that can be read. */
void rl_view_reveal_range(RlView *self, guint run, uint32_t lane, RlRange range);

/* Scrolls to a lane, making it tall enough to see. A filter that hides it is dropped, and
 * lent to the signal "filter-dropped". */
void rl_view_reveal_lane(RlView *self, guint run, uint32_t lane);

/* The history of ranges; the direction is -1 for back and 1 for forward. */
gboolean rl_view_can_go(RlView *self, int direction);
void rl_view_go(RlView *self, int direction);

void rl_view_zoom_lanes(RlView *self, double factor,
                        double anchor /* 0 at the top, 1 at the bottom. */);
void rl_view_set_lane_scroll(RlView *self, double scroll);
