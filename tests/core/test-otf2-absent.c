/* A build without libotf2 still knows an archive when it sees one. */
#include "formats/rl-load.h"
#include "rl-test-files.h"
#include "rl-test-run.h"

static void test_message(void) {
    static const char head[] = "\3BOTF2";
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const char *paths[] = {rl_test_folder_write(folder, "traces.otf2", head, sizeof head),
                           folder->path};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(rl_run_load(paths[i], NULL, &error));
        rl_test_assert_contains(error->message, paths[i]);
        rl_test_assert_contains(error->message, "this build of Rankline has no OTF2 support");
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/otf2-absent/message", test_message);
    return g_test_run();
}
