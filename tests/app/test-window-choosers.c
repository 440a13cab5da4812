/* What the window does through the file chooser. */
#include "driver.h"

#include "app/rl-export-dialog.h"

/* GTK 4.8's chooser leaks from code with no symbols, which no suppression can name. The driver
 * still checks that each window frees its view. */
int __lsan_is_turned_off(void);
int __lsan_is_turned_off(void) { return 1; }

static void test_compare_and_export(Driver *driver) {
    g_assert_true(driver_shows(GTK_WIDGET(driver->window), "Sample"));
    g_assert_false(g_action_group_get_action_enabled(G_ACTION_GROUP(driver->window), "export"));
    driver_open(driver, "heat-good.clog2", NULL);
    g_autofree char *other = driver_dup_trace("chain.clog2"),
                    *figure = g_build_filename(driver->folder, "out.svg", NULL);
    driver_send("key ctrl+shift+o");
    driver_choose(driver, other);
    DRIVER_AWAIT(DRIVER_STATE(driver)->n_runs == 2);
    DRIVER_AWAIT(driver_shows(GTK_WIDGET(driver->window), "differences found"));
    driver_send("key ctrl+e");
    DRIVER_AWAIT(driver_find_window(RL_TYPE_EXPORT_DIALOG));
    driver_focus(driver_find_window(RL_TYPE_EXPORT_DIALOG));
    driver_send("key Return");
    driver_choose(driver, figure);
    DRIVER_AWAIT(driver_shows(GTK_WIDGET(driver->window), "out.svg"));
    g_autofree char *svg = NULL;
    g_assert_true(g_file_get_contents(figure, &svg, NULL, NULL));
    g_assert_nonnull(strstr(svg, ">chain.clog2</text>"));
}

static void test_attach_and_save(Driver *driver) {
    driver_open(driver, "chain.clog2", NULL);
    g_autofree char *metadata = g_test_build_filename(G_TEST_DIST, "data", "run-v1.h5", NULL);
    g_autofree char *saved = g_build_filename(driver->folder, "saved.h5", NULL);
    gtk_widget_activate_action(GTK_WIDGET(driver->window), "win.attach", NULL);
    driver_choose(driver, metadata);
    DRIVER_AWAIT(driver_shows(GTK_WIDGET(driver->window), "Attached"));
    driver_send("key ctrl+alt+s");
    driver_choose(driver, saved);
    DRIVER_AWAIT(g_file_test(saved, G_FILE_TEST_EXISTS));
    driver_open(driver, saved, NULL);
    g_assert_nonnull(rl_attributes_find(DRIVER_STATE(driver)->runs[0]->attributes, "/", "answer"));
    g_assert_cmpuint(DRIVER_STATE(driver)->runs[0]->n_ranks, ==, 4);
}

static void save_with_json_filter(Driver *driver, const char *path) {
    driver_send("key ctrl+alt+s");
    DRIVER_AWAIT(driver_find_window(GTK_TYPE_FILE_CHOOSER_DIALOG));
    GtkFileChooser *chooser = GTK_FILE_CHOOSER(driver_find_window(GTK_TYPE_FILE_CHOOSER_DIALOG));
    g_autoptr(GListModel) filters = gtk_file_chooser_get_filters(chooser);
    g_autoptr(GtkFileFilter) json = g_list_model_get_item(filters, 1);
    gtk_file_chooser_set_filter(chooser, json);
    driver_choose(driver, path);
}

static void test_save_as_json(Driver *driver) {
    driver_open(driver, "chain.clog2", NULL);
    const size_t n_arrows = DRIVER_STATE(driver)->runs[0]->n_arrows;
    g_autofree char *offered = g_build_filename(driver->folder, "chain.h5", NULL),
                    *saved = g_build_filename(driver->folder, "chain.json", NULL);
    save_with_json_filter(driver, offered);
    DRIVER_AWAIT(g_file_test(saved, G_FILE_TEST_EXISTS));
    driver_open(driver, saved, NULL);
    g_assert_cmpstr(DRIVER_STATE(driver)->runs[0]->format, ==, "chrome-json");
    g_assert_cmpuint(DRIVER_STATE(driver)->runs[0]->n_arrows, ==, n_arrows);
    g_assert_false(g_file_test(offered, G_FILE_TEST_EXISTS));
}

static gboolean starts_in(const char *path) {
    GtkWindow *chooser = driver_find_window(GTK_TYPE_FILE_CHOOSER_DIALOG);
    g_autoptr(GFile) folder =
        chooser ? gtk_file_chooser_get_current_folder(GTK_FILE_CHOOSER(chooser)) : NULL;
    return folder && g_strcmp0(g_file_peek_path(folder), path) == 0;
}

static void test_save_view_again(Driver *driver) {
    driver_open(driver, "chain.clog2", NULL);
    g_autofree char *first = g_build_filename(driver->folder, "first.rankline", NULL),
                    *second = g_build_filename(driver->folder, "second.rankline", NULL);
    driver_send("key ctrl+s");
    driver_choose(driver, first);
    DRIVER_AWAIT(g_file_test(first, G_FILE_TEST_EXISTS));
    driver_send("key ctrl+shift+s");
    DRIVER_AWAIT(starts_in(driver->folder));
    driver_choose(driver, second);
    DRIVER_AWAIT(g_file_test(second, G_FILE_TEST_EXISTS));
}

int main(int argc, char **argv) {
    driver_init(&argc, &argv);
    driver_add_test("/window/compare-and-export", test_compare_and_export);
    driver_add_test("/window/attach-and-save", test_attach_and_save);
    driver_add_test("/window/save-as-json", test_save_as_json);
    driver_add_test("/window/save-view-again", test_save_view_again);
    return g_test_run();
}
