/* Shared by the reader and the writer of saved views. */
#pragma once

#include "view/rl-saved-view.h"

enum { RL_VIEW_VERSION = 1, RL_MAX_LABEL_OFFSET = 100000, RL_MAX_LANE_ZOOM = 1000000000 };

/* Each in the order of its enum, and ended by NULL. */
extern const char *const rl_saved_alignment_names[];
extern const char *const rl_saved_coloring_names[];
extern const char *const rl_saved_family_names[];
extern const char *const rl_saved_run_names[];
