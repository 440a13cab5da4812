#include "driver.h"

#include "app/rl-note-editor.h"
#include "app/rl-notes-pane.h"
#include "render/rl-note-labels.h"
#include "view/rl-view-notes.h"

static GtkWidget *find_editor(Driver *driver) {
    return driver_find_widget(GTK_WIDGET(driver->window), RL_TYPE_NOTE_EDITOR);
}

static void type_note(Driver *driver, const char *key, const char *text, const char *last_key) {
    driver_send("key %s", key);
    DRIVER_AWAIT(find_editor(driver));
    driver_send("type %s", text);
    driver_send("key %s", last_key);
    DRIVER_AWAIT(!find_editor(driver));
    driver_settle(driver);
}

static RlNoteLabel get_label(Driver *driver, guint index) {
    driver_settle(driver);
    return g_array_index(rl_timeline_get_frame(rl_window_get_timeline(driver->window))->labels,
                         RlNoteLabel, index);
}

static void drag(Driver *driver, double x, double y, double dx, double dy) {
    GtkWidget *timeline = GTK_WIDGET(rl_window_get_timeline(driver->window));
    driver_point(timeline, x, y);
    driver_send("mousedown 1");
    driver_point(timeline, x + dx / 2, y + dy / 2);
    driver_point(timeline, x + dx, y + dy);
    driver_send("mouseup 1");
    driver_settle(driver);
}

static void test_callout(Driver *driver) {
    driver_open(driver, "heat-slow.clog2", NULL);
    driver_point_at(driver, 5, 600000000);
    type_note(driver, "m", "<b>slow&", "Return");
    const RlNote *note = rl_view_get_note(driver->view, 0);
    g_assert_true(note->kind == RL_NOTE_CALLOUT && note->rank == 5);
    g_assert_cmpint(ABS(note->range.from_ns - 600000000), <, 5000000);
    g_assert_cmpstr(note->text, ==, "<b>slow&");
    g_assert_true(driver_shows(driver_find_widget(GTK_WIDGET(driver->window), RL_TYPE_NOTES_PANE),
                               "<b>slow&"));

    const RlNoteLabel before = get_label(driver, 0);
    drag(driver, before.box.x + 9, before.box.y + 9, -120, -60);
    g_assert_cmpfloat_with_epsilon(get_label(driver, 0).box.x, before.box.x - 120, 2);
    g_assert_cmpfloat_with_epsilon(get_label(driver, 0).box.y, before.box.y - 60, 2);
    drag(driver, before.anchor.x, before.anchor.y, 100, -before.lanes.height / 8);
    g_assert_cmpint(rl_view_get_note(driver->view, 0)->rank, ==, 4);
    g_assert_cmpfloat_with_epsilon(get_label(driver, 0).anchor.x, before.anchor.x + 100, 2);

    type_note(driver, "F2", "other", "Escape");
    g_assert_cmpstr(rl_view_get_note(driver->view, 0)->text, ==, "<b>slow&");
    driver_send("key Delete");
    g_assert_null(rl_view_get_note(driver->view, 0));
    driver_send("key ctrl+z ctrl+z");
    g_assert_cmpint(rl_view_get_note(driver->view, 0)->rank, ==, 5);
    driver_send("key ctrl+z ctrl+z");
    g_assert_null(rl_view_get_note(driver->view, 0));
    driver_send("key ctrl+shift+z");
    g_assert_false(rl_view_get_note(driver->view, 0)->is_placed);
}

static char *dup_checksum(Driver *driver, RlRect box) {
    driver_settle(driver);
    cairo_surface_t *image = driver_paint_timeline(driver);
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);
    const size_t stride = (size_t)cairo_image_surface_get_stride(image);
    for (size_t y = (size_t)box.y + 1; y + 1 < (size_t)(box.y + box.height); y++)
        g_checksum_update(
            sum, cairo_image_surface_get_data(image) + y * stride + 4 * ((size_t)box.x + 1),
            4 * ((gssize)box.width - 2));
    cairo_surface_destroy(image);
    return g_strdup(g_checksum_get_string(sum));
}

static void test_label_is_not_veiled(Driver *driver) {
    driver_open(driver, "heat-slow.clog2", NULL);
    driver_point_at(driver, 5, 600000000);
    type_note(driver, "m", "legible", "Return");
    const RlRect label = get_label(driver, 0).box,
                 beside = {label.x + 2 * label.width, label.y, label.width, label.height};
    g_autofree char *label_before = dup_checksum(driver, label),
                    *beside_before = dup_checksum(driver, beside);
    rl_view_mark(driver->view, &(RlRange){100000000, 200000000});
    g_autofree char *label_after = dup_checksum(driver, label),
                    *beside_after = dup_checksum(driver, beside);
    g_assert_cmpstr(label_after, ==, label_before);
    g_assert_cmpstr(beside_after, !=, beside_before);
}

