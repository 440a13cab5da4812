/* Runs the groups of measurements and prints their table. */
#include "bench.h"

#include "bench-measure.h"
#include "config.h"

#include <ftw.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

static const BenchGroup *const groups[] = {
    &bench_group_load,    &bench_group_flood,      &bench_group_cancel,
#if RL_HAVE_MPI
    &bench_group_record,
#endif
#if RL_HAVE_OTF2
    &bench_group_otf2,
#endif
    &bench_group_chrome,  &bench_group_nsight,     &bench_group_frames,   &bench_group_figure,
    &bench_group_stored,  &bench_group_convert,    &bench_group_analysis, &bench_group_waits,
    &bench_group_scaling, &bench_group_attributes, &bench_group_limits,
#if RL_HAVE_GUI
    &bench_group_window,  &bench_group_scroll,
#endif
};

struct Bench {
    const BenchGroup *group;
    char *folder;
};

/* Global for the signal handler: an interrupted run would otherwise leave a gigabyte behind. */
static Bench the_bench;

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int type G_GNUC_UNUSED, struct FTW *walk G_GNUC_UNUSED) {
    return remove(path);
}

static void remove_traces(void) { nftw(the_bench.folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS); }

static void on_signal(int number) {
    remove_traces();
    _exit(128 + number);
}

const char *bench_get_path(Bench *bench, const char *name) {
    g_autofree char *path = g_build_filename(bench->folder, name, NULL);
    return g_intern_string(path);
}

const char *bench_get_trace(Bench *bench, BenchTrace trace, GError **error) {
    g_autofree char *name = bench_trace_dup_name(trace);
    const char *path = bench_get_path(bench, name);
    return g_file_test(path, G_FILE_TEST_EXISTS) || bench_trace_write(trace, path, error) ? path
                                                                                          : NULL;
}

static void print_figure(double value, int n_decimals) {
    if (isnan(value))
        g_print(" %8s |", "");
    else
        g_print(" %8.*f |", n_decimals, value);
}

void bench_report(const Bench *bench, const char *what, BenchCost cost, const char *note) {
    g_print("| %-7s | %-28s |", bench->group->name, what);
    print_figure(cost.wall_ms, 1);
    print_figure(cost.cpu_ms, 1);
    print_figure(cost.peak_mb, 0);
    g_print(" %-40s |\n", note);
}

enum { GROWTH = 10, MAX_RATIO = 12 };

BenchTrace bench_growth_get_small(const BenchGrowth *growth) {
    BenchTrace small = growth->large;
    *(growth->grows_in_ranks ? &small.n_ranks : &small.count) /= GROWTH;
    return small;
}

void bench_report_growth(const Bench *bench, const BenchGrowth *growth, const char *work,
                         BenchCost small, BenchCost large) {
    const double wall = large.wall_ms / small.wall_ms, cpu = large.cpu_ms / small.cpu_ms,
                 memory = large.peak_mb / small.peak_mb;
    g_autofree char *name = bench_trace_dup_name(growth->large),
                    *what = g_strdup_printf("%s: %s", name, work),
                    *note = g_strdup_printf("%.1f, %.1f and %.1f times a tenth%s", wall, cpu,
                                            memory, MAX(wall, memory) > MAX_RATIO ? ": OVER" : "");
    bench_report(bench, what, large, note);
}

static char *dup_processor(void) {
    g_autofree char *info = NULL;
    g_autoptr(GRegex) regex = g_regex_new("^model name\\s*: (.*)$", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (g_file_get_contents("/proc/cpuinfo", &info, NULL, NULL) &&
        g_regex_match(regex, info, 0, &match))
        return g_match_info_fetch(match, 1);
    return g_strdup("unknown processor");
}

static gboolean is_picked(const BenchGroup *group, const char *const *names) {
    return !names[0] || g_strv_contains(names, group->name);
}

static void print_heading(const char *const *names) {
    g_autofree char *processor = dup_processor();
    const double memory_gb = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE) / 1e9;
    struct utsname system = {0};
    uname(&system);
    double load = NAN;
    getloadavg(&load, 1);
    g_print("Rankline %s, compiler %s\n", RL_VERSION, __VERSION__);
    g_print("Machine: %s, %u cores, %.0f GB, %s %s, load average %.1f\n", processor,
            g_get_num_processors(), memory_gb, system.sysname, system.release, load);
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
        if (is_picked(groups[i], names))
            g_print("Method of %s: %s\n", groups[i]->name, groups[i]->method);
    g_print("\n| %-7s | %-28s | %8s | %8s | %8s | %-40s |\n", "Group", "Measurement", "Wall ms",
            "CPU ms", "Peak MB", "Note");
    g_print("|---------|------------------------------|---------:|---------:|---------:|"
            "------------------------------------------|\n");
}

static gboolean are_groups(const char *const *names) {
    for (; *names; names++) {
        gboolean is_known = FALSE;
        for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
            is_known |= g_str_equal(groups[i]->name, *names);
        if (!is_known)
            return FALSE;
    }
    return TRUE;
}

static gboolean run_groups(const char *const *names, GError **error) {
    the_bench.folder = g_dir_make_tmp("rankline-bench-XXXXXX", error);
    if (!the_bench.folder)
        return FALSE;
    const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        sigaction(signals[i], &(struct sigaction){.sa_handler = on_signal}, NULL);
    print_heading(names);
    gboolean ok = TRUE;
    for (size_t i = 0; ok && i < G_N_ELEMENTS(groups); i++) {
        the_bench.group = groups[i];
        ok = !is_picked(groups[i], names) || groups[i]->run(&the_bench, error);
    }
    remove_traces();
    return ok;
}

int main(int argc, char **argv) {
    const char *const *names = (const char *const *)argv + 1;
    g_autoptr(GError) error = NULL;
    if (argc == 4 && g_str_equal(names[0], BENCH_CHILD_OPTION)) {
        bench_run_child(names[1], names[2], &error);
    } else if (are_groups(names)) {
        run_groups(names, &error);
    } else {
        g_printerr("Usage: rankline-bench [GROUP...]\nGroups:");
        for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
            g_printerr(" %s", groups[i]->name);
        g_printerr("\n");
        return 2;
    }
    if (error)
        g_printerr("rankline-bench: %s\n", error->message);
    return error ? 1 : 0;
}
