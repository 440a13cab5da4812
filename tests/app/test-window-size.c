/* What the window shows when it is small. */
#include "driver.h"

#include "app/rl-headline-bar.h"
#include "app/rl-waits-pane.h"
#include "config.h"

/* The widget and all that hold it have the room that they ask for. */
static void assert_fits(GtkWidget *widget) {
    for (; !GTK_IS_WINDOW(widget); widget = gtk_widget_get_parent(widget)) {
        const int width = gtk_widget_get_allocated_width(widget) +
                          gtk_widget_get_margin_start(widget) + gtk_widget_get_margin_end(widget),
                  height = gtk_widget_get_allocated_height(widget) +
                           gtk_widget_get_margin_top(widget) + gtk_widget_get_margin_bottom(widget);
        int least;
        gtk_widget_measure(widget, GTK_ORIENTATION_VERTICAL, width, &least, NULL, NULL, NULL);
        g_assert_cmpint(height, >=, least);
    }
}

static void resize(Driver *driver, int width, int height) {
    const int before = gtk_widget_get_height(GTK_WIDGET(driver->window));
    gtk_window_set_default_size(GTK_WINDOW(driver->window), width, height);
    DRIVER_AWAIT(gtk_widget_get_height(GTK_WIDGET(driver->window)) < before);
    driver_pause(300);
}

/* The headline wraps, and so needs more height as the window narrows. */
static void test_nothing_is_cut_off(Driver *driver) {
    driver_open(driver, "heat-good.clog2", "heat-slow.clog2");
    driver_send("key ctrl+5");
    GtkWidget *window = GTK_WIDGET(driver->window),
              *headline = driver_find_widget(window, RL_TYPE_HEADLINE_BAR);
    DRIVER_AWAIT(driver_shows(headline, "Load balance falls"));
    resize(driver, 100, 100);
    assert_fits(headline);
    assert_fits(driver_find_widget(window, RL_TYPE_WAITS_PANE));
    driver_send("key ctrl+5");
}

/* The pane takes no more than it must, and shows what the link promises. */
static void test_link_to_efficiency(Driver *driver) {
    driver_open(driver, "heat-good.clog2", "heat-slow.clog2");
    resize(driver, 100, 600);
    GtkWidget *window = GTK_WIDGET(driver->window);
    g_assert_true(gtk_widget_activate_action(window, "win.show-efficiency", NULL));
    DRIVER_AWAIT(driver_shows(window, "66.6"));
    driver_pause(500);
    g_assert_true(driver_shows(window, "66.6"));
    GtkWidget *pane = driver_find_widget(window, RL_TYPE_WAITS_PANE);
    g_assert_true(adw_flap_get_folded(ADW_FLAP(driver_find_widget(pane, ADW_TYPE_FLAP))));
    g_assert_cmpint(gtk_widget_get_height(pane), <, 180);
}

/* As after moving from a larger screen. */
static void test_saved_pane_is_too_wide(Driver *driver) {
    g_autoptr(GSettings) settings = g_settings_new(RL_APP_ID);
    g_settings_set_int(settings, "side-width", 5000);
    driver_open(driver, "heat-good.clog2", "heat-slow.clog2");
    g_settings_reset(settings, "side-width");
    GtkPaned *paned = GTK_PANED(driver_find_widget(GTK_WIDGET(driver->window), GTK_TYPE_PANED));
    int least;
    g_object_get(paned, "min-position", &least, NULL);
    g_assert_cmpint(least, >, 0);
    g_assert_cmpint(gtk_paned_get_position(paned), ==, least);
}

int main(int argc, char **argv) {
    driver_init(&argc, &argv);
    driver_add_test("/window-size/nothing-is-cut-off", test_nothing_is_cut_off);
    driver_add_test("/window-size/saved-pane-is-too-wide", test_saved_pane_is_too_wide);
    driver_add_test("/window-size/link-to-efficiency", test_link_to_efficiency);
    return g_test_run();
}
