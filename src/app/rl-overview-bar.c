#include "app/rl-overview-bar.h"

#include "app/rl-query.h"
#include "app/rl-renderer.h"
#include "app/rl-swatch.h"
#include "render/rl-overview.h"

#include <adwaita.h>
#include <glib/gi18n.h>

enum {
    IMAGE_WIDTH = 1400,
    IMAGE_HEIGHT = 76,
    HEIGHT_PX = 38,
    LEFT_PX = 28,
    GRIP_PX = 5,
    MIN_FRAME_PX = 4
};

typedef enum { GRIP_NONE, GRIP_NEW, GRIP_START, GRIP_END, GRIP_MIDDLE } Grip;

struct _RlOverviewBar {
    GtkWidget parent;
    RlView *view;
    GdkTexture *texture;
    Grip grip;
    double start_x;
    gboolean has_moved;
    RlRange range_before;
};
G_DEFINE_FINAL_TYPE(RlOverviewBar, rl_overview_bar, GTK_TYPE_WIDGET)

/* Time with no state is left clear, so one image suits both themes. */
static gpointer compute(const RlViewState *state) {
    const RlTheme theme = {.dim = 0xff8c8c90};
    return rl_texture_new_take(rl_overview_draw(state, &theme, IMAGE_WIDTH, IMAGE_HEIGHT));
}

static void show(GtkWidget *widget, gpointer texture, const RlViewState *state G_GNUC_UNUSED) {
    g_clear_object(&RL_OVERVIEW_BAR(widget)->texture);
    RL_OVERVIEW_BAR(widget)->texture = texture;
    gtk_widget_queue_draw(widget);
}

static double get_width(RlOverviewBar *self) {
    return MAX(gtk_widget_get_width(GTK_WIDGET(self)) - LEFT_PX, 1);
}

static double get_x(RlOverviewBar *self, int64_t time_ns) {
    const RlRange whole = rl_view_state_get_whole(rl_view_get_state(self->view));
    return LEFT_PX +
           CLAMP((double)(time_ns - whole.from_ns) / (double)(whole.to_ns - whole.from_ns), 0, 1) *
               get_width(self);
}

static int64_t get_time(RlOverviewBar *self, double x) {
    const RlRange whole = rl_view_state_get_whole(rl_view_get_state(self->view));
    return whole.from_ns + (int64_t)(CLAMP((x - LEFT_PX) / get_width(self), 0, 1) *
                                     (double)(whole.to_ns - whole.from_ns));
}

static void get_frame(RlOverviewBar *self, double *left, double *right) {
    const RlRange range = rl_view_get_state(self->view)->range;
    *left = round(MIN(get_x(self, range.from_ns), LEFT_PX + get_width(self) - MIN_FRAME_PX));
    *right = MAX(round(get_x(self, range.to_ns)), *left + MIN_FRAME_PX);
}

/* A narrow frame is easier to move than to resize, and one round the whole run cannot move. */
static Grip find_grip(RlOverviewBar *self, double x) {
    double left, right;
    get_frame(self, &left, &right);
    if (x < left - GRIP_PX || x > right + GRIP_PX)
        return GRIP_NEW;
    if (right - left > 3 * GRIP_PX && (x < left + GRIP_PX || x > right - GRIP_PX))
        return x < left + GRIP_PX ? GRIP_START : GRIP_END;
    return right - left >= get_width(self) - 1 ? GRIP_NEW : GRIP_MIDDLE;
}

static void on_motion(RlOverviewBar *self, double x) {
    static const char *const cursors[] = {[GRIP_NEW] = "crosshair",
                                          [GRIP_START] = "col-resize",
                                          [GRIP_END] = "col-resize",
                                          [GRIP_MIDDLE] = "grab"};
    if (self->grip == GRIP_NONE)
        gtk_widget_set_cursor_from_name(GTK_WIDGET(self), cursors[find_grip(self, x)]);
}

static void on_drag_begin(RlOverviewBar *self, double x) {
    self->grip = find_grip(self, x);
    self->start_x = x;
    self->has_moved = FALSE;
    self->range_before = rl_view_get_state(self->view)->range;
}

static void on_drag_update(RlOverviewBar *self, double dx) {
    self->has_moved |= fabs(dx) >= 3;
    if (!self->has_moved)
        return;
    const RlRange before = self->range_before;
    const int64_t start_ns = get_time(self, self->start_x),
                  now_ns = get_time(self, self->start_x + dx);
    const int64_t held_ns = self->grip == GRIP_START ? before.to_ns
                            : self->grip == GRIP_END ? before.from_ns
                                                     : start_ns;
    rl_view_move_to(self->view, self->grip == GRIP_MIDDLE
                                    ? (RlRange){before.from_ns + now_ns - start_ns,
                                                before.to_ns + now_ns - start_ns}
                                    : (RlRange){MIN(held_ns, now_ns), MAX(held_ns, now_ns)});
}

