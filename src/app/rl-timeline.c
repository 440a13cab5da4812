#include "app/rl-timeline-private.h"

#include "app/rl-facts.h"
#include "app/rl-note-editor.h"
#include "app/rl-renderer.h"
#include "app/rl-swatch.h"
#include "app/rl-timeline-input.h"
#include "render/rl-note-layer.h"
#include "render/rl-pick.h"
#include "view/rl-view-notes.h"

#include <adwaita.h>
#include <glib/gi18n.h>

G_DEFINE_FINAL_TYPE(RlTimeline, rl_timeline, GTK_TYPE_WIDGET)

static void drop_frame(RlTimeline *self) {
    g_clear_pointer(&self->frame, rl_frame_free);
    g_clear_object(&self->texture);
}

/* NULL unless the frame shows the selected note. */
const RlNoteLabel *rl_timeline_get_selected_label(RlTimeline *self) {
    const int32_t index = rl_view_get_selected_note(self->view);
    const RlNoteLabel *label =
        index != RL_NO_NOTE && self->frame &&
                self->frame->labels->len == rl_view_get_state(self->view)->notes->len
            ? &g_array_index(self->frame->labels, RlNoteLabel, index)
            : NULL;
    return label && !label->why_unseen ? label : NULL;
}

static void on_frame_ready(RlFrame *frame, GdkTexture *texture, gpointer data) {
    RlTimeline *self = data;
    drop_frame(self);
    self->frame = frame;
    self->texture = texture;
    if (!texture || memcmp(frame->state->runs, rl_view_get_state(self->view)->runs,
                           sizeof frame->state->runs) != 0)
        drop_frame(self);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static RlCanvas get_canvas(GtkWidget *widget) {
    PangoContext *context = gtk_widget_get_pango_context(widget);
    const PangoFontDescription *font = pango_context_get_font_description(context);
    const double size = (double)pango_font_description_get_size(font) / PANGO_SCALE;
    const double dpi = pango_cairo_context_get_resolution(context);
    const double size_px =
        pango_font_description_get_size_is_absolute(font) ? size : size * (dpi > 0 ? dpi : 96) / 72;
    return (RlCanvas){gtk_widget_get_width(widget),
                      gtk_widget_get_height(widget),
                      gtk_widget_get_scale_factor(widget),
                      adw_style_manager_get_dark(adw_style_manager_get_default()),
                      g_intern_string(pango_font_description_get_family(font)),
                      round(size_px * 0.88)};
}

static void redraw(RlTimeline *self) {
    self->canvas = get_canvas(GTK_WIDGET(self));
    if (self->view && rl_view_get_state(self->view)->n_runs > 0 && self->canvas.width > 0 &&
        self->canvas.height > 0)
        rl_renderer_request(self->renderer, rl_view_get_state(self->view), &self->canvas);
}

static void update_zoom_button(RlTimeline *self) {
    const RlViewState *state = rl_view_get_state(self->view);
    const gboolean is_shown = state->has_marked && !self->is_dragging &&
                              state->marked.to_ns > state->range.from_ns &&
                              state->marked.from_ns < state->range.to_ns;
    if (is_shown || gtk_widget_get_visible(self->zoom_button))
        gtk_widget_queue_allocate(GTK_WIDGET(self));
    gtk_widget_set_visible(self->zoom_button, is_shown);
}

static void on_view_changed(RlTimeline *self, guint changes) {
    if (changes & RL_VIEW_RUNS)
        drop_frame(self);
    if (changes & ~(guint)(RL_VIEW_SELECTED | RL_VIEW_MARKED))
        redraw(self);
    update_zoom_button(self);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

void rl_timeline_set_view(RlTimeline *self, RlView *view) {
    self->view = g_object_ref(view);
    g_signal_connect_object(view, "changed", G_CALLBACK(on_view_changed), self, G_CONNECT_SWAPPED);
    rl_timeline_input_attach(self, view);
}

const RlFrame *rl_timeline_get_frame(RlTimeline *self) { return self->frame; }

gboolean rl_timeline_has_present_tracks(RlTimeline *self) {
    return self->frame && self->frame->state->tracks == rl_view_get_state(self->view)->tracks;
}

gboolean rl_timeline_is_settled(RlTimeline *self) {
    return self->frame && !rl_renderer_is_busy(self->renderer);
}

gboolean rl_timeline_get_layout(RlTimeline *self, RlLayout *layout) {
    if (!self->frame)
        return FALSE;
    *layout = self->frame->layout;
    layout->state = rl_view_get_state(self->view);
    return TRUE;
}

void rl_timeline_set_pointer(RlTimeline *self, const RlPoint *pointer) {
    self->has_pointer = pointer != NULL;
    if (pointer && !gtk_widget_get_visible(self->lane_menu))
        self->pointer = *pointer;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

const RlPoint *rl_timeline_get_pointer(RlTimeline *self, gboolean for_menu) {
    return self->has_pointer || for_menu ? &self->pointer : NULL;
}

double rl_timeline_get_font_size(RlTimeline *self) { return self->canvas.font_size; }

/* The editor opens at once, so that no key is lost, and below the place where a label will come. */
void rl_timeline_edit_note(RlTimeline *self, gboolean is_new) {
    const RlNote *note = rl_view_get_note(self->view, rl_view_get_selected_note(self->view));
    RlLayout layout;
    if (!note || !rl_timeline_get_layout(self, &layout))
        return;
    const RlPoint at = rl_note_labels_find_anchor(
        rl_timeline_has_present_tracks(self) ? &layout : &self->frame->layout, note,
        self->canvas.font_size);
    const RlNoteLabel *label = is_new ? NULL : rl_timeline_get_selected_label(self);
    const double bottom =
        MAX(at.y + self->canvas.font_size * (note->kind == RL_NOTE_CALLOUT ? 0.5 : 2),
            label ? label->box.y + label->box.height : 0);
    const int top = MAX((int)(at.y - 4 * self->canvas.font_size), 0);
    gtk_popover_set_pointing_to(GTK_POPOVER(self->note_editor),
                                &(GdkRectangle){(int)at.x, top, 1, MAX((int)bottom - top, 1)});
    rl_note_editor_start(self->note_editor, self->view, is_new);
}

const RlTrack *rl_timeline_get_pointed(RlTimeline *self) {
    const RlTracks *tracks = rl_view_get_state(self->view)->tracks;
    const RlPanelLayout *panel = rl_timeline_has_present_tracks(self)
                                     ? rl_layout_find_y(&self->frame->layout, self->pointer.y)
                                     : NULL;
    return panel && panel->panel.n_tracks > 0
               ? &tracks->tracks[rl_layout_get_track(panel, self->pointer.y)]
               : NULL;
}

void rl_timeline_show_lane_menu(RlTimeline *self) {
    const RlTrack *track = rl_timeline_get_pointed(self);
    if (!track)
        return;
    const RlRun *run = rl_view_get_state(self->view)->runs[track->run];
    const RlLaneChoices *choices = rl_view_get_lane_choices(self->view);
    g_autoptr(GMenu) items = g_menu_new(), menu = g_menu_new();
    g_autofree char *name = rl_run_dup_lane_name(run, track->lane);
    if (choices->arrangement != RL_DIFFERENCE || rl_view_get_state(self->view)->n_runs == 1)
        g_menu_append(items,
                      rl_lane_set_contains(choices->expanded, &run->lanes[track->lane])
                          ? _("Collapse")
                          : _("Expand"),
                      "win.expand-pointed");
    g_menu_append(items,
                  rl_lane_set_contains(choices->pinned, &run->lanes[track->lane]) ? _("Unpin")
                                                                                  : _("Pin"),
                  "win.pin-pointed");
    g_menu_append_section(menu, name, G_MENU_MODEL(items));
    g_autoptr(GMenu) notes = g_menu_new();
    g_menu_append(notes, _("Add a Callout Here"), "win.callout-here");
    g_menu_append(notes, _("Add a Line Here"), "win.line-here");
    if (rl_view_get_state(self->view)->has_marked)
        g_menu_append(notes, _("Add a Span over the Selection"), "win.add-span");
    if (self->pointer.x >= self->frame->layout.left)
        g_menu_append_section(menu, NULL, G_MENU_MODEL(notes));
    gtk_popover_menu_set_menu_model(GTK_POPOVER_MENU(self->lane_menu), G_MENU_MODEL(menu));
    gtk_popover_set_pointing_to(GTK_POPOVER(self->lane_menu),
                                &(GdkRectangle){(int)self->pointer.x, (int)self->pointer.y, 1, 1});
    gtk_popover_popup(GTK_POPOVER(self->lane_menu));
}

double rl_timeline_get_anchor(RlTimeline *self) {
    RlLayout layout;
    if (!rl_timeline_get_layout(self, &layout))
        return 0.5;
    const RlItem *item = &layout.state->selected;
    double x = self->pointer.x;
    if (!self->has_pointer && item->kind != RL_ITEM_NONE) {
        const RlRange range = rl_item_get_range(item, layout.state->runs[item->run]);
        x = rl_layout_get_run_x(&layout, item->run,
                                range.from_ns + (range.to_ns - range.from_ns) / 2);
    } else if (!self->has_pointer) {
        return 0.5;
    }
    const double anchor = (x - layout.left) / layout.width;
    return anchor >= 0 && anchor <= 1 ? anchor : 0.5;
}

void rl_timeline_set_dragging(RlTimeline *self, gboolean is_dragging) {
    self->is_dragging = is_dragging;
    update_zoom_button(self);
}

static void rl_timeline_size_allocate(GtkWidget *widget, int width, int height,
                                      int baseline G_GNUC_UNUSED) {
    RlTimeline *self = RL_TIMELINE(widget);
    if (width != self->canvas.width || height != self->canvas.height)
        redraw(self);
    gtk_popover_present(GTK_POPOVER(self->lane_menu));
    gtk_popover_present(GTK_POPOVER(self->note_editor));
    if (!gtk_widget_should_layout(self->zoom_button))
        return;
    GtkRequisition size;
    gtk_widget_get_preferred_size(self->zoom_button, NULL, &size);
    GtkAllocation place = {0, 0, size.width, size.height};
    RlLayout layout;
    if (rl_timeline_get_layout(self, &layout)) {
        double left, right;
        rl_timeline_get_marked_edges(&layout, &left, &right);
        place.x = CLAMP((int)(left + right - size.width) / 2, 0, MAX(width - size.width, 0));
        place.y = (int)layout.panels[0].lanes.y + 6;
    }
    gtk_widget_size_allocate(self->zoom_button, &place, -1);
}

static gboolean rl_timeline_query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard,
                                          GtkTooltip *tooltip) {
    const RlTimeline *self = RL_TIMELINE(widget);
    g_auto(GStrv) lines = self->frame && !by_keyboard && !self->is_dragging &&
                                  !gtk_widget_get_visible(self->lane_menu) &&
                                  !gtk_widget_get_visible(GTK_WIDGET(self->note_editor)) &&
                                  !rl_timeline_is_on_note(self, (RlPoint){x, y})
                              ? rl_pick_dup_description(self->frame, x, y)
                              : NULL;
    if (!lines)
        return FALSE;
    gtk_tooltip_set_custom(tooltip, rl_facts_new(lines[0], (const char *const *)lines + 1));
    gtk_tooltip_set_tip_area(tooltip, &(GdkRectangle){x - 12, y - 12, 24, 24});
    return TRUE;
}

static void rl_timeline_system_setting_changed(GtkWidget *widget, GtkSystemSetting setting) {
    GTK_WIDGET_CLASS(rl_timeline_parent_class)->system_setting_changed(widget, setting);
    redraw(RL_TIMELINE(widget));
}

/* A popover that is still open when its window goes keeps the keyboard and its parent alive. */
static void rl_timeline_unmap(GtkWidget *widget) {
    gtk_popover_popdown(GTK_POPOVER(RL_TIMELINE(widget)->note_editor));
    gtk_popover_popdown(GTK_POPOVER(RL_TIMELINE(widget)->lane_menu));
    GTK_WIDGET_CLASS(rl_timeline_parent_class)->unmap(widget);
}

static void rl_timeline_dispose(GObject *object) {
    RlTimeline *self = RL_TIMELINE(object);
    if (self->view)
        g_signal_handlers_disconnect_by_data(self->view, self);
    g_clear_pointer(&self->renderer, rl_renderer_free);
    g_clear_pointer(&self->zoom_button, gtk_widget_unparent);
    g_clear_pointer(&self->lane_menu, gtk_widget_unparent);
    if (self->note_editor)
        gtk_widget_unparent(GTK_WIDGET(g_steal_pointer(&self->note_editor)));
    g_clear_object(&self->view);
    drop_frame(self);
    G_OBJECT_CLASS(rl_timeline_parent_class)->dispose(object);
}

static void rl_timeline_class_init(RlTimelineClass *klass) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = rl_timeline_dispose;
    widget_class->unmap = rl_timeline_unmap;
    widget_class->snapshot = rl_timeline_snapshot;
    widget_class->size_allocate = rl_timeline_size_allocate;
    widget_class->query_tooltip = rl_timeline_query_tooltip;
    widget_class->system_setting_changed = rl_timeline_system_setting_changed;
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void rl_timeline_init(RlTimeline *self) {
    GtkWidget *widget = GTK_WIDGET(self);
    self->renderer = rl_renderer_new(on_frame_ready, self);
    self->zoom_button = g_object_new(
        GTK_TYPE_BUTTON, "label", _("Zoom"), "action-name", "win.zoom-to-selection", "tooltip-text",
        _("Zoom to the selected range (F)"), "visible", FALSE, "focus-on-click", FALSE, NULL);
    gtk_widget_add_css_class(self->zoom_button, "suggested-action");
    gtk_widget_set_cursor_from_name(self->zoom_button, "default");
    gtk_widget_set_parent(self->zoom_button, widget);
    self->lane_menu = g_object_new(GTK_TYPE_POPOVER_MENU, "position", GTK_POS_RIGHT, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->lane_menu), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("Lane options"), -1);
    gtk_widget_set_parent(self->lane_menu, widget);
    self->note_editor = g_object_new(RL_TYPE_NOTE_EDITOR, NULL);
    gtk_widget_set_parent(GTK_WIDGET(self->note_editor), widget);
    g_object_set(self, "focusable", TRUE, "has-tooltip", TRUE, "overflow", GTK_OVERFLOW_HIDDEN,
                 "width-request", 320, "height-request", 180, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("Timeline"), -1);
    g_signal_connect_object(adw_style_manager_get_default(), "notify::dark", G_CALLBACK(redraw),
                            self, G_CONNECT_SWAPPED);
    g_signal_connect(self, "notify::scale-factor", G_CALLBACK(redraw), NULL);
}
