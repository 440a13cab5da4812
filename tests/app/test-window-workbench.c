/* The overview, lanes, layouts and what the window remembers, by key and mouse. */
#include "driver.h"

#include "app/rl-overview-bar.h"

#define MS INT64_C(1000000)

static void test_overview_and_history(Driver *driver) {
    driver_open(driver, "heat-slow.clog2", NULL);
    const RlRange whole = DRIVER_STATE(driver)->range;
    GtkWidget *overview = driver_find_widget(GTK_WIDGET(driver->window), RL_TYPE_OVERVIEW_BAR);
    driver_point(overview, gtk_widget_get_width(overview) / 2.0, 10);
    driver_send("mousedown 1 mousemove_relative 50 0 mousemove_relative 50 0 mouseup 1");
    DRIVER_AWAIT(DRIVER_STATE(driver)->range.from_ns > 600 * MS &&
                 DRIVER_STATE(driver)->range.to_ns < 900 * MS);
    driver_send("key g");
    DRIVER_AWAIT(driver_shows(GTK_WIDGET(driver->window), "Such as"));
    driver_send("type 200ms..0.25s");
    driver_send("key Return");
    DRIVER_AWAIT(DRIVER_STATE(driver)->range.from_ns == 200 * MS &&
                 DRIVER_STATE(driver)->range.to_ns == 250 * MS);
    driver_send("key alt+Left alt+Left alt+Left");
    DRIVER_AWAIT(DRIVER_STATE(driver)->range.to_ns == whole.to_ns);
    driver_send("key alt+Right");
    DRIVER_AWAIT(DRIVER_STATE(driver)->range.from_ns > 600 * MS);
}

static void test_lanes(Driver *driver) {
    driver_open(driver, "threads.clog2", NULL);
    const RlRun *run = DRIVER_STATE(driver)->runs[0];
    driver_send("key t");
    DRIVER_AWAIT(DRIVER_STATE(driver)->tracks->n_tracks == run->n_ranks);
    driver_send("key t period p");
    DRIVER_AWAIT(DRIVER_STATE(driver)->tracks->n_tracks == run->n_lanes + 1);
    driver_send("key p");
    driver_open(driver, "heat-slow.clog2", NULL);
    driver_point_at(driver, 5, 335 * MS);
    driver_send("click 1 key o");
    DRIVER_AWAIT(DRIVER_STATE(driver)->tracks->tracks[0].lane == 5);
    driver_point_at(driver, 0, -15 * MS);
    driver_send("sleep 0.5 click 1");
    DRIVER_AWAIT(DRIVER_STATE(driver)->tracks->tracks[1].depth == 1);
}

static void test_two_runs(Driver *driver) {
    driver_open(driver, "heat-good.clog2", "heat-slow.clog2");
    DRIVER_AWAIT(driver_shows(GTK_WIDGET(driver->window), "rank 5"));
    driver_point_at(driver, 10, 700 * MS);
    driver_send("keydown ctrl mousedown 1 mousemove_relative 30 0 mousemove_relative 30 0 mouseup "
                "1 keyup ctrl");
    DRIVER_AWAIT(rl_view_state_to_clock(DRIVER_STATE(driver), 1, 700 * MS) < 650 * MS);
    driver_send("key i 3");
    DRIVER_AWAIT(DRIVER_STATE(driver)->alignment->kind == RL_ALIGN_ITERATION);
    g_assert_cmpstr(DRIVER_STATE(driver)->alignment->name, ==, "time step");
    g_assert_cmpint(DRIVER_STATE(driver)->tracks->arrangement, ==, RL_DIFFERENCE);
    driver_send("key 2 x");
    DRIVER_AWAIT(driver_shows(GTK_WIDGET(driver->window), "faster"));
    g_assert_cmpint(DRIVER_STATE(driver)->tracks->arrangement, ==, RL_INTERLEAVED);
}

static void test_remembers(Driver *driver) {
    driver_open(driver, "workers.clog2", NULL);
    driver_send("key ctrl+4");
    RlWindow *other = rl_window_new(gtk_window_get_application(GTK_WINDOW(driver->window)));
    gtk_window_set_default_size(GTK_WINDOW(other), 1024, 700);
    gtk_window_present(GTK_WINDOW(other));
    DRIVER_AWAIT(driver_shows(GTK_WIDGET(other), "workers.clog2"));
    rl_view_set_runs(rl_window_get_view(other), DRIVER_STATE(driver)->runs[0],
                     DRIVER_STATE(driver)->runs[0]);
    g_autoptr(GVariant) page =
        g_action_group_get_action_state(G_ACTION_GROUP(other), "bottom-page");
    g_assert_cmpstr(g_variant_get_string(page, NULL), ==, "problems");
    DRIVER_AWAIT(rl_timeline_is_settled(rl_window_get_timeline(other)));
    gtk_window_close(GTK_WINDOW(other));

    other = rl_window_new(gtk_window_get_application(GTK_WINDOW(driver->window)));
    int width, height;
    gtk_window_get_default_size(GTK_WINDOW(other), &width, &height);
    g_assert_cmpint(width, ==, 1024);
    g_assert_cmpint(height, ==, 700);
    gtk_window_destroy(GTK_WINDOW(other));
}

int main(int argc, char **argv) {
    driver_init(&argc, &argv);
    driver_add_test("/workbench/overview-and-history", test_overview_and_history);
    driver_add_test("/workbench/lanes", test_lanes);
    driver_add_test("/workbench/two-runs", test_two_runs);
    driver_add_test("/workbench/remembers", test_remembers);
    return g_test_run();
}
