#include "app/rl-follow.h"

void rl_follow_link(RlView *view, const RlViewState *source, const RlLink *link) {
    const RlViewState *state = rl_view_get_state(view);
    if (state->n_runs < 2 || state->runs[0] != source->runs[0] || state->runs[1] != source->runs[1])
        return;
    /* The moves below can replace the list that the link lies in. */
    const RlLink own = *link;
    const RlItem item = {RL_ITEM_STATE, own.run, own.lane, .index = own.edge};
    const RlRange marked = rl_view_state_from_run(state, own.run, own.marked);
    rl_view_mark(view, own.kind == RL_LINK_RANGE ? &marked : NULL);
    if (own.kind == RL_LINK_STATE) {
        const RlRange range =
            rl_view_state_from_run(state, own.run, rl_item_get_range(&item, state->runs[own.run]));
        const int64_t margin_ns = 4 * MIN(range.to_ns - range.from_ns, RL_TIME_LIMIT_NS / 8);
        rl_view_jump_to(view, (RlRange){range.from_ns - margin_ns, range.to_ns + margin_ns});
        rl_view_reveal(view, &item);
    }
    if (own.kind == RL_LINK_RANGE || own.kind == RL_LINK_LANE)
        rl_view_jump_to(view, rl_view_state_from_run(state, own.run, own.range));
    if (own.kind != RL_LINK_LANE)
        return;
    /* Pinned, the lane stands out and has its label however many there are. */
    GHashTable *pinned = rl_view_get_lane_choices(view)->pinned;
    const RlLane *lane = &state->runs[own.run]->lanes[own.lane];
    if (!rl_lane_set_contains(pinned, lane) && g_hash_table_size(pinned) < RL_MAX_PINNED) {
        rl_lane_set_toggle(pinned, lane);
        rl_view_apply_lane_choices(view);
    }
    rl_view_reveal_lane(view, own.run, own.lane);
}
