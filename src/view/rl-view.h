/* The one observable view state, and the only link between the panes. For the main thread.
 *
 * The signal "changed" carries the RlViewChange flags. The property "filter" is a borrowed
 * RlFilter*, for binding. */
#pragma once

#include "view/rl-view-state.h"

typedef enum {
    RL_VIEW_RUNS = 1 << 0, /* Comes with all the others. */
    RL_VIEW_RANGE = 1 << 1,
    RL_VIEW_TRACKS = 1 << 2,
    RL_VIEW_SCROLL = 1 << 3,
    RL_VIEW_NOTES = 1 << 4,
    RL_VIEW_SELECTED = 1 << 5,
    RL_VIEW_MARKED = 1 << 6,
} RlViewChange;

#define RL_TYPE_VIEW (rl_view_get_type())
G_DECLARE_FINAL_TYPE(RlView, rl_view, RL, VIEW, GObject)

RlView *rl_view_new(void);

/* Valid until the next change. */
const RlViewState *rl_view_get_state(RlView *self);

/* Shows runs whole, aligned at their starts. b may be NULL, and a too. The filter stays. */
void rl_view_set_runs(RlView *self, RlRun *a, RlRun *b);

/* Puts another version of a run in its place, and keeps the range, filter and notes. */
void rl_view_replace_run(RlView *self, guint index, RlRun *run);

void rl_view_set_filter(RlView *self, RlFilter *filter);
void rl_view_set_notes(RlView *self, GArray *notes);

/* Shows exactly this range, which must not be empty, even where it passes the runs' ends. */
void rl_view_set_range(RlView *self, RlRange range);

/* These keep to the runs, and stop zooming in at a few nanoseconds. */
void rl_view_move_to(RlView *self, RlRange range);
void rl_view_zoom(RlView *self, double factor, double anchor /* 0 at the left, 1 at the right. */);
void rl_view_pan(RlView *self, double n_widths);
void rl_view_fit(RlView *self);

/* Zooms to the marked range, else to the selected drawable. FALSE if there is neither. */
gboolean rl_view_zoom_to_selection(RlView *self);

void rl_view_zoom_lanes(RlView *self, double factor,
                        double anchor /* 0 at the top, 1 at the bottom. */);
void rl_view_set_lane_scroll(RlView *self, double scroll);

/* NULL clears. */
void rl_view_select(RlView *self, const RlItem *item);
void rl_view_mark(RlView *self, const RlRange *range);
