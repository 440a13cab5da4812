/* The builder's steps that run for every begin and end, for itself and the matcher alone. As calls
 * they took a tenth of the time to load a trace. */
#pragma once

#include "model/rl-builder.h"
#include "model/rl-draft.h"

struct RlBuilder {
    RlDraft draft;
    RlRange span;
    RlRun *run;
    GHashTable *lane_handles; /* Both tables hold a handle plus one. */
    RlColumn categories;
    GHashTable *category_handles;
    size_t n_backward_arrows;
    size_t n_unsaid_warnings;
    GError *refusal;
    const RlSpill *spill;
    size_t spill_at; /* In the draft's bytes. */
};

void rl_builder_spill(RlBuilder *builder);

static inline RlLaneDraft *rl_builder_get_draft(const RlBuilder *builder, size_t lane) {
    return (RlLaneDraft *)builder->draft.lanes.data + lane;
}

/* Comes before records of this size are added. */
static inline void rl_builder_count_bytes(RlBuilder *builder, size_t n_bytes) {
    if (G_UNLIKELY(builder->draft.n_bytes > builder->spill_at))
        rl_builder_spill(builder);
    builder->draft.n_bytes += n_bytes;
}

static inline void rl_builder_widen_span(RlBuilder *builder, int64_t from_ns, int64_t to_ns) {
    builder->span.from_ns = MIN(builder->span.from_ns, from_ns);
    builder->span.to_ns = MAX(builder->span.to_ns, to_ns);
}

static inline gboolean rl_builder_is_collective(const RlBuilder *builder, uint32_t category) {
    return ((const RlCategory *)builder->categories.data)[category].family == RL_FAMILY_COLLECTIVE;
}

/* rl_builder_next_order() */
static inline uint32_t rl_builder_take_place(RlBuilder *builder, uint32_t lane) {
    RlLaneDraft *draft = rl_builder_get_draft(builder, lane);
    rl_builder_count_bytes(builder, sizeof(RlDraftState));
    const uint32_t order = (uint32_t)draft->n_begins++;
    RL_COLUMN_PUSH(&draft->states.held, RlDraftState)->category = RL_NO_CATEGORY;
    return order;
}

/* rl_builder_add_state() without an extra. FALSE, with nothing done, if the place is not there. */
static inline gboolean rl_builder_fill_place(RlBuilder *builder, uint32_t lane,
                                             RlDraftState state) {
    RlLaneDraft *draft = rl_builder_get_draft(builder, lane);
    const RlColumn *places = &draft->states.held;
    RlDraftState *states = places->data;
    const size_t place = state.order - (draft->n_begins - places->length);
    if (G_UNLIKELY(place >= places->length || states[place].category != RL_NO_CATEGORY))
        return FALSE;
    draft->n_placed++;
    rl_builder_widen_span(builder, state.begin_ns, state.end_ns);
    states[place] = state;
    return TRUE;
}
