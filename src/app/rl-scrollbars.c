#include "app/rl-scrollbars.h"

static gboolean is_for_time(GtkScrollbar *scrollbar) {
    return gtk_orientable_get_orientation(GTK_ORIENTABLE(scrollbar)) == GTK_ORIENTATION_HORIZONTAL;
}

static void on_lanes_scrolled(RlView *view, GtkAdjustment *adjustment) {
    rl_view_set_lane_scroll(view, gtk_adjustment_get_value(adjustment));
}

static void on_time_scrolled(RlView *view, GtkAdjustment *adjustment) {
    const RlViewState *state = rl_view_get_state(view);
    const RlRange whole = rl_view_state_get_whole(state);
    const int64_t from_ns = whole.from_ns + llround(gtk_adjustment_get_value(adjustment) *
                                                    (double)(whole.to_ns - whole.from_ns));
    rl_view_move_to(view, (RlRange){from_ns, from_ns + state->range.to_ns - state->range.from_ns});
}

static void on_view_changed(GtkScrollbar *scrollbar, guint changes G_GNUC_UNUSED, RlView *view) {
    const RlViewState *state = rl_view_get_state(view);
    const RlRange whole = rl_view_state_get_whole(state);
    const double whole_ns = (double)(whole.to_ns - whole.from_ns);
    const double page = is_for_time(scrollbar)
                            ? MIN((double)(state->range.to_ns - state->range.from_ns) / whole_ns, 1)
                            : 1 / state->lane_zoom;
    const double value = is_for_time(scrollbar)
                             ? (double)(state->range.from_ns - whole.from_ns) / whole_ns
                             : state->lane_scroll;
    GtkAdjustment *adjustment = gtk_scrollbar_get_adjustment(scrollbar);
    g_signal_handlers_block_matched(adjustment, G_SIGNAL_MATCH_DATA, 0, 0, NULL, NULL, view);
    gtk_adjustment_configure(adjustment, value, 0, 1, page / 10, page, page);
    g_signal_handlers_unblock_matched(adjustment, G_SIGNAL_MATCH_DATA, 0, 0, NULL, NULL, view);
    gtk_widget_set_opacity(GTK_WIDGET(scrollbar), page < 1);
    gtk_widget_set_can_target(GTK_WIDGET(scrollbar), page < 1);
}

void rl_scrollbar_bind(GtkScrollbar *scrollbar, RlView *view) {
    g_signal_connect_object(
        gtk_scrollbar_get_adjustment(scrollbar), "value-changed",
        G_CALLBACK(is_for_time(scrollbar) ? on_time_scrolled : on_lanes_scrolled), view,
        G_CONNECT_SWAPPED);
    g_signal_connect_object(view, "changed", G_CALLBACK(on_view_changed), scrollbar,
                            G_CONNECT_SWAPPED);
    on_view_changed(scrollbar, 0, view);
}
