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
    RL_NEEDS_STATE,
    RL_NEEDS_ITEM_OF_TWO, /* A state or an instant, and a second run. */
    RL_NEEDS_PAST,
    RL_NEEDS_FUTURE,
    RL_NEEDS_NOTE, /* A selected one. */
    RL_NEEDS_UNDO,
    RL_NEEDS_REDO,
} RlActionNeeds;

typedef struct {
    const char *name;
    void (*activate)(RlWindow *window, int argument);
    int argument;
    RlActionNeeds needs;
} RlAction;

/* The table must be static. */
void rl_actions_add(RlWindow *window, const RlAction *actions, size_t n_actions);

static inline GSimpleAction *rl_actions_get(RlWindow *window, const char *name) {
    return G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(window), name));
}

/* A menu item whose label is users' text, in which an underscore marks no mnemonic. */
GMenuItem *rl_menu_item_new_plain(const char *label);
