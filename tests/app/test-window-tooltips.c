#include "driver.h"

static GtkWidget *find_tooltip(Driver *driver) {
    return driver_find_widget(GTK_WIDGET(driver->window), g_type_from_name("GtkTooltipWindow"));
}

static GtkWidget *find_menu(Driver *driver) {
    return driver_find_widget(GTK_WIDGET(driver->window), GTK_TYPE_POPOVER);
}

static GtkWidget *open_menu(Driver *driver) {
    driver_send("key F10");
    DRIVER_AWAIT(find_menu(driver) && gtk_widget_get_width(find_menu(driver)) > 0);
    return find_menu(driver);
}

static void hover_far_right(Driver *driver) {
    const RlRange range = DRIVER_STATE(driver)->range;
    driver_point_at(driver, 2, range.to_ns - (range.to_ns - range.from_ns) / 10);
    driver_send("mousemove_relative 1 0");
    DRIVER_AWAIT(g_type_from_name("GtkTooltipWindow") && find_tooltip(driver));
}

static void count(guint *n) { (*n)++; }

/* Motion in the menu arrives while the timeline's tooltip shows. The tooltip must go without being
 * shown again: measured from the menu, its place is off the screen. */
static void test_late_motion(Driver *driver) {
    driver_open(driver, "heat-slow.clog2", NULL);
    GtkWidget *menu = open_menu(driver);
    GdkEvent *motion = driver_catch_motion(menu);
    gtk_popover_popdown(GTK_POPOVER(menu));
    hover_far_right(driver);
    open_menu(driver);
    hover_far_right(driver);

    g_autoptr(GtkWidget) tooltip = g_object_ref(find_tooltip(driver));
    guint n_maps = 0;
    const gulong handler = g_signal_connect_swapped(tooltip, "map", G_CALLBACK(count), &n_maps);
    g_signal_emit_by_name(gdk_event_get_surface(motion), "event", motion, &(gboolean){FALSE});
    gdk_event_unref(motion);
    g_signal_handler_disconnect(tooltip, handler);
    g_assert_cmpuint(n_maps, ==, 0);
    g_assert_null(find_tooltip(driver));

    gtk_popover_popdown(GTK_POPOVER(menu));
    hover_far_right(driver);
}

int main(int argc, char **argv) {
    driver_init(&argc, &argv);
    driver_add_test("/tooltips/late-motion", test_late_motion);
    return g_test_run();
}
