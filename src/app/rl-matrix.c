#include "app/rl-matrix.h"

#include "app/rl-pane-parts.h"
#include "app/rl-swatch.h"
#include "base/rl-text.h"

#include <glib/gi18n.h>

enum { MIN_CELL_PX = 3, MAX_CELLS = 128, MIN_ZOOMED_RANKS = 8, GAP_PX = 10 };

typedef struct {
    guint run;
    uint32_t sender, receiver; /* Places among the ranks. */
} Spot;

struct _RlMatrix {
    GtkDrawingArea parent;
    const RlTraffic *traffic;
    guint n_runs;
    RlTrafficMetric metric;
    RlTrafficWindow window;
    GArray *outer; /* The windows that were zoomed from. */
    Spot cursor;

    /* These follow from the above and the size; `blocks` is NULL while they are out of date. */
    RlTrafficBlock *blocks;
    uint32_t step, n_cells;
    int64_t highest;
    double line_px, left_px, top_px, width_px, height_px;
};
G_DEFINE_FINAL_TYPE(RlMatrix, rl_matrix, GTK_TYPE_DRAWING_AREA)

static guint pair_signal, zoomed_signal;

char *rl_matrix_dup_value(int64_t value, RlTrafficMetric metric) {
    if (value < 0)
        return g_strdup(_("skewed"));
    if (metric == RL_TRAFFIC_BYTES)
        return g_format_size_full((guint64)value, G_FORMAT_SIZE_IEC_UNITS);
    return metric == RL_TRAFFIC_COUNT ? rl_text_dup_count((uint64_t)value)
                                      : rl_time_dup_duration(value);
}

