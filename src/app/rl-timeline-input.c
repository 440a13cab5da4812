#include "app/rl-timeline-input.h"

#include "app/rl-note-gestures.h"
#include "render/rl-pick.h"
#include "view/rl-view-notes.h"

enum { BUTTON_BACK = 8, BUTTON_FORWARD = 9 };
enum { EDGE_REACH_PX = 5, DRAG_THRESHOLD_PX = 4 };
static const double zoom_per_notch = 1.3, touchpad_px_per_notch = 25;

typedef enum { DRAG_NONE, DRAG_MARK, DRAG_ZOOM, DRAG_PAN, DRAG_ALIGN, DRAG_NOTE } Drag;

typedef struct {
    RlTimeline *timeline;
    RlView *view;
    RlPoint pointer;
    double pinch_scale;

    Drag drag;
    gboolean has_moved;
    RlPoint start;
    int64_t held_ns; /* The end of the marked range that stays. */
    RlRange range_before, marked_before;
    gboolean had_marked;
    double scroll_before;
    RlAlignment *alignment_before;
    RlNoteDrag note;
} Input;

/* The panel at a height, or the first. */
static RlRect get_lanes(const RlLayout *layout, double y) {
    const RlPanelLayout *panel = rl_layout_find_y(layout, y);
    return (panel ? panel : layout->panels)->lanes;
}

/* Gives the other end if x is at one end of the marked range. */
static gboolean is_at_edge(const RlLayout *layout, double x, int64_t *other_ns) {
    const RlRange marked = layout->state->marked;
    const double to_start = fabs(rl_layout_get_x(layout, marked.from_ns) - x),
                 to_end = fabs(rl_layout_get_x(layout, marked.to_ns) - x);
    *other_ns = to_start < to_end ? marked.to_ns : marked.from_ns;
    return layout->state->has_marked && MIN(to_start, to_end) <= EDGE_REACH_PX;
}

static void on_motion(Input *input, double x, double y) {
    input->pointer = (RlPoint){x, y};
    rl_timeline_set_pointer(input->timeline, &input->pointer);
    RlLayout layout;
    int64_t other_ns;
    if (input->drag != DRAG_NONE || !rl_timeline_get_layout(input->timeline, &layout))
        return;
    const RlNoteGrip grip = rl_note_drag_begin(input->timeline, input->view, input->pointer).grip;
    gtk_widget_set_cursor_from_name(GTK_WIDGET(input->timeline),
                                    is_at_edge(&layout, x, &other_ns) || grip >= RL_GRIP_START
                                        ? "col-resize"
                                    : grip != RL_GRIP_NONE ? "grab"
                                                           : NULL);
}

static void on_leave(Input *input) { rl_timeline_set_pointer(input->timeline, NULL); }

static void scroll_lanes(const Input *input, const RlLayout *layout, double n_pixels) {
    rl_view_set_lane_scroll(input->view, layout->state->lane_scroll +
                                             n_pixels / get_lanes(layout, input->pointer.y).height /
                                                 layout->state->lane_zoom);
}

static gboolean on_scroll(Input *input, double dx, double dy,
                          GtkEventControllerScroll *controller) {
    RlLayout layout;
    if (!rl_timeline_get_layout(input->timeline, &layout))
        return FALSE;
    const GdkModifierType keys =
        gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(controller));
    const gboolean is_wheel =
        gtk_event_controller_scroll_get_unit(controller) == GDK_SCROLL_UNIT_WHEEL;
    const double factor = pow(zoom_per_notch, -dy / (is_wheel ? 1 : touchpad_px_per_notch)),
                 px = is_wheel ? 80 : 2.5;
    const gboolean is_over_labels = input->pointer.x < layout.left;
    const RlRect lanes = get_lanes(&layout, input->pointer.y);
    if (keys & GDK_SHIFT_MASK)
        rl_view_pan(input->view, (dx + dy) * px / layout.width);
    else if (is_over_labels && (keys & GDK_CONTROL_MASK))
        rl_view_zoom_lanes(input->view, factor,
                           CLAMP((input->pointer.y - lanes.y) / lanes.height, 0, 1));
    else if (fabs(dx) > fabs(dy))
        rl_view_pan(input->view, dx * px / layout.width);
    else if (is_over_labels ||
             (!is_wheel && !(keys & GDK_CONTROL_MASK) && layout.state->lane_zoom > 1))
        scroll_lanes(input, &layout, dy * px);
    else
        rl_view_zoom(input->view, factor, (input->pointer.x - layout.left) / layout.width);
    return TRUE;
}

