#pragma once

#include "render/rl-layout.h"
#include "render/rl-theme.h"

/* Where a note came to lie. */
typedef struct {
    const char *why_unseen; /* A translated phrase, or NULL if it is drawn. The rest needs NULL. */
    RlRect lanes;           /* Those that a line or a span crosses. */
    double left, right;     /* Of a span, cut to the lanes; both at the time otherwise. */
    RlPoint anchor;         /* What the label points at. */
    RlRect box;             /* No width for a note without text. */
} RlNoteLabel;

/* Draws the notes that are in view. Labels keep clear of each other and of what they point at.
 * Returns an RlNoteLabel for each note. */
GArray *rl_note_layer_draw(RlScene *scene, const RlTheme *theme, const RlLayout *layout);

/* Adds a new sentence for each note that is not drawn. */
void rl_note_layer_warn(const GArray *labels, const RlViewState *state, GPtrArray *warnings);
