/* Shows the last frame, and over it what follows the pointer and the selection. */
#include "app/rl-swatch.h"
#include "app/rl-timeline-private.h"
#include "render/rl-note-layer.h"
#include "render/rl-paint.h"
#include "render/rl-pick.h"
#include "view/rl-view-notes.h"

enum { MAX_STRETCH = 8 }; /* Beyond it a frame is no likeness, and cairo may fail to scale it. */

static const RlColor accent = 0xff1c71d8;

static graphene_rect_t get_frame_bounds(const RlTimeline *self, const RlLayout *layout) {
    return GRAPHENE_RECT_INIT(0, 0, (float)(gdk_texture_get_width(self->texture) / layout->scale),
                              (float)(gdk_texture_get_height(self->texture) / layout->scale));
}

static gboolean is_frame_in_place(const RlTimeline *self, const RlLayout *layout) {
    return memcmp(&layout->state->range, &self->frame->state->range, sizeof(RlRange)) == 0;
}

/* Until the next frame is ready, the last one's lanes stand in for it, shifted and stretched. */
static void append_frame(const RlTimeline *self, GtkSnapshot *snapshot, const RlLayout *layout,
                         const RlTheme *theme) {
    const graphene_rect_t bounds = get_frame_bounds(self, layout);
    const float width = bounds.size.width, height = bounds.size.height;
    gtk_snapshot_append_texture(snapshot, self->texture, &bounds);
    const RlRange drawn = self->frame->state->range;
    const double from = rl_layout_get_x(layout, drawn.from_ns),
                 to = rl_layout_get_x(layout, drawn.to_ns);
    const double stretch = (to - from) / layout->width;
    if (is_frame_in_place(self, layout) || stretch > MAX_STRETCH || stretch < 1.0 / MAX_STRETCH ||
        to < layout->left || from > layout->left + layout->width)
        return;
    for (guint i = 0; i < layout->n_panels; i++) {
        const RlRect lanes = layout->panels[i].lanes;
        const double left = MAX(from, lanes.x), right = MIN(to, lanes.x + lanes.width);
        rl_snapshot_fill(snapshot, lanes, theme->lane);
        gtk_snapshot_push_clip(snapshot,
                               &GRAPHENE_RECT_INIT((float)left, (float)lanes.y,
                                                   (float)(right - left), (float)lanes.height));
        gtk_snapshot_append_texture(snapshot, self->texture,
                                    &GRAPHENE_RECT_INIT((float)(from - layout->left * stretch), 0,
                                                        (float)(width * stretch), height));
        gtk_snapshot_pop(snapshot);
    }
}

/* A value on a tint, over a ruler. The labels that it would cut are blanked whole. */
static void append_tag(RlTimeline *self, GtkSnapshot *snapshot, const RlLayout *layout,
                       RlRect ruler, double x, const char *text, RlColor fill, RlColor ink) {
    g_autoptr(RlScene) scene = rl_scene_new(self->canvas.width, self->canvas.height, layout->scale,
                                            self->canvas.font_family, self->canvas.font_size);
    const double width = ceil(rl_scene_measure(scene, text, 0)) + 12;
    const RlRect box = {round(MAX(MIN(x - width / 2, layout->left + layout->width - width), 0)),
                        round(ruler.y - 2), width, round(ruler.height)};
    for (guint i = 0; i < self->frame->tick_labels->len; i++) {
        const RlRect label = g_array_index(self->frame->tick_labels, RlRect, i);
        if (rl_rects_meet(label, box, 0))
            rl_snapshot_fill(snapshot,
                             rl_scene_snap_box(scene, label.x - 1, label.y,
                                               label.x + label.width + 1, label.y + label.height),
                             rl_theme_get(self->canvas.is_dark).ground);
    }
    rl_scene_add_rect(scene, box, fill)->size = 4;
    rl_scene_add_text(scene, (RlPoint){box.x + width / 2, box.y + box.height / 2}, text,
                      RL_TEXT_CENTER, ink);
    cairo_t *cr = gtk_snapshot_append_cairo(
        snapshot,
        &GRAPHENE_RECT_INIT((float)box.x, (float)box.y, (float)box.width, (float)box.height));
    rl_paint_scene(scene, cr);
    cairo_destroy(cr);
}

static void append_selected(RlTimeline *self, GtkSnapshot *snapshot, const RlLayout *layout,
                            const RlTheme *theme) {
    const RlNoteLabel *label =
        is_frame_in_place(self, layout) ? rl_timeline_get_selected_label(self) : NULL;
    if ((layout->state->selected.kind == RL_ITEM_NONE && !label) ||
        !rl_timeline_has_present_tracks(self))
        return;
    g_autoptr(RlScene) scene = rl_scene_new(self->canvas.width, self->canvas.height, layout->scale,
                                            self->canvas.font_family, self->canvas.font_size);
    rl_pick_add_highlight(scene, theme, layout, &layout->state->selected);
    if (label)
        rl_note_layer_add_highlight(
            scene, label, rl_view_get_note(self->view, rl_view_get_selected_note(self->view))->kind,
            accent);
    cairo_t *cr = gtk_snapshot_append_cairo(
        snapshot, &GRAPHENE_RECT_INIT(0, 0, (float)self->canvas.width, (float)self->canvas.height));
    rl_paint_scene(scene, cr);
    cairo_destroy(cr);
}

