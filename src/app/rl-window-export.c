/* Writing what the window shows to a file. */
#include "app/rl-actions.h"
#include "app/rl-export-dialog.h"
#include "app/rl-window-private.h"
#include "base/rl-text.h"

#include <glib/gi18n.h>

void rl_window_report_saved(RlWindow *self, const char *path, const GError *error) {
    g_autofree char *base = g_path_get_basename(path);
    g_autofree char *name = rl_text_dup_display(base);
    g_autofree char *text = g_strdup_printf(_("Saved %s"), name);
    if (error)
        rl_window_show_error(self, _("Cannot Save the File"), error->message);
    else
        rl_window_show_toast(self, text);
}

char *rl_window_dup_completed_path(const char *path, const char *suffix) {
    g_autofree char *base = g_path_get_basename(path);
    g_autofree char *completed = g_strconcat(path, suffix, NULL);
    return g_strdup(!strchr(base, '.') && !g_file_test(completed, G_FILE_TEST_EXISTS) ? completed
                                                                                      : path);
}

/* The title names the view's file. */
static void on_title_changed(RlWindow *self, GParamSpec *pspec G_GNUC_UNUSED, GObject *dialog) {
    g_object_set(dialog, "view-path", rl_window_get_view_path(self), NULL);
}

static void on_export(RlWindow *self, int unused G_GNUC_UNUSED) {
    RlExportDialog *dialog = rl_export_dialog_new(self, rl_window_get_view_path(self));
    g_signal_connect_object(self, "notify::title", G_CALLBACK(on_title_changed), dialog, 0);
    gtk_window_present(GTK_WINDOW(dialog));
}

void rl_window_add_export_actions(RlWindow *self) {
    static const RlAction actions[] = {{"export", on_export, 0, RL_NEEDS_TIMELINE}};
    rl_actions_add(self, actions, G_N_ELEMENTS(actions));
}
