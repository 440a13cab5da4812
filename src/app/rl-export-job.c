#include "app/rl-export-job.h"

#include "app/rl-background.h"
#include "formats/rl-mapping.h"

/* The one that most programs can paste comes first. */
static const struct {
    RlFigureFormat format;
    const char *mime_type;
} offers[] = {
    {RL_FIGURE_PNG, "image/png"},
    {RL_FIGURE_SVG, "image/svg+xml"},
    {RL_FIGURE_PDF, "application/pdf"},
};

typedef struct {
    RlFigureOptions options;
    RlViewState *state;
    char *path;
    RlExportDone on_done;
    gpointer data;
    GBytes *encoded[G_N_ELEMENTS(offers)];
} Job;

static void free_job(Job *job) {
    rl_figure_options_clear(&job->options);
    rl_view_state_free(job->state);
    g_free(job->path);
    for (size_t i = 0; i < G_N_ELEMENTS(offers); i++)
        g_bytes_unref(job->encoded[i]);
    g_free(job);
}

static gboolean make_figure(Job *job, GError **error) {
    for (guint r = 0; r < job->state->n_runs; r++)
        if (!rl_mapping_check_run(job->state->runs[r], error))
            return FALSE;
    RlFigure figure;
    if (!rl_figure_init(&figure, &job->options, error))
        return FALSE;
    if (job->path)
        return rl_figure_export(&figure, job->state, job->path, NULL, error);
    for (size_t i = 0; i < G_N_ELEMENTS(offers); i++) {
        job->encoded[i] = rl_figure_encode(&figure, job->state, offers[i].format, NULL, error);
        if (!job->encoded[i])
            return FALSE;
    }
    return TRUE;
}

static void work(GTask *task, gpointer source G_GNUC_UNUSED, gpointer job,
                 GCancellable *cancellable G_GNUC_UNUSED) {
    GError *error = NULL;
    if (make_figure(job, &error))
        g_task_return_boolean(task, TRUE);
    else
        g_task_return_error(task, error);
}

static void fill_clipboard(const Job *job) {
    GdkContentProvider *providers[G_N_ELEMENTS(offers)];
    for (size_t i = 0; i < G_N_ELEMENTS(offers); i++)
        providers[i] = gdk_content_provider_new_for_bytes(offers[i].mime_type, job->encoded[i]);
    g_autoptr(GdkContentProvider) all =
        gdk_content_provider_new_union(providers, G_N_ELEMENTS(providers));
    gdk_clipboard_set_content(gdk_display_get_clipboard(gdk_display_get_default()), all);
}

static void on_worked(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer data) {
    Job *job = data;
    g_autoptr(GError) error = NULL;
    if (g_task_propagate_boolean(G_TASK(result), &error) && !job->path)
        fill_clipboard(job);
    job->on_done(job->path, error, job->data);
    free_job(job);
    g_application_release(g_application_get_default());
}

void rl_export_job_run(const RlFigureOptions *options, const RlViewState *state, const char *path,
                       RlExportDone on_done, gpointer data) {
    Job *job = g_new(Job, 1);
    *job = (Job){.state = rl_view_state_copy(state),
                 .path = g_strdup(path),
                 .on_done = on_done,
                 .data = data};
    rl_figure_options_assign(&job->options, options);
    g_application_hold(g_application_get_default());
    g_autoptr(GTask) task = g_task_new(NULL, NULL, on_worked, job);
    g_task_set_task_data(task, job, NULL);
    rl_background_run(task, work);
}
