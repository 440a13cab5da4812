/* What a group of measurements provides and may use. Each group is one file, and one row in the
 * table of bench.c. */
#pragma once

#include "bench-synth.h"

typedef struct Bench Bench;

typedef struct {
    const char *name;
    const char *method;
    gboolean (*run)(Bench *bench, GError **error);
} BenchGroup;

extern const BenchGroup bench_group_load;
extern const BenchGroup bench_group_flood;
extern const BenchGroup bench_group_cancel;
extern const BenchGroup bench_group_otf2;
extern const BenchGroup bench_group_chrome;
extern const BenchGroup bench_group_nsight;
extern const BenchGroup bench_group_frames;
extern const BenchGroup bench_group_figure;
extern const BenchGroup bench_group_window;
extern const BenchGroup bench_group_scroll;
extern const BenchGroup bench_group_stored;
extern const BenchGroup bench_group_convert;
extern const BenchGroup bench_group_analysis;
extern const BenchGroup bench_group_waits;
extern const BenchGroup bench_group_scaling;
extern const BenchGroup bench_group_attributes;
extern const BenchGroup bench_group_limits;
extern const BenchGroup bench_group_record;

/* A place for a file or a folder, which is removed when the benchmark ends. */
const char *bench_get_path(Bench *bench, const char *name);

/* The path of a trace, which is written on first use and lasts as long as the benchmark. */
const char *bench_get_trace(Bench *bench, BenchTrace trace, GError **error);

/* Figures that are NAN are left blank. */
typedef struct {
    double wall_ms;
    double cpu_ms;
    double peak_mb;
} BenchCost;

/* Prints one row of the table. */
void bench_report(const Bench *bench, const char *what, BenchCost cost, const char *note);

/* A trace, to be set against one a tenth its size. */
typedef struct {
    BenchTrace large;
    gboolean grows_in_ranks; /* Otherwise in its count. */
} BenchGrowth;

BenchTrace bench_growth_get_small(const BenchGrowth *growth);

/* A row with the large trace's cost, and its ratios to the small one's. */
void bench_report_growth(const Bench *bench, const BenchGrowth *growth, const char *work,
                         BenchCost small, BenchCost large);
