#include "app/rl-details-pane.h"
#include "app/rl-legend-pane.h"
#include "app/rl-search-bar.h"
#include "driver.h"
#include "rl-test-run.h"

static void test_search_details_and_legend(void) {
    RlBuilder *builder = rl_builder_new();
    rl_test_add_state(builder, 0, "<b>step", 0, 100);
    rl_test_add_state(builder, 0, "solve", 10, 20);
    rl_test_add_state(builder, 0, "solve", 30, 50);
    g_autoptr(RlRun) run = rl_test_finish(builder);
    RlView *view = rl_view_new();
    rl_view_set_runs(view, run, NULL);
    gpointer bar = g_object_new(RL_TYPE_SEARCH_BAR, NULL);
    gpointer details = g_object_new(RL_TYPE_DETAILS_PANE, NULL);
    gpointer legend = g_object_new(RL_TYPE_LEGEND_PANE, NULL);
    rl_search_bar_set_view(bar, view);
    rl_details_pane_set_view(details, view);
    rl_legend_pane_set_view(legend, view);
    GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0));
    gtk_box_append(box, bar);
    gtk_box_append(box, details);
    gtk_box_append(box, legend);
    GtkWindow *window = g_object_new(GTK_TYPE_WINDOW, "child", box, "default-height", 500, NULL);
    gtk_window_present(window);
    driver_focus(window);

    rl_search_bar_start(bar);
    driver_send("type SOLV");
    DRIVER_AWAIT(driver_shows(bar, "2 matches"));
    driver_send("key Return");
    DRIVER_AWAIT(driver_shows(details, "The shortest of 2") && driver_shows(details, "<b>step"));
    driver_send("key shift+Return");
    DRIVER_AWAIT(driver_shows(details, "The longest of 2"));
    driver_send("key Escape");
    DRIVER_AWAIT(rl_view_get_look(view)->search == NULL);

    DRIVER_AWAIT(driver_shows(legend, "70.0 %"));
    gtk_widget_activate(driver_find_widget(legend, GTK_TYPE_CHECK_BUTTON));
    DRIVER_AWAIT(rl_look_is_hidden(rl_view_get_look(view), "<b>step"));
    gtk_widget_activate_action(legend, "legend.show-all", NULL);
    g_assert_false(rl_look_is_hidden(rl_view_get_look(view), "<b>step"));

    g_object_add_weak_pointer(G_OBJECT(view), (gpointer *)&view);
    g_object_unref(view);
    gtk_window_destroy(window);
    DRIVER_AWAIT(view == NULL);
}

int main(int argc, char **argv) {
    driver_init(&argc, &argv);
    g_test_add_func("/inspect-panes/search-details-and-legend", test_search_details_and_legend);
    return g_test_run();
}
