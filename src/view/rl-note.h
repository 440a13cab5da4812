/* A note is tied to a time on its run's clock and, for a callout, to a lane. */
#pragma once

#include "base/rl-time.h"

typedef enum { RL_NOTE_CALLOUT, RL_NOTE_LINE, RL_NOTE_SPAN } RlNoteKind;

typedef struct {
    RlNoteKind kind;
    guint run;
    RlRange range; /* Both ends are equal, except in a span. */
    int32_t rank, thread;
    char *text;
} RlNote;

/* An array of RlNote that frees their texts. */
GArray *rl_notes_new(void);

/* Reads `0.3s@5:TEXT`, `0.3s@5.1:TEXT`, `0.3s:TEXT` or `0.3s..0.5s:TEXT`, each with an optional
 * `a:` or `b:` before it, and appends it. */
gboolean rl_notes_parse(GArray *notes, const char *spec, GError **error);

/* Reads what stands before the colon and the text, and leaves the text NULL. */
gboolean rl_note_parse_place(const char *text, RlNote *note, GError **error);
