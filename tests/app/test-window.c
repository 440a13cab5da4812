/* The real window, driven by key and mouse. */
#include "driver.h"

#include "app/rl-task-bar.h"

#define MS INT64_C(1000000)

static int64_t get_span(Driver *driver) {
    return DRIVER_STATE(driver)->range.to_ns - DRIVER_STATE(driver)->range.from_ns;
}

static double get_share(Driver *driver, int64_t time_ns) {
    return (double)(time_ns - DRIVER_STATE(driver)->range.from_ns) / (double)get_span(driver);
}

static void test_wheel(Driver *driver) {
    driver_open(driver, "heat-good.clog2", "heat-slow.clog2");
    const int64_t whole_ns = get_span(driver);
    const double share = get_share(driver, 400 * MS);
    driver_point_at(driver, 3, 400 * MS);
    driver_send("click --repeat 6 --delay 20 4");
    DRIVER_AWAIT(get_span(driver) < whole_ns / 3);
    g_assert_cmpfloat_with_epsilon(get_share(driver, 400 * MS), share, 0.01);
    driver_send("click --repeat 90 --delay 5 4");
    DRIVER_AWAIT(get_span(driver) <= 10);
    driver_settle(driver);
    driver_send("key Home");
    DRIVER_AWAIT(get_span(driver) == whole_ns);
}

/* The last frame stands in for the next, and cairo fails on an image that is shrunk too far. */
static void jump_out_from(Driver *driver, int64_t span_ns) {
    rl_view_move_to(driver->view, (RlRange){500 * MS, 500 * MS + span_ns});
    driver_settle(driver);
    rl_view_fit(driver->view);
    cairo_surface_destroy(driver_paint_timeline(driver));
}

static void test_far_jump(Driver *driver) {
    driver_open(driver, "heat-slow.clog2", NULL);
    for (int64_t span_ns = 10; span_ns < 1000 * MS; span_ns *= 4)
        jump_out_from(driver, span_ns);
}

static void test_keys(Driver *driver) {
    driver_open(driver, "heat-slow.clog2", NULL);
    const int64_t whole_ns = get_span(driver);
    driver_send("key w plus");
    DRIVER_AWAIT(get_span(driver) < whole_ns / 2);
    const RlRange zoomed = DRIVER_STATE(driver)->range;
    driver_send("key d");
    DRIVER_AWAIT(DRIVER_STATE(driver)->range.from_ns > zoomed.from_ns);
    driver_send("key Left");
    DRIVER_AWAIT(DRIVER_STATE(driver)->range.from_ns == zoomed.from_ns);
    driver_send("key ctrl+Up Down");
    DRIVER_AWAIT(DRIVER_STATE(driver)->lane_scroll > 0);
    driver_send("key s minus minus");
    DRIVER_AWAIT(get_span(driver) == whole_ns);
    driver_send("key shift+Right f");
    DRIVER_AWAIT(get_span(driver) < whole_ns / 10);
    driver_send("key question");
    DRIVER_AWAIT(driver_find_window(ADW_TYPE_PREFERENCES_WINDOW));
    gtk_window_destroy(driver_find_window(ADW_TYPE_PREFERENCES_WINDOW));
}

static void drag(Driver *driver, int button, int64_t from_ns, int64_t to_ns) {
    driver_point_at(driver, 2, from_ns);
    driver_send("mousedown %d", button);
    driver_point_at(driver, 2, to_ns);
    driver_send("mouseup %d", button);
}

static void test_drags(Driver *driver) {
    driver_open(driver, "heat-slow.clog2", NULL);
    drag(driver, 1, 300 * MS, 500 * MS);
    DRIVER_AWAIT(DRIVER_STATE(driver)->has_marked);
    drag(driver, 1, 500 * MS, 700 * MS); /* By its edge. */
    DRIVER_AWAIT(DRIVER_STATE(driver)->marked.to_ns > 690 * MS);
    g_assert_cmpint(ABS(DRIVER_STATE(driver)->marked.from_ns - 300 * MS), <, 3 * MS);

    driver_point_at(driver, 2, 900 * MS);
    driver_send("mousedown 1 mousemove_relative 60 0");
    DRIVER_AWAIT(DRIVER_STATE(driver)->marked.from_ns > 800 * MS);
    driver_send("key Escape mouseup 1");
    DRIVER_AWAIT(DRIVER_STATE(driver)->marked.from_ns < 310 * MS);

    GtkWidget *timeline = GTK_WIDGET(rl_window_get_timeline(driver->window));
    DRIVER_AWAIT(driver_find_widget(timeline, GTK_TYPE_BUTTON) &&
                 gtk_widget_get_width(driver_find_widget(timeline, GTK_TYPE_BUTTON)) > 0);
    driver_point(driver_find_widget(timeline, GTK_TYPE_BUTTON), 10, 10);
    driver_send("click 1");
    DRIVER_AWAIT(ABS(get_span(driver) - 400 * MS) < 5 * MS);
    drag(driver, 3, 600 * MS, 500 * MS);
    DRIVER_AWAIT(ABS(DRIVER_STATE(driver)->range.from_ns - 400 * MS) < 5 * MS);
}

