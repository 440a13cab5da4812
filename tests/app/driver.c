#include "driver.h"

#include "app/rl-application.h"

#include <gdk/x11/gdkx.h>
#include <glib/gstdio.h>

static GApplication *application;

void driver_init(int *argc, char ***argv) {
    g_test_init(argc, argv, NULL);
    /* Without a desktop, GTK warns of missing services. Criticals stay fatal. */
    g_log_set_always_fatal(G_LOG_LEVEL_ERROR | G_LOG_LEVEL_CRITICAL);
    gtk_init();
    g_object_set(gtk_settings_get_default(), "gtk-enable-animations", FALSE,
                 "gtk-recent-files-enabled", FALSE, NULL);
    application = rl_application_new();
    g_assert_true(g_application_register(application, NULL, NULL));
}

void driver_spin(gint64 deadline, const char *awaited) {
    if (g_get_monotonic_time() > deadline)
        g_error("Still waiting for: %s", awaited);
    if (!g_main_context_iteration(NULL, FALSE))
        g_usleep(1000);
}

void driver_drain(void) {
    gdk_display_sync(gdk_display_get_default());
    for (int i = 0; i < 200 && g_main_context_iteration(NULL, FALSE); i++)
        continue;
}

void driver_pause(gint64 ms) {
    const gint64 end = g_get_monotonic_time() + ms * G_TIME_SPAN_MILLISECOND;
    DRIVER_AWAIT(g_get_monotonic_time() > end);
    driver_drain();
}

static void on_exited(GObject *process, GAsyncResult *result, gpointer is_done) {
    g_assert_true(g_subprocess_wait_check_finish(G_SUBPROCESS(process), result, NULL));
    *(gboolean *)is_done = TRUE;
}

void driver_send(const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_autofree char *words = g_strdup_vprintf(format, args);
    va_end(args);
    g_autofree char *command = g_strconcat("xdotool ", words, NULL);
    g_auto(GStrv) argv = g_strsplit(command, " ", -1);
    /* With the flag GLib need not fork, which is slow under AddressSanitizer. */
    g_autoptr(GSubprocess) process =
        g_subprocess_newv((const char *const *)argv, G_SUBPROCESS_FLAGS_INHERIT_FDS, NULL);
    g_assert_nonnull(process);
    gboolean is_done = FALSE;
    g_subprocess_wait_check_async(process, NULL, on_exited, &is_done);
    DRIVER_AWAIT(is_done);
    driver_drain();
}

static unsigned long get_xid(GtkWidget *widget) {
    return gdk_x11_surface_get_xid(gtk_native_get_surface(gtk_widget_get_native(widget)));
}

void driver_focus(GtkWindow *window) {
    g_autoptr(GtkWidget) held = g_object_ref(GTK_WIDGET(window)); /* A dialog may be closing. */
    DRIVER_AWAIT(gtk_widget_get_width(held) > 0 || !gtk_widget_get_visible(held));
    driver_drain();
    if (gtk_widget_get_visible(held))
        driver_send("windowfocus --sync %lu", get_xid(GTK_WIDGET(window)));
}

void driver_point(GtkWidget *widget, double x, double y) {
    GtkNative *native = gtk_widget_get_native(widget);
    double border_x, border_y;
    gtk_native_get_surface_transform(native, &border_x, &border_y);
    g_assert_true(gtk_widget_translate_coordinates(widget, GTK_WIDGET(native), x, y, &x, &y));
    driver_send("mousemove --window %lu %ld %ld", get_xid(widget), lround(x + border_x),
                lround(y + border_y));
}

static gboolean keep_motion(GtkEventController *listener, GdkEvent *event, GdkEvent **kept) {
    GtkNative *native = gtk_widget_get_native(gtk_event_controller_get_widget(listener));
    if (!*kept && gdk_event_get_event_type(event) == GDK_MOTION_NOTIFY &&
        gdk_event_get_surface(event) == gtk_native_get_surface(native))
        *kept = gdk_event_ref(event);
    return FALSE;
}

static gboolean wiggle(GtkWidget *widget) {
    driver_point(widget, 30, 30);
    driver_point(widget, 40, 40);
    return TRUE;
}

GdkEvent *driver_catch_motion(GtkWidget *widget) {
    GdkEvent *motion = NULL;
    GtkEventController *listener = gtk_event_controller_legacy_new();
    gtk_event_controller_set_propagation_phase(listener, GTK_PHASE_CAPTURE);
    g_signal_connect(listener, "event", G_CALLBACK(keep_motion), &motion);
    gtk_widget_add_controller(widget, listener);
    DRIVER_AWAIT(wiggle(widget) && motion); /* A popover may not yet be in its place. */
    gtk_widget_remove_controller(widget, listener);
    return motion;
}

void driver_point_at(Driver *driver, size_t track, int64_t time_ns) {
    RlTimeline *timeline = rl_window_get_timeline(driver->window);
    driver_settle(driver);
    const RlLayout *layout = &rl_timeline_get_frame(timeline)->layout;
    const RlPanelLayout *panel = rl_layout_find_track(layout, track);
    driver_point(GTK_WIDGET(timeline), rl_layout_get_x(layout, time_ns),
                 rl_layout_get_y(panel, track) + panel->pitch / 2);
}

