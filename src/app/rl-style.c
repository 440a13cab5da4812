#include "app/rl-style.h"

void rl_style_load(const char *name) {
    GdkDisplay *display = gdk_display_get_default();
    g_autofree char *path = g_strconcat("/org/rankline/Rankline/", name, NULL);
    if (g_object_get_data(G_OBJECT(display), path))
        return;
    GtkCssProvider *provider = gtk_css_provider_new();
    gtk_css_provider_load_from_resource(provider, path);
    gtk_style_context_add_provider_for_display(display, GTK_STYLE_PROVIDER(provider),
                                               GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
    g_object_set_data_full(G_OBJECT(display), path, provider, g_object_unref);
}