/* Rank 5 of the slow run computes nearly all the time. */
static void test_select(Driver *driver) {
    driver_open(driver, "heat-slow.clog2", NULL);
    driver_point_at(driver, 5, 335 * MS);
    driver_send("click 1");
    const RlItem *item = &DRIVER_STATE(driver)->selected;
    DRIVER_AWAIT(item->kind == RL_ITEM_STATE);
    const RlRun *run = DRIVER_STATE(driver)->runs[0];
    g_assert_cmpint(run->lanes[item->lane].rank, ==, 5);
    g_assert_cmpstr(run->categories[rl_item_get_category(item, run)].name, ==, "compute");
    driver_send("key Escape");
    DRIVER_AWAIT(item->kind == RL_ITEM_NONE);
    driver_send("sleep 0.5 click --repeat 2 --delay 30 1");
    DRIVER_AWAIT(get_span(driver) < 45 * MS);
}

static void test_filter(Driver *driver) {
    driver_open(driver, "heat-good.clog2", "heat-slow.clog2");
    const int64_t whole_ns = get_span(driver);
    driver_send("key ctrl+l type 4-6");
    DRIVER_AWAIT(DRIVER_STATE(driver)->tracks->n_tracks == 6);
    DRIVER_AWAIT(driver_shows(GTK_WIDGET(driver->window), "3 of 8 lanes"));
    driver_send("type w"); /* An error, and no zoom. */
    DRIVER_AWAIT(driver_shows(GTK_WIDGET(driver->window), "is not a number"));
    g_assert_cmpuint(DRIVER_STATE(driver)->tracks->n_tracks, ==, 16);
    g_assert_cmpint(get_span(driver), ==, whole_ns);
    driver_send("key BackSpace Return ctrl+l type 4,5,6");
    DRIVER_AWAIT(driver_shows(GTK_WIDGET(driver->window), "more than one comma"));
    g_assert_cmpuint(DRIVER_STATE(driver)->tracks->n_tracks, ==, 6);
    driver_send("key Escape w");
    DRIVER_AWAIT(get_span(driver) < whole_ns);
}

static void test_attributes_alone(Driver *driver) {
    g_autofree char *a = g_test_build_filename(G_TEST_DIST, "data", "hdf5", "runs-a.h5", NULL);
    g_autofree char *b = g_test_build_filename(G_TEST_DIST, "data", "hdf5", "runs-b.h5", NULL);
    rl_window_open(driver->window, &(RlRequest){.paths = {a, b}, .range = RL_RANGE_ALL});
    DRIVER_AWAIT(driver_shows(GTK_WIDGET(driver->window), "differences found"));
    g_assert_null(driver_find_widget(GTK_WIDGET(driver->window), RL_TYPE_TIMELINE));
    driver_open(driver,
                g_test_get_filename(G_TEST_BUILT, "..", "data", "samples", "heat-good.h5", NULL),
                g_test_get_filename(G_TEST_BUILT, "..", "data", "samples", "heat-slow.h5", NULL));
    DRIVER_AWAIT(driver_shows(GTK_WIDGET(driver->window), "slowdown"));
}

static void test_bad_file(Driver *driver) {
    driver_open(driver, "heat-good.clog2", NULL);
    const RlRun *run = DRIVER_STATE(driver)->runs[0];
    g_autofree char *path = g_build_filename(driver->folder, "<b>&.clog2", NULL);
    g_assert_true(g_file_set_contents(path, "words\n", -1, NULL));
    rl_window_open(driver->window, &(RlRequest){.paths = {path}, .range = RL_RANGE_ALL});
    DRIVER_AWAIT(driver_find_window(ADW_TYPE_MESSAGE_DIALOG));
    GtkWindow *dialog = driver_find_window(ADW_TYPE_MESSAGE_DIALOG);
    g_assert_true(driver_shows(GTK_WIDGET(dialog), "<b>&.clog2: is a text file"));
    g_assert_true(DRIVER_STATE(driver)->runs[0] == run);
    gtk_window_destroy(dialog);
}

static gboolean work_until_cancelled(gpointer data G_GNUC_UNUSED, RlJob *job, GError **error) {
    while (rl_job_report(job, 0.5, error))
        g_usleep(1000);
    return FALSE;
}

static void on_done(gpointer data G_GNUC_UNUSED, const GError *error G_GNUC_UNUSED) {
    g_assert_not_reached();
}

static void on_freed(gpointer is_freed) { *(gboolean *)is_freed = TRUE; }

static void test_cancel(Driver *driver) {
    static const RlTaskFuncs funcs = {work_until_cancelled, on_done, on_freed};
    GtkWidget *bar = driver_find_widget(GTK_WIDGET(driver->window), RL_TYPE_TASK_BAR);
    gboolean is_freed = FALSE;
    rl_task_bar_run(RL_TASK_BAR(bar), "Slow work", &funcs, &is_freed);
    DRIVER_AWAIT(driver_shows(bar, "Slow work") &&
                 gtk_progress_bar_get_fraction(
                     GTK_PROGRESS_BAR(driver_find_widget(bar, GTK_TYPE_PROGRESS_BAR))) == 0.5);
    driver_send("key Escape");
    DRIVER_AWAIT(is_freed);
    g_assert_true(driver_shows(GTK_WIDGET(driver->window), "Sample"));
}

int main(int argc, char **argv) {
    driver_init(&argc, &argv);
    driver_add_test("/window/wheel-zooms-about-the-pointer", test_wheel);
    driver_add_test("/window/far-jump", test_far_jump);
    driver_add_test("/window/keys", test_keys);
    driver_add_test("/window/drags", test_drags);
    driver_add_test("/window/select", test_select);
    driver_add_test("/window/filter", test_filter);
    driver_add_test("/window/attributes-alone", test_attributes_alone);
    driver_add_test("/window/bad-file-keeps-the-runs", test_bad_file);
    driver_add_test("/window/cancel", test_cancel);
    return g_test_run();
}