void driver_settle(Driver *driver) {
    driver_drain();
    DRIVER_AWAIT(rl_timeline_is_settled(rl_window_get_timeline(driver->window)));
}

char *driver_dup_trace(const char *name) {
    return g_path_is_absolute(name)
               ? g_strdup(name)
               : g_test_build_filename(G_TEST_DIST, "data", "clog", name, NULL);
}

void driver_open(Driver *driver, const char *a, const char *b) {
    g_autofree char *path_a = driver_dup_trace(a), *path_b = b ? driver_dup_trace(b) : NULL;
    g_autoptr(RlViewState) before = rl_view_state_copy(DRIVER_STATE(driver));
    rl_window_open(driver->window, &(RlRequest){.paths = {path_a, path_b}, .range = RL_RANGE_ALL});
    DRIVER_AWAIT(DRIVER_STATE(driver)->runs[0] != before->runs[0]);
    driver_settle(driver);
}

GtkWindow *driver_find_window(GType type) {
    g_autoptr(GList) windows = gtk_window_list_toplevels();
    for (const GList *item = windows; item; item = item->next)
        if (G_TYPE_CHECK_INSTANCE_TYPE(item->data, type) && gtk_widget_get_mapped(item->data))
            return item->data;
    return NULL;
}

static GtkWidget *find(GtkWidget *widget, GType type, const char *text) {
    if (!gtk_widget_get_mapped(widget))
        return NULL;
    if (G_TYPE_CHECK_INSTANCE_TYPE(widget, type) &&
        (!text || strstr(gtk_label_get_text(GTK_LABEL(widget)), text)))
        return widget;
    GtkWidget *found = NULL;
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child && !found;
         child = gtk_widget_get_next_sibling(child))
        found = find(child, type, text);
    return found;
}

GtkWidget *driver_find_widget(GtkWidget *root, GType type) { return find(root, type, NULL); }

gboolean driver_shows(GtkWidget *root, const char *text) {
    return find(root, GTK_TYPE_LABEL, text) != NULL;
}

static void on_paused(gpointer is_over) { *(gboolean *)is_over = TRUE; }

void driver_choose(Driver *driver, const char *path) {
    DRIVER_AWAIT(driver_find_window(GTK_TYPE_FILE_CHOOSER_DIALOG));
    driver_focus(driver_find_window(GTK_TYPE_FILE_CHOOSER_DIALOG));
    driver_send("key ctrl+a type %s", path);
    /* Newer choosers can leave a part of their own completion after the cursor. */
    driver_send("key shift+End Delete");
    /* The chooser takes Return only once it has looked the path up. */
    while (driver_find_window(GTK_TYPE_FILE_CHOOSER_DIALOG)) {
        driver_send("key Return");
        gboolean is_over = FALSE;
        /* A Return that comes as the chooser closes would go to the window behind it. */
        const guint timer = g_timeout_add_once(1500, on_paused, &is_over);
        DRIVER_AWAIT(is_over || !driver_find_window(GTK_TYPE_FILE_CHOOSER_DIALOG));
        if (!is_over)
            g_source_remove(timer);
    }
    driver_focus(GTK_WINDOW(driver->window));
}

static void run_test(gconstpointer data) {
    Driver driver = {rl_window_new(GTK_APPLICATION(application)), NULL,
                     g_dir_make_tmp("rankline-XXXXXX", NULL), FALSE};
    driver.view = rl_window_get_view(driver.window);
    gtk_window_present(GTK_WINDOW(driver.window));
    driver_focus(GTK_WINDOW(driver.window));
    (*(void (*const *)(Driver *))data)(&driver);

    if (!driver.may_leak)
        g_object_add_weak_pointer(G_OBJECT(driver.view), (gpointer *)&driver.view);
    gtk_window_destroy(GTK_WINDOW(driver.window));
    DRIVER_AWAIT(driver.may_leak || driver.view == NULL);
    g_autoptr(GDir) folder = g_dir_open(driver.folder, 0, NULL);
    for (const char *name = g_dir_read_name(folder); name; name = g_dir_read_name(folder)) {
        g_autofree char *path = g_build_filename(driver.folder, name, NULL);
        g_assert_no_errno(g_remove(path));
    }
    g_assert_no_errno(g_rmdir(driver.folder));
    g_free(driver.folder);
}

void driver_add_test(const char *path, void (*test)(Driver *driver)) {
    g_test_add_data_func_full(path, g_memdup2(&test, sizeof test), run_test, g_free);
}

cairo_surface_t *driver_paint_timeline(Driver *driver) {
    GtkWidget *timeline = GTK_WIDGET(rl_window_get_timeline(driver->window));
    GtkSnapshot *snapshot = gtk_snapshot_new();
    GTK_WIDGET_GET_CLASS(timeline)->snapshot(timeline, snapshot);
    g_autoptr(GskRenderNode) node = gtk_snapshot_free_to_node(snapshot);
    cairo_surface_t *image = cairo_image_surface_create(
        CAIRO_FORMAT_ARGB32, gtk_widget_get_width(timeline), gtk_widget_get_height(timeline));
    cairo_t *cr = cairo_create(image);
    gsk_render_node_draw(node, cr);
    g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
    cairo_destroy(cr);
    cairo_surface_flush(image);
    return image;
}
