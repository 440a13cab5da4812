#include "cli/rl-progress.h"

#include "base/rl-text.h"

#include <unistd.h>

struct RlProgress {
    RlJob job;
    char *name;
    GAsyncQueue *done;
    GThread *thread;
};

static gpointer show(gpointer data) {
    RlProgress *progress = data;
    gboolean is_shown = FALSE;
    while (!g_async_queue_timeout_pop(progress->done,
                                      is_shown ? G_USEC_PER_SEC / 5 : G_USEC_PER_SEC)) {
        g_printerr("\r%s: %.0f %%", progress->name, 100 * rl_job_get_fraction(&progress->job));
        is_shown = TRUE;
    }
    if (is_shown)
        g_printerr("\r\033[K");
    return NULL;
}

RlProgress *rl_progress_start(const char *path) {
    RlProgress *progress = g_new0(RlProgress, 1);
    progress->name = rl_text_dup_short(path, 70);
    progress->done = g_async_queue_new();
    progress->thread = isatty(STDERR_FILENO) ? g_thread_new("rl-progress", show, progress) : NULL;
    return progress;
}

RlJob *rl_progress_get_job(RlProgress *progress) { return &progress->job; }

void rl_progress_stop(RlProgress *progress) {
    g_async_queue_push(progress->done, progress);
    if (progress->thread)
        g_thread_join(progress->thread);
    g_async_queue_unref(progress->done);
    g_free(progress->name);
    g_free(progress);
}
