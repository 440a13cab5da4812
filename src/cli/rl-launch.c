#include "cli/rl-launch.h"

#include "record/rl-record-layout.h"
#include "record/rl-record-variables.h"

#include <signal.h>
#include <sys/wait.h>

#define HIDDEN "…"

static GStrv prepend(GStrv environment, const char *name, const char *value) {
    const char *before = g_environ_getenv(environment, name);
    g_autofree char *both = g_strconcat(value, before && *before ? ":" : NULL, before, NULL);
    return g_environ_setenv(environment, name, both, TRUE);
}

static GStrv dup_environment(const RlLaunch *launch) {
    GStrv environment = g_get_environ();
    g_autofree char *folder = g_path_get_dirname(launch->recorder);
    g_autofree char *name = g_path_get_basename(launch->recorder);
    /* The loader splits LD_PRELOAD at spaces, but not its search path. */
    if (strchr(folder, ' '))
        environment = prepend(environment, "LD_LIBRARY_PATH", folder);
    environment = prepend(environment, "LD_PRELOAD", strchr(folder, ' ') ? name : launch->recorder);
    /* A program built with AddressSanitizer would refuse to start behind another library. */
    environment = prepend(environment, "ASAN_OPTIONS", "verify_asan_link_order=0");
    environment = g_environ_setenv(environment, RL_RECORD_ALLOW_VARIABLE, launch->allowed, TRUE);
    return g_environ_setenv(environment, RL_RECORD_FOLDER_VARIABLE, launch->folder, TRUE);
}

static void prepare_child(gpointer mask) {
    (void)signal(SIGXFSZ, SIG_DFL);
    sigprocmask(SIG_SETMASK, mask, NULL);
}

static int wait_for(GPid child, const sigset_t *signals) {
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t info;
        const int number = sigwaitinfo(signals, &info);
        /* What a key sends has reached the child too. */
        const gboolean is_from_key =
            (number == SIGINT || number == SIGQUIT) && info.si_code == SI_KERNEL;
        if (number > 0 && number != SIGCHLD && !is_from_key)
            kill(child, number);
    }
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

gboolean rl_launch_run(const RlLaunch *launch, int *status, GError **error) {
    static const int numbers[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    sigset_t signals, before;
    sigemptyset(&signals);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        sigaddset(&signals, numbers[i]);
    (void)signal(SIGCHLD, SIG_DFL);
    pthread_sigmask(SIG_BLOCK, &signals, &before);
    g_auto(GStrv) environment = dup_environment(launch);
    GPid child;
    const gboolean ok =
        g_spawn_async(NULL, launch->command, environment,
                      G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                          G_SPAWN_LEAVE_DESCRIPTORS_OPEN | G_SPAWN_CHILD_INHERITS_STDIN,
                      prepare_child, &before, &child, error);
    if (ok)
        *status = wait_for(child, &signals);
    while (sigtimedwait(&signals, NULL, &(struct timespec){0}) > 0) {
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return ok;
}

static gboolean is_one_of(const char *word, const char *choices) {
    return rl_record_matches(choices, word, true);
}

/* Takes a list such as "A=1,B=2" too. */
static char *dup_without_values(const char *word, const char *allowed) {
    g_auto(GStrv) settings = g_strsplit(word, ",", -1);
    g_autoptr(GString) text = g_string_new(NULL);
    gboolean is_hidden = FALSE;
    for (char **setting = settings; *setting; setting++) {
        const size_t length = strcspn(*setting, "=");
        g_autofree char *name = g_strndup(*setting, length);
        if ((*setting)[length])
            is_hidden = !rl_record_allows_variable(name, allowed);
        else if (is_hidden)
            continue;
        g_string_append_printf(text, "%s%s%s", setting > settings ? "," : "",
                               is_hidden ? name : *setting, is_hidden ? "=" HIDDEN : "");
    }
    return g_string_free(g_steal_pointer(&text), FALSE);
}

static void append_word(GString *line, const char *word) {
    const gboolean is_plain = *word && !strpbrk(word, " \t\n\"'\\$`&|;<>()*?[]{}#~!");
    g_autofree char *quoted = is_plain ? NULL : g_shell_quote(word);
    g_string_append_printf(line, "%s%s", line->len > 0 ? " " : "", is_plain ? word : quoted);
}

char *rl_launch_dup_command_line(const RlLaunch *launch) {
    GString *line = g_string_new(NULL);
    gboolean sets_variables = FALSE;
    for (GStrv word = launch->command; *word; word++) {
        const char *before = word > launch->command ? word[-1] : "";
        const gboolean is_value = word > launch->command + 1 && !strchr(before, '=') &&
                                  is_one_of(word[-2], "-genv -env --genv --env");
        const char *list = g_str_has_prefix(*word, "--export=") ? strchr(*word, '=') + 1 : NULL;
        sets_variables = is_one_of(before, "-genv -env --genv --env -x --export") ||
                         g_str_has_suffix(before, "/env") || g_str_equal(before, "env") ||
                         (sets_variables && (*before == '-' || strchr(before, '=')));
        g_autofree char *kept = dup_without_values(list ? list : *word, launch->allowed);
        g_autofree char *option = list ? g_strconcat("--export=", kept, NULL) : NULL;
        append_word(line, is_value && !rl_record_allows_variable(before, launch->allowed) ? HIDDEN
                          : list                                                          ? option
                          : sets_variables && **word != '-'                               ? kept
                                                                                          : *word);
    }
    return g_string_free(line, FALSE);
}
