/* Who sends to whom in the selected range, else the visible one, and the limits on arrows. */
#pragma once

#include "view/rl-view.h"

#include <adwaita.h>

#define RL_TYPE_MESSAGES_PANE (rl_messages_pane_get_type())
G_DECLARE_FINAL_TYPE(RlMessagesPane, rl_messages_pane, RL, MESSAGES_PANE, AdwBin)

/* Once, before it is shown. */
void rl_messages_pane_set_view(RlMessagesPane *self, RlView *view);
