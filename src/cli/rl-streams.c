#include "cli/rl-streams.h"

#include "base/rl-error.h"
#include "base/rl-text.h"
#include "cli/rl-cli.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static gboolean is_finished;

/* GOption prints the help and exits by itself. */
static void finish_at_exit(void) {
    g_autoptr(GError) error = NULL;
    if (is_finished || rl_streams_finish(&error))
        return;
    rl_streams_print_error(error);
    _exit(RL_EXIT_ERROR);
}

void rl_streams_set_up(void) {
    /* The next file would get a closed stream's number, and with it the stream's text. Each open()
     * takes the lowest free number, and writing to what it opens fails as it did before. */
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            (void)open("/dev/null", O_RDONLY);
    (void)atexit(finish_at_exit);
}

gboolean rl_streams_finish(GError **error) {
    is_finished = TRUE;
    if (fflush(stdout) == 0 && !ferror(stdout))
        return TRUE;
    rl_error_from_errno(error);
    g_prefix_error(error, "%s: ", _("standard output"));
    return FALSE;
}

void rl_streams_print_error(const GError *error) {
    g_autofree char *message = rl_text_dup_display(error->message);
    g_printerr("rankline: %s\n", message);
}
