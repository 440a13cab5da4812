/* Saved views in the window, and the ways in which notes could be lost. */
#include "driver.h"

#include "app/rl-window-private.h"
#include "rl-test-files.h"

/* GTK 4.8's chooser leaks from code with no symbols, which no suppression can name. */
int __lsan_is_turned_off(void);
int __lsan_is_turned_off(void) { return 1; }

static void add_note(RlView *view, const char *spec) {
    g_autoptr(GArray) notes = rl_notes_copy(rl_view_get_state(view)->notes);
    g_assert_true(rl_notes_parse(notes, spec, NULL));
    rl_view_set_notes(view, notes);
}

static gboolean is_marked(RlWindow *window) {
    return g_str_has_prefix(gtk_window_get_title(GTK_WINDOW(window)), "•");
}

static GtkWindow *find_question(void) { return driver_find_window(ADW_TYPE_MESSAGE_DIALOG); }

static void answer(const char *question, const char *keys) {
    DRIVER_AWAIT(find_question() && driver_shows(GTK_WIDGET(find_question()), question));
    driver_focus(find_question());
    driver_send("key %s", keys);
    DRIVER_AWAIT(!find_question());
}

static guint count_recovery_files(const char *suffix) {
    g_autofree char *folder =
        g_build_filename(g_get_user_state_dir(), "rankline", "recovery", NULL);
    g_autoptr(GPtrArray) paths = rl_source_list_folder(folder, NULL);
    guint count = 0;
    for (guint i = 0; paths && i < paths->len; i++)
        count += (guint)g_str_has_suffix(paths->pdata[i], suffix);
    return count;
}

static void activate(RlWindow *window, const char *action) {
    g_assert_true(gtk_widget_activate_action(GTK_WIDGET(window), action, NULL));
}

static RlWindow *new_other_window(Driver *driver) {
    RlWindow *window = rl_window_new(gtk_window_get_application(GTK_WINDOW(driver->window)));
    gtk_window_present(GTK_WINDOW(window));
    return window;
}

static void open_with_note(RlWindow *window, const char *spec) {
    g_autofree char *trace = driver_dup_trace("heat-good.clog2");
    g_autoptr(GArray) notes = rl_notes_new();
    g_assert_true(rl_notes_parse(notes, spec, NULL));
    rl_window_open(window, &(RlRequest){{trace}, NULL, RL_RANGE_ALL, notes});
    DRIVER_AWAIT(rl_view_get_state(rl_window_get_view(window))->n_runs == 1);
}

static void test_save_and_reopen(Driver *driver) {
    g_autofree char *typed = g_build_filename(driver->folder, "fig", NULL),
                    *path = g_strconcat(typed, ".rankline", NULL);
    open_with_note(driver->window, "0.1:given");
    g_assert_false(is_marked(driver->window));
    add_note(driver->view, "0.2@1:mine");
    g_assert_true(is_marked(driver->window));
    driver_send("key ctrl+s");
    driver_choose(driver, typed);
    g_assert_cmpstr(rl_window_get_view_path(driver->window), ==, path);
    g_assert_cmpstr(gtk_window_get_title(GTK_WINDOW(driver->window)), ==,
                    "fig.rankline – Rankline");

    add_note(driver->view, "0.3:more");
    activate(driver->window, "win.close-runs");
    answer("fig.rankline", "Return");
    g_assert_cmpuint(DRIVER_STATE(driver)->n_runs, ==, 0);
    g_assert_null(rl_window_get_view_path(driver->window));
    g_autoptr(GVariant) recent = g_settings_get_value(driver->window->settings, "recent");
    g_autoptr(GVariant) newest = g_variant_get_child_value(recent, 0);
    g_action_group_activate_action(G_ACTION_GROUP(driver->window), "open-recent", newest);
    DRIVER_AWAIT(DRIVER_STATE(driver)->notes->len == 3);
    g_assert_false(is_marked(driver->window));
    g_assert_cmpuint(count_recovery_files(""), ==, 0);
}

static void test_asks_before_loss(Driver *driver) {
    driver_open(driver, "heat-good.clog2", "chain.clog2");
    add_note(driver->view, "0.1:on A");
    add_note(driver->view, "b:0.1:on B");
    activate(driver->window, "win.close-second");
    answer("chain.clog2", "Escape");
    g_assert_cmpuint(DRIVER_STATE(driver)->notes->len, ==, 2);
    activate(driver->window, "win.close-second");
    answer("chain.clog2", "alt+d");
    g_assert_cmpuint(DRIVER_STATE(driver)->notes->len, ==, 1);
    g_assert_true(is_marked(driver->window));

    g_autofree char *trace = driver_dup_trace("threads.clog2");
    const RlRequest others[] = {
        {.paths = {trace}, .range = RL_RANGE_ALL},
        {.paths = {g_test_get_filename(G_TEST_DIST, "data", "view-v1.rankline", NULL)},
         .range = RL_RANGE_ALL}};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        rl_window_open(driver->window, &others[i]);
        answer("Save the Notes?", "Escape");
        g_assert_cmpuint(DRIVER_STATE(driver)->notes->len, ==, 1);
    }
    rl_window_open(driver->window, &others[1]);
    answer("Save the Notes?", "alt+d");
    g_assert_cmpuint(DRIVER_STATE(driver)->notes->len, ==, 3);
    g_assert_cmpstr(gtk_editable_get_text(GTK_EDITABLE(driver_find_widget(
                        GTK_WIDGET(driver->window->search_bar), GTK_TYPE_EDITABLE))),
                    ==, "wait");
    g_assert_cmpuint(count_recovery_files(""), ==, 0);
}

