/* A seeded walk through the window. It finds the actions and controls by itself, so new ones are
 * covered too. Any critical or crash fails it. RANKLINE_WALK_STEPS and RANKLINE_WALK_SEED choose
 * the walk; workers race it, so two walks of one seed can part ways, and each step is logged. */
#include "controls.h"

#include "app/rl-window-private.h"
#include "render/rl-pick.h"
#include "rl-test-files.h"
#include "view/rl-view-notes.h"

#include <glib/gstdio.h>

enum { USUAL_STEPS = 300, STEPS_TO_COVER_ALL = 5000, N_TRACES = 10 };

typedef struct {
    Driver *driver;
    GRand *rand;
    RlTestFolder *folder;
    GPtrArray *files; /* The traces, and then whatever was saved that can be opened. */
    GHashTable *uses; /* By action. */
    guint step;
} Walk;

static const char *const traces[N_TRACES] = {
    "clog/heat-good.clog2", "clog/heat-slow.clog2", "clog/threads.clog2", "clog/sloppy.clog2",
    "clog/truncated.clog2", "chrome/flows.json",    "run-v1.h5",          "nsight/nsys-ring.h5",
    "hdf5/mixed-a.h5",      "hdf5/mixed-b.h5"};

static gint32 roll(Walk *walk, guint count) {
    return g_rand_int_range(walk->rand, 0, (gint32)count);
}

static const char *pick_file(Walk *walk) {
    return walk->files->pdata[roll(walk, walk->files->len)];
}

static const char *copy_trace(Walk *walk, const char *trace, const char *name) {
    gsize size;
    g_autofree char *bytes =
        rl_test_dup_contents(g_test_get_filename(G_TEST_DIST, "data", trace, NULL), &size);
    return rl_test_folder_write(walk->folder, name, bytes, (gssize)size);
}

static GVariant *new_target(Walk *walk, const char *action) {
    static const char *const pages[] = {"statistics", "changes", "messages", "problems", "waits"};
    static const char *const states[] = {"", "=compute", "=MPI_Allreduce", "=no such state"};
    if (g_str_equal(action, "arrange"))
        return g_variant_new_int32(roll(walk, 3));
    if (g_str_equal(action, "bottom-page"))
        return g_variant_new_string(CONTROLS_PICK(walk->rand, pages));
    if (g_str_equal(action, "align") || g_str_equal(action, "sort-lanes"))
        return g_variant_new_bytestring(CONTROLS_PICK(walk->rand, states));
    if (g_str_equal(action, "open-recent"))
        return g_variant_new_bytestring_array((const char *const[]){pick_file(walk)}, 1);
    g_assert_null(
        g_action_group_get_action_parameter_type(G_ACTION_GROUP(walk->driver->window), action));
    return NULL;
}

static void activate(Walk *walk, const char *action) {
    g_test_message("action %s", action);
    g_hash_table_insert(
        walk->uses, g_strdup(action),
        GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(walk->uses, action)) + 1));
    g_action_group_activate_action(G_ACTION_GROUP(walk->driver->window), action,
                                   new_target(walk, action));
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static GStrv dup_actions(Walk *walk) {
    GStrv names = g_action_group_list_actions(G_ACTION_GROUP(walk->driver->window));
    qsort(names, g_strv_length(names), sizeof *names, compare_names);
    return names;
}

/* The least used of those that are enabled in a few draws, or now and then in many, so that rare
 * chances are taken. */
static void take_action(Walk *walk) {
    g_auto(GStrv) names = dup_actions(walk);
    const char *best = NULL;
    const int n_draws = roll(walk, 4) == 0 ? 200 : 6;
    for (int draw = 0; draw < n_draws || !best; draw++) {
        const char *name = names[roll(walk, g_strv_length(names))];
        if (g_action_group_get_action_enabled(G_ACTION_GROUP(walk->driver->window), name) &&
            (!best || GPOINTER_TO_UINT(g_hash_table_lookup(walk->uses, name)) <
                          GPOINTER_TO_UINT(g_hash_table_lookup(walk->uses, best))))
            best = name;
    }
    activate(walk, best);
}

static void show_pane(Walk *walk) {
    static const char *const actions[] = {"show-legend", "show-details", "show-attributes",
                                          "show-notes",  "bottom-page",  "bottom-page",
                                          "bottom-page", "bottom-page",  "search",
                                          "filter",      "export"};
    activate(walk, CONTROLS_PICK(walk->rand, actions));
}

