#include "base/rl-sort.h"

#include "base/rl-column.h"

enum { DIGIT_BITS = 8, N_DIGITS = 1 << DIGIT_BITS, MAX_INSERTED = 32 };

typedef struct {
    uint64_t key;
    uint32_t index;
} Entry;

static void insert_each(Entry *entries, size_t n) {
    for (size_t i = 1; i < n; i++) {
        const Entry held = entries[i];
        size_t at = i;
        for (; at > 0 && entries[at - 1].key > held.key; at--)
            entries[at] = entries[at - 1];
        entries[at] = held;
    }
}

/* Splits by the highest bits that differ, so the parts soon fit in the cache. */
static void sort_entries(Entry *entries, Entry *spare, size_t n) {
    if (n <= MAX_INSERTED) {
        insert_each(entries, n);
        return;
    }
    uint64_t varying = 0;
    gboolean is_sorted = TRUE;
    for (size_t i = 1; i < n; i++) {
        varying |= entries[i].key ^ entries[0].key;
        is_sorted &= entries[i - 1].key <= entries[i].key;
    }
    if (is_sorted)
        return;
    const int shift = MAX(64 - __builtin_clzll(varying) - DIGIT_BITS, 0);
    uint32_t ends[N_DIGITS + 1] = {0};
    for (size_t i = 0; i < n; i++)
        ends[(entries[i].key >> shift) % N_DIGITS + 1]++;
    for (size_t digit = 1; digit < N_DIGITS; digit++)
        ends[digit] += ends[digit - 1];
    for (size_t i = 0; i < n; i++)
        spare[ends[(entries[i].key >> shift) % N_DIGITS]++] = entries[i];
    memcpy(entries, spare, n * sizeof *entries);
    for (size_t digit = 0, first = 0; digit < N_DIGITS; first = ends[digit++])
        sort_entries(entries + first, spare, ends[digit] - first);
}

static void rearrange(char *items, size_t n, size_t size, const Entry *entries) {
    g_autofree char *sorted = rl_alloc_prefaulted(n, size);
    for (size_t i = 0; i < n; i++)
        memcpy(sorted + i * size, items + entries[i].index * size, size);
    memcpy(items, sorted, n * size);
}

static gboolean is_in_order(const char *items, size_t n, size_t size, GCompareDataFunc compare,
                            gpointer data) {
    for (size_t i = 1; i < n; i++)
        if (compare(items + (i - 1) * size, items + i * size, data) > 0)
            return FALSE;
    return TRUE;
}

void rl_sort_by_key(gpointer items, size_t n, size_t size, RlKeyFunc get_key,
                    GCompareDataFunc compare_ties, gpointer data) {
    if (n < 2)
        return;
    char *const base = items;
    g_autofree Entry *entries = rl_alloc_prefaulted(n, sizeof *entries);
    for (size_t i = 0; i < n; i++)
        entries[i] =
            (Entry){(uint64_t)get_key(base + i * size, data) ^ UINT64_C(1) << 63, (uint32_t)i};
    Entry *spare = g_new(Entry, n);
    sort_entries(entries, spare, n);
    g_free(spare);
    rearrange(base, n, size, entries);
    for (size_t first = 0, end = 0; compare_ties && first < n; first = end) {
        while (end < n && entries[end].key == entries[first].key)
            end++;
        if (!is_in_order(base + first * size, end - first, size, compare_ties, data))
            g_qsort_with_data(base + first * size, (gint)(end - first), size, compare_ties, data);
    }
}
