/* A column of results on its way to memory or, if it is given a file, through that. */
#pragma once

#include "base/rl-pile.h"

/* Starts zeroed. Items of one size are appended to `held`. */
typedef struct {
    RlColumn held;
    size_t item_size;
    RlSpillFile *file;
    RlColumn extents; /* What has gone to the file, in order. */
    size_t n_gone;    /* Items. */
} RlTape;

void rl_tape_clear(RlTape *tape);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlTape, rl_tape_clear)

static inline size_t rl_tape_get_length(const RlTape *tape) {
    return tape->n_gone + tape->held.length;
}

/* Makes room for all the items that an empty tape without a file will get. */
void rl_tape_expect(RlTape *tape, size_t n_items);

/* Both do nothing without a file. The second moves items only when enough are held. */
gboolean rl_tape_flush(RlTape *tape, GError **error);
gboolean rl_tape_wind(RlTape *tape, GError **error);

/* Gives away what a tape without a file holds, and leaves it empty. NULL with a file. */
gpointer rl_tape_steal(RlTape *tape);

/* A stable sort that can be cancelled. After a failure the column is empty. */
gboolean rl_tape_sort_column(RlColumn *column, const RlPileKind *kind, RlJob *job, GError **error);

/* Changes some items in place. */
typedef void (*RlTapeFunc)(gpointer items, size_t n, gpointer data);

/* Empties a pile onto the tape, sorted. A tape without a file must be empty. `func` may be NULL. */
gboolean rl_tape_add_pile(RlTape *tape, RlPile *pile, const RlPileKind *kind, RlPileWork *work,
                          RlTapeFunc func, gpointer data, GError **error);
