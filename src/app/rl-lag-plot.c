#include "app/rl-lag-plot.h"

#include "analysis/rl-iterations.h"
#include "app/rl-change-bar.h"
#include "app/rl-follow.h"
#include "app/rl-query.h"
#include "base/rl-text.h"

#include <glib/gi18n.h>

enum { MARGIN_PX = 8, MIN_PLOT_PX = 24, NO_ITERATION = -1 };

typedef struct {
    RlViewState *state;
    char *name; /* Ready to show. */
    GArray *times_ns[2];
    int n; /* The iterations that both runs have; at least 1. */
    int64_t least_ns, most_ns, usual_ns;
} Lags;

struct _RlLagPlot {
    GtkWidget parent;
    RlView *view;
    Lags *lags; /* NULL where nothing repeats. */
    gboolean is_known;
    int current;
};
G_DEFINE_FINAL_TYPE(RlLagPlot, rl_lag_plot, GTK_TYPE_WIDGET)

static void free_lags(gpointer data) {
    Lags *lags = data;
    rl_view_state_free(lags->state);
    g_free(lags->name);
    g_array_unref(lags->times_ns[0]);
    g_array_unref(lags->times_ns[1]);
    g_free(lags);
}

static RlRange get_iteration(const Lags *lags, guint run, int k) {
    const int64_t *times_ns = (const int64_t *)lags->times_ns[run]->data;
    return (RlRange){times_ns[k], times_ns[k + 1]};
}

static int64_t get_length(const Lags *lags, guint run, int k) {
    const RlRange range = get_iteration(lags, run, k);
    return range.to_ns - range.from_ns;
}

static int64_t get_lag(const Lags *lags, int k) {
    return get_length(lags, 1, k) - get_length(lags, 0, k);
}

static gpointer compute(const RlViewState *state) {
    if (state->n_runs < 2)
        return NULL;
    const char *name = state->alignment->name;
    if (state->alignment->kind != RL_ALIGN_ITERATION) {
        g_autoptr(GPtrArray) names = rl_iterations_propose(state->runs[0], state->runs[1], 1);
        if (names->len == 0)
            return NULL;
        name = names->pdata[0];
    }
    Lags *lags = g_new0(Lags, 1);
    lags->state = rl_view_state_copy(state);
    lags->name = rl_text_dup_short(name, 30);
    for (guint r = 0; r < 2; r++)
        lags->times_ns[r] = rl_iterations_find(state->runs[r], name);
    lags->n = (int)MIN(rl_iterations_count_whole(lags->times_ns[0]),
                       rl_iterations_count_whole(lags->times_ns[1]));
    if (lags->n < 1) {
        free_lags(lags);
        return NULL;
    }
    for (int k = 0; k < lags->n; k++) {
        lags->least_ns = MIN(lags->least_ns, get_lag(lags, k));
        lags->most_ns = MAX(lags->most_ns, get_lag(lags, k));
        lags->usual_ns += get_length(lags, 0, k);
    }
    lags->usual_ns = MAX(lags->usual_ns / lags->n, 1);
    return lags;
}

static void show(GtkWidget *widget, gpointer lags, const RlViewState *state G_GNUC_UNUSED) {
    RlLagPlot *self = RL_LAG_PLOT(widget);
    g_clear_pointer(&self->lags, free_lags);
    self->lags = lags;
    self->is_known = TRUE;
    self->current = NO_ITERATION;
    gtk_widget_set_focusable(widget, lags != NULL);
    gtk_widget_queue_draw(widget);
}

static char *dup_description(const Lags *lags, int k) {
    g_autofree char *a = rl_time_dup_duration(get_length(lags, 0, k)),
                    *b = rl_time_dup_duration(get_length(lags, 1, k));
    return g_strdup_printf(_("Iteration %d takes %s in A and %s in B"), k + 1, a, b);
}

static void go_to(RlLagPlot *self, int k) {
    self->current = CLAMP(k, 0, self->lags->n - 1);
    const RlRange range = get_iteration(self->lags, 1, self->current);
    const int64_t margin_ns = (range.to_ns - range.from_ns) / 4;
    g_autofree char *description = dup_description(self->lags, self->current);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   description, -1);
    gtk_widget_queue_draw(GTK_WIDGET(self));
    rl_follow_link(
        self->view, self->lags->state,
        &(RlLink){RL_LINK_RANGE, 1, .range = {range.from_ns - margin_ns, range.to_ns + margin_ns}});
}

