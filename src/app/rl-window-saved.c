/* Saving the view, and seeing to it that no note is lost unasked. */
#include "app/rl-actions.h"
#include "app/rl-window-private.h"
#include "base/rl-text.h"

#include <glib/gi18n.h>

enum { RECOVERY_DELAY_MS = 400 };

const char *rl_window_get_view_path(RlWindow *self) { return self->file.path; }

static gboolean is_unsaved(RlWindow *self) {
    return !rl_notes_equal(rl_view_get_state(self->view)->notes, self->file.saved_notes);
}

static GArray *dup_notes_of_runs(const GArray *notes, guint first, guint end) {
    GArray *part = rl_notes_new();
    for (guint i = 0; i < notes->len; i++) {
        const RlNote *note = &g_array_index(notes, RlNote, i);
        if (note->run >= first && note->run < end)
            rl_notes_add(part, note);
    }
    return part;
}

static char *dup_name(RlWindow *self) {
    if (!self->file.path)
        return rl_view_state_dup_title(rl_view_get_state(self->view));
    g_autofree char *base = g_path_get_basename(self->file.path);
    return rl_text_dup_display(base);
}

static void update_title(RlWindow *self) {
    g_autofree char *name = rl_view_get_state(self->view)->n_runs > 0 ? dup_name(self) : NULL;
    g_autofree char *marked = name ? g_strconcat(is_unsaved(self) ? "• " : "", name, NULL) : NULL;
    g_autofree char *title = name ? g_strdup_printf("%s – Rankline", marked) : g_strdup("Rankline");
    if (g_strcmp0(title, gtk_window_get_title(GTK_WINDOW(self))) != 0)
        gtk_window_set_title(GTK_WINDOW(self), title);
    adw_window_title_set_title(self->title, name ? marked : title);
}

static void write_recovery(gpointer data) {
    RlWindow *self = data;
    RlWindowFile *file = &self->file;
    file->recovery_timer = 0;
    g_autoptr(RlSavedView) saved = rl_saved_view_new_from_view(self->view);
    saved->draft_of = g_strdup(file->path);
    g_autoptr(GError) error = NULL;
    if (!file->recovery)
        file->recovery = rl_recovery_new(&error);
    if (file->recovery)
        rl_recovery_write(file->recovery, saved, &error);
    if (error && !file->recovery_has_failed) {
        g_autofree char *text =
            g_strdup_printf(_("A crash would lose the unsaved notes: %s"), error->message);
        rl_window_show_toast(self, text);
    }
    file->recovery_has_failed = error != NULL;
}

static void update(RlWindow *self) {
    update_title(self);
    g_clear_handle_id(&self->file.recovery_timer, g_source_remove);
    if (is_unsaved(self) && rl_view_get_state(self->view)->n_runs > 0)
        self->file.recovery_timer = g_timeout_add_once(RECOVERY_DELAY_MS, write_recovery, self);
    else
        g_clear_pointer(&self->file.recovery, rl_recovery_remove);
}

void rl_window_set_file(RlWindow *self, const char *path, const GArray *saved_notes) {
    g_autofree char *old_path = self->file.path;
    g_autoptr(GArray) old_notes = self->file.saved_notes;
    self->file.path = g_strdup(path);
    self->file.saved_notes = rl_notes_copy(saved_notes);
    update(self);
}

void rl_window_set_runs(RlWindow *self, RlRun *a, RlRun *b, guint n_kept) {
    g_autoptr(GArray) kept = dup_notes_of_runs(self->file.saved_notes, 0, n_kept);
    /* A title is about the runs that it was written for. */
    g_clear_pointer(&rl_view_get_figure_options(self->view)->title, g_free);
    rl_view_set_runs(self->view, a, b);
    /* With other runs it is another view, which Save must not put in place of the old one. */
    rl_window_set_file(self, NULL, kept);
}

/* What waits for the notes to be saved or given up. It lives on the dialog that is showing. */
typedef struct {
    RlProceedFunc proceed;
    gpointer data;
    GDestroyNotify free_data;
} Pending;

static void free_pending(Pending *pending) {
    if (pending->free_data)
        pending->free_data(pending->data);
    g_free(pending);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pending, free_pending)

static gboolean save_to(RlWindow *self, const char *path) {
    if (rl_view_get_state(self->view)->n_runs == 0)
        return FALSE;
    g_autoptr(RlSavedView) saved = rl_saved_view_new_from_view(self->view);
    g_autoptr(GError) error = NULL;
    const gboolean ok = rl_saved_view_write(saved, path, &error);
    rl_window_report_saved(self, path, error);
    if (ok) {
        rl_window_set_file(self, path, saved->notes);
        rl_window_remember_runs(self);
    }
    return ok;
}

static void on_path_chosen(RlWindow *self, const char *const *paths) {
    g_autoptr(Pending) pending = g_object_steal_data(G_OBJECT(self->chooser), "pending");
    g_autofree char *path = rl_window_dup_completed_path(paths[0], RL_VIEW_SUFFIX);
    if (save_to(self, path) && pending)
        pending->proceed(self, pending->data);
}

