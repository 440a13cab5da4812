/* What recording costs a program, beside no tracer and EZTrace, and what merging costs. */
#include "bench-measure.h"

#include <math.h>

enum { N_RUNS = 5 };

typedef struct {
    const char *name, *words;
} Tracer;

static const Tracer tracers[] = {
    {"untraced", "env"},
    {"rankline", "env RANKLINE_RECORD=ranks LD_PRELOAD=\"$1\""},
    {"eztrace", "eztrace -t mpich"},
};

/* MPICH spins while it waits, so ranks that share a core would measure the scheduler. */
static int count_ranks(void) { return (int)MIN(g_get_num_processors(), 2); }

static double find_number(const char *text, const char *unit) {
    g_autofree char *pattern = g_strconcat("([0-9.]+) ", unit, NULL);
    g_auto(GStrv) parts = g_regex_split_simple(pattern, text, 0, 0);
    return parts[0] && parts[1] ? g_ascii_strtod(parts[1], NULL) : NAN;
}

/* In an empty folder. The program is named from the build folder. Returns what it printed. */
static char *launch(Bench *bench, const Tracer *tracer, int n_ranks, const char *program,
                    BenchCost *cost, GError **error) {
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *build = g_canonicalize_filename("../../..", self);
    g_autofree char *library = g_build_filename(build, "src/record/librankline-record.so", NULL);
    const char *folder = bench_get_path(bench, "recording");
    if (!bench_measure_program("rm", (const char *const[]){"-rf", folder, NULL}, cost, error))
        return NULL;
    g_autofree char *script = g_strdup_printf(
        "mkdir \"$0\" && cd \"$0\" && mpiexec.hydra -n %d time -f '%%M kB' %s \"$2\"/%s 2>&1",
        n_ranks, tracer->words, program);
    const char *const argv[] = {"sh", "-c", script, folder, library, build, NULL};
    g_autofree char *text = NULL;
    int status;
    const BenchCost start = bench_start();
    if (!g_spawn_sync(NULL, (GStrv)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &text, NULL,
                      &status, error) ||
        !g_spawn_check_wait_status(status, error))
        return NULL;
    *cost = (BenchCost){bench_stop(start).wall_ms, NAN, find_number(text, "kB") * 1024 / 1e6};
    return g_steal_pointer(&text);
}

/* The tracers take turns, so that a slow spell of the machine meets them all. */
static gboolean compare(Bench *bench, const char *what, int n_ranks, const char *program,
                        GError **error) {
    BenchCost bests[G_N_ELEMENTS(tracers)];
    double call_ns[G_N_ELEMENTS(tracers)];
    for (size_t run = 0; run < N_RUNS; run++)
        for (size_t i = 0; i < G_N_ELEMENTS(tracers); i++) {
            BenchCost cost;
            g_autofree char *text = launch(bench, &tracers[i], n_ranks, program, &cost, error);
            if (!text)
                return FALSE;
            if (run == 0 || cost.wall_ms < bests[i].wall_ms) {
                bests[i] = cost;
                call_ns[i] = find_number(text, "ns a call");
            }
        }
    for (size_t i = 0; i < G_N_ELEMENTS(tracers); i++) {
        g_autofree char *name = g_strconcat(what, ", ", tracers[i].name, NULL);
        const double more_mb = bests[i].peak_mb - bests[0].peak_mb;
        g_autofree char *note =
            isnan(call_ns[i])
                ? g_strdup_printf("%+.1f %%, %+.1f MB a rank",
                                  100 * (bests[i].wall_ms / bests[0].wall_ms - 1), more_mb)
                : g_strdup_printf("%.0f ns a call: %+.0f ns, %+.1f MB a rank", call_ns[i],
                                  call_ns[i] - call_ns[0], more_mb);
        bench_report(bench, name, bests[i], note);
    }
    return TRUE;
}

static gboolean merge(Bench *bench, int n_millions, GError **error) {
    g_autofree char *program = g_strdup_printf("tests/record/scenario flood %d",
                                               n_millions * 1000000 / (3 * count_ranks()));
    g_autofree char *ranks = g_build_filename(bench_get_path(bench, "recording"), "ranks", NULL);
    g_autofree char *name = g_strdup_printf("merge of %d M calls", n_millions);
    BenchCost cost;
    g_autofree char *text = launch(bench, &tracers[1], count_ranks(), program, &cost, error);
    if (!text ||
        !bench_measure_capped(
            (const char *const[]){"convert", ranks, bench_get_path(bench, "merged.h5"), NULL}, 0,
            &cost, error))
        return FALSE;
    bench_report(bench, name, cost, "");
    return TRUE;
}

static gboolean run(Bench *bench, GError **error) {
    return compare(bench, "3 M calls", 1, "tests/record/scenario flood 1000000", error) &&
           compare(bench, "heat", count_ranks(), "heat 150", error) && merge(bench, 3, error) &&
           merge(bench, 30, error);
}

const BenchGroup bench_group_record = {
    "record", "whole jobs, the fastest of 5 runs; peak memory is one rank's", run};
