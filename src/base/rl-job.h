/* The link between slow work and whoever waits for it. Every function accepts a NULL job. */
#pragma once

#include <gio/gio.h>

typedef struct {
    GCancellable *cancellable; /* Borrowed; may be NULL. */
    gint permille;             /* Atomic. */
    gint n_reports;            /* Atomic; a sign of life. */
} RlJob;

/* Gives a sign of life. Fails with G_IO_ERROR_CANCELLED once cancelled. */
static inline gboolean rl_job_check(RlJob *job, GError **error) {
    if (!job)
        return TRUE;
    g_atomic_int_inc(&job->n_reports);
    return !g_cancellable_set_error_if_cancelled(job->cancellable, error);
}

/* The same, and records the share of the work that is done. */
static inline gboolean rl_job_report(RlJob *job, double fraction, GError **error) {
    if (job)
        g_atomic_int_set(&job->permille, (gint)(CLAMP(fraction, 0, 1) * 1000));
    return rl_job_check(job, error);
}

static inline gboolean rl_job_is_cancelled(const RlJob *job) {
    return job && g_cancellable_is_cancelled(job->cancellable);
}

static inline double rl_job_get_fraction(RlJob *job) {
    return job ? g_atomic_int_get(&job->permille) / 1000.0 : 0;
}
