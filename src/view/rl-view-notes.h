/* Editing a view's notes, with undo. Each edit signals RL_VIEW_NOTES, and a change of the selected
 * note RL_VIEW_SELECTED. A drawable and a note are never selected together. */
#pragma once

#include "view/rl-view.h"

enum { RL_NO_NOTE = -1 };

int32_t rl_view_get_selected_note(RlView *self);
void rl_view_select_note(RlView *self, int32_t index);

/* Lent until the next edit; NULL for an index that names none. */
const RlNote *rl_view_get_note(RlView *self, int32_t index);

/* Adds a copy and selects it. FALSE if there are RL_MAX_NOTES already. */
gboolean rl_view_add_note(RlView *self, const RlNote *note);
void rl_view_remove_note(RlView *self, int32_t index);

/* A change that continues the edit before it, as in typing or dragging, is undone with that. */
void rl_view_change_note(RlView *self, int32_t index, const RlNote *note, gboolean continues);

/* The direction is -1 to undo and 1 to redo. The note that it concerns is selected. */
gboolean rl_view_can_undo(RlView *self, int direction);
void rl_view_undo(RlView *self, int direction);

/* Undoes the last edit for good. */
void rl_view_cancel_edit(RlView *self);

/* Selects a note and brings it into sight. */
void rl_view_reveal_note(RlView *self, int32_t index);

/* The notes' indices, as int32_t, by their time in the view. */
GArray *rl_view_sort_notes(RlView *self);
