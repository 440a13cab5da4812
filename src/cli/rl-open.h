/* The form with no command, which opens the window. */
#pragma once

#include "cli/rl-cli.h"
#include "view/rl-request.h"

/* Shows the window until it is closed. With no request, it says that there were too many files. */
typedef gboolean (*RlWindowFunc)(const RlRequest *request, GError **error);

/* The commands, ended by NULL, are for the help. A build without a window passes NULL for it. */
RlExit rl_open_run(GStrv argv, const RlCommand *const *commands, RlWindowFunc show_window,
                   GError **error);
