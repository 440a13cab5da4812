/* Attaching metadata to a run, and saving a run as HDF5. */
#include "app/rl-actions.h"
#include "app/rl-window-private.h"
#include "formats/hdf5/rl-stored.h"
#include "formats/rl-metadata.h"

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
    adw_toast_set_button_label(toast, _("Save as HDF5…"));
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
                     attach);
}

static gboolean write_run(gpointer data, RlJob *job, GError **error) {
    const Work *work = data;
    return rl_stored_write(work->run, work->path, work->left_out, job, error);
}

static void on_run_written(gpointer data, const GError *error) {
    const Work *work = data;
    rl_window_report_saved(work->window, work->path, error);
    if (error || work->left_out->len == 0)
        return;
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < MIN(work->left_out->len, 6); i++)
        g_string_append_printf(list, "%s\n", i < 5 ? (const char *)work->left_out->pdata[i] : "…");
    rl_window_show_error(work->window, _("Some Attributes Were Left Out"), g_strchomp(list->str));
}

static void save(RlWindow *self, const char *const *paths) {
    static const RlTaskFuncs funcs = {write_run, on_run_written, free_work};
    g_autofree char *path = rl_window_dup_completed_path(paths[0], ".h5");
    start(self, _("Saving the run…"), &funcs, path);
}

static void on_save(RlWindow *self, int run) {
    self->chosen_run = (guint)run;
    g_autofree char *stem = rl_run_dup_name(rl_view_get_state(self->view)->runs[run], NULL);
    const gboolean is_hdf5 = g_str_has_suffix(stem, ".h5");
    if (strrchr(stem, '.'))
        *strrchr(stem, '.') = '\0';
    g_autofree char *name = g_strconcat(stem, is_hdf5 ? "-2" : "", ".h5", NULL);
    gtk_file_chooser_set_current_name(
        rl_window_choose(self, _("Save as HDF5"), GTK_FILE_CHOOSER_ACTION_SAVE, save), name);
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
