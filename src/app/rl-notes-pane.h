/* The notes by time. A row jumps to its note. */
#pragma once

#include "view/rl-view.h"

#include <adwaita.h>

#define RL_TYPE_NOTES_PANE (rl_notes_pane_get_type())
G_DECLARE_FINAL_TYPE(RlNotesPane, rl_notes_pane, RL, NOTES_PANE, AdwBin)

void rl_notes_pane_set_view(RlNotesPane *self, RlView *view);