static void test_span_and_line(Driver *driver) {
    driver_open(driver, "heat-slow.clog2", NULL);
    rl_view_mark(driver->view, &(RlRange){200000000, 500000000});
    type_note(driver, "m", "phase", "Return");
    const RlNoteLabel span = get_label(driver, 0);
    drag(driver, span.right, span.lanes.y + 40, 80, 0);
    g_assert_cmpint(rl_view_get_note(driver->view, 0)->range.from_ns, ==, 200000000);
    g_assert_cmpfloat_with_epsilon(get_label(driver, 0).right, span.right + 80, 2);

    type_note(driver, "shift+m", "dropped", "Escape");
    g_assert_null(rl_view_get_note(driver->view, 1));

    /* By keyboard alone, and with a slip on the way. */
    driver_send("key shift+m");
    DRIVER_AWAIT(find_editor(driver));
    driver_send("key Tab type 1.2s@99");
    driver_send("key Return");
    DRIVER_AWAIT(driver_shows(find_editor(driver), "no such run or lane"));
    driver_send("key BackSpace BackSpace BackSpace");
    DRIVER_AWAIT(!driver_shows(find_editor(driver), "no such run or lane"));
    driver_send("key Tab Right Return");
    DRIVER_AWAIT(!find_editor(driver));
    g_assert_cmpint(rl_view_get_note(driver->view, 1)->range.from_ns, ==, 1200000000);
    g_assert_cmpint(rl_view_get_note(driver->view, 1)->color, !=, RL_NOTE_INK);

    rl_view_set_range(driver->view, (RlRange){0, 1000});
    driver_send("key n");
    g_assert_cmpint(rl_view_get_selected_note(driver->view), ==, 0);
    g_assert_null(get_label(driver, 0).why_unseen);
}

static void test_dropped_filter(Driver *driver) {
    driver_open(driver, "heat-slow.clog2", NULL);
    driver_point_at(driver, 1, 600000000);
    type_note(driver, "m", "hidden", "Return");
    g_autoptr(RlFilter) filter = rl_filter_parse("4:6", NULL, NULL);
    rl_view_set_filter(driver->view, filter);
    driver_send("key n");
    DRIVER_AWAIT(driver_shows(GTK_WIDGET(driver->window), "Cleared the filter “4:6”"));
    g_assert_null(DRIVER_STATE(driver)->filter);
    GtkWidget *toast =
        driver_find_widget(GTK_WIDGET(driver->window), g_type_from_name("AdwToastWidget"));
    gtk_widget_activate(driver_find_widget(toast, GTK_TYPE_BUTTON));
    DRIVER_AWAIT(DRIVER_STATE(driver)->filter == filter);
}

/* The driver checks that the window lets go of its view. */
static void test_close_while_editing(Driver *driver) {
    driver_open(driver, "heat-slow.clog2", NULL);
    driver_send("key m");
    DRIVER_AWAIT(find_editor(driver));
}

/* Motion arrives when the editor has closed, but its grab has not yet ended. */
static void test_late_motion(Driver *driver) {
    driver_open(driver, "heat-slow.clog2", NULL);
    driver_send("key m");
    DRIVER_AWAIT(find_editor(driver) && gtk_widget_get_width(find_editor(driver)) > 0);
    GtkWidget *editor = find_editor(driver);
    GdkEvent *motion = driver_catch_motion(editor);
    driver_send("mousemove 9999 9999"); /* Off the window, so that no later event sets it right. */

    g_autoptr(GdkSurface) surface = g_object_ref(gtk_native_get_surface(GTK_NATIVE(editor)));
    gtk_popover_popdown(GTK_POPOVER(editor));
    g_signal_emit_by_name(gdk_event_get_surface(motion), "event", motion, &(gboolean){FALSE});
    gdk_event_unref(motion);
    gtk_widget_queue_resize(GTK_WIDGET(driver->window));
    DRIVER_AWAIT(gdk_surface_is_destroyed(surface));
    gtk_test_widget_wait_for_draw(GTK_WIDGET(driver->window));
    type_note(driver, "F2", "again", "Return");
    g_assert_cmpstr(rl_view_get_note(driver->view, 0)->text, ==, "again");
}

int main(int argc, char **argv) {
    driver_init(&argc, &argv);
    driver_add_test("/notes/callout", test_callout);
    driver_add_test("/notes/label-is-not-veiled", test_label_is_not_veiled);
    driver_add_test("/notes/span-and-line", test_span_and_line);
    driver_add_test("/notes/close-while-editing", test_close_while_editing);
    driver_add_test("/notes/late-motion", test_late_motion);
    driver_add_test("/notes/dropped-filter", test_dropped_filter);
    return g_test_run();
}