static int get_plot_width(RlLagPlot *self) {
    return MAX(gtk_widget_get_width(GTK_WIDGET(self)) - 2 * MARGIN_PX, 1);
}

static int count_bars(RlLagPlot *self) { return MIN(self->lags->n, get_plot_width(self)); }

/* Where iterations share a bar, it shows the one that differs most. */
static int get_bar_iteration(RlLagPlot *self, int bar) {
    const int64_t n = self->lags->n, n_bars = count_bars(self);
    int best = (int)(bar * n / n_bars);
    const int end = (int)((bar + 1) * n / n_bars);
    for (int k = best + 1; k < end; k++)
        if (llabs(get_lag(self->lags, k)) > llabs(get_lag(self->lags, best)))
            best = k;
    return best;
}

static int pick(RlLagPlot *self, double x_px) {
    const int bar = (int)((x_px - MARGIN_PX) * count_bars(self) / get_plot_width(self));
    return get_bar_iteration(self, CLAMP(bar, 0, count_bars(self) - 1));
}

static void on_pressed(RlLagPlot *self, int n_presses G_GNUC_UNUSED, double x_px) {
    if (!self->lags)
        return;
    gtk_widget_grab_focus(GTK_WIDGET(self));
    go_to(self, pick(self, x_px));
}

static void on_step(GtkWidget *widget, const char *action G_GNUC_UNUSED, GVariant *step) {
    RlLagPlot *self = RL_LAG_PLOT(widget);
    if (self->lags)
        go_to(self, self->current + g_variant_get_int32(step));
}

static gboolean query_tooltip(GtkWidget *widget, int x_px, int y_px G_GNUC_UNUSED,
                              gboolean by_keyboard, GtkTooltip *tooltip) {
    RlLagPlot *self = RL_LAG_PLOT(widget);
    if (!self->lags)
        return FALSE;
    g_autofree char *text =
        dup_description(self->lags, by_keyboard ? MAX(self->current, 0) : pick(self, x_px));
    gtk_tooltip_set_text(tooltip, text);
    return TRUE;
}

/* Returns the text's height. */
static float draw_text(RlLagPlot *self, GtkSnapshot *snapshot, const char *text, float y_px,
                       PangoAlignment alignment, float opacity) {
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(GTK_WIDGET(self), text);
    pango_layout_set_width(layout, get_plot_width(self) * PANGO_SCALE);
    pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
    pango_layout_set_alignment(layout, alignment);
    GdkRGBA color;
    gtk_style_context_get_color(gtk_widget_get_style_context(GTK_WIDGET(self)), &color);
    color.alpha *= opacity;
    gtk_snapshot_save(snapshot);
    gtk_snapshot_translate(snapshot, &GRAPHENE_POINT_INIT(MARGIN_PX, y_px));
    gtk_snapshot_append_layout(snapshot, layout, &color);
    gtk_snapshot_restore(snapshot);
    int height_px;
    pango_layout_get_pixel_size(layout, NULL, &height_px);
    return (float)height_px;
}

static void draw_bars(RlLagPlot *self, GtkSnapshot *snapshot, float top_px, float height_px) {
    const Lags *lags = self->lags;
    const int n_bars = count_bars(self);
    const float width_px = (float)get_plot_width(self), pitch_px = width_px / (float)n_bars;
    const float scale = height_px / (float)MAX(lags->most_ns - lags->least_ns, 1),
                zero_px = roundf(top_px + height_px + (float)lags->least_ns * scale);
    const GdkRGBA faint = {0.5F, 0.5F, 0.5F, 0.35F};
    if (self->current != NO_ITERATION)
        gtk_snapshot_append_color(
            snapshot, &faint,
            &GRAPHENE_RECT_INIT(MARGIN_PX + width_px * (float)self->current / (float)lags->n - 1,
                                top_px, pitch_px + 1, height_px));
    for (int bar = 0; bar < n_bars; bar++) {
        const int64_t lag_ns = get_lag(lags, get_bar_iteration(self, bar));
        const GdkRGBA color = rl_change_bar_pick_color((double)lag_ns / (double)lags->usual_ns);
        const float left_px = roundf((float)bar * pitch_px),
                    right_px = roundf((float)(bar + 1) * pitch_px) - (pitch_px >= 4 ? 1.F : 0.F),
                    length_px = ceilf(fabsf((float)lag_ns * scale));
        gtk_snapshot_append_color(snapshot, &color,
                                  &GRAPHENE_RECT_INIT(MARGIN_PX + left_px,
                                                      lag_ns > 0 ? zero_px - length_px : zero_px,
                                                      right_px - left_px, length_px));
    }
    gtk_snapshot_append_color(snapshot, &faint,
                              &GRAPHENE_RECT_INIT(MARGIN_PX, zero_px, width_px, 1));
}

