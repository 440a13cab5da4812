/* Attaching metadata to a run, and saving a run as HDF5 or Chrome JSON. */
#include "app/rl-actions.h"
#include "app/rl-window-private.h"
#include "base/rl-error.h"
#include "formats/rl-mapping.h"
#include "formats/rl-metadata.h"
#include "formats/rl-output.h"
#include "formats/rl-save.h"

#include <glib/gi18n.h>

typedef struct {
    RlWindow *window;
    guint index;
    RlRun *run;
    char *path;
    RlAttributes *attached;
    RlRun *result;
    GPtrArray *left_out;
} Work;

static void free_work(gpointer data) {
    Work *work = data;
    rl_run_unref(work->run);
    g_free(work->path);
    rl_attributes_unref(work->attached);
    g_clear_pointer(&work->result, rl_run_unref);
    g_ptr_array_unref(work->left_out);
    g_free(work);
}

static void start(RlWindow *self, const char *title, const RlTaskFuncs *funcs, const char *path) {
    RlRun *run = rl_view_get_state(self->view)->runs[self->chosen_run];
    if (!run)
        return;
    const Work work = {self,
                       self->chosen_run,
                       rl_run_ref(run),
                       g_strdup(path),
                       rl_attributes_new(),
                       NULL,
                       g_ptr_array_new_with_free_func(g_free)};
    rl_task_bar_run(self->task_bar, title, funcs, g_memdup2(&work, sizeof work));
}

static gboolean read_metadata(gpointer data, RlJob *job, GError **error) {
    Work *work = data;
    if (!rl_metadata_add_file(work->attached, work->path, job, error))
        return FALSE;
    rl_attributes_seal(work->attached);
    work->result = rl_metadata_attach(work->run, work->attached);
    return TRUE;
}

static void on_metadata_read(gpointer data, const GError *error) {
    const Work *work = data;
    RlWindow *self = work->window;
    const size_t count = rl_attributes_get_count(work->attached);
    if (error || count == 0) {
        rl_window_show_error(self, _("Cannot Attach the Metadata"),
                             error ? error->message : _("The file has no attributes."));
        return;
    }
    if (rl_view_get_state(self->view)->runs[work->index] != work->run)
        return;
    rl_view_replace_run(self->view, work->index, work->result);
    rl_window_show_side_page(self, "attributes");
    AdwToast *toast =
        adw_toast_new_format(ngettext("Attached %zu attribute; save the run to keep it",
                                      "Attached %zu attributes; save the run to keep them", count),
                             count);
    adw_toast_set_button_label(toast, _("Save Run As…"));
    adw_toast_set_action_name(toast, rl_view_get_state(self->view)->n_runs == 1 ? "win.save"
                                     : work->index == 0                         ? "win.save-a"
                                                                                : "win.save-b");
    adw_toast_set_timeout(toast, 10);
    adw_toast_overlay_add_toast(self->toasts, toast);
}

static void attach(RlWindow *self, const char *const *paths) {
    static const RlTaskFuncs funcs = {read_metadata, on_metadata_read, free_work};
    start(self, _("Reading the metadata…"), &funcs, paths[0]);
}

static void on_attach(RlWindow *self, int run) {
    self->chosen_run = (guint)run;
    rl_window_choose(self, _("Attach the Attributes of an HDF5 File"), GTK_FILE_CHOOSER_ACTION_OPEN,
                     NULL, attach);
}

static gboolean write_run(gpointer data, RlJob *job, GError **error) {
    const Work *work = data;
    return rl_mapping_check_run(work->run, error) &&
           rl_run_save(work->run, work->path, work->left_out, job, error) &&
           rl_mapping_check_run(work->run, error);
}

static void on_run_written(gpointer data, const GError *error) {
    const Work *work = data;
    rl_window_report_saved(work->window, work->path, error);
    if (error || work->left_out->len == 0)
        return;
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < MIN(work->left_out->len, 6); i++)
        g_string_append_printf(list, "%s\n", i < 5 ? (const char *)work->left_out->pdata[i] : "…");
    rl_window_show_error(work->window, _("Not Everything Was Saved"), g_strchomp(list->str));
}