static void on_pinch_begin(Input *input) { input->pinch_scale = 1; }

static void on_pinch(Input *input, double scale, GtkGesture *gesture) {
    RlLayout layout;
    RlPoint at = input->pointer;
    if (scale <= 0 || !rl_timeline_get_layout(input->timeline, &layout))
        return;
    gtk_gesture_get_bounding_box_center(gesture, &at.x, &at.y);
    rl_view_zoom(input->view, scale / input->pinch_scale, (at.x - layout.left) / layout.width);
    input->pinch_scale = scale;
}

static void on_drag_begin(Input *input, double x, double y, GtkGesture *gesture) {
    GtkWidget *widget = GTK_WIDGET(input->timeline);
    RlLayout layout;
    if (gtk_widget_pick(widget, x, y, GTK_PICK_DEFAULT) != widget ||
        !rl_timeline_get_layout(input->timeline, &layout))
        return;
    gtk_widget_grab_focus(widget);
    const gboolean pans =
        gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(gesture)) != GDK_BUTTON_PRIMARY ||
        gtk_gesture_single_get_current_sequence(GTK_GESTURE_SINGLE(gesture)) != NULL ||
        (gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(gesture)) &
         GDK_SHIFT_MASK);
    const gboolean at_edge = is_at_edge(&layout, x, &input->held_ns);
    if (!at_edge)
        input->held_ns = rl_layout_get_time(&layout, x);
    input->drag = pans ? DRAG_PAN : at_edge || rl_layout_find_y(&layout, y) ? DRAG_MARK : DRAG_ZOOM;
    if (!pans && layout.state->n_runs > 1 &&
        (gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(gesture)) &
         GDK_CONTROL_MASK)) {
        input->drag = DRAG_ALIGN;
        input->held_ns = rl_layout_get_time(&layout, x);
    }
    input->note = rl_note_drag_begin(input->timeline, input->view, (RlPoint){x, y});
    if (input->drag < DRAG_PAN && !at_edge && input->note.grip != RL_GRIP_NONE)
        input->drag = DRAG_NOTE;
    g_clear_pointer(&input->alignment_before, rl_alignment_unref);
    input->alignment_before = rl_alignment_ref(layout.state->alignment);
    input->has_moved = FALSE;
    input->start = (RlPoint){x, y};
    input->range_before = layout.state->range;
    input->scroll_before = layout.state->lane_scroll;
    input->marked_before = layout.state->marked;
    input->had_marked = layout.state->has_marked;
}

static void on_drag_update(Input *input, double dx, double dy) {
    RlLayout layout;
    if (input->drag == DRAG_NONE || (!input->has_moved && hypot(dx, dy) < DRAG_THRESHOLD_PX) ||
        !rl_timeline_get_layout(input->timeline, &layout))
        return;
    input->has_moved = TRUE;
    rl_timeline_set_dragging(input->timeline, TRUE);
    gtk_widget_set_cursor_from_name(GTK_WIDGET(input->timeline),
                                    input->drag >= DRAG_PAN ? "grabbing" : "col-resize");
    if (input->drag == DRAG_NOTE) {
        if (rl_timeline_has_present_tracks(input->timeline))
            rl_note_drag_update(&input->note, input->view, &layout,
                                rl_timeline_get_font_size(input->timeline), (RlPoint){dx, dy});
        return;
    }
    if (input->drag == DRAG_ALIGN) {
        g_autoptr(RlAlignment) alignment = rl_alignment_new_shift(
            RL_ALIGN_HAND, NULL, rl_layout_get_time(&layout, input->start.x + dx),
            rl_alignment_map(input->alignment_before, 0, input->held_ns));
        rl_view_set_alignment(input->view, alignment);
        return;
    }
    if (input->drag != DRAG_PAN) {
        rl_view_mark(input->view,
                     &(RlRange){input->held_ns, rl_layout_get_time(&layout, input->start.x + dx)});
        return;
    }
    const RlRange before = input->range_before;
    const int64_t shift_ns = llround(-dx / layout.width * (double)(before.to_ns - before.from_ns));
    rl_view_move_to(input->view, (RlRange){before.from_ns + shift_ns, before.to_ns + shift_ns});
    if (layout.state->lane_zoom > 1)
        rl_view_set_lane_scroll(input->view, input->scroll_before -
                                                 dy / get_lanes(&layout, input->start.y).height /
                                                     layout.state->lane_zoom);
}

static void stop_drag(Input *input) {
    input->drag = DRAG_NONE;
    rl_timeline_set_dragging(input->timeline, FALSE);
    gtk_widget_set_cursor(GTK_WIDGET(input->timeline), NULL);
}