static void select_item(Walk *walk) {
    Driver *driver = walk->driver;
    RlTimeline *timeline = rl_window_get_timeline(driver->window);
    if (!gtk_widget_get_mapped(GTK_WIDGET(timeline)))
        return;
    driver_settle(driver);
    const RlFrame *frame = rl_timeline_get_frame(timeline);
    if (!frame || !rl_view_state_has_timeline(DRIVER_STATE(driver)))
        return;
    const double x = g_rand_double(walk->rand) * frame->layout.area.width,
                 y = g_rand_double(walk->rand) * frame->layout.area.height;
    g_test_message("select at %.0f, %.0f", x, y);
    g_strfreev(rl_pick_dup_description(frame, x, y));
    const RlItem item = rl_pick_item(frame, x, y);
    rl_view_select(driver->view, &item);
}

static void open_files(Walk *walk) {
    const gboolean is_pair = roll(walk, 2) == 0;
    const char *a = is_pair ? walk->files->pdata[0] : pick_file(walk);
    const char *b = is_pair ? walk->files->pdata[1] : roll(walk, 2) ? pick_file(walk) : NULL;
    g_test_message("open %s and %s", a, b ? b : "nothing");
    rl_window_open(walk->driver->window, &(RlRequest){.paths = {a, b}, .range = RL_RANGE_ALL});
}

/* Any trace takes the place of an open one, which then gets its own contents back. */
static void record_again(Walk *walk) {
    Driver *driver = walk->driver;
    DRIVER_AWAIT(!rl_task_bar_is_busy(driver->window->task_bar));
    const RlViewState *state = DRIVER_STATE(driver);
    guint index;
    if (state->n_runs == 0 ||
        !g_ptr_array_find_with_equal_func(walk->files, state->runs[roll(walk, state->n_runs)]->path,
                                          g_str_equal, &index) ||
        index >= N_TRACES)
        return;
    g_autofree char *name = g_path_get_basename(traces[index]);
    g_autoptr(GArray) notes = rl_notes_copy(state->notes);
    const char *other = CONTROLS_PICK(walk->rand, traces);
    g_test_message("record %s as %s", other, name);
    copy_trace(walk, other, name);
    activate(walk, "reload");
    DRIVER_AWAIT(!rl_task_bar_is_busy(driver->window->task_bar));
    g_assert_true(rl_notes_equal(notes, DRIVER_STATE(driver)->notes));
    copy_trace(walk, traces[index], name);
}

static void resize(Walk *walk) {
    const int width = 500 + roll(walk, 950), height = 300 + roll(walk, 600);
    g_test_message("resize to %d by %d", width, height);
    gtk_window_set_default_size(GTK_WINDOW(walk->driver->window), width, height);
}

static void change_style(Walk *walk) {
    g_test_message("light or dark");
    adw_style_manager_set_color_scheme(adw_style_manager_get_default(),
                                       roll(walk, 2) ? ADW_COLOR_SCHEME_FORCE_DARK
                                                     : ADW_COLOR_SCHEME_FORCE_LIGHT);
}

static void ask_to_close(Walk *walk) {
    g_test_message("close the window");
    gtk_window_close(GTK_WINDOW(walk->driver->window));
}

static void work_control(Walk *walk) {
    controls_work_one(GTK_WINDOW(walk->driver->window), walk->rand);
}

static void use_pointer(Walk *walk) {
    controls_use_pointer(GTK_WINDOW(walk->driver->window), walk->rand);
}

static void press_key(Walk *walk) {
    controls_press_key(GTK_WINDOW(walk->driver->window), walk->rand);
}

static gboolean has_chosen(GtkFileChooser *chooser, GFile *file) {
    g_autoptr(GListModel) files = gtk_file_chooser_get_files(chooser);
    g_autoptr(GFile) chosen = g_list_model_get_item(files, 0);
    return chosen && g_file_equal(chosen, file);
}

/* GTK 4.22 crashes if a chooser goes while its path bar is still reading the folders. */
static void respond(GtkFileChooser *chooser, GtkResponseType response) {
    driver_pause(200);
    gtk_dialog_response(GTK_DIALOG(chooser), response);
}

