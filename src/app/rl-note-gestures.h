/* What the pointer does to notes on the timeline: making, dragging and selecting them. */
#pragma once

#include "app/rl-timeline.h"
#include "render/rl-note-layer.h"

/* Ties a note to the time at a point and, for a callout, to the lane there. A line or a span takes
 * the run there. The time is the roundest within the pixel. */
void rl_note_move_to(RlNote *note, const RlLayout *layout, RlPoint at);

/* A callout on the visible part of a drawable, at the pointer if that is on it. */
RlNote rl_note_on_item(const RlLayout *layout, const RlItem *item, const RlPoint *pointer);

/* A span over a range of the view's time. */
RlNote rl_note_over_range(const RlLayout *layout, guint run, RlRange range);

typedef struct {
    RlNoteGrip grip; /* RL_GRIP_NONE where there is no note. */
    int32_t index;
    RlNote before; /* Without its text. */
    RlPoint start, anchor, label_middle;
    gboolean has_edited;
} RlNoteDrag;

/* What a drag from a point would take hold of. */
RlNoteDrag rl_note_drag_begin(RlTimeline *timeline, RlView *view, RlPoint start);
void rl_note_drag_update(RlNoteDrag *drag, RlView *view, const RlLayout *layout, double font_size,
                         RlPoint by);
