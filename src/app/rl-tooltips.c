/* When another surface gets an event, GTK 4.8 moves a showing tooltip there before it hides it. The
 * tooltip keeps its coordinates, which can now lie on no monitor, and GDK then places it within
 * bounds that were never set. So it is hidden first. Hooks run ahead of GTK's own handlers. */
#include "app/rl-tooltips.h"

#include "app/rl-hook.h"

#include <gtk/gtk.h>

static GtkWidget *tooltip; /* The last that was shown. Weak. */

static gboolean on_map(GSignalInvocationHint *hint G_GNUC_UNUSED, guint n_values G_GNUC_UNUSED,
                       const GValue *values, gpointer data G_GNUC_UNUSED) {
    GtkWidget *widget = g_value_get_object(values);
    if (g_str_equal(gtk_widget_get_css_name(widget), "tooltip"))
        g_set_weak_pointer(&tooltip, widget);
    return TRUE;
}

static gboolean on_event(GSignalInvocationHint *hint G_GNUC_UNUSED, guint n_values G_GNUC_UNUSED,
                         const GValue *values, gpointer data G_GNUC_UNUSED) {
    if (!tooltip || !gtk_widget_get_mapped(tooltip))
        return TRUE;
    const GtkNative *target = gtk_native_get_for_surface(g_value_get_object(values));
    if (target != GTK_NATIVE(tooltip) &&
        target != gtk_widget_get_native(gtk_widget_get_parent(tooltip)))
        gtk_widget_set_visible(tooltip, FALSE);
    return TRUE;
}

void rl_tooltips_guard(void) {
    rl_hook_add(GTK_TYPE_WIDGET, "map", on_map);
    rl_hook_add(GDK_TYPE_SURFACE, "event", on_event);
}
