/* Opening runs and views: from the command line, a chooser or a drop. */
#include "app/rl-actions.h"
#include "app/rl-window-private.h"
#include "base/rl-paths.h"

#include <glib/gi18n.h>

static void free_request(gpointer data) {
    RlRequest *request = data;
    g_clear_pointer(&request->filter, rl_filter_unref);
    g_clear_pointer(&request->notes, g_array_unref);
    g_free(request);
}

static RlRequest *dup_request(const RlRequest *request) {
    const RlRequest copy = {{NULL},
                            request->filter ? rl_filter_ref(request->filter) : NULL,
                            request->range,
                            request->notes ? g_array_ref(request->notes) : NULL};
    return g_memdup2(&copy, sizeof copy);
}

/* Loaded runs that wait for an answer about unsaved notes. */
typedef struct {
    RlLoaded loaded;
    guint n_kept;
    RlRequest *request; /* May be NULL. */
} Arrival;

static void free_arrival(gpointer data) {
    Arrival *arrival = data;
    for (guint r = 0; r < RL_MAX_RUNS; r++)
        g_clear_pointer(&arrival->loaded.runs[r], rl_run_unref);
    g_clear_pointer(&arrival->request, free_request);
    g_free(arrival);
}

static void show_arrival(RlWindow *self, gpointer data) {
    const Arrival *arrival = data;
    rl_window_set_runs(self, arrival->loaded.runs[0], arrival->loaded.runs[1], arrival->n_kept);
    rl_window_remember_runs(self);
    if (arrival->loaded.attributes_differ)
        gtk_stack_set_visible_child_name(self->side_stack, "attributes");
    g_autoptr(GError) refusal = NULL;
    if (arrival->request && !rl_request_apply(arrival->request, self->view, &refusal))
        rl_window_show_toast(self, refusal->message);
    /* Notes from a command line can be had again from it. */
    if (arrival->request && arrival->request->notes)
        rl_window_set_file(self, NULL, arrival->request->notes);
    gtk_widget_grab_focus(GTK_WIDGET(self->timeline));
}

/* The question comes after the load, so that it covers notes written meanwhile, and so that a file
 * that cannot be opened costs nothing. The request may be NULL. */
static void show_runs(RlWindow *self, const RlLoaded *loaded, gpointer request) {
    const Arrival arrival = {*loaded, loaded->runs[0] == rl_view_get_state(self->view)->runs[0],
                             request ? dup_request(request) : NULL};
    for (guint r = 0; r < RL_MAX_RUNS && loaded->runs[r]; r++)
        rl_run_ref(loaded->runs[r]);
    rl_window_confirm_loss(self, arrival.n_kept, show_arrival, g_memdup2(&arrival, sizeof arrival),
                           free_arrival);
}

static gboolean is_one_view(const char *const *paths) {
    return !paths[1] && rl_saved_view_recognize(paths[0]);
}

void rl_window_refuse_many_files(RlWindow *self) {
    rl_window_show_error(self, _("Too Many Files"),
                         _("Choose one run, or two to compare. For the per-rank files of one "
                           "run, choose any one of them."));
}

void rl_window_open(RlWindow *self, const RlRequest *request) {
    if (!request->paths[0])
        return;
    if (is_one_view(request->paths))
        rl_window_open_view(self, request);
    else
        rl_window_load(self, NULL, request->paths, show_runs, dup_request(request), free_request);
}

static void open_paths(RlWindow *self, const char *const *paths) {
    if (paths[1] && paths[2])
        rl_window_refuse_many_files(self);
    else if (is_one_view(paths))
        rl_window_open_view(self, &(RlRequest){.paths = {paths[0]}, .range = RL_RANGE_ALL});
    else
        rl_window_load(self, NULL, paths, show_runs, NULL, NULL);
}

static void compare_with(RlWindow *self, const char *const *paths) {
    RlRun *a = rl_view_get_state(self->view)->runs[0];
    rl_window_load(self, a, (const char *const[]){a ? NULL : paths[0], a ? paths[0] : NULL},
                   show_runs, NULL, NULL);
}

/* NULL, after saying so, if a file is not on this machine. */
static GStrv dup_paths(RlWindow *self, const GSList *files) {
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    for (const GSList *file = files; file; file = file->next) {
        if (!g_file_peek_path(file->data)) {
            rl_window_show_error(self, _("Not a Local File"), _("Copy it to this computer first."));
            return NULL;
        }
        g_strv_builder_add(paths, g_file_peek_path(file->data));
    }
    return files ? g_strv_builder_end(paths) : NULL;
}

