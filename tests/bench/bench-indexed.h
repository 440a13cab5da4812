/* Indexed HDF5 runs too large to go through a log: the `uneven` pattern, given to the builder. */
#pragma once

#include "bench.h"

typedef struct {
    int32_t n_ranks;
    int32_t n_steps;
    gboolean is_b; /* Another run of the program: other noise, and one rank that turns slow. */
} BenchIndexed;

/* In run B, from the middle on, this rank takes three times as long over this state. */
enum { BENCH_SLOW_RANK = 5 };
#define BENCH_SLOW_STATE "solve"

/* 100 million drawables each, in about 3 GB. */
#define BENCH_INDEXED_64 ((BenchIndexed){64, 390625, FALSE})
#define BENCH_INDEXED_4096 ((BenchIndexed){4096, 6104, FALSE})

static inline BenchIndexed bench_indexed_get_b(BenchIndexed a) {
    return (BenchIndexed){a.n_ranks, a.n_steps, TRUE};
}

/* "100 M drawables, 64 lanes". */
char *bench_indexed_dup_name(BenchIndexed run);

/* The file's path. It is written on first use and lasts as long as the benchmark. */
const char *bench_get_indexed(Bench *bench, BenchIndexed run, GError **error);
