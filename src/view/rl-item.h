/* One drawable of a run, and what to say about it. */
#pragma once

#include "model/rl-run.h"

typedef enum {
    RL_ITEM_NONE,
    RL_ITEM_STATE,
    RL_ITEM_EVENT,
    RL_ITEM_ARROW,
    RL_ITEM_LEFTOVER
} RlItemKind;

typedef struct {
    RlItemKind kind;
    guint run;
    uint32_t lane;  /* An arrow's sender. */
    uint32_t index; /* A state's begin edge, or the place among the lane's instants or leftovers. */
    RlArrow arrow;
} RlItem;

/* On the run's own clock, the earlier end first. */
RlRange rl_item_get_range(const RlItem *item, const RlRun *run);

/* RL_NO_CATEGORY for a message. */
uint32_t rl_item_get_category(const RlItem *item, const RlRun *run);

/* Plain text for people. */
char *rl_item_dup_title(const RlItem *item, const RlRun *run);

/* Labels and values in turn, as plain text for people. */
GStrv rl_item_dup_facts(const RlItem *item, const RlRun *run);
