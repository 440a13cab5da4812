#include "app/rl-task-bar.h"

#include "app/rl-background.h"

enum { TICK_MS = 80, TICKS_BEFORE_SHOWN = 2 };

typedef struct {
    RlTaskBar *bar; /* NULL once cancelled. */
    const RlTaskFuncs *funcs;
    gpointer data;
    RlJob job;
} Task;

struct _RlTaskBar {
    AdwBin parent;
    GtkRevealer *revealer;
    GtkLabel *title;
    GtkProgressBar *progress;
    Task *task;
    guint timer, n_ticks;
};
G_DEFINE_FINAL_TYPE(RlTaskBar, rl_task_bar, ADW_TYPE_BIN)

static GParamSpec *busy_property;

static void set_idle(RlTaskBar *self) {
    self->task->bar = NULL;
    self->task = NULL;
    g_clear_handle_id(&self->timer, g_source_remove);
    gtk_revealer_set_reveal_child(self->revealer, FALSE);
    g_object_notify_by_pspec(G_OBJECT(self), busy_property);
}

static gboolean on_tick(gpointer data) {
    RlTaskBar *self = data;
    gtk_progress_bar_set_fraction(self->progress, rl_job_get_fraction(&self->task->job));
    gtk_revealer_set_reveal_child(self->revealer, ++self->n_ticks >= TICKS_BEFORE_SHOWN);
    return G_SOURCE_CONTINUE;
}

static void work(GTask *handle, gpointer source G_GNUC_UNUSED, gpointer data,
                 GCancellable *cancellable G_GNUC_UNUSED) {
    Task *task = data;
    GError *error = NULL;
    if (task->funcs->work(task->data, &task->job, &error))
        g_task_return_boolean(handle, TRUE);
    else
        g_task_return_error(handle, error);
}

static void on_done(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer data) {
    g_autofree Task *task = data;
    g_autoptr(GError) error = NULL;
    g_task_propagate_boolean(G_TASK(result), &error);
    g_autoptr(RlTaskBar) bar = task->bar ? g_object_ref(task->bar) : NULL;
    if (bar) {
        g_object_freeze_notify(G_OBJECT(bar));
        set_idle(bar);
        task->funcs->done(task->data, error);
        g_object_thaw_notify(G_OBJECT(bar));
    }
    task->funcs->free_data(task->data);
    g_object_unref(task->job.cancellable);
}

void rl_task_bar_run(RlTaskBar *self, const char *title, const RlTaskFuncs *funcs, gpointer data) {
    rl_task_bar_cancel(self);
    self->task =
        g_memdup2(&(Task){self, funcs, data, {.cancellable = g_cancellable_new()}}, sizeof(Task));
    self->n_ticks = 0;
    self->timer = g_timeout_add(TICK_MS, on_tick, self);
    gtk_label_set_text(self->title, title);
    g_autoptr(GTask) handle = g_task_new(NULL, NULL, on_done, self->task);
    g_task_set_task_data(handle, self->task, NULL);
    rl_background_run(handle, work);
    g_object_notify_by_pspec(G_OBJECT(self), busy_property);
}

gboolean rl_task_bar_cancel(RlTaskBar *self) {
    if (!self->task)
        return FALSE;
    g_cancellable_cancel(self->task->job.cancellable);
    set_idle(self);
    return TRUE;
}

gboolean rl_task_bar_is_busy(RlTaskBar *self) { return self->task != NULL; }

static void rl_task_bar_get_property(GObject *object, guint id G_GNUC_UNUSED, GValue *value,
                                     GParamSpec *spec G_GNUC_UNUSED) {
    g_value_set_boolean(value, rl_task_bar_is_busy(RL_TASK_BAR(object)));
}

static void rl_task_bar_dispose(GObject *object) {
    rl_task_bar_cancel(RL_TASK_BAR(object));
    G_OBJECT_CLASS(rl_task_bar_parent_class)->dispose(object);
}

static void rl_task_bar_class_init(RlTaskBarClass *klass) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = rl_task_bar_dispose;
    G_OBJECT_CLASS(klass)->get_property = rl_task_bar_get_property;
    busy_property =
        g_param_spec_boolean("busy", NULL, NULL, FALSE, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);
    g_object_class_install_property(G_OBJECT_CLASS(klass), 1, busy_property);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/rankline/Rankline/rl-task-bar.ui");
    gtk_widget_class_bind_template_child(widget_class, RlTaskBar, revealer);
    gtk_widget_class_bind_template_child(widget_class, RlTaskBar, title);
    gtk_widget_class_bind_template_child(widget_class, RlTaskBar, progress);
    gtk_widget_class_bind_template_callback(widget_class, rl_task_bar_cancel);
}

static void rl_task_bar_init(RlTaskBar *self) { gtk_widget_init_template(GTK_WIDGET(self)); }
