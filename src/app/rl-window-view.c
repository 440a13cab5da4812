/* The actions that move the view. */
#include "app/rl-actions.h"
#include "app/rl-window-private.h"

static void on_zoom(RlWindow *self, int direction) {
    rl_view_zoom(self->view, pow(1.5, direction), rl_timeline_get_anchor(self->timeline));
}

static void on_pan(RlWindow *self, int direction) { rl_view_pan(self->view, direction / 8.0); }

static void on_zoom_lanes(RlWindow *self, int direction) {
    rl_view_zoom_lanes(self->view, pow(1.5, direction), 0);
}

static void on_scroll_lanes(RlWindow *self, int n_eighths) {
    const RlViewState *state = rl_view_get_state(self->view);
    rl_view_set_lane_scroll(self->view, state->lane_scroll + n_eighths / 8.0 / state->lane_zoom);
}

static void on_fit(RlWindow *self, int unused G_GNUC_UNUSED) { rl_view_fit(self->view); }

static void on_zoom_to_selection(RlWindow *self, int unused G_GNUC_UNUSED) {
    gtk_widget_grab_focus(GTK_WIDGET(self->timeline));
    rl_view_zoom_to_selection(self->view);
}

/* From the keyboard, a range starts as the middle of the view, and then grows at one end. */
static void on_extend_range(RlWindow *self, int direction) {
    const RlViewState *state = rl_view_get_state(self->view);
    const int64_t span_ns = state->range.to_ns - state->range.from_ns,
                  middle_ns = state->range.from_ns + span_ns / 2;
    RlRange range = state->has_marked ? state->marked : (RlRange){middle_ns, middle_ns};
    if (direction < 0)
        range.from_ns = MAX(range.from_ns - span_ns / 20 - 1, state->range.from_ns);
    else
        range.to_ns = MIN(range.to_ns + span_ns / 20 + 1, state->range.to_ns);
    rl_view_mark(self->view, &range);
}

static void on_escape(RlWindow *self, int unused G_GNUC_UNUSED) {
    if (rl_task_bar_cancel(self->task_bar))
        return;
    const GtkWidget *focus = gtk_root_get_focus(GTK_ROOT(self));
    gtk_widget_grab_focus(GTK_WIDGET(self->timeline));
    if (GTK_IS_EDITABLE(focus))
        return;
    rl_view_mark(self->view, NULL);
    rl_view_select(self->view, NULL);
    rl_why_bar_close(self->why_bar);
}

static void on_focus_timeline(RlWindow *self, int unused G_GNUC_UNUSED) {
    gtk_widget_grab_focus(GTK_WIDGET(self->timeline));
}

static void on_go(RlWindow *self, int direction) { rl_view_go(self->view, direction); }

static void on_go_to(RlWindow *self, int unused G_GNUC_UNUSED) { rl_go_to_start(self->go_to); }

void rl_window_add_view_actions(RlWindow *self) {
    static const RlAction actions[] = {
        {"zoom-in", on_zoom, 1, RL_NEEDS_TIMELINE},
        {"zoom-out", on_zoom, -1, RL_NEEDS_TIMELINE},
        {"pan-left", on_pan, -1, RL_NEEDS_TIMELINE},
        {"pan-right", on_pan, 1, RL_NEEDS_TIMELINE},
        {"taller-lanes", on_zoom_lanes, 1, RL_NEEDS_TIMELINE},
        {"shorter-lanes", on_zoom_lanes, -1, RL_NEEDS_TIMELINE},
        {"scroll-up", on_scroll_lanes, -1, RL_NEEDS_TIMELINE},
        {"scroll-down", on_scroll_lanes, 1, RL_NEEDS_TIMELINE},
        {"page-up", on_scroll_lanes, -7, RL_NEEDS_TIMELINE},
        {"page-down", on_scroll_lanes, 7, RL_NEEDS_TIMELINE},
        {"back", on_go, -1, RL_NEEDS_PAST},
        {"forward", on_go, 1, RL_NEEDS_FUTURE},
        {"go-to", on_go_to, 0, RL_NEEDS_TIMELINE},
        {"fit", on_fit, 0, RL_NEEDS_TIMELINE},
        {"zoom-to-selection", on_zoom_to_selection, 0, RL_NEEDS_SELECTION},
        {"extend-left", on_extend_range, -1, RL_NEEDS_TIMELINE},
        {"extend-right", on_extend_range, 1, RL_NEEDS_TIMELINE},
        {"escape", on_escape, 0, RL_NEEDS_NOTHING},
        {"focus-timeline", on_focus_timeline, 0, RL_NEEDS_TIMELINE},
    };
    rl_actions_add(self, actions, G_N_ELEMENTS(actions));
}
