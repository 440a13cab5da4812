#include "render/rl-segments.h"

enum { MIN_STRIDE = 4 };

void rl_segments_append(RlColumn *list, RlSegment segment, int shift) {
    RlSegment *last = list->length > 0 ? (RlSegment *)list->data + list->length - 1 : NULL;
    if (last && segment.continues && last->range.to_ns == segment.range.from_ns)
        last->range.to_ns = segment.range.to_ns;
    else if (last && list->length > 1 &&
             last->range.to_ns - last->range.from_ns < rl_segment_get_min_length(shift))
        *last = segment;
    else
        *RL_COLUMN_PUSH(list, RlSegment) = segment;
}

void rl_segments_find(RlColumn *list, const RlStretch *stretch, const uint8_t *slots, RlGrid grid) {
    const int64_t start_ns = rl_grid_get_time(grid, 0), end_ns = rl_grid_get_end(grid),
                  min_ns = rl_segment_get_min_length(grid.shift);
    const size_t n = stretch->n_edges;
    const int64_t *times_ns = n > 0 ? stretch->lane->time_ns + stretch->first : NULL;
    int64_t from_ns = start_ns;
    uint16_t top = stretch->top_before;
    gboolean continues = TRUE;
    for (size_t i = 0; i <= n; i++) {
        /* A crowd of edges is passed over in strides, which grow for as long as they fit. */
        for (size_t stride = MIN_STRIDE;
             !continues && !stretch->is_projected && stride >= MIN_STRIDE;) {
            if (i + stride >= n ||
                (uint64_t)times_ns[i + stride - 1] - (uint64_t)from_ns >= (uint64_t)min_ns) {
                stride /= 2;
                continue;
            }
            i += stride;
            from_ns = MIN(times_ns[i - 1], end_ns);
            top = stretch->tops[i - 1];
            stride *= 2;
        }
        if (i < n && stretch->is_projected && stretch->tops[i] == top)
            continue;
        const int64_t to_ns = i < n ? CLAMP(times_ns[i], from_ns, end_ns) : end_ns;
        if (to_ns - from_ns >= min_ns || ((continues || i == n) && to_ns > from_ns)) {
            const uint32_t category = rl_stretch_get_category(stretch, top);
            if (category != RL_NO_CATEGORY && slots[category] != RL_SLOT_IDLE)
                rl_segments_append(list, (RlSegment){{from_ns, to_ns}, category, continues},
                                   grid.shift);
        }
        from_ns = to_ns;
        top = i < n ? stretch->tops[i] : 0;
        continues = FALSE;
    }
}
