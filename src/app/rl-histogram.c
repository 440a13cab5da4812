#include "app/rl-histogram.h"

#include "app/rl-swatch.h"

enum { HEIGHT_PX = 84, MARK_PX = 5, LEAST_BAR_PX = 3 };

struct _RlHistogram {
    GtkWidget parent;
    RlRanking data;
};
G_DEFINE_FINAL_TYPE(RlHistogram, rl_histogram, GTK_TYPE_WIDGET)

void rl_histogram_set_data(RlHistogram *self, const RlRanking *data) {
    self->data = *data;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

/* The runs share each bin side by side, A on the left, so that neither hides the other and their
 * tints are not all that tells them apart. A lone outlier still gets a bar that can be seen. */
static void draw_bars(cairo_t *cr, const RlRanking *data, double width, double floor_y) {
    uint64_t most = 1;
    for (guint r = 0; r < data->n_runs; r++)
        for (size_t i = 0; i < RL_N_DURATION_BINS; i++)
            most = MAX(most, data->bins[r][i]);
    const double pitch = width / RL_N_DURATION_BINS;
    for (guint r = 0; r < data->n_runs; r++) {
        const GdkRGBA tint = rl_color_to_rgba(rl_color_get_run_tint(r));
        const double bar_width = MAX(floor((pitch - 1) / data->n_runs), 1);
        for (size_t i = 0; i < RL_N_DURATION_BINS; i++) {
            if (data->bins[r][i] == 0)
                continue;
            const double height =
                MAX(round((floor_y - 2 * MARK_PX) * (double)data->bins[r][i] / (double)most),
                    LEAST_BAR_PX);
            cairo_rectangle(cr, MARK_PX + round(pitch * (double)i) + r * bar_width,
                            floor_y - height, bar_width, height);
        }
        gdk_cairo_set_source_rgba(cr, &tint);
        cairo_fill(cr);
    }
}

static void rl_histogram_snapshot(GtkWidget *widget, GtkSnapshot *snapshot) {
    const RlRanking *data = &RL_HISTOGRAM(widget)->data;
    const int width = gtk_widget_get_width(widget), height = gtk_widget_get_height(widget);
    const double plot_width = width - 2 * MARK_PX, floor_y = height - 1;
    cairo_t *cr =
        gtk_snapshot_append_cairo(snapshot, &GRAPHENE_RECT_INIT(0, 0, (float)width, (float)height));
    draw_bars(cr, data, plot_width, floor_y);

    GdkRGBA ink;
    gtk_style_context_get_color(gtk_widget_get_style_context(widget), &ink);
    const double x =
        MARK_PX + floor(rl_duration_scale_place(&data->scale, data->own_ns) * (plot_width - 1));
    gdk_cairo_set_source_rgba(cr, &ink);
    cairo_rectangle(cr, x, MARK_PX, 1, floor_y - MARK_PX);
    cairo_move_to(cr, x + 0.5 - MARK_PX, 0);
    cairo_rel_line_to(cr, 2 * MARK_PX, 0);
    cairo_rel_line_to(cr, -MARK_PX, 1.5 * MARK_PX);
    cairo_fill(cr);
    ink.alpha *= 0.35F;
    gdk_cairo_set_source_rgba(cr, &ink);
    cairo_rectangle(cr, 0, floor_y, width, 1);
    cairo_fill(cr);
    cairo_destroy(cr);
}

static void rl_histogram_class_init(RlHistogramClass *klass) {
    GTK_WIDGET_CLASS(klass)->snapshot = rl_histogram_snapshot;
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_IMG);
}

static void rl_histogram_init(RlHistogram *self) {
    gtk_widget_set_size_request(GTK_WIDGET(self), -1, HEIGHT_PX);
}