static void on_drag_end(Input *input) {
    if (input->drag == DRAG_ZOOM && input->has_moved && rl_view_get_state(input->view)->has_marked)
        rl_view_zoom_to_selection(input->view);
    stop_drag(input);
}

static gboolean on_key(Input *input, guint key) {
    if (key != GDK_KEY_Escape || input->drag == DRAG_NONE)
        return FALSE;
    if (input->drag == DRAG_ALIGN)
        rl_view_set_alignment(input->view, input->alignment_before);
    if (input->drag == DRAG_NOTE && input->note.has_edited)
        rl_view_cancel_edit(input->view);
    rl_view_set_range(input->view, input->range_before);
    rl_view_set_lane_scroll(input->view, input->scroll_before);
    rl_view_mark(input->view, input->had_marked ? &input->marked_before : NULL);
    input->has_moved = TRUE;
    stop_drag(input);
    return TRUE;
}

/* A double click fits the drawable, or the whole run where there is none. */
static void on_click(Input *input, int n_presses, double x, double y, GtkGestureSingle *gesture) {
    const RlFrame *frame = rl_timeline_get_frame(input->timeline);
    GtkWidget *widget = GTK_WIDGET(input->timeline);
    if (!frame || input->has_moved || gtk_widget_pick(widget, x, y, GTK_PICK_DEFAULT) != widget)
        return;
    const guint button = gtk_gesture_single_get_current_button(gesture);
    const RlNoteDrag note = rl_note_drag_begin(input->timeline, input->view, (RlPoint){x, y});
    if (note.grip != RL_GRIP_NONE &&
        (button == GDK_BUTTON_PRIMARY || button == GDK_BUTTON_SECONDARY)) {
        rl_view_select_note(input->view, note.index);
        if (n_presses == 2 || button == GDK_BUTTON_SECONDARY)
            rl_timeline_edit_note(input->timeline, FALSE);
        return;
    }
    if (button == BUTTON_BACK || button == BUTTON_FORWARD)
        rl_view_go(input->view, button == BUTTON_BACK ? -1 : 1);
    else if (button == GDK_BUTTON_SECONDARY)
        rl_timeline_show_lane_menu(input->timeline);
    else if (button == GDK_BUTTON_PRIMARY && x < frame->layout.left &&
             rl_timeline_get_pointed(input->timeline))
        gtk_widget_activate_action(widget, "win.expand-pointed", NULL);
    if (button != GDK_BUTTON_PRIMARY || x < frame->layout.left)
        return;
    const RlItem item = rl_pick_item(frame, x, y);
    rl_view_mark(input->view, NULL);
    rl_view_select(input->view, &item);
    if (n_presses == 2 && !rl_view_zoom_to_selection(input->view))
        rl_view_fit(input->view);
}

static gpointer add(Input *input, gpointer controller) {
    gtk_widget_add_controller(GTK_WIDGET(input->timeline), controller);
    return controller;
}

static void free_input(gpointer input) {
    g_clear_pointer(&((Input *)input)->alignment_before, rl_alignment_unref);
    g_free(input);
}

void rl_timeline_input_attach(RlTimeline *timeline, RlView *view) {
    Input *input = g_new0(Input, 1);
    input->timeline = timeline;
    input->view = view;
    g_object_set_data_full(G_OBJECT(timeline), "input", input, free_input);
    g_object_connect(add(input, gtk_event_controller_motion_new()), "swapped-signal::enter",
                     on_motion, input, "swapped-signal::motion", on_motion, input,
                     "swapped-signal::leave", on_leave, input, NULL);
    g_signal_connect_swapped(
        add(input, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES)),
        "scroll", G_CALLBACK(on_scroll), input);
    g_object_connect(add(input, gtk_gesture_zoom_new()), "swapped-signal::begin", on_pinch_begin,
                     input, "swapped-signal::scale-changed", on_pinch, input, NULL);
    g_object_connect(add(input, g_object_new(GTK_TYPE_GESTURE_DRAG, "button", 0, NULL)),
                     "swapped-signal::drag-begin", on_drag_begin, input,
                     "swapped-signal::drag-update", on_drag_update, input,
                     "swapped-signal::drag-end", on_drag_end, input, NULL);
    g_signal_connect_swapped(add(input, g_object_new(GTK_TYPE_GESTURE_CLICK, "button", 0, NULL)),
                             "released", G_CALLBACK(on_click), input);
    g_signal_connect_swapped(add(input, gtk_event_controller_key_new()), "key-pressed",
                             G_CALLBACK(on_key), input);
}
