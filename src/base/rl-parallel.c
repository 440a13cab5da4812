#include "base/rl-parallel.h"

#include <stdatomic.h>

enum { MAX_THREADS = 8 }; /* The work is bound by memory, and login nodes are shared. */

typedef struct {
    GThread *threads[MAX_THREADS];
    size_t n_threads;
} Crew;

size_t rl_parallel_count_threads(void) { return MIN(g_get_num_processors(), MAX_THREADS); }

/* The caller is one of those that are wanted. It does the share of any thread that the system
 * refuses, as it may under a login node's limits. */
static Crew start_crew(size_t n_wanted, GThreadFunc func, gpointer data) {
    Crew crew = {0};
    const size_t n = MIN(n_wanted, rl_parallel_count_threads());
    for (size_t i = 1; i < n; i++) {
        GThread *thread = g_thread_try_new("rl-worker", func, data, NULL);
        if (thread)
            crew.threads[crew.n_threads++] = thread;
    }
    return crew;
}

static void join_crew(const Crew *crew) {
    for (size_t i = 0; i < crew->n_threads; i++)
        g_thread_join(crew->threads[i]);
}

typedef struct {
    atomic_size_t next;
    size_t n;
    RlParallelFunc func;
    gpointer data;
} Loop;

static gpointer work(gpointer data) {
    Loop *loop = data;
    for (size_t i = loop->next++; i < loop->n; i = loop->next++)
        loop->func(i, loop->data);
    return NULL;
}

void rl_parallel_for(size_t n, RlParallelFunc func, gpointer data) {
    Loop loop = {0, n, func, data};
    const Crew crew = start_crew(n, work, &loop);
    work(&loop);
    join_crew(&crew);
}

typedef struct {
    const RlPipeline *pipeline;
    gpointer data;
    GMutex mutex; /* Guards the rest, and is held except during a step. */
    GCond has_room;
    GCond has_item;
    size_t n; /* Drops to 0 to stop the workers. */
    size_t n_started;
    size_t n_committed;
    gboolean *is_ready; /* By slot. */
} Pipe;

/* FALSE if there is no item left, or no slot for it. */
static gboolean prepare_next(Pipe *pipe) {
    const size_t index = pipe->n_started, n_slots = pipe->pipeline->n_slots;
    if (index >= pipe->n || index - pipe->n_committed == n_slots)
        return FALSE;
    pipe->n_started++;
    g_mutex_unlock(&pipe->mutex);
    pipe->pipeline->prepare(index, index % n_slots, pipe->data);
    g_mutex_lock(&pipe->mutex);
    pipe->is_ready[index % n_slots] = TRUE;
    if (index == pipe->n_committed)
        g_cond_signal(&pipe->has_item);
    return TRUE;
}

static gpointer prepare_all(gpointer data) {
    Pipe *pipe = data;
    g_mutex_lock(&pipe->mutex);
    while (pipe->n_started < pipe->n)
        if (!prepare_next(pipe))
            g_cond_wait(&pipe->has_room, &pipe->mutex);
    g_mutex_unlock(&pipe->mutex);
    return NULL;
}

static gboolean commit_next(Pipe *pipe) {
    const size_t index = pipe->n_committed, n_slots = pipe->pipeline->n_slots;
    const size_t slot = index % n_slots;
    while (!pipe->is_ready[slot])
        if (!prepare_next(pipe))
            g_cond_wait(&pipe->has_item, &pipe->mutex);
    g_mutex_unlock(&pipe->mutex);
    const gboolean goes_on = pipe->pipeline->commit(index, slot, pipe->data);
    g_mutex_lock(&pipe->mutex);
    pipe->is_ready[slot] = FALSE;
    pipe->n_committed++;
    /* Waking a worker costs the committing thread, so it waits until there is a batch to do. */
    if (pipe->n_started - pipe->n_committed <= n_slots / 2)
        g_cond_broadcast(&pipe->has_room);
    return goes_on;
}

void rl_parallel_pipe(size_t n, const RlPipeline *pipeline, gpointer data) {
    g_autofree gboolean *is_ready = g_new0(gboolean, pipeline->n_slots);
    Pipe pipe = {.pipeline = pipeline, .data = data, .n = n, .is_ready = is_ready};
    g_mutex_init(&pipe.mutex);
    g_cond_init(&pipe.has_room);
    g_cond_init(&pipe.has_item);
    const Crew crew = start_crew(MIN(n, (pipeline->n_slots + 1) / 2), prepare_all, &pipe);

    g_mutex_lock(&pipe.mutex);
    for (size_t i = 0; i < n; i++)
        if (!commit_next(&pipe))
            break;
    pipe.n = 0;
    g_cond_broadcast(&pipe.has_room);
    g_mutex_unlock(&pipe.mutex);

    join_crew(&crew);
    g_cond_clear(&pipe.has_item);
    g_cond_clear(&pipe.has_room);
    g_mutex_clear(&pipe.mutex);
}
