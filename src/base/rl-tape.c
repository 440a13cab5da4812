#include "base/rl-tape.h"

#include "base/rl-parallel.h"

enum { MIN_FLUSH_SIZE = 1 << 19, STEP_ITEMS = 1 << 16 };

void rl_tape_clear(RlTape *tape) {
    rl_parallel_discard(g_free, tape->held.data, tape->held.length * tape->item_size);
    g_free(tape->extents.data);
    *tape = (RlTape){0};
}

void rl_tape_expect(RlTape *tape, size_t n_items) {
    if (!tape->file)
        tape->held = (RlColumn){.data = g_malloc_n(n_items, tape->item_size), .capacity = n_items};
}

gboolean rl_tape_flush(RlTape *tape, GError **error) {
    const size_t n = tape->held.length;
    if (!tape->file || n == 0)
        return TRUE;
    tape->n_gone += n;
    tape->held.length = 0;
    return rl_spill_file_append(tape->file, tape->held.data, n * tape->item_size,
                                RL_COLUMN_PUSH(&tape->extents, RlExtent), error);
}

gboolean rl_tape_wind(RlTape *tape, GError **error) {
    return tape->held.length * tape->item_size < MIN_FLUSH_SIZE || rl_tape_flush(tape, error);
}

gpointer rl_tape_steal(RlTape *tape) {
    if (tape->file)
        return NULL;
    gpointer items = rl_column_steal(&tape->held, tape->item_size);
    tape->held = (RlColumn){0};
    return items;
}

gboolean rl_tape_add_pile(RlTape *tape, RlPile *pile, const RlPileKind *kind, RlPileWork *work,
                          RlTapeFunc func, gpointer data, GError **error) {
    const size_t length = rl_pile_get_length(pile), size = tape->item_size;
    if (length == 0)
        return TRUE;
    g_autoptr(RlPileReader) reader = rl_pile_reader_new(pile, kind, work, error);
    if (!reader)
        return FALSE;
    if (!tape->file && rl_pile_reader_steal(reader, &tape->held)) {
        for (size_t first = 0; func && first < length; first += STEP_ITEMS) {
            func((char *)tape->held.data + first * size, MIN(length - first, STEP_ITEMS), data);
            if (!rl_pile_work_report(work, 0, error))
                return FALSE;
        }
        return TRUE;
    }
    rl_tape_expect(tape, length);
    gpointer items;
    size_t n;
    while (rl_tape_wind(tape, error) && rl_pile_reader_next(reader, &items, &n, error)) {
        if (n == 0)
            return TRUE;
        gpointer copy = memcpy(rl_column_grow(&tape->held, n, size), items, n * size);
        if (func)
            func(copy, n, data);
    }
    return FALSE;
}

gboolean rl_tape_sort_column(RlColumn *column, const RlPileKind *kind, RlJob *job, GError **error) {
    RlPile pile = {.held = *column};
    g_auto(RlTape) tape = {.item_size = kind->item_size};
    const gboolean ok =
        rl_tape_add_pile(&tape, &pile, kind, &(RlPileWork){.job = job}, NULL, NULL, error);
    rl_pile_clear(&pile);
    *column = ok ? tape.held : (RlColumn){0};
    if (ok)
        tape.held = (RlColumn){0};
    return ok;
}
