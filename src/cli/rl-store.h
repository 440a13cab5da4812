/* What `convert` and `record` share. */
#pragma once

#include "model/rl-run.h"

#define RL_STORE_ATTR_OPTION(settings)                                                             \
    {                                                                                              \
        "attr", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (settings), N_("Store a setting with the run"), \
            N_("NAME=VALUE")                                                                       \
    }

/* The attributes of HDF5 files, and then NAME=VALUE settings, as a sealed set. Both may be NULL. */
RlAttributes *rl_store_gather(GStrv files, GStrv settings, const char *output, GError **error);

/* With progress on a terminal, and a warning for what the format cannot hold. */
gboolean rl_store_run(const RlRun *run, const char *path, GError **error);