static void rl_lag_plot_snapshot(GtkWidget *widget, GtkSnapshot *snapshot) {
    RlLagPlot *self = RL_LAG_PLOT(widget);
    const Lags *lags = self->lags;
    const float height_px = (float)gtk_widget_get_height(widget), dim = 0.65F;
    if (!lags) {
        draw_text(self, snapshot, self->is_known ? _("No state repeats in both runs") : "",
                  height_px / 2 - MARGIN_PX, PANGO_ALIGN_CENTER, dim);
        return;
    }
    g_autofree char *title = g_strdup_printf(_("Lag per “%s”"), lags->name),
                    *most = rl_change_dup_signed(lags->most_ns),
                    *least = rl_change_dup_signed(lags->least_ns),
                    *extent = g_strdup_printf(_("%s to %s"), least, most);
    const guint n_a = lags->times_ns[0]->len - 1, n_b = lags->times_ns[1]->len - 1;
    g_autofree char *count = n_a == n_b ? g_strdup_printf("%d", lags->n)
                                        : g_strdup_printf(_("%u in A, %u in B"), n_a, n_b);
    const float line_px = draw_text(self, snapshot, title, MARGIN_PX / 2.F, PANGO_ALIGN_LEFT, 1);
    draw_text(self, snapshot, extent, MARGIN_PX / 2.F + line_px, PANGO_ALIGN_LEFT, dim);
    const float top_px = MARGIN_PX + 2 * line_px,
                plot_px = MAX(height_px - top_px - line_px - MARGIN_PX, MIN_PLOT_PX);
    draw_bars(self, snapshot, top_px, plot_px);
    draw_text(self, snapshot, "1", top_px + plot_px + 2, PANGO_ALIGN_LEFT, dim);
    draw_text(self, snapshot, count, top_px + plot_px + 2, PANGO_ALIGN_RIGHT, dim);
}

static void on_view_changed(RlLagPlot *self, guint changes) {
    if (!(changes & RL_VIEW_RUNS))
        return;
    show(GTK_WIDGET(self), NULL, NULL);
    self->is_known = FALSE;
}

void rl_lag_plot_set_view(RlLagPlot *self, RlView *view) {
    static const RlQuery query = {RL_VIEW_RUNS | RL_VIEW_ALIGNMENT, compute, show, free_lags};
    self->view = g_object_ref(view);
    g_signal_connect_object(view, "changed", G_CALLBACK(on_view_changed), self, G_CONNECT_SWAPPED);
    rl_query_attach(&query, GTK_WIDGET(self), view);
}

static void rl_lag_plot_finalize(GObject *object) {
    g_clear_pointer(&RL_LAG_PLOT(object)->lags, free_lags);
    g_clear_object(&RL_LAG_PLOT(object)->view);
    G_OBJECT_CLASS(rl_lag_plot_parent_class)->finalize(object);
}

static void rl_lag_plot_class_init(RlLagPlotClass *klass) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->finalize = rl_lag_plot_finalize;
    widget_class->snapshot = rl_lag_plot_snapshot;
    widget_class->query_tooltip = query_tooltip;
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
    gtk_widget_class_install_action(widget_class, "lag.step", "i", on_step);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Left, 0, "lag.step", "i", -1);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Right, 0, "lag.step", "i", 1);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Page_Up, 0, "lag.step", "i", -10);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Page_Down, 0, "lag.step", "i", 10);
}

static void rl_lag_plot_init(RlLagPlot *self) {
    GtkGesture *click = gtk_gesture_click_new();
    g_signal_connect_swapped(click, "pressed", G_CALLBACK(on_pressed), self);
    gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(click));
    g_object_set(self, "has-tooltip", TRUE, "overflow", GTK_OVERFLOW_HIDDEN, NULL);
}
