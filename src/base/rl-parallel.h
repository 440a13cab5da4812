#pragma once

#include <glib.h>

typedef void (*RlParallelFunc)(size_t index, gpointer data);

/* Calls func for each index below n, spread over the cores, and returns when all are done. */
void rl_parallel_for(size_t n, RlParallelFunc func, gpointer data);
