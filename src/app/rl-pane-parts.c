#include "app/rl-pane-parts.h"

#include "app/rl-swatch.h"
#include "render/rl-scene.h"

#include <glib/gi18n.h>

char *rl_pane_dup_scope(const RlViewState *state) {
    const RlRange range = rl_view_state_get_focus(state);
    const int64_t step_ns = MAX((range.to_ns - range.from_ns) / 200, 1);
    const int64_t unit_ns = rl_time_pick_unit(MAX(ABS(range.from_ns), ABS(range.to_ns)));
    g_autofree char *from = rl_time_dup_in_unit(range.from_ns, unit_ns, step_ns);
    g_autofree char *to = rl_time_dup_in_unit(range.to_ns, unit_ns, step_ns);
    GString *text = g_string_new(NULL);
    g_string_printf(
        text, state->has_marked ? _("Selected range, %s to %s") : _("Visible range, %s to %s"),
        from, to);
    if (state->n_runs > 1)
        g_string_append_printf(text, " · %s", _("A’s clock"));
    if (!rl_filter_is_empty(state->filter))
        g_string_append_printf(text, " · %s", _("filtered lanes"));
    return g_string_free(text, FALSE);
}

gboolean rl_pane_has_same_runs(RlView *view, const RlViewState *state) {
    return memcmp(rl_view_get_state(view)->runs, state->runs, sizeof state->runs) == 0;
}

void rl_pane_tie_numbers(GtkLabel *label) {
    g_autoptr(PangoAttrList) ties = rl_scene_new_unit_ties(gtk_label_get_text(label));
    gtk_label_set_attributes(label, ties);
}

GdkRGBA rl_pane_get_ink(GtkWidget *widget) {
    GdkRGBA ink;
    gtk_style_context_get_color(gtk_widget_get_style_context(widget), &ink);
    return ink;
}

void rl_pane_fill(cairo_t *cr, GdkRGBA color, double alpha, double x, double y, double width,
                  double height) {
    cairo_save(cr);
    cairo_set_source_rgba(cr, color.red, color.green, color.blue, color.alpha * alpha);
    cairo_rectangle(cr, x, y, width, height);
    cairo_fill(cr);
    cairo_restore(cr);
}

void rl_pane_draw_text(cairo_t *cr, PangoLayout *layout, const char *text, PangoAlignment alignment,
                       double x, double y, double width) {
    int height;
    pango_layout_set_text(layout, text, -1);
    pango_layout_set_auto_dir(layout, FALSE);
    pango_layout_set_alignment(layout, alignment);
    pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
    pango_layout_set_width(layout, (int)(MAX(width, 1) * PANGO_SCALE));
    pango_layout_get_pixel_size(layout, NULL, &height);
    cairo_move_to(cr, round(x), round(y - height / 2.0));
    pango_cairo_show_layout(cr, layout);
    cairo_new_path(cr);
}

void rl_pane_draw_badge(cairo_t *cr, PangoLayout *layout, guint run, double x, double y) {
    rl_pane_fill(cr, rl_color_to_rgba(rl_color_get_run_tint(run)), 1, round(x) - 9, round(y) - 8,
                 18, 16);
    cairo_save(cr);
    cairo_set_source_rgb(cr, 1, 1, 1);
    rl_pane_draw_text(cr, layout, run == 0 ? "A" : "B", PANGO_ALIGN_CENTER, x - 15, y, 30);
    cairo_restore(cr);
}
