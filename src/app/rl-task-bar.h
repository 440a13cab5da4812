/* The window's one slow job at a time, such as loading: it runs on a worker behind a bar that
 * shows its progress and can cancel it. */
#pragma once

#include "base/rl-job.h"

#include <adwaita.h>

#define RL_TYPE_TASK_BAR (rl_task_bar_get_type())
G_DECLARE_FINAL_TYPE(RlTaskBar, rl_task_bar, RL, TASK_BAR, AdwBin)

typedef struct {
    /* On the worker. */
    gboolean (*work)(gpointer data, RlJob *job, GError **error);
    /* On the main thread, unless the job was cancelled or the bar is gone. */
    void (*done)(gpointer data, const GError *error);
    /* On the main thread, in every case. */
    GDestroyNotify free_data;
} RlTaskFuncs;

/* Cancels the job before it. The title is plain text, and the functions must be static. */
void rl_task_bar_run(RlTaskBar *self, const char *title, const RlTaskFuncs *funcs, gpointer data);

/* FALSE if there was nothing to cancel. */
gboolean rl_task_bar_cancel(RlTaskBar *self);

gboolean rl_task_bar_is_busy(RlTaskBar *self);
