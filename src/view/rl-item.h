/* One drawable of a run, and what to say about it. */
#pragma once

#include "analysis/rl-durations.h"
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

gboolean rl_item_equal(const RlItem *a, const RlItem *b);

/* What a state or an arrow is ranked among. FALSE for the items that have no duration. */
gboolean rl_item_get_kind(const RlItem *item, const RlRun *run, RlKind *kind);

/* On the run's own clock, the earlier end first. */
RlRange rl_item_get_range(const RlItem *item, const RlRun *run);

/* RL_NO_CATEGORY for a message. */
uint32_t rl_item_get_category(const RlItem *item, const RlRun *run);

/* Plain text for people. */
char *rl_item_dup_title(const RlItem *item, const RlRun *run);

/* Of a lone send or receive. A receive that never completed may still have its wildcards. */
char *rl_item_dup_peer(const RlLeftover *message);
char *rl_item_dup_tag(int32_t tag);

/* Labels and values in turn, as plain text for people. */
GStrv rl_item_dup_facts(const RlItem *item, const RlRun *run);

/* The same for a pane that links to the enclosing state itself: with a state's end and self time,
 * and without what it is inside. It reads all that the state holds, which may take a while. */
GStrv rl_item_dup_details(const RlItem *item, const RlRun *run);