static void invalidate(RlMatrix *self) {
    g_clear_pointer(&self->blocks, g_free);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static char *dup_rank(RlMatrix *self, uint32_t place) {
    return g_strdup_printf("%d", rl_traffic_get_rank(self->traffic, place));
}

static int measure(PangoLayout *layout, const char *text) {
    int width;
    pango_layout_set_width(layout, -1);
    pango_layout_set_text(layout, text, -1);
    pango_layout_get_pixel_size(layout, &width, NULL);
    return width;
}

/* FALSE if there is nothing to show. */
static gboolean ensure_blocks(RlMatrix *self) {
    if (self->blocks || !self->traffic || self->window.n_ranks == 0)
        return self->blocks != NULL;
    GtkWidget *widget = GTK_WIDGET(self);
    g_autofree char *last = dup_rank(self, self->traffic->ranks->len - 1);
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(widget, last);
    int digits_px, line_px;
    pango_layout_get_pixel_size(layout, &digits_px, &line_px);
    self->line_px = line_px;
    self->left_px = line_px + digits_px + 10;
    self->top_px = 2 * line_px + 5;
    const double room_px = (gtk_widget_get_width(widget) - self->left_px) / self->n_runs - GAP_PX;
    self->height_px = MAX(gtk_widget_get_height(widget) - self->top_px - line_px - 6, 1);
    self->width_px = floor(CLAMP(room_px, 1, 3 * self->height_px));
    const double n_fitting = MIN(self->width_px, self->height_px) / MIN_CELL_PX;
    self->step = 1;
    while (self->window.n_ranks >
           self->step * (uint32_t)CLAMP(n_fitting, MIN_ZOOMED_RANKS, MAX_CELLS))
        self->step *= 2;
    self->n_cells = (self->window.n_ranks + self->step - 1) / self->step;
    self->blocks =
        rl_traffic_merge(self->traffic, self->n_runs, self->metric, self->window, self->step);
    self->highest = 0;
    for (size_t i = 0; i < (size_t)self->n_runs * self->n_cells * self->n_cells; i++)
        self->highest = MAX(self->highest, self->blocks[i].peak);
    return TRUE;
}

static double get_x(RlMatrix *self, guint run, double column) {
    return round(self->left_px + run * (self->width_px + GAP_PX) +
                 column * self->width_px / self->n_cells);
}

static double get_y(RlMatrix *self, double row) {
    return round(self->top_px + row * self->height_px / self->n_cells);
}

static uint32_t get_row(RlMatrix *self, Spot spot) {
    return (spot.sender - self->window.sender) / self->step;
}

static uint32_t get_column(RlMatrix *self, Spot spot) {
    return (spot.receiver - self->window.receiver) / self->step;
}

static Spot get_spot(RlMatrix *self, guint run, uint32_t row, uint32_t column) {
    return (Spot){run, self->window.sender + row * self->step,
                  self->window.receiver + column * self->step};
}

static const RlTrafficBlock *get_block(RlMatrix *self, Spot spot) {
    return &self->blocks[(spot.run * self->n_cells + get_row(self, spot)) * self->n_cells +
                         get_column(self, spot)];
}

static gboolean find_spot(RlMatrix *self, double x, double y, Spot *spot) {
    if (!ensure_blocks(self))
        return FALSE;
    const guint run = self->n_runs > 1 && x >= get_x(self, 1, 0);
    const double column = (x - get_x(self, run, 0)) / self->width_px * self->n_cells,
                 row = (y - self->top_px) / self->height_px * self->n_cells;
    if (MIN(row, column) < 0 || MAX(row, column) >= self->n_cells)
        return FALSE;
    *spot = get_spot(self, run, (uint32_t)row, (uint32_t)column);
    return TRUE;
}

/* The ranks of one row or column of a window that starts at `first`. */
static char *dup_ranks(RlMatrix *self, uint32_t first, uint32_t cell) {
    const uint32_t from = first + cell * self->step,
                   to = MIN(from + self->step, first + self->window.n_ranks) - 1;
    return from == to ? g_strdup_printf(_("rank %d"), rl_traffic_get_rank(self->traffic, from))
                      : g_strdup_printf(_("ranks %d–%d"), rl_traffic_get_rank(self->traffic, from),
                                        rl_traffic_get_rank(self->traffic, to));
}

static char *dup_description(RlMatrix *self, Spot spot) {
    const RlTrafficBlock *block = get_block(self, spot);
    g_autofree char *from = dup_ranks(self, self->window.sender, get_row(self, spot));
    g_autofree char *to = dup_ranks(self, self->window.receiver, get_column(self, spot));
    GString *text = g_string_new(self->n_runs == 1 ? "" : spot.run == 0 ? "A · " : "B · ");
    g_string_append_printf(text, _("From %s to %s"), from, to);
    g_string_append_c(text, '\n');
    if (block->n_pairs == 0)
        return g_string_free(g_string_append(text, _("No messages")), FALSE);
    const RlTrafficPair *pair = rl_traffic_get_pair(self->traffic, block->peak_pair);
    if (self->step > 1)
        g_string_append_printf(
            text,
            ngettext("%u pair: %d to %d\n", "Highest of %u pairs: %d to %d\n", block->n_pairs),
            block->n_pairs, rl_traffic_get_rank(self->traffic, pair->sender),
            rl_traffic_get_rank(self->traffic, pair->receiver));
    static const char *const titles[] = {N_("Count"), N_("Bytes"), N_("Mean latency")};
    for (guint metric = 0; metric < G_N_ELEMENTS(titles); metric++) {
        g_autofree char *value = rl_matrix_dup_value(rl_traffic_get_value(pair, metric), metric);
        g_string_append_printf(text, _("%s: %s"), _(titles[metric]), value);
        g_string_append_c(text, '\n');
    }
    if (pair->n_backward > 0) {
        g_autofree char *count = rl_text_dup_count((uint64_t)pair->n_backward);
        g_string_append_printf(text, _("Received before sent, and left out of the mean: %s"),
                               count);
        g_string_append_c(text, '\n');
    }
    g_string_append(text,
                    self->step > 1 ? _("Click to zoom in") : _("Click to show only this pair"));
    return g_string_free(text, FALSE);
}

/* The scale runs away from the ground's brightness, and its low end still stands out from it. */
static GdkRGBA get_color(double share, GdkRGBA ink) {
    static const RlColor ramps[][3] = {{0xffa9dcc8, 0xff2a8fb0, 0xff1a1f66},
                                       {0xff35608d, 0xff27ad81, 0xfffde725}};
    const RlColor *ramp = ramps[ink.green > 0.5F];
    const double at = CLAMP(share, 0, 1) * 2;
    const guint low = at > 1;
    return rl_color_to_rgba(rl_color_mix(ramp[low], ramp[low + 1], (uint32_t)((at - low) * 256)));
}

static void draw_cells(RlMatrix *self, cairo_t *cr, GdkRGBA ink, guint run) {
    const double gap = MIN(self->width_px, self->height_px) / self->n_cells >= 10;
    rl_pane_fill(cr, ink, 0.06, get_x(self, run, 0), self->top_px, self->width_px, self->height_px);
    for (uint32_t row = 0; row < self->n_cells; row++)
        for (uint32_t column = 0; column < self->n_cells; column++) {
            const RlTrafficBlock *block = get_block(self, get_spot(self, run, row, column));
            if (block->n_pairs == 0)
                continue;
            const double x = get_x(self, run, column), y = get_y(self, row);
            const double share = (double)block->peak / (double)MAX(self->highest, 1);
            rl_pane_fill(cr, block->peak < 0 ? ink : get_color(share, ink),
                         block->peak < 0 ? 0.4 : 1, x, y, get_x(self, run, column + 1) - x - gap,
                         get_y(self, row + 1) - y - gap);
        }
}

/* Every how many cells a label of this size fits. */
static uint32_t pick_stride(RlMatrix *self, double label_px, double length_px) {
    uint32_t stride = 1;
    while (stride < self->n_cells && stride * length_px / self->n_cells < label_px)
        stride *= 2;
    return stride;
}

static void draw_axes(RlMatrix *self, cairo_t *cr, PangoLayout *layout) {
    const double line = self->line_px, digits_px = self->left_px - line - 4;
    const uint32_t across = pick_stride(self, digits_px + 4, self->width_px),
                   down = pick_stride(self, line - 1, self->height_px);
    for (guint run = 0; run < self->n_runs; run++) {
        const double x = get_x(self, run, 0), indent = self->n_runs > 1 ? 22 : 0;
        if (self->n_runs > 1)
            rl_pane_draw_badge(cr, layout, run, x + 9, line / 2 + 3);
        rl_pane_draw_text(cr, layout, _("Receiver"), PANGO_ALIGN_CENTER, x + indent, line / 2 + 3,
                          self->width_px - 2 * indent);
        for (uint32_t i = 0; i < self->n_cells; i += across) {
            g_autofree char *rank = dup_rank(self, self->window.receiver + i * self->step);
            rl_pane_draw_text(cr, layout, rank, PANGO_ALIGN_CENTER,
                              get_x(self, run, i + 0.5) - digits_px / 2, self->top_px - line / 2,
                              digits_px);
        }
    }
    for (uint32_t i = 0; i < self->n_cells; i += down) {
        g_autofree char *rank = dup_rank(self, self->window.sender + i * self->step);
        rl_pane_draw_text(cr, layout, rank, PANGO_ALIGN_RIGHT, line, get_y(self, i + 0.5),
                          digits_px);
    }
    cairo_save(cr);
    cairo_translate(cr, line / 2 + 2, self->top_px + self->height_px);
    cairo_rotate(cr, -G_PI / 2);
    rl_pane_draw_text(cr, layout, _("Sender"), PANGO_ALIGN_CENTER, 0, 0, self->height_px);
    cairo_restore(cr);
}

static void draw_scale(RlMatrix *self, cairo_t *cr, PangoLayout *layout, GdkRGBA ink, int width) {
    enum { SCALE_PX = 56 };
    const double y = round(self->top_px + self->height_px + self->line_px / 2 + 3);
    rl_pane_draw_text(cr, layout, "0", PANGO_ALIGN_RIGHT, 0, y, self->left_px - 4);
    for (int i = 0; i < SCALE_PX; i++)
        rl_pane_fill(cr, get_color(i / (SCALE_PX - 1.0), ink), 1, self->left_px + i, y - 4, 1, 8);
    g_autofree char *highest = rl_matrix_dup_value(self->highest, self->metric);
    g_autofree char *blocks =
        g_strdup_printf(_("%s · peak of %u × %u ranks"), highest, self->step, self->step);
    const double x = self->left_px + SCALE_PX + 4;
    rl_pane_draw_text(cr, layout,
                      self->step > 1 && measure(layout, blocks) <= width - x ? blocks : highest,
                      PANGO_ALIGN_LEFT, x, y, width - x);
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height G_GNUC_UNUSED,
                 gpointer data G_GNUC_UNUSED) {
    RlMatrix *self = RL_MATRIX(area);
    if (!ensure_blocks(self))
        return;
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(GTK_WIDGET(self), NULL);
    const GdkRGBA ink = rl_pane_get_ink(GTK_WIDGET(self));
    gdk_cairo_set_source_rgba(cr, &ink);
    for (guint run = 0; run < self->n_runs; run++)
        draw_cells(self, cr, ink, run);
    draw_axes(self, cr, layout);
    draw_scale(self, cr, layout, ink, width);
    if (!gtk_widget_is_focus(GTK_WIDGET(self)))
        return;
    const uint32_t row = get_row(self, self->cursor), column = get_column(self, self->cursor);
    const double x = get_x(self, self->cursor.run, column), y = get_y(self, row);
    cairo_set_source_rgb(cr, 1, 0.47, 0);
    cairo_rectangle(cr, x - 1, y - 1, get_x(self, self->cursor.run, column + 1) - x + 2,
                    get_y(self, row + 1) - y + 2);
    cairo_stroke(cr);
}

static void move_cursor(RlMatrix *self, Spot spot) {
    const RlTrafficWindow window = self->window;
    const uint32_t last = MAX(window.n_ranks, 1) - 1;
    self->cursor = (Spot){MIN(spot.run, self->n_runs - 1),
                          CLAMP(spot.sender, window.sender, window.sender + last),
                          CLAMP(spot.receiver, window.receiver, window.receiver + last)};
    g_autofree char *text = ensure_blocks(self) ? dup_description(self, self->cursor) : NULL;
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   text ? text : "", -1);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void set_window(RlMatrix *self, RlTrafficWindow window, Spot cursor) {
    self->window = window;
    invalidate(self);
    move_cursor(self, cursor);
    g_signal_emit(self, zoomed_signal, 0);
}

gboolean rl_matrix_is_zoomed(RlMatrix *self) { return self->outer->len > 0; }

void rl_matrix_zoom_out(RlMatrix *self) {
    if (!rl_matrix_is_zoomed(self))
        return;
    const RlTrafficWindow window =
        g_array_index(self->outer, RlTrafficWindow, self->outer->len - 1);
    g_array_set_size(self->outer, self->outer->len - 1);
    set_window(self, window, self->cursor);
}

static void activate_cursor(RlMatrix *self) {
    const RlTrafficBlock *block = get_block(self, self->cursor);
    if (block->n_pairs == 0)
        return;
    if (self->step == 1) {
        g_signal_emit(self, pair_signal, 0, block->peak_pair);
        return;
    }
    const RlTrafficPair *peak = rl_traffic_get_pair(self->traffic, block->peak_pair);
    const Spot corner =
        get_spot(self, 0, get_row(self, self->cursor), get_column(self, self->cursor));
    const uint32_t n_ranks = MAX(self->step, MIN_ZOOMED_RANKS),
                   last = self->traffic->ranks->len - n_ranks;
    g_array_append_val(self->outer, self->window);
    set_window(self,
               (RlTrafficWindow){MIN(corner.sender, last), MIN(corner.receiver, last), n_ranks},
               (Spot){peak->run, peak->sender, peak->receiver});
}

void rl_matrix_set_traffic(RlMatrix *self, const RlTraffic *traffic, guint n_runs) {
    const guint n_ranks = traffic ? traffic->ranks->len : 0;
    const gboolean is_kept =
        n_ranks > 0 && self->traffic && self->traffic->ranks->len == n_ranks &&
        memcmp(traffic->ranks->data, self->traffic->ranks->data, n_ranks * sizeof(int32_t)) == 0;
    self->traffic = traffic;
    self->n_runs = MAX(n_runs, 1);
    if (!is_kept)
        g_array_set_size(self->outer, 0);
    set_window(self, is_kept ? self->window : (RlTrafficWindow){0, 0, n_ranks}, self->cursor);
}

void rl_matrix_set_metric(RlMatrix *self, RlTrafficMetric metric) {
    self->metric = metric;
    set_window(self, self->window, self->cursor);
}

static gboolean on_key(RlMatrix *self, guint key, guint code G_GNUC_UNUSED, GdkModifierType held) {
    if (held & (GDK_ALT_MASK | GDK_CONTROL_MASK) || !ensure_blocks(self))
        return FALSE;
    const uint32_t n = self->n_cells, row = get_row(self, self->cursor);
    /* The columns of B go on from those of A. */
    const uint32_t column = self->cursor.run * n + get_column(self, self->cursor);
    if (key == GDK_KEY_Up || key == GDK_KEY_Down) {
        const uint32_t to = key == GDK_KEY_Up ? MAX(row, 1) - 1 : MIN(row + 1, n - 1);
        move_cursor(self, get_spot(self, column / n, to, column % n));
    } else if (key == GDK_KEY_Left || key == GDK_KEY_Right) {
        const uint32_t to =
            key == GDK_KEY_Left ? MAX(column, 1) - 1 : MIN(column + 1, self->n_runs * n - 1);
        move_cursor(self, get_spot(self, to / n, row, to % n));
    } else if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter || key == GDK_KEY_space) {
        activate_cursor(self);
    } else if (key == GDK_KEY_BackSpace && rl_matrix_is_zoomed(self)) {
        rl_matrix_zoom_out(self);
    } else {
        return FALSE;
    }
    return TRUE;
}

