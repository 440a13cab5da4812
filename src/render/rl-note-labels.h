/* Where notes and their labels lie. A label covers no other label and nothing that a note points
 * at. Those of lines and spans go into a strip above the lanes for as long as it has room. */
#pragma once

#include "render/rl-layout.h"

typedef struct {
    const char *why_unseen; /* A translated phrase, or NULL if it is drawn. The rest needs NULL. */
    RlRect lanes;           /* Those that a line or a span crosses. */
    double left, right;     /* Of a span, cut to the lanes; both at the time otherwise. */
    RlPoint anchor;         /* A callout's point, or the middle of the top of a line or a span. */
    GStrv lines;
    RlRect box; /* No width for a note without text, or with no room for it. */
    gboolean is_in_strip, lacks_room, is_cut;
} RlNoteLabel;

/* In font sizes. */
#define RL_NOTE_LINE_HEIGHT 1.25
#define RL_NOTE_PADDING 0.45
#define RL_NOTE_GAP 0.25

static inline const RlNote *rl_layout_get_note(const RlLayout *layout, guint index) {
    return &g_array_index(layout->state->notes, RlNote, index);
}

static inline void rl_note_label_find_ends(const RlLayout *layout, const RlNote *note,
                                           RlNoteLabel *label) {
    label->left = MAX(rl_layout_get_run_x(layout, note->run, note->range.from_ns), layout->left);
    label->right = MIN(rl_layout_get_run_x(layout, note->run, note->range.to_ns),
                       layout->left + layout->width);
}

/* An RlNoteLabel for each note. Those that the user has not placed try to keep off each RlRect of
 * `lit`. */
GArray *rl_note_labels_place(RlScene *scene, const RlLayout *layout, const GArray *lit);

/* What a note points at, or the top of the lanes if it is out of sight. */
RlPoint rl_note_labels_find_anchor(const RlLayout *layout, const RlNote *note, double font_size);

/* From what a label points at to the label. FALSE if they touch. */
gboolean rl_note_label_get_leader(const RlNoteLabel *label, RlNoteKind kind, RlPoint *from,
                                  RlPoint *to);

/* Whether a line comes within a distance of a rectangle, or of its corners' squares. */
gboolean rl_line_meets_rect(RlPoint from, RlPoint to, RlRect rect, double margin);

static inline gboolean rl_rects_meet(RlRect a, RlRect b, double gap) {
    return a.x < b.x + b.width + gap && b.x < a.x + a.width + gap && a.y < b.y + b.height + gap &&
           b.y < a.y + a.height + gap;
}
