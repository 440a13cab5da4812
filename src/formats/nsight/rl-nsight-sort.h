/* A stable sort that can be cancelled. An export's rows come in no order, and can be millions. */
#pragma once

#include "formats/nsight/rl-nsight-part.h"

#include <string.h>

/* After a failure the column can only be cleared. */
static inline __attribute__((always_inline)) gboolean
rl_nsight_sort(RlColumn *column, size_t item_size, GCompareFunc compare, RlNsightProgress *progress,
               GError **error) {
    char *const items = column->data;
    const size_t size = column->length * item_size;
    g_autofree char *spare = g_malloc(size);
    for (size_t width = item_size; width < size; width *= 2)
        for (size_t middle = width; middle < size; middle += 2 * width) {
            const char *right = items + middle, *right_end = items + MIN(middle + width, size);
            if (compare(right - item_size, right) <= 0)
                continue;
            char *out = items + middle - width;
            for (const char *left = memcpy(spare, out, width); left < spare + width;
                 out += item_size) {
                const gboolean takes_right = right < right_end && compare(right, left) < 0;
                memcpy(out, takes_right ? right : left, item_size);
                right += takes_right ? item_size : 0;
                left += takes_right ? 0 : item_size;
                if (!rl_nsight_progress_check(progress, error))
                    return FALSE;
            }
        }
    return TRUE;
}
