/* Shared by the files that make up the view. */
#pragma once

#include "view/rl-view.h"

struct _RlView {
    GObject parent;
    RlViewState *state;
    RlLook look;
    RlLaneChoices lane_choices;
    RlFigureOptions figure_options;
    GArray *past, *future; /* RlRange; the nearest is the last. */
    int64_t moved_at_us;
    int32_t selected_note;
    guint known_waits;      /* Bits by run. */
    GPtrArray *undo, *redo; /* Arrays of notes; the nearest is the last. */
};

void rl_view_emit(RlView *self, guint changes);

/* Keeps both within what the tracks allow. */
void rl_view_clamp_lanes(RlViewState *state, double zoom, double scroll);

/* For when the notes are replaced from outside. It signals nothing. */
void rl_view_reset_edits(RlView *self, gboolean keeps_history, gboolean is_swapped);
