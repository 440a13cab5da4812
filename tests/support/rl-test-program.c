#include "rl-test-program.h"

#include <sys/wait.h>

void rl_test_result_free(RlTestResult *result) {
    g_free(result->out);
    g_free(result->err);
    g_free(result);
}

RlTestResult *rl_test_spawn(const char *program, const char *const *settings,
                            const char *const *args) {
    g_assert_nonnull(program);
    g_auto(GStrv) env = g_environ_setenv(g_get_environ(), "LC_ALL", "C.UTF-8", TRUE);
    for (const char *const *name = RL_TEST_ARGS("DISPLAY", "WAYLAND_DISPLAY", "LANGUAGE"); *name;
         name++)
        env = g_environ_unsetenv(env, *name);
    for (; settings && *settings; settings += 2)
        env = g_environ_setenv(env, settings[0], settings[1], TRUE);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, program);
    g_strv_builder_addv(builder, (const char **)args);
    g_auto(GStrv) argv = g_strv_builder_end(builder);

    RlTestResult *result = g_new0(RlTestResult, 1);
    g_autoptr(GError) error = NULL;
    int status = 0;
    g_spawn_sync(NULL, argv, env, G_SPAWN_SEARCH_PATH, NULL, NULL, &result->out, &result->err,
                 &status, &error);
    g_assert_no_error(error);
    if (!WIFEXITED(status))
        g_error("%s died: %s", program, result->err);
    result->status = WEXITSTATUS(status);
    return result;
}
