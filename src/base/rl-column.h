/* Helpers for long arrays of plain records. They are inline because they run once per record. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* An append-only array that starts zeroed. Unlike a GArray it costs nothing while empty, which
 * matters with several per lane, and an append is no call. */
typedef struct {
    gpointer data;
    size_t length;
    size_t capacity;
} RlColumn;

static inline gpointer rl_column_grow(RlColumn *column, size_t n, size_t item_size) {
    if (G_UNLIKELY(column->length + n > column->capacity)) {
        column->capacity = MAX(column->length + n, column->capacity * 2);
        column->data = g_realloc_n(column->data, column->capacity, item_size);
    }
    column->length += n;
    return (char *)column->data + (column->length - n) * item_size;
}

/* The place for one more item, uninitialised. */
#define RL_COLUMN_PUSH(column, Type) ((Type *)rl_column_grow((column), 1, sizeof(Type)))

/* Gives the items away, trimmed to size. The length stays readable. */
static inline gpointer rl_column_steal(RlColumn *column, size_t item_size) {
    return g_realloc_n(g_steal_pointer(&column->data), column->length, item_size);
}

/* Sorts in linear time when items are at most a few places from home, as a trace's records mostly
 * are, and like qsort() otherwise. */
static inline __attribute__((always_inline)) void
rl_sort_nearly_sorted(gpointer items, size_t n, size_t item_size, GCompareFunc compare) {
    char *const base = items;
    char held[64];
    g_assert(item_size <= sizeof held);
    size_t budget = 24 * n;
    for (size_t i = 1; i < n; i++) {
        size_t home = i;
        while (home > 0 && compare(base + (home - 1) * item_size, base + i * item_size) > 0)
            home--;
        if (home == i)
            continue;
        if (i - home > budget) {
            qsort(items, n, item_size, compare);
            return;
        }
        budget -= i - home;
        memcpy(held, base + i * item_size, item_size);
        memmove(base + (home + 1) * item_size, base + home * item_size, (i - home) * item_size);
        memcpy(base + home * item_size, held, item_size);
    }
}

/* The number of items before time_ns. Each item starts with its time, and they are sorted by it. */
static inline size_t rl_times_before(gconstpointer items, size_t n, size_t item_size,
                                     int64_t time_ns) {
    size_t low = 0;
    while (n > 0) {
        const size_t half = n / 2;
        const gboolean is_before =
            ((const int64_t *)items)[(low + half) * (item_size / sizeof(int64_t))] < time_ns;
        low += is_before ? half + 1 : 0;
        n = is_before ? n - half - 1 : half;
    }
    return low;
}

#define RL_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Spreads every bit of a key over the result. */
static inline uint64_t rl_mix(uint64_t key) {
    key = (key ^ (key >> 31)) * UINT64_C(0x9e3779b97f4a7c15);
    key = (key ^ (key >> 29)) * UINT64_C(0xd6e8feb86659fd93);
    return key ^ (key >> 32);
}

/* Two 32-bit numbers as one key, for a GHashTable made with rl_pair_hash() and no equal function.
 */
static inline gpointer rl_pair_key(uint32_t high, uint32_t low) {
    G_STATIC_ASSERT(sizeof(gpointer) == sizeof(uint64_t));
    return GSIZE_TO_POINTER((uint64_t)high << 32 | low);
}

static inline guint rl_pair_hash(gconstpointer key) { return (guint)rl_mix(GPOINTER_TO_SIZE(key)); }
