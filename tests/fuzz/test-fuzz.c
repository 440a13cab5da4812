/* Replays each target's seeds, and the inputs in inputs/TARGET/ that found a fault, or would
 * without a check. */
#include "formats/rl-source.h"
#include "fuzz.h"

static void test_seeds(gconstpointer data) {
    const RlFuzzTarget *target = data;
    g_autoptr(GPtrArray) seeds = rl_fuzz_dup_seeds(target);
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    g_assert_cmpuint(seeds->len, >, 0);
    for (guint i = 0; i < seeds->len; i++) {
        gsize size;
        const uint8_t *bytes = g_bytes_get_data(seeds->pdata[i], &size);
        if (!target->run(size > 0 ? bytes : (const uint8_t *)"", size))
            g_error("seed %u is refused", i);
        if (!target->mutate)
            continue;
        g_autofree uint8_t *changed = memcpy(g_malloc(2 * size), bytes, size);
        target->run(changed, target->mutate(changed, size, 2 * size, rand));
    }
}

static void test_kept(gconstpointer data) {
    const RlFuzzTarget *target = data;
    g_autoptr(GPtrArray) paths = rl_source_list_folder(
        g_test_get_filename(G_TEST_DIST, "fuzz", "inputs", target->name, NULL), NULL);
    g_assert_cmpuint(paths->len, >, 0);
    for (guint i = 0; i < paths->len; i++) {
        g_test_message("%s", (const char *)paths->pdata[i]);
        gsize size;
        g_autofree char *bytes = rl_test_dup_contents(paths->pdata[i], &size);
        target->run((const uint8_t *)bytes, size);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (const RlFuzzTarget *const *target = rl_fuzz_targets; *target; target++) {
        g_autofree char *seeds = g_strdup_printf("/fuzz/%s/seeds", (*target)->name);
        g_autofree char *kept = g_strdup_printf("/fuzz/%s/kept", (*target)->name);
        g_autofree char *folder =
            g_test_build_filename(G_TEST_DIST, "fuzz", "inputs", (*target)->name, NULL);
        g_test_add_data_func(seeds, *target, test_seeds);
        if (g_file_test(folder, G_FILE_TEST_IS_DIR))
            g_test_add_data_func(kept, *target, test_kept);
    }
    return g_test_run();
}
