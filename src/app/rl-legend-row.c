#include "app/rl-legend-row.h"

#include "app/rl-names.h"
#include "app/rl-swatch.h"
#include "base/rl-text.h"

#include <glib/gi18n.h>

enum { MAX_NAME_CHARS = 300 };

struct _RlLegendRow {
    GtkBox parent;
    GtkWidget *check, *swatch, *name, *a_value, *b_value, *button;
    guint position;
    gboolean is_updating;
};
G_DEFINE_FINAL_TYPE(RlLegendRow, rl_legend_row, GTK_TYPE_BOX)

static void on_toggled(RlLegendRow *self) {
    if (!self->is_updating)
        gtk_widget_activate_action(GTK_WIDGET(self), "legend.toggle", "u", self->position);
}

static void on_clicked(RlLegendRow *self) {
    gtk_widget_activate_action(GTK_WIDGET(self), "legend.menu", "u", self->position);
}

static gboolean is_of_family(gpointer name, gpointer value G_GNUC_UNUSED, gpointer family) {
    return rl_family_from_name(name) == GPOINTER_TO_UINT(family);
}

static void show_check(RlLegendRow *self, const RlLegendLine *line, const RlLook *look) {
    const gboolean is_family = line->kind == RL_LINE_FAMILY;
    const gboolean is_mixed = is_family && g_hash_table_find(look->exceptions, is_of_family,
                                                             GUINT_TO_POINTER(line->family));
    const gboolean is_hidden = is_family ? (look->hidden_families >> line->family & 1) != 0
                                         : rl_look_is_hidden(look, line->name);
    self->is_updating = TRUE;
    gtk_check_button_set_active(GTK_CHECK_BUTTON(self->check), !is_hidden);
    gtk_check_button_set_inconsistent(GTK_CHECK_BUTTON(self->check), is_mixed);
    self->is_updating = FALSE;
    const gboolean is_heading = line->kind == RL_LINE_HEADING;
    (is_heading ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(self->name, "heading");
    (!is_heading && is_hidden && !is_mixed ? gtk_widget_add_css_class
                                           : gtk_widget_remove_css_class)(self->name, "dim-label");
}

static void show_name(RlLegendRow *self, const char *bytes) {
    g_autofree char *name = rl_text_dup_short(bytes, MAX_NAME_CHARS);
    if (g_strcmp0(name, gtk_inscription_get_text(GTK_INSCRIPTION(self->name))) == 0)
        return;
    g_autofree char *show = g_strdup_printf(_("Show %s"), name),
                    *options = g_strdup_printf(_("Options for %s"), name);
    gtk_inscription_set_text(GTK_INSCRIPTION(self->name), name);
    rl_names_set_on_holder(GTK_WIDGET(self), name);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->check), GTK_ACCESSIBLE_PROPERTY_LABEL, show,
                                   -1);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   options, -1);
}

/* Setting a tooltip's text asks the display where the pointer is, too slow for every row. */
static gboolean on_query_tooltip(GtkInscription *name, int x G_GNUC_UNUSED, int y G_GNUC_UNUSED,
                                 gboolean by_keyboard G_GNUC_UNUSED, GtkTooltip *tooltip) {
    gtk_tooltip_set_text(tooltip, gtk_inscription_get_text(name));
    return TRUE;
}

void rl_legend_row_show(RlLegendRow *self, const RlLegendLine *line, guint position, guint n_runs,
                        const RlLook *look) {
    const gboolean is_entry = line->kind != RL_LINE_HEADING;
    self->position = position;
    show_name(self, line->name);
    show_check(self, line, look);
    rl_swatch_set_color(RL_SWATCH(self->swatch), line->color);
    gtk_widget_set_visible(self->check, is_entry);
    gtk_widget_set_visible(self->swatch, is_entry);
    gtk_widget_set_visible(self->button, is_entry);
    GtkWidget *const values[] = {self->a_value, self->b_value};
    for (guint r = 0; r < RL_MAX_RUNS; r++) {
        g_autofree char *text = line->kind == RL_LINE_INSTANT
                                    ? rl_text_dup_count((uint64_t)line->values[r])
                                    : rl_legend_dup_share(line->values[r]);
        gtk_label_set_label(GTK_LABEL(values[r]), text);
        gtk_widget_set_visible(values[r], is_entry && r < n_runs);
    }
}

static void rl_legend_row_class_init(RlLegendRowClass *klass) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    g_type_ensure(RL_TYPE_SWATCH);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/rankline/Rankline/rl-legend-row.ui");
    gtk_widget_class_bind_template_child(widget_class, RlLegendRow, check);
    gtk_widget_class_bind_template_child(widget_class, RlLegendRow, swatch);
    gtk_widget_class_bind_template_child(widget_class, RlLegendRow, name);
    gtk_widget_class_bind_template_child(widget_class, RlLegendRow, a_value);
    gtk_widget_class_bind_template_child(widget_class, RlLegendRow, b_value);
    gtk_widget_class_bind_template_child(widget_class, RlLegendRow, button);
    gtk_widget_class_bind_template_callback(widget_class, on_toggled);
    gtk_widget_class_bind_template_callback(widget_class, on_clicked);
    gtk_widget_class_bind_template_callback(widget_class, on_query_tooltip);
}

static void rl_legend_row_init(RlLegendRow *self) { gtk_widget_init_template(GTK_WIDGET(self)); }
