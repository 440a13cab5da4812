#pragma once

#include <glib.h>

typedef void (*RlParallelFunc)(size_t index, gpointer data);

/* Calls func for each index below n, spread over the cores, and returns when all are done. */
void rl_parallel_for(size_t n, RlParallelFunc func, gpointer data);

/* Work in two steps, of which only the second has to be done in order. An item has its slot, a
 * number below n_slots, to itself from the start of `prepare` to the end of `commit`. */
typedef struct {
    /* On any thread, beside other items' steps. It may run for items that are never committed. */
    void (*prepare)(size_t index, size_t slot, gpointer data);
    /* On the caller's thread, by rising index. Returns FALSE to stop. */
    gboolean (*commit)(size_t index, size_t slot, gpointer data);
    size_t n_slots; /* At least 1. */
} RlPipeline;

/* Takes each index below n through both steps, and returns when no step is running any more. */
void rl_parallel_pipe(size_t n, const RlPipeline *pipeline, gpointer data);

/* The most threads that either of these uses. */
size_t rl_parallel_count_threads(void);

/* Calls a function that frees so many bytes of memory or of a file. The system takes 100 ms and
 * more for each gigabyte, so for a large size the caller does not wait. */
void rl_parallel_discard(GDestroyNotify func, gpointer data, size_t size);