static void test_close_saves(Driver *driver) {
    g_autofree char *path = g_build_filename(driver->folder, "last.rankline", NULL);
    RlWindow *other = new_other_window(driver);
    g_object_add_weak_pointer(G_OBJECT(other), (gpointer *)&other);
    open_with_note(other, "0.1:given");
    add_note(rl_window_get_view(other), "0.2:mine");
    gtk_window_close(GTK_WINDOW(other));
    answer("Save the Notes?", "Return");
    driver_choose(driver, path);
    DRIVER_AWAIT(other == NULL);
    g_autoptr(RlSavedView) saved = rl_saved_view_read(path, NULL);
    g_assert_cmpuint(saved->notes->len, ==, 2);
    g_assert_cmpuint(count_recovery_files(""), ==, 0);
}

static void test_moved_runs(Driver *driver) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const char *path = rl_test_folder_write(folder, "v",
                                            "{\"format\": \"rankline-view\", \"version\": 1, "
                                            "\"runs\": [\"heat-good.clog2\", \"chain.clog2\"]}",
                                            -1);
    g_autofree char *trace = driver_dup_trace("heat-good.clog2");
    rl_window_open(driver->window, &(RlRequest){.paths = {path}, .range = RL_RANGE_ALL});
    answer("Where Is “heat-good.clog2”?", "Return");
    driver_choose(driver, trace);
    DRIVER_AWAIT(DRIVER_STATE(driver)->n_runs == 2);
    activate(driver->window, "win.save-view");
    g_autoptr(RlSavedView) saved = rl_saved_view_read(path, NULL);
    g_assert_cmpint(rl_saved_view_find_missing(saved), ==, -1);
}

static void test_drop(Driver *driver) {
    driver_open(driver, "threads.clog2", NULL);
    g_autoptr(GFile) file =
        g_file_new_for_path(g_test_get_filename(G_TEST_DIST, "data", "view-v1.rankline", NULL));
    g_auto(GValue) value = G_VALUE_INIT;
    g_value_set_boxed(g_value_init(&value, GDK_TYPE_FILE_LIST), &(GSList){file, NULL});
    g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(GTK_WIDGET(driver->window));
    gboolean is_taken = FALSE;
    for (guint i = 0; !is_taken && i < g_list_model_get_n_items(controllers); i++) {
        g_autoptr(GObject) controller = g_list_model_get_item(controllers, i);
        if (GTK_IS_DROP_TARGET(controller))
            g_signal_emit_by_name(controller, "drop", &value, 0.0, 0.0, &is_taken);
    }
    DRIVER_AWAIT(DRIVER_STATE(driver)->notes->len == 3);
}

static void test_recovery(Driver *driver) {
    RlWindow *other = new_other_window(driver);
    g_object_add_weak_pointer(G_OBJECT(other), (gpointer *)&other);
    open_with_note(other, "0.1:given");
    add_note(rl_window_get_view(other), "0.2:mine");
    DRIVER_AWAIT(count_recovery_files(".rankline") == 1);
    g_autoptr(RlSavedView) taken = NULL;
    g_assert_null(rl_recovery_claim(&taken));
    gtk_window_destroy(GTK_WINDOW(other));
    DRIVER_AWAIT(other == NULL);

    g_autofree char *trace = driver_dup_trace("chain.clog2");
    const RlRequest request = {.paths = {trace}, .range = RL_RANGE_ALL};
    rl_window_start(driver->window, &request);
    answer("heat-good.clog2", "Escape");
    DRIVER_AWAIT(DRIVER_STATE(driver)->n_runs == 1);
    g_assert_cmpstr(DRIVER_STATE(driver)->runs[0]->path, ==, trace);
    rl_window_start(driver->window, &request);
    answer("heat-good.clog2", "Return");
    DRIVER_AWAIT(DRIVER_STATE(driver)->notes->len == 2);
    g_assert_true(is_marked(driver->window));
    g_assert_cmpuint(count_recovery_files(".rankline"), ==, 1);
    activate(driver->window, "win.close-runs");
    answer("Save the Notes?", "alt+d");
    g_assert_cmpuint(count_recovery_files(""), ==, 0);
}

int main(int argc, char **argv) {
    g_autoptr(RlTestFolder) state = rl_test_folder_new();
    g_setenv("XDG_STATE_HOME", state->path, TRUE);
    driver_init(&argc, &argv);
    driver_add_test("/saved/save-and-reopen", test_save_and_reopen);
    driver_add_test("/saved/asks-before-loss", test_asks_before_loss);
    driver_add_test("/saved/close-saves", test_close_saves);
    driver_add_test("/saved/moved-runs", test_moved_runs);
    driver_add_test("/saved/drop", test_drop);
    driver_add_test("/saved/recovery", test_recovery);
    return g_test_run();
}
