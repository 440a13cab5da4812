/* The widget that shows a view's timeline, with the selection and a hairline over it. */
#pragma once

#include "render/rl-frame.h"
#include "view/rl-view.h"

#include <gtk/gtk.h>

#define RL_TYPE_TIMELINE (rl_timeline_get_type())
G_DECLARE_FINAL_TYPE(RlTimeline, rl_timeline, RL, TIMELINE, GtkWidget)

/* Once, before it is shown. */
void rl_timeline_set_view(RlTimeline *self, RlView *view);

/* The frame on the screen, which may lag the view; NULL before the first of the present runs. */
const RlFrame *rl_timeline_get_frame(RlTimeline *self);

/* Whether the frame's lanes are the view's, so that a place in it names a track. */
gboolean rl_timeline_has_present_tracks(RlTimeline *self);

/* Whether the screen has caught up with the view. */
gboolean rl_timeline_is_settled(RlTimeline *self);

/* The frame's layout with the view's present range. FALSE if there is no frame. */
gboolean rl_timeline_get_layout(RlTimeline *self, RlLayout *layout);

/* NULL once the pointer has left. */
void rl_timeline_set_pointer(RlTimeline *self, const RlPoint *pointer);

/* Where the pointer is, or was when the lane menu opened; NULL if it is elsewhere. */
const RlPoint *rl_timeline_get_pointer(RlTimeline *self, gboolean for_menu);

double rl_timeline_get_font_size(RlTimeline *self);

/* Opens the editor at the selected note. Cancelling removes a new note. */
void rl_timeline_edit_note(RlTimeline *self, gboolean is_new);

/* The track that the pointer is on or last was on; NULL if the tracks have changed since. */
const RlTrack *rl_timeline_get_pointed(RlTimeline *self);

/* Offers what can be done with the pointed lane. */
void rl_timeline_show_lane_menu(RlTimeline *self);

/* Where keys zoom about, from 0 to 1: the pointer, else the selection, else the middle. */
double rl_timeline_get_anchor(RlTimeline *self);

/* While a range is being dragged out, its button stays hidden. */
void rl_timeline_set_dragging(RlTimeline *self, gboolean is_dragging);
