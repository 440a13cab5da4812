#include "app/rl-mover.h"

#include "app/rl-background.h"
#include <gtk/gtk.h>

/* A held key must not go on moving long after it is let go. */
enum { MAX_WAITING = 16 };

typedef struct {
    RlViewState *state;
    RlMove move;
    RlItem found;
} Work;

static void free_work(gpointer work) {
    rl_view_state_free(((Work *)work)->state);
    g_free(work);
}

/* Of RlMove; the head is being worked out. */
static GQueue *get_queue(RlView *view) {
    if (!g_object_get_data(G_OBJECT(view), "rl-moves"))
        g_object_set_data_full(G_OBJECT(view), "rl-moves", g_queue_new(),
                               (GDestroyNotify)g_queue_free);
    return g_object_get_data(G_OBJECT(view), "rl-moves");
}

static void find(GTask *task, gpointer source G_GNUC_UNUSED, gpointer data,
                 GCancellable *cancellable G_GNUC_UNUSED) {
    Work *work = data;
    work->found = rl_navigate(work->state, &work->state->selected, work->move);
    g_task_return_boolean(task, TRUE);
}

static void ring_bell(void) {
    gboolean is_wanted;
    g_object_get(gtk_settings_get_default(), "gtk-error-bell", &is_wanted, NULL);
    if (is_wanted)
        gdk_display_beep(gdk_display_get_default());
}

static void start(RlView *view);

static void on_found(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer data) {
    g_autoptr(RlView) view = data;
    const Work *work = g_task_get_task_data(G_TASK(result));
    const RlViewState *now = rl_view_get_state(view);
    GQueue *queue = get_queue(view);
    if (now->runs[0] != work->state->runs[0] || now->runs[1] != work->state->runs[1] ||
        !rl_item_equal(&now->selected, &work->state->selected)) {
        g_queue_clear(queue);
        return;
    }
    if (work->found.kind == RL_ITEM_NONE)
        ring_bell();
    else
        rl_view_reveal(view, &work->found);
    g_queue_pop_head(queue);
    if (!g_queue_is_empty(queue))
        start(view);
}

static void start(RlView *view) {
    Work *work = g_new0(Work, 1);
    work->state = rl_view_state_copy(rl_view_get_state(view));
    work->move = (RlMove)GPOINTER_TO_UINT(g_queue_peek_head(get_queue(view)));
    g_autoptr(GTask) task = g_task_new(NULL, NULL, on_found, g_object_ref(view));
    g_task_set_task_data(task, work, free_work);
    rl_background_run(task, find);
}

void rl_mover_go(RlView *view, RlMove move) {
    GQueue *queue = get_queue(view);
    if (queue->length > MAX_WAITING)
        return;
    g_queue_push_tail(queue, GUINT_TO_POINTER(move));
    if (queue->length == 1)
        start(view);
}
