/* Clocks, and work that is measured in a process of its own so that its peak memory is its own. */
#pragma once

#include "bench.h"

#define BENCH_CHILD_OPTION "--child"

/* The clocks now, and the cost since then. CPU time is that of all threads. */
BenchCost bench_start(void);
BenchCost bench_stop(BenchCost start);

/* By nearest rank in wall time. Sorts the costs. */
BenchCost bench_find_percentile(BenchCost *costs, size_t n, size_t percent);

/* Each gives the run with the least wall time of five. A load fails unless it finds all of the
 * trace's drawables and no leftover. */
gboolean bench_measure_load(Bench *bench, BenchTrace trace, BenchCost *cost, GError **error);
gboolean bench_measure_picture(Bench *bench, BenchTrace trace, BenchCost *cost, GError **error);

/* A plain read, with whichever buffer from 64 KiB to 4 MiB is the fastest. */
gboolean bench_measure_read(Bench *bench, BenchTrace trace, BenchCost *cost, size_t *best_size,
                            GError **error);

/* As a load, for a file or a folder in any format. */
gboolean bench_measure_path(const char *path, uint64_t n_drawables, BenchCost *cost,
                            GError **error);

/* The wait analysis that follows such a load. The load counts towards the peak memory alone. */
gboolean bench_measure_waits(const char *path, uint64_t n_drawables, BenchCost *cost,
                             GError **error);

/* Runs build/rankline once, for the file that it writes. */
gboolean bench_run_command(const char *const *args, GError **error);

/* Runs build/rankline with these arguments, start-up included. */
gboolean bench_measure_command(const char *const *args, BenchCost *cost, GError **error);

/* The same for a command that must fail with a message that holds this text. */
gboolean bench_measure_refusal(const char *const *args, const char *refusal, BenchCost *cost,
                               GError **error);

/* One run, with at most `cap` bytes of address space unless that is 0. */
gboolean bench_measure_capped(const char *const *args, size_t cap, BenchCost *cost, GError **error);

/* The same for another program. */
gboolean bench_measure_program(const char *program, const char *const *args, BenchCost *cost,
                               GError **error);

/* The most private memory that one run of the command is seen to hold, looking every millisecond.
 * The kernel's own peak would include the pages of mapped files. */
gboolean bench_watch_private_mb(const char *const *args, double *peak_mb, GError **error);

/* The child's side: does the work, and writes the result to standard output. */
gboolean bench_run_child(const char *work, const char *path, GError **error);
