/* Loading runs behind the task bar. */
#include "analysis/rl-stats.h"
#include "app/rl-shared.h"
#include "app/rl-window-private.h"
#include "base/rl-text.h"
#include "formats/rl-stamp.h"

#include <glib/gi18n.h>

typedef struct {
    RlWindow *window;
    char *paths[RL_MAX_RUNS];
    RlLoaded loaded;
    RlLoadedFunc on_loaded;
    gpointer data;
    GDestroyNotify free_data;
    GObject *diff_hold;
} Load;

static void free_load(gpointer data) {
    Load *load = data;
    for (guint r = 0; r < RL_MAX_RUNS; r++) {
        g_free(load->paths[r]);
        g_clear_pointer(&load->loaded.runs[r], rl_run_unref);
    }
    if (load->free_data)
        load->free_data(load->data);
    g_clear_object(&load->diff_hold);
    g_free(load);
}

static gboolean load_runs(gpointer data, RlJob *job, GError **error) {
    Load *load = data;
    RlRun **runs = load->loaded.runs;
    for (guint r = 0; r < RL_MAX_RUNS; r++) {
        if (!load->paths[r])
            continue;
        runs[r] = rl_run_load_stamped(load->paths[r], job, error);
        if (!runs[r])
            return FALSE;
        rl_stats_get_totals(runs[r]); /* The main thread will need them for the colours. */
    }
    g_autoptr(RlAttributeDiff) diff =
        runs[1] ? rl_shared_dup_attribute_diff(runs[0]->attributes, runs[1]->attributes,
                                               job->cancellable, &load->diff_hold)
                : NULL;
    load->loaded.attributes_differ = diff && rl_attribute_diff_get_counts(diff)->n_different > 0;
    return TRUE;
}

/* Clock skew is common and has its button; missing data must not go unnoticed. */
void rl_window_report_cut(RlWindow *self, const RlRun *run) {
    if (!run || !run->is_cut || run->warnings->len == 0)
        return;
    g_autofree char *name = rl_run_dup_name(run, NULL);
    g_autofree char *text = g_strdup_printf("%s: %s", name, (const char *)run->warnings->pdata[0]);
    rl_window_show_toast(self, text);
}

static void on_view_changed(RlView *view, guint changes, gpointer hold) {
    if (changes & RL_VIEW_RUNS)
        g_signal_handlers_disconnect_by_func(view, on_view_changed, hold);
}

static void drop_hold(gpointer hold, GClosure *closure G_GNUC_UNUSED) { g_object_unref(hold); }

static void on_done(gpointer data, const GError *error) {
    const Load *load = data;
    if (error) {
        rl_window_show_error(load->window, _("Cannot Open the Run"), error->message);
        return;
    }
    load->on_loaded(load->window, &load->loaded, load->data);
    /* The panes find the diff of the attributes ready, until the runs change again. */
    if (load->diff_hold)
        g_signal_connect_data(load->window->view, "changed", G_CALLBACK(on_view_changed),
                              g_object_ref(load->diff_hold), drop_hold, G_CONNECT_DEFAULT);
    for (guint r = 0; r < RL_MAX_RUNS; r++)
        if (load->paths[r])
            rl_window_report_cut(load->window, load->loaded.runs[r]);
}

void rl_window_load(RlWindow *self, RlRun *kept_a, const char *const *paths, RlLoadedFunc on_loaded,
                    gpointer data, GDestroyNotify free_data) {
    static const RlTaskFuncs funcs = {load_runs, on_done, free_load};
    const Load load = {self,
                       {g_strdup(paths[0]), g_strdup(paths[1])},
                       {{kept_a ? rl_run_ref(kept_a) : NULL, NULL}, FALSE},
                       on_loaded,
                       data,
                       free_data,
                       NULL};
    g_autofree char *base = g_path_get_basename(paths[0] ? paths[0] : paths[1]);
    g_autofree char *name = rl_text_dup_display(base);
    g_autofree char *title = paths[0] && paths[1] ? g_strdup(_("Opening two runs…"))
                                                  : g_strdup_printf(_("Opening %s…"), name);
    rl_task_bar_run(self->task_bar, title, &funcs, g_memdup2(&load, sizeof load));
}
