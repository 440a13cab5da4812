/* Runs the program that the variable RANKLINE names, with no display. */
#pragma once

#include <glib.h>

typedef struct {
    int status; /* A death by signal ends the test. */
    char *out;
    char *err;
} RlTestResult;

void rl_test_result_free(RlTestResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlTestResult, rl_test_result_free)

/* The settings are names and values in turn, or NULL. The locale is C.UTF-8 unless they say. */
RlTestResult *rl_test_spawn(const char *program, const char *const *settings,
                            const char *const *args);

#define RL_TEST_ARGS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define RL_TEST_RANKLINE(...) rl_test_spawn(g_getenv("RANKLINE"), NULL, RL_TEST_ARGS(__VA_ARGS__))

/* Runs a line of sh in the folder, where `rankline` is the program and $1 the argument, if any. */
RlTestResult *rl_test_run_script(const char *folder, const char *script, const char *argument);

/* Both free the result. A refusal has the status 2, and ends in one line that holds the text. */
void rl_test_assert_success(RlTestResult *result);
void rl_test_assert_refusal(RlTestResult *result, const char *text);
