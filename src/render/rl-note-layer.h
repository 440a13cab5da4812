/* Draws notes, and finds them under the pointer. */
#pragma once

#include "render/rl-note-labels.h"
#include "render/rl-theme.h"

RlColor rl_note_get_color(RlNoteColor color, const RlTheme *theme);

/* Draws the notes that are in view, and returns an RlNoteLabel for each note. Labels try to keep
 * off each RlRect of `lit`. */
GArray *rl_note_layer_draw(RlScene *scene, const RlTheme *theme, const RlLayout *layout,
                           const GArray *lit);

/* Whether a label, a line or a point would run through some text. */
gboolean rl_note_layer_strikes(const GArray *labels, const RlViewState *state, RlRect text);

/* Adds a new sentence for each note that is not drawn whole. */
void rl_note_layer_warn(const GArray *labels, const RlViewState *state, GPtrArray *warnings);

typedef enum {
    RL_GRIP_NONE,
    RL_GRIP_LABEL,
    RL_GRIP_WHOLE, /* A callout's point, a line, or a span's bar. */
    RL_GRIP_START,
    RL_GRIP_END,
} RlNoteGrip;

/* The state is the one that the labels were placed for. */
RlNoteGrip rl_note_layer_pick(const GArray *labels, const RlViewState *state, RlPoint at,
                              int32_t *index);

/* Marks a note as selected, with its grips. */
void rl_note_layer_add_highlight(RlScene *scene, const RlNoteLabel *label, RlNoteKind kind,
                                 RlColor accent);
