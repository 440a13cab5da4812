/* A note is tied to a time on its run's clock and, for a callout, to a lane. */
#pragma once

#include "base/rl-time.h"

typedef enum { RL_NOTE_CALLOUT, RL_NOTE_LINE, RL_NOTE_SPAN } RlNoteKind;

typedef enum {
    RL_NOTE_INK,
    RL_NOTE_RED,
    RL_NOTE_ORANGE,
    RL_NOTE_GREEN,
    RL_NOTE_BLUE,
    RL_NOTE_PURPLE,
    RL_N_NOTE_COLORS
} RlNoteColor;

/* The words for them in files, in the order above and ended by NULL. */
extern const char *const rl_note_kind_names[];
extern const char *const rl_note_color_names[];

enum { RL_MAX_NOTES = 1000 };

typedef struct {
    RlNoteKind kind;
    guint run;
    RlRange range; /* Both ends are equal, except in a span. */
    int32_t rank, thread;
    char *text;
    RlNoteColor color;
    /* Where the user has put the label: from what it points at to its middle, in font sizes. */
    gboolean is_placed;
    double label_dx, label_dy;
    int32_t row; /* Which row of an expanded lane a callout points at. */
} RlNote;

/* An array of RlNote that frees their texts. */
GArray *rl_notes_new(void);
GArray *rl_notes_copy(const GArray *notes);

/* Appends a copy. */
void rl_notes_add(GArray *notes, const RlNote *note);

gboolean rl_note_equal(const RlNote *a, const RlNote *b);
gboolean rl_notes_equal(const GArray *a, const GArray *b);

/* Reads `0.3s@5:TEXT`, `0.3s@5.1:TEXT`, `0.3s:TEXT` or `0.3s..0.5s:TEXT`, each with an optional
 * `a:` or `b:` before it, and appends it. */
gboolean rl_notes_parse(GArray *notes, const char *spec, GError **error);

/* Reads what stands before the colon and the text, and leaves the text NULL. */
gboolean rl_note_parse_place(const char *text, RlNote *note, GError **error);

/* The text that rl_note_parse_place() reads back. It names the run only where there are two. */
char *rl_note_dup_place(const RlNote *note, guint n_runs);
