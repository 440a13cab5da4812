#include "app/rl-window-inspect.h"

#include "app/rl-actions.h"
#include "app/rl-mover.h"

static void on_move(RlWindow *self, int move) {
    rl_mover_go(rl_window_get_view(self), (RlMove)move);
}

void rl_window_add_inspect_actions(RlWindow *self) {
    static const RlAction actions[] = {
        {"previous-state", on_move, RL_MOVE_PREVIOUS_STATE, RL_NEEDS_TIMELINE},
        {"next-state", on_move, RL_MOVE_NEXT_STATE, RL_NEEDS_TIMELINE},
        {"lane-above", on_move, RL_MOVE_LANE_ABOVE, RL_NEEDS_TIMELINE},
        {"lane-below", on_move, RL_MOVE_LANE_BELOW, RL_NEEDS_TIMELINE},
        {"previous-of-kind", on_move, RL_MOVE_PREVIOUS_OF_KIND, RL_NEEDS_SELECTION},
        {"next-of-kind", on_move, RL_MOVE_NEXT_OF_KIND, RL_NEEDS_SELECTION},
        {"longest-of-kind", on_move, RL_MOVE_LONGEST_OF_KIND, RL_NEEDS_SELECTION},
        {"select-parent", on_move, RL_MOVE_PARENT, RL_NEEDS_SELECTION},
        {"to-sender", on_move, RL_MOVE_TO_SENDER, RL_NEEDS_SELECTION},
        {"to-receiver", on_move, RL_MOVE_TO_RECEIVER, RL_NEEDS_SELECTION},
    };
    rl_actions_add(self, actions, G_N_ELEMENTS(actions));
}
