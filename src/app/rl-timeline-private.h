/* What rl-timeline.c and rl-timeline-paint.c share. */
#pragma once

#include "app/rl-note-editor.h"
#include "app/rl-renderer.h"
#include "app/rl-timeline.h"
#include "render/rl-note-labels.h"

struct _RlTimeline {
    GtkWidget parent;
    GtkWidget *zoom_button, *lane_menu;
    RlNoteEditor *note_editor;
    RlView *view;
    RlRenderer *renderer;
    RlCanvas canvas;
    RlFrame *frame;
    GdkTexture *texture;
    gboolean has_pointer, is_dragging;
    RlPoint pointer;
};

void rl_timeline_snapshot(GtkWidget *widget, GtkSnapshot *snapshot);

/* NULL unless the frame shows a selected note. */
const RlNoteLabel *rl_timeline_get_selected_label(RlTimeline *self);

/* Those of the selected range, kept to a little beyond the lanes. */
void rl_timeline_get_marked_edges(const RlLayout *layout, double *left, double *right);

gboolean rl_timeline_is_on_note(const RlTimeline *self, RlPoint at);