/* Only the walk's own folder is ever chosen. */
static void answer_chooser(Walk *walk, GtkFileChooser *chooser) {
    const GtkFileChooserAction action = gtk_file_chooser_get_action(chooser);
    if (action == GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER || roll(walk, 5) == 0) {
        g_test_message("cancel the chooser");
        respond(chooser, GTK_RESPONSE_CANCEL);
        return;
    }
    const char *path = pick_file(walk);
    if (action == GTK_FILE_CHOOSER_ACTION_SAVE) {
        g_autofree char *offered = gtk_file_chooser_get_current_name(chooser);
        const char *suffix = strrchr(offered, '.');
        g_autofree char *name = g_strdup_printf("%u%s", walk->step, suffix ? suffix : "");
        path = rl_test_folder_get(walk->folder, name);
        if (g_str_has_suffix(name, RL_VIEW_SUFFIX) || g_str_has_suffix(name, ".h5"))
            g_ptr_array_add(walk->files, (gpointer)path);
    } else if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        path = walk->files->pdata[0];
    }
    g_test_message("choose %s", path);
    g_autoptr(GFile) file = g_file_new_for_path(path);
    if (action == GTK_FILE_CHOOSER_ACTION_SAVE) {
        g_autofree char *name = g_file_get_basename(file);
        gtk_file_chooser_set_current_name(chooser, name);
    } else {
        gtk_file_chooser_set_file(chooser, file, NULL);
    }
    /* A chooser that is still reading its folder can drop the choice. */
    const gint64 patience = g_get_monotonic_time() + 2 * G_TIME_SPAN_SECOND;
    DRIVER_AWAIT(has_chosen(chooser, file) || g_get_monotonic_time() > patience);
    respond(chooser, has_chosen(chooser, file) ? GTK_RESPONSE_ACCEPT : GTK_RESPONSE_CANCEL);
    DRIVER_AWAIT(!gtk_widget_get_mapped(GTK_WIDGET(chooser)));
}

/* The newest window that shows, which is the one that takes input. Gives a reference. */
static GtkWindow *dup_front_window(void) {
    GListModel *windows = gtk_window_get_toplevels();
    for (guint i = g_list_model_get_n_items(windows); i-- > 0;) {
        g_autoptr(GtkWindow) window = g_list_model_get_item(windows, i);
        if (gtk_widget_get_visible(GTK_WIDGET(window)))
            return g_steal_pointer(&window);
    }
    g_assert_not_reached();
}

/* The export dialog closes by itself when its work is done. */
static gboolean is_working(GtkWindow *dialog) {
    GtkWidget *spinner = driver_find_widget(GTK_WIDGET(dialog), GTK_TYPE_SPINNER);
    return spinner && gtk_spinner_get_spinning(GTK_SPINNER(spinner));
}

/* Takes the reference. */
static void use_dialog(Walk *walk, GtkWindow *dialog) {
    g_autoptr(GtkWindow) held = dialog;
    const gboolean is_ours = g_str_has_prefix(G_OBJECT_TYPE_NAME(dialog), "Rl");
    g_test_message("in %s", G_OBJECT_TYPE_NAME(dialog));
    if (GTK_IS_FILE_CHOOSER(dialog))
        answer_chooser(walk, GTK_FILE_CHOOSER(dialog));
    else if (GTK_IS_COLOR_CHOOSER(dialog))
        gtk_dialog_response(GTK_DIALOG(dialog),
                            roll(walk, 3) ? GTK_RESPONSE_OK : GTK_RESPONSE_CANCEL);
    else if ((!is_ours && !ADW_IS_MESSAGE_DIALOG(dialog)) || roll(walk, 10) == 0)
        gtk_window_close(dialog); /* The About window has links, which must not be followed. */
    else if (!is_ours || is_working(dialog) || roll(walk, 5) > 0)
        controls_work_one(dialog, walk->rand);
    else {
        g_clear_object(&held);
        (roll(walk, 2) ? controls_press_key : controls_use_pointer)(dialog, walk->rand);
    }
}

static void take_step(Walk *walk) {
    static const struct {
        void (*take)(Walk *walk);
        gint32 percent;
    } kinds[] = {{take_action, 33}, {work_control, 27}, {select_item, 8}, {use_pointer, 10},
                 {press_key, 8},    {show_pane, 7},     {open_files, 2},  {resize, 2},
                 {record_again, 1}, {change_style, 1},  {ask_to_close, 1}};
    g_autoptr(GtkWindow) front = dup_front_window();
    if (front != GTK_WINDOW(walk->driver->window)) {
        use_dialog(walk, g_steal_pointer(&front));
    } else if (!rl_view_state_has_timeline(DRIVER_STATE(walk->driver)) && roll(walk, 6) == 0) {
        open_files(walk);
    } else {
        size_t kind = 0;
        for (gint32 left = roll(walk, 100); left >= kinds[kind].percent; kind++)
            left -= kinds[kind].percent;
        kinds[kind].take(walk);
    }
}

