#include "app/rl-popovers.h"

#include "app/rl-hook.h"

#include <gtk/gtk.h>

static gboolean renew_if_hidden(gpointer popover) {
    if (gtk_widget_get_visible(popover) || !gtk_widget_get_realized(popover))
        return G_SOURCE_REMOVE;
    /* It must keep a surface: GTK's layout and tooltips take one for granted. */
    gtk_widget_unrealize(popover);
    gtk_widget_realize(popover);
    /* This makes GTK look again for the widget under the pointer. */
    const gboolean is_sensitive = gtk_widget_get_sensitive(popover);
    gtk_widget_set_sensitive(popover, FALSE);
    gtk_widget_set_sensitive(popover, is_sensitive);
    return G_SOURCE_REMOVE;
}

/* GTK 4.8 goes on sending made-up motion to a popover that closed under the pointer, and may then
 * give it the next click. A new surface gets neither. */
static gboolean on_closed(GSignalInvocationHint *hint G_GNUC_UNUSED, guint n_values G_GNUC_UNUSED,
                          const GValue *values, gpointer data G_GNUC_UNUSED) {
    g_idle_add_full(G_PRIORITY_DEFAULT, renew_if_hidden, g_value_dup_object(values),
                    g_object_unref);
    return TRUE;
}

/* On Return, GTK 4.8 takes for granted that something in the window has the focus. */
static gboolean on_activate_default(GSignalInvocationHint *hint G_GNUC_UNUSED,
                                    guint n_values G_GNUC_UNUSED, const GValue *values,
                                    gpointer data G_GNUC_UNUSED) {
    GtkWidget *widget = g_value_get_object(values);
    GtkRoot *root = gtk_widget_get_root(widget);
    for (; root && widget && !gtk_root_get_focus(root); widget = gtk_widget_get_parent(widget))
        gtk_widget_grab_focus(widget);
    return TRUE;
}

/* If a window closes under an open popover, GTK 4.8 keeps the popover for good, and a tooltip that
 * is due in it then finds no surface. It would also keep one that closed with the focus in it. */
static gboolean on_unmap(GSignalInvocationHint *hint G_GNUC_UNUSED, guint n_values G_GNUC_UNUSED,
                         const GValue *values, gpointer data G_GNUC_UNUSED) {
    GtkWidget *widget = g_value_get_object(values);
    GtkWidget *focus = GTK_IS_WINDOW(widget) ? gtk_window_get_focus(GTK_WINDOW(widget)) : NULL;
    GtkWidget *popover = focus ? gtk_widget_get_ancestor(focus, GTK_TYPE_POPOVER) : NULL;
    if (popover) {
        gtk_window_set_focus(GTK_WINDOW(widget), NULL);
        gtk_popover_popdown(GTK_POPOVER(popover));
    }
    return TRUE;
}

void rl_popovers_guard(void) {
    rl_hook_add(GTK_TYPE_WIDGET, "unmap", on_unmap);
    rl_hook_add(GTK_TYPE_POPOVER, "activate-default", on_activate_default);
    rl_hook_add(GTK_TYPE_POPOVER, "closed", on_closed);
}