/* The suffixes of a format, of which the first completes a name that has none. */
static void add_filter(GtkFileChooser *chooser, const char *name, const char *const *suffixes) {
    g_autoptr(GtkFileFilter) filter = gtk_file_filter_new();
    gtk_file_filter_set_name(filter, name);
    g_object_set_data(G_OBJECT(filter), "suffix", (gpointer)*suffixes);
    for (; *suffixes; suffixes++)
        gtk_file_filter_add_suffix(filter, *suffixes + 1);
    gtk_file_chooser_add_filter(chooser, filter);
}

static const char *get_suffix(GtkFileChooser *chooser) {
    GtkFileFilter *filter = gtk_file_chooser_get_filter(chooser);
    const char *suffix = filter ? g_object_get_data(G_OBJECT(filter), "suffix") : NULL;
    return suffix ? suffix : ".h5";
}

static void remove_suffix(char *name) {
    if (rl_output_has_suffix(name, ".gz"))
        *strrchr(name, '.') = '\0';
    if (strrchr(name, '.'))
        *strrchr(name, '.') = '\0';
}

/* A native chooser does not tell when its filter changes, so the name that was offered may still
 * end in .h5 when JSON is asked for. The chooser has not asked about replacing the new name. */
static void save(RlWindow *self, const char *const *paths) {
    static const RlTaskFuncs funcs = {write_run, on_run_written, free_work};
    const char *suffix = get_suffix(GTK_FILE_CHOOSER(self->chooser));
    g_autofree char *path = rl_window_dup_completed_path(paths[0], suffix);
    if (!g_str_equal(suffix, ".h5") && rl_output_has_suffix(path, ".h5")) {
        g_autofree char *stem = g_steal_pointer(&path);
        remove_suffix(stem);
        path = g_strconcat(stem, suffix, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS)) {
            g_autoptr(GError) error =
                g_error_new_literal(RL_ERROR, RL_ERROR_OUTPUT,
                                    _("is there already; to replace it, choose it by that name"));
            rl_error_prefix_path(&error, path);
            rl_window_report_saved(self, path, error);
            return;
        }
    }
    start(self, _("Saving the run…"), &funcs, path);
}

static void on_save(RlWindow *self, int run) {
    self->chosen_run = (guint)run;
    g_autofree char *stem = rl_run_dup_name(rl_view_get_state(self->view)->runs[run], NULL);
    const gboolean is_hdf5 = g_str_has_suffix(stem, ".h5");
    remove_suffix(stem);
    g_autofree char *name = g_strconcat(stem, is_hdf5 ? "-2" : "", ".h5", NULL);
    GtkFileChooser *chooser =
        rl_window_choose(self, _("Save Run As"), GTK_FILE_CHOOSER_ACTION_SAVE, NULL, save);
    add_filter(chooser, _("Indexed HDF5 (.h5)"), (const char *const[]){".h5", ".hdf5", NULL});
    add_filter(chooser, _("Chrome JSON, for Perfetto (.json, .json.gz)"),
               (const char *const[]){".json", ".json.gz", NULL});
    gtk_file_chooser_set_current_name(chooser, name);
}

void rl_window_add_store_actions(RlWindow *self) {
    static const RlAction actions[] = {
        {"attach", on_attach, 0, RL_NEEDS_ONLY_RUN},
        {"attach-a", on_attach, 0, RL_NEEDS_TWO_RUNS},
        {"attach-b", on_attach, 1, RL_NEEDS_TWO_RUNS},
        {"save", on_save, 0, RL_NEEDS_ONLY_RUN},
        {"save-a", on_save, 0, RL_NEEDS_TWO_RUNS},
        {"save-b", on_save, 1, RL_NEEDS_TWO_RUNS},
    };
    rl_actions_add(self, actions, G_N_ELEMENTS(actions));
}
