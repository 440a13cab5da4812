/* Helpers for long arrays of plain records. They are inline because they run once per record. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { RL_PREFAULT_SIZE = 1 << 17 };

/* Asks for the pages of memory that is about to be filled. One call is cheaper than a fault for
 * each page. Where the kernel cannot do it, the faults happen as usual. */
static inline void rl_prefault(gpointer memory G_GNUC_UNUSED, size_t size G_GNUC_UNUSED) {
#ifdef MADV_POPULATE_WRITE
    if (size >= RL_PREFAULT_SIZE / 2) {
        const size_t lead = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
        madvise((char *)memory - lead, lead + size, MADV_POPULATE_WRITE);
    }
#endif
}

/* As g_malloc_n(), for memory that will be filled at once. */
static inline gpointer rl_alloc_prefaulted(size_t n, size_t item_size) {
    gpointer memory = g_malloc_n(n, item_size);
    rl_prefault(memory, n * item_size);
    return memory;
}

/* An append-only array that starts zeroed. Unlike a GArray it costs nothing while empty, which
 * matters with several per lane, and an append is no call. */
typedef struct {
    gpointer data;
    size_t length;
    size_t n_ready; /* The items that fit before the column needs more memory or more pages. */
    size_t capacity;
} RlColumn;

G_GNUC_NO_INLINE G_GNUC_UNUSED static void rl_column_make_room(RlColumn *column, size_t length,
                                                               size_t item_size) {
    if (length > column->capacity) {
        column->capacity = MAX(length, column->capacity * 2);
        column->data = g_realloc_n(column->data, column->capacity, item_size);
    }
    const size_t first = column->n_ready;
    column->n_ready = MIN(length + RL_PREFAULT_SIZE / item_size, column->capacity);
    rl_prefault((char *)column->data + first * item_size, (column->n_ready - first) * item_size);
}

static inline gpointer rl_column_grow(RlColumn *column, size_t n, size_t item_size) {
    if (G_UNLIKELY(column->length + n > column->n_ready))
        rl_column_make_room(column, column->length + n, item_size);
    char *place = (char *)column->data + column->length * item_size;
    column->length += n;
    /* A trace fills more columns by turns than the processor follows by itself. */
    __builtin_prefetch((gpointer)((uintptr_t)place + 128), 1);
    return place;
}

static inline void rl_column_clear(RlColumn *column) { g_free(column->data); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlColumn, rl_column_clear)

/* The place for one more item, uninitialised. */
#define RL_COLUMN_PUSH(column, Type) ((Type *)rl_column_grow((column), 1, sizeof(Type)))

/* Gives the items away, trimmed to size. The length stays readable. */
static inline gpointer rl_column_steal(RlColumn *column, size_t item_size) {
    return g_realloc_n(g_steal_pointer(&column->data), column->length, item_size);
}

/* Sorts in linear time when items are at most a few places from home, as a trace's records mostly
 * are. Otherwise it soon gives up, and returns FALSE. */
static inline __attribute__((always_inline)) gboolean
rl_sort_if_nearly_sorted(gpointer items, size_t n, size_t item_size, GCompareDataFunc compare,
                         gpointer data) {
    char *const base = items;
    char held[64];
    g_assert(item_size <= sizeof held);
    size_t n_moves = 0;
    for (size_t i = 1; i < n; i++) {
        size_t home = i;
        while (home > 0 && compare(base + (home - 1) * item_size, base + i * item_size, data) > 0)
            home--;
        if (home == i)
            continue;
        n_moves += i - home;
        if (n_moves > 24 * i + n)
            return FALSE;
        memcpy(held, base + i * item_size, item_size);
        memmove(base + (home + 1) * item_size, base + home * item_size, (i - home) * item_size);
        memcpy(base + home * item_size, held, item_size);
    }
    return TRUE;
}

static inline gint rl_compare_without_data(gconstpointer a, gconstpointer b, gpointer compare) {
    return (*(const GCompareFunc *)compare)(a, b);
}

/* The same, with qsort() for the rest. */
static inline void rl_sort_nearly_sorted(gpointer items, size_t n, size_t item_size,
                                         GCompareFunc compare) {
    if (!rl_sort_if_nearly_sorted(items, n, item_size, rl_compare_without_data, &compare))
        qsort(items, n, item_size, compare);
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

/* The same for any guess, in a time that depends on how far off the guess is and not on n. */
static inline __attribute__((always_inline)) size_t rl_times_before_near(gconstpointer items,
                                                                         size_t n, size_t item_size,
                                                                         int64_t time_ns,
                                                                         size_t guess) {
    const int64_t *times_ns = items;
    const size_t stride = item_size / sizeof(int64_t);
    size_t low = MIN(guess, n), high = low;
    for (size_t step = 1; low > 0 && times_ns[(low - 1) * stride] >= time_ns; step *= 2) {
        high = low - 1;
        low -= MIN(step, low);
    }
    for (size_t step = 1; high < n && times_ns[high * stride] < time_ns; step *= 2) {
        low = high + 1;
        high += MIN(step, n - high);
    }
    return low == high
               ? low
               : low + rl_times_before(times_ns + low * stride, high - low, item_size, time_ns);
}

/* On a function whose integer loops gain from wider vectors, where the processor has them. */
#ifdef __x86_64__
#define RL_WIDE_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define RL_WIDE_VECTORS
#endif

#define RL_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Of two items that start with a uint32_t. */
static inline gint rl_compare_uint32(gconstpointer a, gconstpointer b) {
    return RL_COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

static inline gint rl_compare_doubles(gconstpointer a, gconstpointer b) {
    return RL_COMPARE(*(const double *)a, *(const double *)b);
}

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

/* Ids mostly come in order. Neighbours get neighbouring hashes, which spares cache misses. */
static inline guint rl_pair_hash(gconstpointer key) {
    enum { N_NEIGHBOURS = 256 };
    const uint64_t number = GPOINTER_TO_SIZE(key);
    return (guint)(rl_mix(number / N_NEIGHBOURS) + number % N_NEIGHBOURS);
}
