/* A lane while it is being read. Private to the builder. */
#pragma once

#include "base/rl-tape.h"
#include "model/rl-lane.h"

typedef struct {
    int64_t begin_ns;
    int64_t end_ns;
    uint32_t category; /* RL_NO_CATEGORY in a place that no state has taken. */
    uint32_t order;    /* Of its begin among the lane's begins, as logged. */
} RlDraftState;

/* A state with what few have, or one whose place was spilled before it ended. */
typedef struct {
    RlDraftState state;
    uint32_t begin_text;
    uint32_t end_text;
    gboolean is_collective;
    int32_t comm;
    int32_t root;
} RlDraftOddState;

typedef struct {
    size_t n_begins;
    size_t n_placed; /* The places that are held and taken. */
    /* Each begin gets a place at once, so the states of a log need no sorting. The places that are
     * held are those of the latest begins. */
    RlPile states;
    RlPile odd_states;
    RlPile events;
    RlPile leftovers;
    RlPile texts;
    int32_t rank;
    int32_t thread;
    uint32_t label;
} RlLaneDraft;

/* At equal starts, the longer state begins first. Either may be an RlDraftOddState. */
static inline gint rl_draft_state_compare(gconstpointer a, gconstpointer b,
                                          gpointer data G_GNUC_UNUSED) {
    const RlDraftState *x = a, *y = b;
    if (x->begin_ns != y->begin_ns)
        return RL_COMPARE(x->begin_ns, y->begin_ns);
    return x->end_ns != y->end_ns ? RL_COMPARE(y->end_ns, x->end_ns)
                                  : RL_COMPARE(x->order, y->order);
}

void rl_lane_draft_clear(RlLaneDraft *draft);
size_t rl_lane_draft_count_records(const RlLaneDraft *draft);
gboolean rl_lane_draft_spill(RlLaneDraft *draft, RlPileWork *work, GError **error);

/* Indexes neighbouring lanes onto a tape for each RlLanePart. If the tapes have a file, the lanes
 * get only their lengths. Otherwise their columns need freeing even on failure. */
gboolean rl_lane_drafts_index(RlLaneDraft *const *drafts, RlLane *lanes, size_t n_lanes,
                              size_t n_categories, RlTape *tapes, RlPileWork *work, GError **error);
