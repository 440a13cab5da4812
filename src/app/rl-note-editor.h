/* A popover that edits the selected note's text, place and colour as one step of the history. */
#pragma once

#include "view/rl-view.h"

#include <gtk/gtk.h>

#define RL_TYPE_NOTE_EDITOR (rl_note_editor_get_type())
G_DECLARE_FINAL_TYPE(RlNoteEditor, rl_note_editor, RL, NOTE_EDITOR, GtkPopover)

/* For a new note, the step is the one that added it. Escape takes the step back. */
void rl_note_editor_start(RlNoteEditor *self, RlView *view, gboolean is_new);
