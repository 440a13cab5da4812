/* Runs that change on disk while they are open. */
#include "app/rl-actions.h"
#include "app/rl-window-private.h"
#include "base/rl-text.h"

#include <glib/gi18n.h>

static void on_reloaded(RlWindow *self, const RlLoaded *loaded, gpointer data) {
    const RlViewState *before = data;
    for (guint r = 0; r < before->n_runs; r++)
        if (rl_view_get_state(self->view)->runs[r] == before->runs[r])
            rl_view_replace_run(self->view, r, loaded->runs[r]);
}

static void on_reload(RlWindow *self, int unused G_GNUC_UNUSED) {
    RlViewState *state = rl_view_state_copy(rl_view_get_state(self->view));
    const char *const paths[] = {state->runs[0]->path,
                                 state->runs[1] ? state->runs[1]->path : NULL};
    rl_window_load(self, NULL, paths, on_reloaded, state, (GDestroyNotify)rl_view_state_free);
}

static void on_file_changed(RlWindow *self, GFile *file, GFile *other G_GNUC_UNUSED,
                            GFileMonitorEvent event) {
    if (event != G_FILE_MONITOR_EVENT_CHANGES_DONE_HINT)
        return;
    g_autofree char *base = g_file_get_basename(file);
    g_autofree char *name = rl_text_dup_display(base);
    g_autofree char *text = g_strdup_printf(_("%s has changed on disk."), name);
    gtk_label_set_text(self->stale_label, text);
    gtk_widget_show(self->stale_bar);
}

static void watch_runs(RlWindow *self, guint changes) {
    if (!(changes & RL_VIEW_RUNS))
        return;
    const RlViewState *state = rl_view_get_state(self->view);
    gtk_widget_hide(self->stale_bar);
    for (guint r = 0; r < RL_MAX_RUNS; r++) {
        g_autoptr(GFile) file = r < state->n_runs && state->runs[r]->path
                                    ? g_file_new_for_path(state->runs[r]->path)
                                    : NULL;
        g_clear_object(&self->monitors[r]);
        self->monitors[r] = file ? g_file_monitor(file, G_FILE_MONITOR_NONE, NULL, NULL) : NULL;
        if (self->monitors[r])
            g_signal_connect_object(self->monitors[r], "changed", G_CALLBACK(on_file_changed), self,
                                    G_CONNECT_SWAPPED);
    }
}

void rl_window_add_reload_actions(RlWindow *self) {
    static const RlAction reload = {"reload", on_reload, 0, RL_NEEDS_RUN};
    rl_actions_add(self, &reload, 1);
    g_signal_connect_swapped(self->view, "changed", G_CALLBACK(watch_runs), self);
}
