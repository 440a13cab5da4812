/* Opening OTF2 archives, beside the library's own tool reading them and keeping nothing. */
#include "../support/rl-test-otf2.h"
#include "bench-measure.h"
#include "formats/rl-load.h"

#include <math.h>
#include <sys/resource.h>

typedef struct {
    uint32_t n_ranks;
    uint32_t n_steps;
    uint64_t chunk_size;
} Ring;

static gboolean check_contents(const char *anchor, Ring ring, GError **error) {
    g_autoptr(RlRun) run = rl_run_load(anchor, NULL, error);
    const size_t n = (size_t)ring.n_ranks * ring.n_steps;
    if (run && (run->n_states != 3 * n || run->n_arrows != n || run->n_leftovers > 0)) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                    "%s: the run does not hold what was written", anchor);
        return FALSE;
    }
    return run != NULL;
}

static gboolean compare(Bench *bench, Ring ring, GError **error) {
    g_autofree char *name = g_strdup_printf("otf2 ring %u %u", ring.n_ranks, ring.n_steps);
    const char *folder = bench_get_path(bench, name);
    g_autofree char *anchor = g_build_filename(folder, "traces.otf2", NULL);
    rl_test_otf2_write_ring(folder, ring.chunk_size, ring.n_ranks, ring.n_steps);
    g_autofree char *tool = g_find_program_in_path("otf2-print");
    BenchCost ours, theirs = {NAN, NAN, NAN};
    if (!check_contents(anchor, ring, error) ||
        !bench_measure_command((const char *const[]){"info", anchor, NULL}, &ours, error) ||
        (tool && !bench_measure_program(tool, (const char *const[]){"--silent", anchor, NULL},
                                        &theirs, error)))
        return FALSE;
    g_autofree char *ratio =
        g_strdup_printf("rankline takes %.2f times as long", ours.wall_ms / theirs.wall_ms);
    g_autofree char *size = g_strdup_printf("%.1f M drawables", 4e-6 * ring.n_ranks * ring.n_steps);
    bench_report(bench, name, ours, size);
    bench_report(bench, "otf2-print --silent", theirs, tool ? ratio : "not installed");
    return TRUE;
}

static gboolean run(Bench *bench, GError **error) {
    static const Ring rings[] = {
        {4, 400000, OTF2_CHUNK_SIZE_EVENTS_DEFAULT},
        {64, 40000, OTF2_CHUNK_SIZE_EVENTS_DEFAULT},
        {4096, 100, OTF2_CHUNK_SIZE_MIN}, /* otf2-print holds a chunk for each location. */
    };
    struct rlimit files; /* And a file. */
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    for (size_t i = 0; i < G_N_ELEMENTS(rings); i++)
        if (!compare(bench, rings[i], error))
            return FALSE;
    return TRUE;
}

const BenchGroup bench_group_otf2 = {
    "otf2", "`rankline info` and `otf2-print --silent` on a cached archive; the fastest of 5 runs",
    run};