static void check_view(RlView *view) {
    const RlViewState *state = rl_view_get_state(view);
    g_assert_cmpint(state->range.from_ns, <, state->range.to_ns);
    g_assert_cmpint(rl_view_get_selected_note(view), <, (gint64)state->notes->len);
    for (guint i = 0; i < state->notes->len; i++)
        g_assert_cmpuint(g_array_index(state->notes, RlNote, i).run, <, state->n_runs);
}

static guint get_setting(const char *variable, guint usual) {
    guint64 value = usual;
    if (g_getenv(variable) &&
        !g_ascii_string_to_unsigned(g_getenv(variable), 10, 0, G_MAXUINT, &value, NULL))
        g_error("%s must be a whole number", variable);
    return (guint)value;
}

static gboolean stay_open(void) { return TRUE; }

static void close_dialogs(Driver *driver) {
    for (;;) {
        DRIVER_AWAIT(!rl_task_bar_is_busy(driver->window->task_bar));
        driver_drain();
        g_autoptr(GtkWindow) front = dup_front_window();
        if (front == GTK_WINDOW(driver->window))
            return;
        if (GTK_IS_FILE_CHOOSER(front))
            respond(GTK_FILE_CHOOSER(front), GTK_RESPONSE_CANCEL);
        else
            gtk_window_close(front);
    }
}

static void test_walk(Driver *driver) {
    const guint n_steps = get_setting("RANKLINE_WALK_STEPS", USUAL_STEPS);
    g_autoptr(GRand) rand = g_rand_new_with_seed(get_setting("RANKLINE_WALK_SEED", 1));
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_autoptr(GHashTable) uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Walk walk = {driver, rand, folder, files, uses, 0};
    for (size_t i = 0; i < N_TRACES; i++) {
        g_autofree char *name = g_path_get_basename(traces[i]);
        g_ptr_array_add(files, (gpointer)copy_trace(&walk, traces[i], name));
    }
    g_autofree char *first_folder = g_get_current_dir();
    g_assert_no_errno(g_chdir(folder->path)); /* Where the choosers start. */
    g_signal_connect(driver->window, "close-request", G_CALLBACK(stay_open), NULL);
    /* GTK 4.8 keeps a widget for good if it hides with the focus in it, and the focus is then moved
     * before the next frame. */
    driver->may_leak = TRUE;
    driver_open(driver, files->pdata[0], files->pdata[1]);
    for (; walk.step < n_steps; walk.step++) {
        g_test_message("step %u", walk.step);
        take_step(&walk);
        driver_drain();
        check_view(driver->view);
    }
    close_dialogs(driver);
    rl_view_set_runs(driver->view, NULL, NULL); /* Leaves no notes to recover. */
    g_assert_no_errno(g_chdir(first_folder));
    g_auto(GStrv) actions = dup_actions(&walk);
    g_test_message("took %u of %u actions", g_hash_table_size(uses), g_strv_length(actions));
    for (GStrv name = actions; *name && n_steps >= STEPS_TO_COVER_ALL; name++)
        if (!g_hash_table_contains(uses, *name))
            g_test_fail_printf("the walk never took the action %s", *name);
}

static void test_no_run(Driver *driver) {
    GActionGroup *group = G_ACTION_GROUP(driver->window);
    g_auto(GStrv) names = g_action_group_list_actions(group);
    for (GStrv name = names; *name; name++)
        if (!g_str_has_prefix(*name, "open") &&
            !g_action_group_get_action_parameter_type(group, *name))
            g_action_group_activate_action(group, *name, NULL);
    close_dialogs(driver);
    g_assert_false(g_action_group_get_action_enabled(group, "arrange"));
    g_assert_true(driver_shows(GTK_WIDGET(driver->window), "Sample"));
}

int main(int argc, char **argv) {
    driver_init(&argc, &argv);
    driver_add_test("/walk/no-run", test_no_run);
    driver_add_test("/walk/random", test_walk);
    return g_test_run();
}
