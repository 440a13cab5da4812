/* Writing what the window shows to a file. */
#include "app/rl-actions.h"
#include "app/rl-window-private.h"
#include "base/rl-text.h"
#include "render/rl-figure-file.h"

#include <glib/gi18n.h>

typedef struct {
    RlWindow *window;
    RlViewState *state;
    char *path;
} Export;

static void free_export(gpointer data) {
    Export *export = data;
    rl_view_state_free(export->state);
    g_free(export->path);
    g_free(export);
}

static gboolean write_figure(gpointer data, RlJob *job G_GNUC_UNUSED, GError **error) {
    const Export *export = data;
    RlFigure figure = {0};
    return rl_figure_init(&figure, &RL_FIGURE_OPTIONS_INIT, error) &&
           rl_figure_export(&figure, export->state, export->path, NULL, error);
}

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

static void on_written(gpointer data, const GError *error) {
    const Export *export = data;
    rl_window_report_saved(export->window, export->path, error);
}

static void export_figure(RlWindow *self, const char *const *paths) {
    static const RlTaskFuncs funcs = {write_figure, on_written, free_export};
    const Export export = {self, rl_view_state_copy(rl_view_get_state(self->view)),
                           rl_window_dup_completed_path(paths[0], ".png")};
    rl_task_bar_run(self->task_bar, _("Drawing the figure…"), &funcs,
                    g_memdup2(&export, sizeof export));
}

static void on_export(RlWindow *self, int as_svg) {
    GtkFileChooser *chooser = rl_window_choose(self, _("Export as PNG or SVG"),
                                               GTK_FILE_CHOOSER_ACTION_SAVE, export_figure);
    g_autofree char *name = g_strconcat(_("timeline"), as_svg ? ".svg" : ".png", NULL);
    gtk_file_chooser_set_current_name(chooser, name);
}

void rl_window_add_export_actions(RlWindow *self) {
    static const RlAction actions[] = {
        {"export", on_export, FALSE, RL_NEEDS_TIMELINE},
        {"export-svg", on_export, TRUE, RL_NEEDS_TIMELINE},
    };
    rl_actions_add(self, actions, G_N_ELEMENTS(actions));
}
