/* A window's actions as a table. Each is enabled only while the view gives it something to do. */
#pragma once

#include "app/rl-window.h"

typedef enum {
    RL_NEEDS_NOTHING,
    RL_NEEDS_RUN,
    RL_NEEDS_TWO_RUNS,
    RL_NEEDS_ONLY_RUN,
    RL_NEEDS_TIMELINE,
    RL_NEEDS_SELECTION, /* A drawable or a range. */
} RlActionNeeds;

typedef struct {
    const char *name;
    void (*activate)(RlWindow *window, int argument);
    int argument;
    RlActionNeeds needs;
} RlAction;

/* The table must be static. */
void rl_actions_add(RlWindow *window, const RlAction *actions, size_t n_actions);
