#include "rl-test-program.h"

#include "rl-test-run.h"

#include <string.h>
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

RlTestResult *rl_test_run_script(const char *folder, const char *script, const char *argument) {
    g_autofree char *whole =
        g_strconcat("rankline() { \"$RANKLINE\" \"$@\"; }; set -e; cd \"$0\"; ", script, NULL);
    return rl_test_spawn("sh", NULL, RL_TEST_ARGS("-c", whole, folder, argument));
}

void rl_test_assert_success(RlTestResult *result) {
    if (result->status != 0)
        g_error("the status is %d: %s", result->status, result->err);
    rl_test_result_free(result);
}

void rl_test_assert_refusal(RlTestResult *result, const char *text) {
    rl_test_assert_contains(result->err, text);
    g_assert_cmpstr(strchr(strstr(result->err, text), '\n'), ==, "\n");
    g_assert_cmpint(result->status, ==, 2);
    rl_test_result_free(result);
}
