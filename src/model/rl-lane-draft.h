/* A lane while it is being read, and the step that turns it into edges and checkpoints.
 * Private to the builder. */
#pragma once

#include "base/rl-column.h"
#include "model/rl-lane.h"

typedef struct {
    int64_t begin_ns;
    int64_t end_ns;
    uint32_t category;
    uint32_t order; /* Of its begin among the lane's begins, as logged. */
} RlDraftState;

/* What few states have. */
typedef struct {
    uint32_t order;
    uint32_t begin_text;
    uint32_t end_text;
    gboolean is_collective;
    int32_t comm;
    int32_t root;
} RlDraftExtra;

/* Every column is only appended to, and is next read when the whole lane is indexed. */
typedef struct {
    int32_t rank;
    int32_t thread;
    uint32_t label;
    size_t n_begins;
    RlColumn states;
    RlColumn extras;
    RlColumn events;
    RlColumn leftovers;
    RlColumn texts;
} RlLaneDraft;

void rl_lane_draft_clear(RlLaneDraft *draft);

/* Moves the draft's contents into a zeroed lane, whose columns need freeing even on failure. */
gboolean rl_lane_draft_index(RlLaneDraft *draft, RlLane *lane, GError **error);
