/* Records that come in any order and are read back once, sorted. A pile lies in memory or, from its
 * first spill on, in a file as sorted stretches. No step takes more than some milliseconds, so the
 * work can be cancelled at any size. */
#pragma once

#include "base/rl-column.h"
#include "base/rl-sort.h"
#include "base/rl-spill.h"

#include <stdatomic.h>

typedef struct {
    size_t item_size;
    GCompareDataFunc compare; /* Both NULL to keep the order of coming. */
    void (*sort)(gpointer items, size_t n, gpointer data);
} RlPileKind;

static inline int64_t rl_pile_get_leading_time(gconstpointer item, gpointer data G_GNUC_UNUSED) {
    return *(const int64_t *)item;
}

/* Defines a kind whose comparison is inlined into its sort. The items start with the int64_t,
 * usually a time, that they are first compared by. */
#define RL_DEFINE_PILE_KIND(name, Type, compare)                                                   \
    static void sort_##name(gpointer items, size_t n, gpointer data) {                             \
        if (!rl_sort_if_nearly_sorted(items, n, sizeof(Type), compare, data))                      \
            rl_sort_by_key(items, n, sizeof(Type), rl_pile_get_leading_time, compare, data);       \
    }                                                                                              \
    static const RlPileKind name = {sizeof(Type), compare, sort_##name}

/* What the piles of one piece of work share, on any number of threads. */
typedef struct {
    RlSpillFile *file; /* NULL while nothing is spilled. */
    gpointer data;     /* For the comparisons. */
    RlJob *job;
    double fraction_before;
    /* A byte counts once when it is sorted and once when it is read. 0 reports no progress. */
    size_t n_bytes;
    atomic_size_t n_bytes_done;
} RlPileWork;

/* Fails once the job is cancelled. */
gboolean rl_pile_work_report(RlPileWork *work, size_t n_more_bytes, GError **error);

typedef struct {
    size_t n_items;
    size_t n_stretches;
    RlExtent last; /* In the file, each stretch follows the extent of the one before. */
} RlPileTrail;

/* Starts zeroed. Items are appended to `held`. */
typedef struct {
    RlColumn held;
    RlPileTrail *spilled;
} RlPile;

void rl_pile_clear(RlPile *pile);

static inline size_t rl_pile_get_length(const RlPile *pile) {
    return pile->held.length + (pile->spilled ? pile->spilled->n_items : 0);
}

/* Moves what is held to the work's file. For one thread at a time. */
gboolean rl_pile_spill(RlPile *pile, const RlPileKind *kind, RlPileWork *work, GError **error);

/* Takes over a pile that is all held or all spilled, and leaves it empty. */
typedef struct RlPileReader RlPileReader;

RlPileReader *rl_pile_reader_new(RlPile *pile, const RlPileKind *kind, RlPileWork *work,
                                 GError **error);
void rl_pile_reader_free(RlPileReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlPileReader, rl_pile_reader_free)

/* Lends the next items until the next call. There are none only at the end. */
gboolean rl_pile_reader_next(RlPileReader *reader, gpointer *items, size_t *n, GError **error);

/* In place of reading: gives away all the items, if they lie sorted in memory. */
gboolean rl_pile_reader_steal(RlPileReader *reader, RlColumn *items);
