/* Opening a saved view, or the copy that a crash left: find its runs, load them, and show it. */
#include "app/rl-window-private.h"
#include "base/rl-text.h"
#include "formats/rl-stamp.h"

#include <glib/gi18n.h>

/* Each step owns it in turn, and a step that the user cancels frees it. */
typedef struct {
    RlWindow *window;
    RlSavedView *saved;
    RlRecovery *recovery;     /* Unless NULL, where the view came from. */
    const RlRequest *instead; /* What to open if the recovery is turned down. */
    gboolean has_moved_runs, was_given_other_run;
    RlRun *runs[RL_MAX_RUNS];
    RlAlignment *alignment;
    GError *refusal; /* Why the runs could not be aligned. */
} Opening;

static void free_opening(gpointer data) {
    Opening *opening = data;
    g_clear_pointer(&opening->saved, rl_saved_view_free);
    g_clear_pointer(&opening->recovery, rl_recovery_release);
    for (guint r = 0; r < RL_MAX_RUNS; r++)
        g_clear_pointer(&opening->runs[r], rl_run_unref);
    g_clear_pointer(&opening->alignment, rl_alignment_unref);
    g_clear_error(&opening->refusal);
    g_free(opening);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Opening, free_opening)

/* Leaves the old one empty, for its owner to free. */
static Opening *take_over(Opening *opening) {
    Opening *taken = g_memdup2(opening, sizeof *opening);
    *opening = (Opening){0};
    return taken;
}

/* Recovered notes are unsaved where they differ from those in the view's own file. */
static void adopt_recovery(RlWindow *self, Opening *opening) {
    const char *path = opening->saved->draft_of;
    g_autoptr(RlSavedView) original = path ? rl_saved_view_read(path, NULL) : NULL;
    g_autoptr(GArray) none = rl_notes_new();
    g_clear_pointer(&self->file.recovery, rl_recovery_remove);
    self->file.recovery = g_steal_pointer(&opening->recovery);
    rl_window_set_file(self, original ? path : NULL, original ? original->notes : none);
}

static void show_view(RlWindow *self, gpointer data) {
    Opening *opening = data;
    const RlSavedView *saved = opening->saved;
    g_autoptr(GError) refusal = NULL;
    if (!rl_saved_view_apply(saved, self->view, opening->runs, opening->alignment, &refusal))
        rl_window_show_toast(self, refusal->message);
    if (opening->recovery)
        adopt_recovery(self, opening);
    else
        rl_window_set_file(self, saved->path, saved->notes);
    rl_search_bar_restore(self->search_bar);
    rl_window_remember_runs(self);
    gtk_widget_grab_focus(GTK_WIDGET(self->timeline));
    if (opening->refusal)
        rl_window_show_toast(self, opening->refusal->message);
    if (opening->has_moved_runs)
        rl_window_show_toast(self, _("Save the view to keep where its runs are now"));
    for (guint i = 0; i < saved->warnings->len; i++)
        rl_window_show_toast(self, saved->warnings->pdata[i]);
    for (guint r = 0; r < RL_MAX_RUNS; r++)
        rl_window_report_cut(self, opening->runs[r]);
}

static gboolean load_runs(gpointer data, RlJob *job, GError **error) {
    Opening *opening = data;
    for (guint r = 0; r < RL_MAX_RUNS && opening->saved->run_paths[r]; r++) {
        opening->runs[r] = rl_run_load_stamped(opening->saved->run_paths[r], job, error);
        if (!opening->runs[r])
            return FALSE;
    }
    rl_saved_view_align(opening->saved, opening->runs, &opening->alignment, &opening->refusal);
    return TRUE;
}

static void on_loaded(gpointer data, const GError *error) {
    RlWindow *self = ((Opening *)data)->window;
    if (error)
        rl_window_show_error(self, _("Cannot Open the View’s Run"), error->message);
    else
        rl_window_confirm_loss(self, 0, show_view, take_over(data), free_opening);
}

static void present(RlWindow *self, AdwMessageDialog *dialog, const char *suggested,
                    GCallback on_response, Opening *opening) {
    adw_message_dialog_set_response_appearance(dialog, suggested, ADW_RESPONSE_SUGGESTED);
    adw_message_dialog_set_default_response(dialog, suggested);
    g_object_set_data_full(G_OBJECT(dialog), "opening", opening, free_opening);
    g_signal_connect_object(dialog, "response", on_response, self, 0);
    gtk_window_present(GTK_WINDOW(dialog));
}