/* A click centres the view there. */
static void on_drag_end(RlOverviewBar *self) {
    const int64_t span_ns = self->range_before.to_ns - self->range_before.from_ns,
                  from_ns = get_time(self, self->start_x) - span_ns / 2;
    if (!self->has_moved)
        rl_view_jump_to(self->view, (RlRange){from_ns, from_ns + span_ns});
    self->grip = GRIP_NONE;
}

static void append_letter(GtkWidget *widget, GtkSnapshot *snapshot, guint run, double y,
                          RlColor ink) {
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(widget, NULL);
    pango_layout_set_markup(layout,
                            run == 0 ? "<small><b>A</b></small>" : "<small><b>B</b></small>", -1);
    int height;
    pango_layout_get_pixel_size(layout, NULL, &height);
    const GdkRGBA color = rl_color_to_rgba(rl_color_mix(rl_color_get_run_tint(run), ink, 50));
    gtk_snapshot_save(snapshot);
    gtk_snapshot_translate(snapshot, &GRAPHENE_POINT_INIT(12, (float)round(y - height / 2.0)));
    gtk_snapshot_append_layout(snapshot, layout, &color);
    gtk_snapshot_restore(snapshot);
}

static void rl_overview_bar_snapshot(GtkWidget *widget, GtkSnapshot *snapshot) {
    RlOverviewBar *self = RL_OVERVIEW_BAR(widget);
    const RlTheme theme = rl_theme_get(adw_style_manager_get_dark(adw_style_manager_get_default()));
    const double width = get_width(self), height = gtk_widget_get_height(widget);
    if (!self->texture)
        return;
    gtk_snapshot_append_texture(snapshot, self->texture,
                                &GRAPHENE_RECT_INIT(LEFT_PX, 0, (float)width, (float)height));
    for (guint r = 0; r < RL_MAX_RUNS && rl_view_get_state(self->view)->n_runs > 1; r++)
        append_letter(widget, snapshot, r, height * (r + 0.5) / 2, theme.ink);
    double left, right;
    get_frame(self, &left, &right);
    rl_snapshot_fill(snapshot, (RlRect){LEFT_PX, 0, left - LEFT_PX, height},
                     rl_color_with_alpha(theme.ground, 0.55));
    rl_snapshot_fill(snapshot, (RlRect){right, 0, LEFT_PX + width - right, height},
                     rl_color_with_alpha(theme.ground, 0.55));
    const RlColor frame = right - left < width - 1 ? theme.ink : theme.rule;
    rl_snapshot_fill(snapshot, (RlRect){left, -1, right - left, 1}, frame);
    rl_snapshot_fill(snapshot, (RlRect){left, height, right - left, 1}, frame);
    rl_snapshot_fill(snapshot, (RlRect){left - 1, -1, 2, height + 2}, frame);
    rl_snapshot_fill(snapshot, (RlRect){right - 1, -1, 2, height + 2}, frame);
}

void rl_overview_bar_set_view(RlOverviewBar *self, RlView *view) {
    static const RlQuery query = {RL_VIEW_FILTER | RL_VIEW_LOOK | RL_VIEW_ALIGNMENT, compute, show,
                                  g_object_unref};
    self->view = view; /* The query holds it. */
    rl_query_attach(&query, GTK_WIDGET(self), view);
    g_signal_connect_object(view, "changed", G_CALLBACK(gtk_widget_queue_draw), self,
                            G_CONNECT_SWAPPED);
}

static void rl_overview_bar_dispose(GObject *object) {
    g_clear_object(&RL_OVERVIEW_BAR(object)->texture);
    G_OBJECT_CLASS(rl_overview_bar_parent_class)->dispose(object);
}

static void rl_overview_bar_class_init(RlOverviewBarClass *klass) {
    G_OBJECT_CLASS(klass)->dispose = rl_overview_bar_dispose;
    GTK_WIDGET_CLASS(klass)->snapshot = rl_overview_bar_snapshot;
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_IMG);
}

static void rl_overview_bar_init(RlOverviewBar *self) {
    GtkWidget *widget = GTK_WIDGET(self);
    gtk_widget_set_size_request(widget, -1, HEIGHT_PX);
    gtk_widget_set_tooltip_text(widget, _("The whole run. Drag to choose what to see."));
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("Overview"), -1);
    gtk_widget_add_controller(widget,
                              g_object_connect(gtk_event_controller_motion_new(),
                                               "swapped-signal::motion", on_motion, self, NULL));
    gtk_widget_add_controller(
        widget, g_object_connect(gtk_gesture_drag_new(), "swapped-signal::drag-begin",
                                 on_drag_begin, self, "swapped-signal::drag-update", on_drag_update,
                                 self, "swapped-signal::drag-end", on_drag_end, self, NULL));
}
