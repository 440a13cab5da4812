/* Runs the user's command with the recorder preloaded. */
#pragma once

#include <glib.h>

typedef struct {
    GStrv command;
    const char *recorder, *folder;
    const char *allowed; /* More patterns of variables to store. */
} RlLaunch;

/* Waits for it, and passes on the signals that ask it to end. The status is as a shell gives it.
 * Fails only if the command cannot start. */
gboolean rl_launch_run(const RlLaunch *launch, int *status, GError **error);

/* The command as it would be typed, without the values that it gives to variables that a run may
 * not store. */
char *rl_launch_dup_command_line(const RlLaunch *launch);