/* Takes what is pending, which may be NULL. */
static void save_as(RlWindow *self, Pending *pending) {
    GtkFileChooser *chooser = rl_window_choose(
        self, _("Save View As"), GTK_FILE_CHOOSER_ACTION_SAVE, self->file.path, on_path_chosen);
    g_object_set_data_full(G_OBJECT(chooser), "pending", pending, (GDestroyNotify)free_pending);
    g_autofree char *name = self->file.path
                                ? dup_name(self)
                                : g_strconcat(C_("file name", "view"), RL_VIEW_SUFFIX, NULL);
    gtk_file_chooser_set_current_name(chooser, name);
}

static void on_save(RlWindow *self, int asks_name) {
    if (asks_name || !self->file.path)
        save_as(self, NULL);
    else
        save_to(self, self->file.path);
}

static void on_loss_answered(GObject *dialog, const char *response, RlWindow *self) {
    g_autoptr(Pending) pending = g_object_steal_data(dialog, "pending");
    const gboolean saves = g_str_equal(response, "save");
    if (!pending || !self->view)
        return;
    if (saves && !self->file.path)
        save_as(self, g_steal_pointer(&pending));
    else if (saves ? save_to(self, self->file.path) : g_str_equal(response, "discard"))
        pending->proceed(self, pending->data);
}

static void ask_about_loss(RlWindow *self, guint n_kept, Pending *pending) {
    g_autofree char *name =
        n_kept > 0 ? rl_view_state_dup_run_name(rl_view_get_state(self->view), 1) : dup_name(self);
    g_autofree char *body = g_strdup_printf(
        _("The notes on %s have changed. The changes are lost unless you save the view."), name);
    AdwMessageDialog *dialog =
        ADW_MESSAGE_DIALOG(adw_message_dialog_new(GTK_WINDOW(self), _("Save the Notes?"), body));
    adw_message_dialog_add_responses(dialog, "close", _("_Cancel"), "discard", _("_Discard"),
                                     "save", self->file.path ? _("_Save") : _("_Save…"), NULL);
    adw_message_dialog_set_response_appearance(dialog, "discard", ADW_RESPONSE_DESTRUCTIVE);
    adw_message_dialog_set_response_appearance(dialog, "save", ADW_RESPONSE_SUGGESTED);
    adw_message_dialog_set_default_response(dialog, "save");
    g_object_set_data_full(G_OBJECT(dialog), "pending", pending, (GDestroyNotify)free_pending);
    g_signal_connect_object(dialog, "response", G_CALLBACK(on_loss_answered), self, 0);
    gtk_window_present(GTK_WINDOW(dialog));
}

void rl_window_confirm_loss(RlWindow *self, guint n_kept, RlProceedFunc proceed, gpointer data,
                            GDestroyNotify free_data) {
    g_autoptr(Pending) pending = g_memdup2(&(Pending){proceed, data, free_data}, sizeof(Pending));
    g_autoptr(GArray) now =
        dup_notes_of_runs(rl_view_get_state(self->view)->notes, n_kept, RL_MAX_RUNS);
    g_autoptr(GArray) saved = dup_notes_of_runs(self->file.saved_notes, n_kept, RL_MAX_RUNS);
    if (rl_notes_equal(now, saved) || rl_view_get_state(self->view)->n_runs <= n_kept)
        proceed(self, data);
    else
        ask_about_loss(self, n_kept, g_steal_pointer(&pending));
}

static void close_anyway(RlWindow *self, gpointer data G_GNUC_UNUSED) {
    rl_window_set_file(self, self->file.path, rl_view_get_state(self->view)->notes);
    gtk_window_close(GTK_WINDOW(self));
}

static gboolean on_close_request(RlWindow *self) {
    if (!is_unsaved(self) || rl_view_get_state(self->view)->n_runs == 0)
        return FALSE;
    rl_window_confirm_loss(self, 0, close_anyway, NULL, NULL);
    return TRUE;
}

static void on_view_changed(RlWindow *self, guint changes) {
    if (changes & RL_VIEW_NOTES)
        update(self);
}

void rl_window_add_saved_actions(RlWindow *self) {
    static const RlAction actions[] = {
        {"save-view", on_save, FALSE, RL_NEEDS_RUN},
        {"save-view-as", on_save, TRUE, RL_NEEDS_RUN},
    };
    rl_actions_add(self, actions, G_N_ELEMENTS(actions));
    self->file.saved_notes = rl_notes_new();
    g_signal_connect_swapped(self->view, "changed", G_CALLBACK(on_view_changed), self);
    g_signal_connect(self, "close-request", G_CALLBACK(on_close_request), NULL);
}

void rl_window_file_clear(RlWindowFile *file) {
    g_clear_handle_id(&file->recovery_timer, g_source_remove);
    g_clear_pointer(&file->recovery, rl_recovery_release);
    g_clear_pointer(&file->saved_notes, g_array_unref);
    g_clear_pointer(&file->path, g_free);
}
