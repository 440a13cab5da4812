#include "app/rl-names.h"

#include <adwaita.h>
#include <glib/gi18n.h>

static void set_name(gpointer widget, const char *name) {
    if (widget && name)
        gtk_accessible_update_property(widget, GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

static void name_after(gpointer widget, gpointer source) {
    gtk_accessible_update_relation(widget, GTK_ACCESSIBLE_RELATION_LABELLED_BY, source, NULL, -1);
}

void rl_names_set_on_holder(GtkWidget *child, const char *name) {
    set_name(gtk_widget_get_parent(child), name);
}

static void name_choice(GtkWidget *label) {
    for (GtkWidget *holder = label; holder && !GTK_IS_POPOVER(holder);
         holder = gtk_widget_get_parent(holder))
        if (GTK_IS_LIST_VIEW(gtk_widget_get_parent(holder)))
            set_name(holder, gtk_label_get_text(GTK_LABEL(label)));
}

static void name_part(GtkWidget *widget) {
    GtkWidget *parent = gtk_widget_get_parent(widget);
    GtkWidget *drop_down = gtk_widget_get_ancestor(widget, GTK_TYPE_DROP_DOWN);
    if (GTK_IS_SCROLLED_WINDOW(widget)) {
        GtkScrolledWindow *scroller = GTK_SCROLLED_WINDOW(widget);
        set_name(gtk_scrolled_window_get_hscrollbar(scroller), _("Scroll sideways"));
        set_name(gtk_scrolled_window_get_vscrollbar(scroller), _("Scroll up and down"));
    } else if (GTK_IS_MENU_BUTTON(widget) && ADW_IS_SPLIT_BUTTON(parent)) {
        set_name(widget, adw_split_button_get_dropdown_tooltip(ADW_SPLIT_BUTTON(parent)));
    } else if (((GTK_IS_POPOVER_MENU(widget) || GTK_IS_BUTTON(widget)) &&
                GTK_IS_MENU_BUTTON(parent)) ||
               (GTK_IS_LIST_VIEW(widget) && GTK_IS_COLUMN_VIEW(parent))) {
        name_after(widget, parent);
    } else if (drop_down &&
               (GTK_IS_BUTTON(widget) || GTK_IS_LIST_VIEW(widget) || GTK_IS_STACK(parent))) {
        name_after(widget, drop_down);
    } else if (drop_down && GTK_IS_LABEL(widget) &&
               gtk_widget_get_ancestor(widget, GTK_TYPE_LIST_VIEW)) {
        name_choice(widget);
    } else if (GTK_IS_BUTTON(widget) && gtk_button_get_use_underline(GTK_BUTTON(widget))) {
        /* GTK 4.8 would read "_Open Open": this property, and then the button's label. */
        gtk_accessible_reset_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_LABEL);
    }
}

void rl_names_complete(GtkWidget *root) {
    name_part(root);
    for (GtkWidget *child = gtk_widget_get_first_child(root); child;
         child = gtk_widget_get_next_sibling(child)) {
        if (GTK_IS_POPOVER(child))
            g_signal_connect(child, "map", G_CALLBACK(rl_names_complete), NULL);
        else
            rl_names_complete(child);
    }
}