static void on_response(GtkFileChooser *chooser, int response, RlWindow *self) {
    g_autoptr(GListModel) model = gtk_file_chooser_get_files(chooser);
    g_autoslist(GFile) files = NULL;
    for (guint i = g_list_model_get_n_items(model); response == GTK_RESPONSE_ACCEPT && i-- > 0;)
        files = g_slist_prepend(files, g_list_model_get_item(model, i));
    g_auto(GStrv) paths = dup_paths(self, files);
    if (paths)
        (*(RlChosenFunc *)g_object_get_data(G_OBJECT(chooser), "on-chosen"))(
            self, (const char *const *)paths);
}

static gboolean show_chooser(gpointer chooser) {
    gtk_native_dialog_show(chooser);
    return G_SOURCE_REMOVE;
}

GtkFileChooser *rl_window_choose(RlWindow *self, const char *title, GtkFileChooserAction action,
                                 const char *beside, RlChosenFunc on_chosen) {
    g_clear_object(&self->chooser);
    self->chooser = gtk_file_chooser_native_new(title, GTK_WINDOW(self), action, NULL, NULL);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(self->chooser), TRUE);
    g_object_set_data_full(G_OBJECT(self->chooser), "on-chosen",
                           g_memdup2(&on_chosen, sizeof on_chosen), g_free);
    g_signal_connect_object(self->chooser, "response", G_CALLBACK(on_response), self, 0);
    const RlRun *run = rl_view_get_state(self->view)->runs[0];
    if (!beside && run && action != GTK_FILE_CHOOSER_ACTION_SAVE)
        beside = run->path;
    g_autofree char *path = beside ? g_path_get_dirname(beside) : g_get_current_dir();
    g_autoptr(GFile) folder = g_file_new_for_path(path);
    gtk_file_chooser_set_current_folder(GTK_FILE_CHOOSER(self->chooser), folder, NULL);
    g_idle_add_full(G_PRIORITY_DEFAULT, show_chooser, g_object_ref(self->chooser), g_object_unref);
    return GTK_FILE_CHOOSER(self->chooser);
}

static void on_open(RlWindow *self, int action) {
    GtkFileChooser *chooser = rl_window_choose(self,
                                               action == GTK_FILE_CHOOSER_ACTION_OPEN
                                                   ? _("Open One or Two Runs, or a View")
                                                   : _("Open a Folder of Per-Rank Files"),
                                               action, NULL, open_paths);
    gtk_file_chooser_set_select_multiple(chooser, action == GTK_FILE_CHOOSER_ACTION_OPEN);
}

static void on_compare(RlWindow *self, int unused G_GNUC_UNUSED) {
    rl_window_choose(self, _("Compare With"), GTK_FILE_CHOOSER_ACTION_OPEN, NULL, compare_with);
}

static void on_open_sample(RlWindow *self, int unused G_GNUC_UNUSED) {
    g_auto(GStrv) paths = rl_paths_dup_samples();
    open_paths(self, (const char *const *)paths);
}

static void keep_runs(RlWindow *self, gpointer count) {
    const guint n_runs = GPOINTER_TO_UINT(count);
    rl_window_set_runs(self, n_runs > 0 ? rl_view_get_state(self->view)->runs[0] : NULL, NULL,
                       n_runs);
}

static void on_keep_runs(RlWindow *self, int n_runs) {
    rl_window_confirm_loss(self, (guint)n_runs, keep_runs, GINT_TO_POINTER(n_runs), NULL);
}

/* One run dropped on one open run is compared with it. */
static gboolean on_drop(RlWindow *self, const GValue *value) {
    g_auto(GStrv) paths = dup_paths(self, g_value_get_boxed(value));
    const gboolean compares = paths && !paths[1] && rl_view_get_state(self->view)->n_runs == 1 &&
                              !rl_saved_view_recognize(paths[0]);
    if (paths)
        (compares ? compare_with : open_paths)(self, (const char *const *)paths);
    return paths != NULL;
}

void rl_window_add_file_actions(RlWindow *self) {
    static const RlAction actions[] = {
        {"open", on_open, GTK_FILE_CHOOSER_ACTION_OPEN, RL_NEEDS_NOTHING},
        {"open-folder", on_open, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, RL_NEEDS_NOTHING},
        {"open-sample", on_open_sample, 0, RL_NEEDS_NOTHING},
        {"compare", on_compare, 0, RL_NEEDS_RUN},
        {"close-second", on_keep_runs, 1, RL_NEEDS_TWO_RUNS},
        {"close-runs", on_keep_runs, 0, RL_NEEDS_RUN},
    };
    rl_actions_add(self, actions, G_N_ELEMENTS(actions));
    GtkDropTarget *target = gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);
    g_signal_connect_swapped(target, "drop", G_CALLBACK(on_drop), self);
    gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(target));
}
