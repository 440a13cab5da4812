/* Writing what the window shows to a file. */
#include "app/rl-actions.h"
#include "app/rl-window-private.h"
#include "base/rl-text.h"
#include "render/rl-figure.h"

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
    return rl_figure_parse_size(&figure, NULL, NULL, error) &&
           rl_figure_export(&figure, export->state, export->path, error);
}

static void on_written(gpointer data, const GError *error) {
    const Export *export = data;
    g_autofree char *base = g_path_get_basename(export->path);
    g_autofree char *name = rl_text_dup_display(base);
    g_autofree char *text = g_strdup_printf(_("Saved %s"), name);
    if (error)
        rl_window_show_error(export->window, _("Cannot Save the File"), error->message);
    else
        rl_window_show_toast(export->window, text);
}

static void export_figure(RlWindow *self, const char *const *paths) {
    static const RlTaskFuncs funcs = {write_figure, on_written, free_export};
    /* A name with no suffix gets one, unless that would replace a file unasked. */
    g_autofree char *base = g_path_get_basename(paths[0]);
    g_autofree char *completed = g_strconcat(paths[0], ".png", NULL);
    const gboolean completes = !strchr(base, '.') && !g_file_test(completed, G_FILE_TEST_EXISTS);
    const Export export = {self, rl_view_state_copy(rl_view_get_state(self->view)),
                           g_strdup(completes ? completed : paths[0])};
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
        {"export", on_export, FALSE, RL_NEEDS_RUN},
        {"export-svg", on_export, TRUE, RL_NEEDS_RUN},
    };
    rl_actions_add(self, actions, G_N_ELEMENTS(actions));
}
