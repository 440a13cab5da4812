/* One note in the Notes pane. */
#pragma once

#include "view/rl-view.h"

#include <gtk/gtk.h>

#define RL_TYPE_NOTE_ROW (rl_note_row_get_type())
G_DECLARE_FINAL_TYPE(RlNoteRow, rl_note_row, RL, NOTE_ROW, GtkListBoxRow)

/* The view must outlive the row. */
void rl_note_row_show(RlNoteRow *self, RlView *view, int32_t index);
int32_t rl_note_row_get_index(RlNoteRow *self);
