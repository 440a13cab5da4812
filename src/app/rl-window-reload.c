/* Runs that change on disk while they are open. They are polled, because a file monitor misses what
 * a cluster's other nodes write, and loses a folder that is made anew. */
#include "app/rl-actions.h"
#include "app/rl-background.h"
#include "app/rl-window-private.h"
#include "formats/rl-mapping.h"
#include "formats/rl-stamp.h"

#include <glib/gi18n.h>

/* On a slow file system, the pause is so many times as long as the look took. */
enum { PAUSE_MS = 500, PAUSE_PER_LOOK = 50 };

typedef struct {
    GWeakRef window;
    RlViewState *state;
    gboolean is_changed[RL_MAX_RUNS], is_lost[RL_MAX_RUNS];
    gint64 cost_ms;
} Look;

static void on_reloaded(RlWindow *self, const RlLoaded *loaded, gpointer data) {
    const RlViewState *before = data, *state = rl_view_get_state(self->view);
    RlRun *runs[RL_MAX_RUNS] = {state->runs[0], state->runs[1]};
    /* The runs may have been swapped or closed meanwhile. */
    for (guint r = 0; r < state->n_runs; r++)
        for (guint old = 0; old < before->n_runs; old++)
            if (state->runs[r] == before->runs[old])
                runs[r] = loaded->runs[old];
    if (memcmp(runs, state->runs, sizeof runs) != 0)
        rl_view_replace_runs(self->view, runs[0], runs[1]);
}

static void on_reload(RlWindow *self, int unused G_GNUC_UNUSED) {
    RlViewState *state = rl_view_state_copy(rl_view_get_state(self->view));
    const char *const paths[] = {state->runs[0]->path,
                                 state->runs[1] ? state->runs[1]->path : NULL};
    rl_window_load(self, NULL, paths, on_reloaded, state, (GDestroyNotify)rl_view_state_free);
}

static void look_at_files(GTask *task, gpointer source G_GNUC_UNUSED, gpointer data,
                          GCancellable *cancellable G_GNUC_UNUSED) {
    Look *look = data;
    const gint64 start_us = g_get_monotonic_time();
    for (guint r = 0; r < look->state->n_runs; r++) {
        const RlRun *run = look->state->runs[r];
        const uint64_t stamp = run->stamp ? rl_stamp_take(run->path) : 0;
        look->is_changed[r] = stamp != 0 && stamp != run->stamp;
        look->is_lost[r] = !rl_mapping_check_run(run, NULL);
    }
    look->cost_ms = (g_get_monotonic_time() - start_us) / G_TIME_SPAN_MILLISECOND;
    g_task_return_boolean(task, TRUE);
}

/* NULL if there is nothing to offer. */
static char *dup_offer(const Look *look) {
    const gboolean is_lost = look->is_lost[0] || look->is_lost[1];
    const gboolean *is_stale = is_lost ? look->is_lost : look->is_changed;
    if (!is_stale[0] && !is_stale[1])
        return NULL;
    if (is_stale[0] && is_stale[1])
        return g_strdup(is_lost ? _("Both runs were overwritten, and cannot be shown until they "
                                    "are reloaded.")
                                : _("Both runs have changed on disk."));
    g_autofree char *name = rl_view_state_dup_run_name(look->state, is_stale[0] ? 0 : 1);
    return g_strdup_printf(is_lost ? _("%s was overwritten, and cannot be shown until it is "
                                       "reloaded.")
                                   : _("%s has changed on disk."),
                           name);
}

static void start_look(gpointer data);

static void look_after(RlWindow *self, gint64 pause_ms) {
    g_clear_handle_id(&self->look_timer, g_source_remove);
    if (rl_view_get_state(self->view)->n_runs > 0 && !self->is_looking)
        self->look_timer = g_timeout_add_once((guint)pause_ms, start_look, self);
}

static void on_looked(GObject *source G_GNUC_UNUSED, GAsyncResult *result G_GNUC_UNUSED,
                      gpointer data) {
    g_autofree Look *look = data;
    g_autoptr(RlViewState) state = look->state;
    g_autoptr(RlWindow) self = g_weak_ref_get(&look->window);
    g_weak_ref_clear(&look->window);
    if (!self || !self->view)
        return;
    self->is_looking = FALSE;
    if (memcmp(state->runs, rl_view_get_state(self->view)->runs, sizeof state->runs) != 0) {
        look_after(self, 0);
        return;
    }
    g_autofree char *offer = dup_offer(look);
    if (offer && !g_str_equal(offer, gtk_label_get_text(self->stale_label)))
        gtk_label_set_text(self->stale_label, offer);
    gtk_widget_set_visible(self->stale_bar, offer != NULL);
    look_after(self, CLAMP(look->cost_ms * PAUSE_PER_LOOK, PAUSE_MS, 30 * 1000));
}

static void start_look(gpointer data) {
    RlWindow *self = data;
    self->look_timer = 0;
    self->is_looking = TRUE;
    Look *look = g_new0(Look, 1);
    g_weak_ref_init(&look->window, self);
    look->state = rl_view_state_copy(rl_view_get_state(self->view));
    g_autoptr(GTask) task = g_task_new(NULL, NULL, on_looked, look);
    g_task_set_task_data(task, look, NULL);
    rl_background_run(task, look_at_files);
}

static void on_view_changed(RlWindow *self, guint changes) {
    if (!(changes & RL_VIEW_RUNS))
        return;
    gtk_widget_hide(self->stale_bar);
    look_after(self, 0);
}

void rl_window_add_reload_actions(RlWindow *self) {
    static const RlAction reload = {"reload", on_reload, 0, RL_NEEDS_RUN};
    rl_actions_add(self, &reload, 1);
    g_signal_connect_swapped(self->view, "changed", G_CALLBACK(on_view_changed), self);
}
