#include "app/rl-query.h"

#include "app/rl-background.h"

typedef struct {
    const RlQuery *query;
    GtkWidget *pane;
    RlView *view;
    gboolean is_stale, is_busy;
} Link;

typedef struct {
    const RlQuery *query;
    RlViewState *state;
} Work;

static void free_work(gpointer work) {
    rl_view_state_free(((Work *)work)->state);
    g_free(work);
}

static void compute(GTask *task, gpointer pane G_GNUC_UNUSED, gpointer data,
                    GCancellable *cancellable G_GNUC_UNUSED) {
    const Work *work = data;
    g_task_return_pointer(task, work->query->compute(work->state), work->query->free_answer);
}

static void refresh(Link *link);

static void on_computed(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer data) {
    Link *link = data;
    link->is_busy = FALSE;
    if (gtk_widget_get_mapped(link->pane))
        link->query->show(link->pane, g_task_propagate_pointer(G_TASK(result), NULL),
                          ((Work *)g_task_get_task_data(G_TASK(result)))->state);
    else
        link->is_stale = TRUE;
    refresh(link);
    g_object_unref(link->pane);
}

static void refresh(Link *link) {
    const RlViewState *state = rl_view_get_state(link->view);
    if (!link->is_stale || link->is_busy || !gtk_widget_get_mapped(link->pane) ||
        state->n_runs == 0)
        return;
    link->is_stale = FALSE;
    link->is_busy = TRUE;
    /* The pane is not the task's source, or the worker might drop the last reference to it. */
    g_object_ref(link->pane);
    g_autoptr(GTask) task = g_task_new(NULL, NULL, on_computed, link);
    g_task_set_task_data(
        task, g_memdup2(&(Work){link->query, rl_view_state_copy(state)}, sizeof(Work)), free_work);
    rl_background_run(task, compute);
}

static void on_view_changed(Link *link, guint changes) {
    link->is_stale |= (changes & link->query->changes) != 0;
    refresh(link);
}

static void free_link(gpointer data, GClosure *closure G_GNUC_UNUSED) {
    Link *link = data;
    g_signal_handlers_disconnect_by_data(link->view, link);
    g_object_unref(link->view);
    g_free(link);
}

void rl_query_attach(const RlQuery *query, GtkWidget *pane, RlView *view) {
    Link *link = g_memdup2(&(Link){query, pane, g_object_ref(view), TRUE, FALSE}, sizeof(Link));
    g_signal_connect_swapped(view, "changed", G_CALLBACK(on_view_changed), link);
    g_signal_connect_data(pane, "map", G_CALLBACK(refresh), link, free_link,
                          G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}
