/* Stable sorts by a number, in linear time. They pay where there may be millions of rows. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* The least key comes first; ~key turns the order round. */
typedef int64_t (*RlKeyFunc)(gconstpointer item, gpointer data);

/* A key in the order of the numbers. Adding zero makes the two zeros one. */
static inline int64_t rl_sort_key_of_double(double number) {
    const union {
        double number;
        int64_t bits;
    } value = {number + 0.0};
    return value.bits < 0 ? value.bits ^ INT64_MAX : value.bits;
}

/* Sorts n items of `size` bytes, fewer than 2^32. Those with equal keys are put in order by
 * `compare_ties`, unless that is NULL. */
void rl_sort_by_key(gpointer items, size_t n, size_t size, RlKeyFunc get_key,
                    GCompareDataFunc compare_ties, gpointer data);

static inline void rl_sort_array(GArray *array, RlKeyFunc get_key, GCompareDataFunc compare_ties,
                                 gpointer data) {
    rl_sort_by_key(array->data, array->len, g_array_get_element_size(array), get_key, compare_ties,
                   data);
}
