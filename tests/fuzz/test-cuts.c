/* A trace that ends at any byte of its first two blocks gives a warning or an error. With
 * `-m thorough`, the blocks are also the real ones of 64 KiB, which takes minutes. */
#include "base/rl-error.h"
#include "formats/rl-load.h"
#include "fuzz-clog.h"
#include "fuzz-exercise.h"

#include <unistd.h>

enum { PREAMBLE_SIZE = 1024, REAL_BLOCK_SIZE = 65536, N_EXERCISED = 20 };

/* The trace must go on after the last cut. */
static void try_cuts(const char *bytes, size_t last_cut) {
    const char *path = rl_test_folder_write(rl_fuzz_get_folder(), "cut", bytes, (gssize)last_cut);
    size_t n_loaded = 0, n_states = SIZE_MAX;
    for (size_t size = last_cut + 1; size-- > 0;) {
        g_assert_no_errno(truncate(path, (off_t)size));
        g_autoptr(GError) error = NULL;
        g_autoptr(RlRun) run = rl_run_load(path, NULL, &error);
        if (run ? run->warnings->len == 0 : error->domain != RL_ERROR)
            g_error("a cut at byte %zu goes unmentioned", size);
        rl_fuzz_check_message(run ? run->warnings->pdata[0] : error->message);
        g_assert_cmpuint(run ? run->n_states : 0, <=, n_states);
        n_states = run ? run->n_states : 0;
        if (run && n_loaded++ % (last_cut / N_EXERCISED) == 0)
            rl_fuzz_exercise_run(run, TRUE);
    }
    g_assert_cmpuint(n_loaded, >, last_cut / 4);
}

static const struct Log {
    const char *path;
    RlTestClogOptions options;
} logs[] = {
    {"/cuts/clog1", {.is_clog1 = TRUE, .block_size = 1024}},
    {"/cuts/clog2", {.block_size = 1024}},
    {"/cuts/clog2-per-rank", {.is_little_endian = TRUE, .is_per_rank = TRUE, .block_size = 1024}},
    {"/cuts/clog1-real-blocks", {.is_clog1 = TRUE, .block_size = REAL_BLOCK_SIZE}},
};

static void test_log(gconstpointer data) {
    const RlTestClogOptions options = ((const struct Log *)data)->options;
    g_autoptr(RlTestClog) log = rl_fuzz_new_log(options, (int32_t)options.block_size / 256, 1000);
    const size_t last_cut = (options.is_clog1 ? 0 : PREAMBLE_SIZE) + 2 * options.block_size;
    g_assert_cmpuint(log->record_start, >, last_cut);
    try_cuts(log->bytes->str, last_cut);
}

static void test_recorded(void) {
    g_autofree char *bytes = rl_test_dup_contents(rl_test_get_recorded("heat-good.clog2"), NULL);
    try_cuts(bytes, PREAMBLE_SIZE + 2 * REAL_BLOCK_SIZE);
}

/* test-chrome.c cuts plain JSON. */
static void test_gzip(void) {
    gsize size;
    g_autofree char *bytes = rl_test_dup_contents(
        g_test_get_filename(G_TEST_DIST, "data", "chrome", "ranks", "worker1.json.gz", NULL),
        &size);
    try_cuts(bytes, size - 1);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(logs); i++)
        if (logs[i].options.block_size < REAL_BLOCK_SIZE || g_test_thorough())
            g_test_add_data_func(logs[i].path, &logs[i], test_log);
    if (g_test_thorough())
        g_test_add_func("/cuts/clog2-real-blocks", test_recorded);
    g_test_add_func("/cuts/gzip", test_gzip);
    return g_test_run();
}