static void find_runs(Opening *opening);

static void on_run_chosen(RlWindow *self, const char *const *paths) {
    Opening *opening = g_object_steal_data(G_OBJECT(self->chooser), "opening");
    const int run = rl_saved_view_find_missing(opening->saved);
    opening->was_given_other_run =
        run >= 0 && !rl_saved_view_relocate(opening->saved, (guint)run, paths[0]);
    opening->has_moved_runs = TRUE;
    find_runs(opening);
}

static void on_missing_answered(GObject *dialog, const char *response, RlWindow *self) {
    g_autoptr(Opening) opening = g_object_steal_data(dialog, "opening");
    if (!opening || !g_str_equal(response, "locate"))
        return;
    GtkFileChooser *chooser = rl_window_choose(self, _("Locate the Run"),
                                               GTK_FILE_CHOOSER_ACTION_OPEN, NULL, on_run_chosen);
    g_object_set_data_full(G_OBJECT(chooser), "opening", g_steal_pointer(&opening), free_opening);
}

/* Takes the opening. */
static void find_runs(Opening *opening) {
    static const RlTaskFuncs funcs = {load_runs, on_loaded, free_opening};
    RlWindow *self = opening->window;
    const int run = rl_saved_view_find_missing(opening->saved);
    if (run < 0) {
        rl_task_bar_run(self->task_bar, _("Opening the view…"), &funcs, opening);
        return;
    }
    g_autofree char *path = rl_text_dup_display(opening->saved->run_paths[run]);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *heading = g_strdup_printf(_("Where Is “%s”?"), name);
    g_autofree char *body = g_strdup_printf(
        opening->was_given_other_run
            ? _("The file you chose is the view’s other run. Choose the one that was at %s.")
            : _("The view expects this run at %s, but it has been moved or deleted."),
        path);
    AdwMessageDialog *dialog =
        ADW_MESSAGE_DIALOG(adw_message_dialog_new(GTK_WINDOW(self), heading, body));
    adw_message_dialog_add_responses(dialog, "close", _("_Cancel"), "locate", _("_Locate…"), NULL);
    present(self, dialog, "locate", G_CALLBACK(on_missing_answered), opening);
}

void rl_window_open_view(RlWindow *self, const RlRequest *request) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Opening) opening = g_new0(Opening, 1);
    opening->window = self;
    opening->saved = rl_saved_view_read(request->paths[0], &error);
    if (opening->saved && rl_saved_view_override(opening->saved, request, &error))
        find_runs(g_steal_pointer(&opening));
    else
        rl_window_show_error(self, _("Cannot Open the View"), error->message);
}

static void on_recovery_answered(GObject *dialog, const char *response, RlWindow *self) {
    g_autoptr(Opening) opening = g_object_steal_data(dialog, "opening");
    if (!opening)
        return;
    if (g_str_equal(response, "recover")) {
        find_runs(g_steal_pointer(&opening));
    } else if (g_str_equal(response, "discard")) {
        g_clear_pointer(&opening->recovery, rl_recovery_remove);
        rl_window_start(self, opening->instead);
    } else {
        rl_window_open(self, opening->instead);
    }
}

void rl_window_start(RlWindow *self, const RlRequest *request) {
    g_autoptr(Opening) opening = g_new0(Opening, 1);
    opening->window = self;
    opening->recovery = rl_recovery_claim(&opening->saved);
    opening->instead = request;
    if (!opening->recovery) {
        rl_window_open(self, request);
        return;
    }
    const RlSavedView *saved = opening->saved;
    g_autofree char *name =
        rl_window_dup_paths_title(saved->draft_of ? saved->draft_of : saved->run_paths[0],
                                  saved->draft_of ? NULL : saved->run_paths[1]);
    g_autofree char *body =
        g_strdup_printf(_("Rankline stopped before the notes on %s were saved."), name);
    AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(
        adw_message_dialog_new(GTK_WINDOW(self), _("Recover Unsaved Notes?"), body));
    adw_message_dialog_add_responses(dialog, "close", _("_Later"), "discard", _("_Discard"),
                                     "recover", _("_Recover"), NULL);
    adw_message_dialog_set_response_appearance(dialog, "discard", ADW_RESPONSE_DESTRUCTIVE);
    present(self, dialog, "recover", G_CALLBACK(on_recovery_answered), g_steal_pointer(&opening));
}
