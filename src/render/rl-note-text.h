/* A note's label as text: its words, lines and size. */
#pragma once

#include "render/rl-note-labels.h"

enum { RL_NOTE_MAX_LINES = 8 };

/* A span's ends in its duration. */
char *rl_note_text_dup(const RlNote *note);

double rl_note_text_get_height(const RlScene *scene, guint n_lines);

/* Sets the label's lines, which the caller frees, and its size. A cut span keeps its duration. */
void rl_note_text_wrap(RlScene *scene, const RlNote *note, double width, guint max_lines,
                       RlNoteLabel *label);
