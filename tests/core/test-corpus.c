/* Traces recorded with MPE, against the rows of an independent reader. */
#include "rl-test-dump.h"
#include "rl-test-files.h"

static void test_trace(gconstpointer data) {
    const char *name = data;
    g_autofree char *expected_name =
        g_strdup_printf("%.*s.expected.tsv.gz", (int)strcspn(name, "./"), name);
    rl_test_assert_dump(rl_test_get_recorded(name), rl_test_get_recorded(expected_name));
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    static const char *const names[] = {"aborted",
                                        "aborted/clog2_GL0GCv_taskID=000001",
                                        "chain.clog2",
                                        "comms.clog2",
                                        "heat-good.clog2",
                                        "heat-slow.clog2",
                                        "nested.clog2",
                                        "sloppy.clog2",
                                        "small-blocks.clog2",
                                        "threads.clog2",
                                        "truncated.clog2",
                                        "workers.clog2"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_strconcat("/corpus/", names[i], NULL);
        g_test_add_data_func(path, names[i], test_trace);
    }
    return g_test_run();
}
