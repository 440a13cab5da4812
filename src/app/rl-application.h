#pragma once

#include "view/rl-request.h"

#include <gio/gio.h>

/* A GtkApplication that is not unique, so that each command line gets its own window and folder. */
GApplication *rl_application_new(void);

/* Shows a window until it is closed. Fails if there is no display. */
gboolean rl_application_run(const RlRequest *request, GError **error);
