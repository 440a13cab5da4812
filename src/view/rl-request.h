/* What a command line asks to see, in the window or in a figure. */
#pragma once

#include "view/rl-view.h"

typedef struct {
    const char *paths[RL_MAX_RUNS]; /* Runs, or one saved view; then NULL. All of it is borrowed. */
    RlFilter *filter;
    RlRange range; /* An end of RL_RANGE_ALL stands for the runs' own. */
    GArray *notes;
} RlRequest;

/* Sets the filter, notes and range of a view that holds the runs. Fails if the range is empty. */
gboolean rl_request_apply(const RlRequest *request, RlView *view, GError **error);
