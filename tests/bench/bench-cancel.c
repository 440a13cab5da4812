/* How long a load or a write goes on once it is cancelled. */
#include "bench-measure.h"
#include "formats/hdf5/rl-stored.h"
#include "formats/rl-load.h"

#include <glib/gstdio.h>
#include <math.h>

enum { N_POINTS = 8, POLL_US = 500 };

/* A stretch of a job's progress. */
typedef struct {
    const char *name;
    int from_permille, to_permille;
} Phase;

static const Phase load_phases[] = {
    {"reading definitions", 0, 120}, {"matching", 120, 800}, {"indexing", 799, 1000}};
static const Phase write_phase = {"writing", 0, 1000};

/* Writes the run if there is one. Otherwise loads the input, spilling if there is an output. */
typedef struct {
    const char *input, *output;
    const RlRun *run;
} Work;

typedef struct {
    const Work *work;
    RlJob job;
    RlRun *loaded;
    GError *error;
    int64_t end_us;
    gint has_ended; /* Atomic. */
} Trial;

static gpointer do_work(gpointer data) {
    Trial *trial = data;
    const Work *work = trial->work;
    g_autoptr(GPtrArray) left_out = g_ptr_array_new_with_free_func(g_free);
    if (work->run)
        rl_stored_write(work->run, work->output, left_out, &trial->job, &trial->error);
    else if (work->output)
        trial->loaded =
            rl_run_load_spilling(work->input, work->output, RL_USUAL_HELD_MB * (size_t)1000000,
                                 &trial->job, &trial->error);
    else
        trial->loaded = rl_run_load(work->input, &trial->job, &trial->error);
    trial->end_us = g_get_monotonic_time();
    g_atomic_int_set(&trial->has_ended, TRUE);
    return NULL;
}

/* The worst of the trials so far. */
typedef struct {
    int64_t delay_us;
    int64_t silence_us; /* Between two looks at whether the job is cancelled. */
    const char *phase;
    size_t n_cancelled;
} Worst;

static gboolean cancel_at(const Work *work, int permille, const char *phase, Worst *worst,
                          GError **error) {
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    Trial trial = {.work = work, .job = {.cancellable = cancellable}};
    GThread *thread = g_thread_new("trial", do_work, &trial);
    int64_t heard_us = g_get_monotonic_time(), now_us = heard_us;
    for (gint n_heard = 0;
         !g_atomic_int_get(&trial.has_ended) && g_atomic_int_get(&trial.job.permille) < permille;) {
        g_usleep(POLL_US);
        now_us = g_get_monotonic_time();
        if (g_atomic_int_get(&trial.job.n_reports) != n_heard)
            heard_us = now_us;
        n_heard = g_atomic_int_get(&trial.job.n_reports);
        worst->silence_us = MAX(worst->silence_us, now_us - heard_us);
    }
    now_us = g_get_monotonic_time();
    g_cancellable_cancel(cancellable);
    g_thread_join(thread);
    g_clear_pointer(&trial.loaded, rl_run_unref);
    if (trial.error && !g_error_matches(trial.error, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
        g_propagate_error(error, trial.error);
        return FALSE;
    }
    worst->n_cancelled += trial.error != NULL;
    g_clear_error(&trial.error);
    if (trial.end_us - now_us > worst->delay_us) {
        worst->delay_us = trial.end_us - now_us;
        worst->phase = phase;
    }
    return TRUE;
}

static gboolean measure(Bench *bench, const char *what, const Work *work, const Phase *phases,
                        size_t n_phases, GError **error) {
    Worst worst = {.phase = "no phase"};
    for (const Phase *phase = phases; phase < phases + n_phases; phase++)
        for (int i = 0; i < N_POINTS; i++) {
            const int length = phase->to_permille - 1 - phase->from_permille;
            if (!cancel_at(work, phase->from_permille + length * i / (N_POINTS - 1), phase->name,
                           &worst, error))
                return FALSE;
        }
    g_autofree char *note = g_strdup_printf("%s; %zu cancels; longest silence %.0f ms", worst.phase,
                                            worst.n_cancelled, (double)worst.silence_us / 1e3);
    bench_report(bench, what, (BenchCost){(double)worst.delay_us / 1e3, NAN, NAN}, note);
    return TRUE;
}

static gboolean run(Bench *bench, GError **error) {
    const BenchTrace traces[] = {{BENCH_FLOOD, 4, 1000000},
                                 {BENCH_UNEVEN, 1, 2560000},
                                 {BENCH_UNEVEN, 100000, 25},
                                 BENCH_BIG_UNEVEN};
    const size_t n_phases = G_N_ELEMENTS(load_phases);
    Work work = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(traces); i++) {
        g_autofree char *name = bench_trace_dup_name(traces[i]);
        work.input = bench_get_trace(bench, traces[i], error);
        if (!work.input || !measure(bench, name, &work, load_phases, n_phases, error))
            return FALSE;
    }
    work.output = bench_get_path(bench, "cancelled.h5");
    if (!measure(bench, "the last, spilling", &work, load_phases, n_phases, error))
        return FALSE;
    g_autoptr(RlRun) loaded = rl_run_load(work.input, NULL, error);
    work.run = loaded;
    const gboolean ok =
        loaded && measure(bench, "the last, to HDF5", &work, &write_phase, 1, error);
    g_unlink(work.output);
    return ok;
}

const BenchGroup bench_group_cancel = {
    "cancel", "the longest time from a cancel to the function's return, at 8 points of each phase",
    run};