static void on_released(RlMatrix *self, int n_presses G_GNUC_UNUSED, double x, double y) {
    Spot spot;
    gtk_widget_grab_focus(GTK_WIDGET(self));
    if (!find_spot(self, x, y, &spot))
        return;
    move_cursor(self, spot);
    activate_cursor(self);
}

static gboolean rl_matrix_query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard,
                                        GtkTooltip *tooltip) {
    RlMatrix *self = RL_MATRIX(widget);
    Spot spot = self->cursor;
    if (by_keyboard ? !ensure_blocks(self) : !find_spot(self, x, y, &spot))
        return FALSE;
    g_autofree char *text = dup_description(self, spot);
    gtk_tooltip_set_text(tooltip, text);
    return TRUE;
}

static void rl_matrix_finalize(GObject *object) {
    g_free(RL_MATRIX(object)->blocks);
    g_array_unref(RL_MATRIX(object)->outer);
    G_OBJECT_CLASS(rl_matrix_parent_class)->finalize(object);
}

static void rl_matrix_class_init(RlMatrixClass *klass) {
    G_OBJECT_CLASS(klass)->finalize = rl_matrix_finalize;
    GTK_WIDGET_CLASS(klass)->query_tooltip = rl_matrix_query_tooltip;
    gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(klass), "rlmatrix");
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_GROUP);
    pair_signal = g_signal_new("activate-pair", RL_TYPE_MATRIX, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
    zoomed_signal = g_signal_new("zoomed", RL_TYPE_MATRIX, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
}

static void rl_matrix_init(RlMatrix *self) {
    self->n_runs = 1;
    self->outer = g_array_new(FALSE, FALSE, sizeof(RlTrafficWindow));
    g_object_set(self, "focusable", TRUE, "has-tooltip", TRUE, NULL);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), draw, NULL, NULL);
    g_signal_connect(self, "resize", G_CALLBACK(invalidate), NULL);
    g_signal_connect(self, "state-flags-changed", G_CALLBACK(gtk_widget_queue_draw), NULL);
    GtkEventController *keys = gtk_event_controller_key_new();
    g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(on_key), self);
    gtk_widget_add_controller(GTK_WIDGET(self), keys);
    GtkGesture *click = gtk_gesture_click_new();
    g_signal_connect_swapped(click, "released", G_CALLBACK(on_released), self);
    gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(click));
}