void rl_timeline_get_marked_edges(const RlLayout *layout, double *left, double *right) {
    *left = round(CLAMP(rl_layout_get_x(layout, layout->state->marked.from_ns), layout->left - 2,
                        layout->left + layout->width + 2));
    *right = round(CLAMP(rl_layout_get_x(layout, layout->state->marked.to_ns), layout->left - 2,
                         layout->left + layout->width + 2));
}

/* Shows the notes' labels again, over what has been drawn since the frame. */
static void append_labels(const RlTimeline *self, GtkSnapshot *snapshot, const RlLayout *layout) {
    const graphene_rect_t bounds = get_frame_bounds(self, layout);
    for (guint i = 0; i < self->frame->labels->len && is_frame_in_place(self, layout); i++) {
        const RlRect box = g_array_index(self->frame->labels, RlNoteLabel, i).box;
        if (box.width == 0)
            continue;
        gtk_snapshot_push_clip(snapshot, &GRAPHENE_RECT_INIT((float)box.x, (float)box.y,
                                                             (float)box.width, (float)box.height));
        gtk_snapshot_append_texture(snapshot, self->texture, &bounds);
        gtk_snapshot_pop(snapshot);
    }
}

/* What lies outside the marked range is veiled, so that the colours inside it stay true. */
static void append_marked(RlTimeline *self, GtkSnapshot *snapshot, const RlLayout *layout,
                          const RlTheme *theme) {
    const RlColor veil = rl_color_with_alpha(theme->ground, 0.55);
    const double end = layout->left + layout->width;
    double left, right;
    rl_timeline_get_marked_edges(layout, &left, &right);
    if (!layout->state->has_marked || right < layout->left || left > end)
        return;
    for (guint i = 0; i < layout->n_panels; i++) {
        const RlRect lanes = layout->panels[i].lanes;
        rl_snapshot_fill(snapshot, (RlRect){lanes.x, lanes.y, MAX(left - lanes.x, 0), lanes.height},
                         veil);
        rl_snapshot_fill(snapshot, (RlRect){right, lanes.y, MAX(end - right, 0), lanes.height},
                         veil);
        if (left >= layout->left)
            rl_snapshot_fill(snapshot, (RlRect){left - 1, lanes.y, 2, lanes.height}, accent);
        if (right <= end)
            rl_snapshot_fill(snapshot, (RlRect){right - 1, lanes.y, 2, lanes.height}, accent);
    }
    append_labels(self, snapshot, layout);
    const RlRect ruler = layout->panels[0].rulers[0];
    g_autofree char *length =
        rl_time_dup_duration(layout->state->marked.to_ns - layout->state->marked.from_ns);
    rl_snapshot_fill(snapshot, (RlRect){left, round(ruler.y + ruler.height) - 2, right - left, 3},
                     accent);
    append_tag(self, snapshot, layout, ruler, (left + right) / 2, length, accent, 0xffffffff);
}

gboolean rl_timeline_is_on_note(const RlTimeline *self, RlPoint at) {
    int32_t index;
    return rl_note_layer_pick(self->frame->labels, self->frame->state, at, &index) != RL_GRIP_NONE;
}

static void append_hairline(RlTimeline *self, GtkSnapshot *snapshot, const RlLayout *layout,
                            const RlTheme *theme) {
    if (!self->has_pointer || self->is_dragging || rl_timeline_is_on_note(self, self->pointer) ||
        gtk_widget_get_visible(GTK_WIDGET(self->note_editor)) || self->pointer.x < layout->left ||
        self->pointer.x > layout->left + layout->width)
        return;
    const RlViewState *state = layout->state;
    const int64_t step_ns =
        (int64_t)((double)(state->range.to_ns - state->range.from_ns) / layout->width);
    for (const RlPanelLayout *panel = layout->panels; panel < layout->panels + layout->n_panels;
         panel++) {
        rl_snapshot_fill(snapshot,
                         (RlRect){floor(self->pointer.x), panel->lanes.y, 1, panel->lanes.height},
                         rl_color_with_alpha(theme->ink, 0.55));
        for (guint r = state->has_marked ? 1 : 0; r < state->n_runs; r++) {
            g_autofree char *time = rl_time_dup_moment(
                rl_view_state_to_clock(state, r, rl_layout_get_time(layout, self->pointer.x)),
                step_ns);
            if (panel->rulers[r].height > 0)
                append_tag(self, snapshot, layout, panel->rulers[r], self->pointer.x, time,
                           theme->ink, theme->ground);
        }
    }
}

void rl_timeline_snapshot(GtkWidget *widget, GtkSnapshot *snapshot) {
    RlTimeline *self = RL_TIMELINE(widget);
    const RlTheme theme = rl_theme_get(self->canvas.is_dark);
    rl_snapshot_fill(snapshot,
                     (RlRect){0, 0, gtk_widget_get_width(widget), gtk_widget_get_height(widget)},
                     theme.ground);
    RlLayout layout;
    if (!rl_timeline_get_layout(self, &layout))
        return;
    append_frame(self, snapshot, &layout, &theme);
    append_marked(self, snapshot, &layout, &theme);
    append_selected(self, snapshot, &layout, &theme);
    append_hairline(self, snapshot, &layout, &theme);
    gtk_widget_snapshot_child(widget, self->zoom_button, snapshot);
}
