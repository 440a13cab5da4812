/* Large CLOG2 files whose contents are known by construction. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef enum {
    BENCH_RING,     /* Each rank computes, sends and receives, `count` times. */
    BENCH_UNEVEN,   /* The same, with log-normal durations and six kinds of work. */
    BENCH_FLOOD,    /* Each rank sends `count` messages; then all are received, the last first. */
    BENCH_NAMES,    /* Each rank has `count` different states once, and as many by Zipf's law. */
    BENCH_DEEP,     /* Each rank recurses to a depth of `count`, 500 times. */
    BENCH_SPANNED,  /* BENCH_UNEVEN, and one message in flight from start to end. */
    BENCH_LOPSIDED, /* Rank 0 has `count` states, and every other rank ten. */
    BENCH_MEETING,  /* Each rank computes and joins an MPI_Allreduce, `count` times. */
    BENCH_FARM,     /* Rank 0 hands a task to every other rank and collects it, `count` times. */
} BenchPattern;

typedef struct {
    BenchPattern pattern;
    int32_t n_ranks;
    int32_t count;
} BenchTrace;

/* 739 MB and 10.2 million drawables. */
#define BENCH_BIG_RING ((BenchTrace){BENCH_RING, 64, 40000})
#define BENCH_BIG_UNEVEN ((BenchTrace){BENCH_UNEVEN, 64, 40000})

/* "ring 64 40000". */
char *bench_trace_dup_name(BenchTrace trace);
uint64_t bench_trace_count_drawables(BenchTrace trace);
gboolean bench_trace_write(BenchTrace trace, const char *path, GError **error);

/* The same with every time multiplied by `stretch`: a run that is slower all over. */
gboolean bench_trace_write_stretched(BenchTrace trace, double stretch, const char *path,
                                     GError **error);

/* The same key always gives the same number. */
double bench_draw_log_normal(uint64_t key, double median, double sigma);
