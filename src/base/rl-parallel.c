#include "base/rl-parallel.h"

#include <stdatomic.h>

enum { MAX_THREADS = 8 }; /* The work is bound by memory, and login nodes are shared. */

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
    GThread *threads[MAX_THREADS];
    const size_t n_threads = MIN(n, MIN(g_get_num_processors(), MAX_THREADS));
    for (size_t i = 1; i < n_threads; i++)
        threads[i] = g_thread_new("rl-worker", work, &loop);
    work(&loop);
    for (size_t i = 1; i < n_threads; i++)
        g_thread_join(threads[i]);
}
