#include "app/rl-facts.h"

static GtkWidget *new_label(const char *text, const char *css_class) {
    GtkWidget *label =
        g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "yalign", 0.0, NULL);
    if (g_utf8_strlen(text, -1) > 24)
        g_object_set(label, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "max-width-chars", 52,
                     "width-chars", 16, NULL);
    gtk_widget_add_css_class(label, css_class);
    return label;
}

GtkWidget *rl_facts_new(const char *title, const char *const *facts) {
    GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "column-spacing", 12, "row-spacing", 2, NULL);
    if (title)
        gtk_grid_attach(grid, new_label(title, "heading"), 0, 0, 2, 1);
    for (int row = 1; facts[0] && facts[1]; facts += 2, row++) {
        GtkWidget *value = new_label(facts[1], "numeric");
        gtk_widget_set_hexpand(value, TRUE);
        gtk_grid_attach(grid, new_label(facts[0], "dim-label"), 0, row, 1, 1);
        gtk_grid_attach(grid, value, 1, row, 1, 1);
    }
    return GTK_WIDGET(grid);
}
