#include "cli/rl-signals.h"

#include "cli/rl-cli.h"
#include "formats/rl-output.h"

#include <glib/gi18n.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static const char *bus_message;

/* SIGBUS is what a mapped file raises once something has cut it short. */
static void on_signal(int number) {
    rl_output_abandon();
    if (number == SIGBUS) {
        G_GNUC_UNUSED const ssize_t n_written =
            write(STDERR_FILENO, bus_message, strlen(bus_message));
        _exit(RL_EXIT_ERROR);
    }
    (void)raise(number);
}

void rl_signals_install(void) {
    bus_message =
        _("rankline: a large HDF5 run was overwritten, or its disk failed, while it was open\n");
    const int numbers[] = {SIGBUS, SIGHUP, SIGINT, SIGTERM};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction before;
        /* What nohup has set to be ignored stays ignored. */
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(numbers[i],
                      &(struct sigaction){.sa_handler = on_signal, .sa_flags = (int)SA_RESETHAND},
                      NULL);
    }
    (void)signal(SIGXFSZ, SIG_IGN); /* So that a limit on file size is an error to report. */
}
