#include "app/rl-follow.h"

void rl_follow_link(RlView *view, const RlViewState *source, const RlLink *link) {
    const RlViewState *state = rl_view_get_state(view);
    if (state->n_runs < 2 || state->runs[0] != source->runs[0] || state->runs[1] != source->runs[1])
        return;
    /* The moves below can replace the list that the link lies in. */
    const RlLink own = *link;
    if (own.kind == RL_LINK_STATE)
        rl_view_reveal(view, &(RlItem){RL_ITEM_STATE, own.run, own.lane, .index = own.edge});
    if (own.kind == RL_LINK_RANGE || own.kind == RL_LINK_LANE)
        rl_view_jump_to(view, rl_view_state_from_run(state, own.run, own.range));
    if (own.kind == RL_LINK_LANE)
        rl_view_reveal_lane(view, own.run, own.lane);
}
