#include "render/rl-stretch.h"

enum { GROUP = 16 };

/* The searches of a group go in step, so that their waits for memory overlap. */
static size_t cut_group(RlStretch *stretches, size_t n, int64_t from_ns, int64_t end_ns) {
    static const int64_t never_ns = INT64_MAX;
    const int64_t *froms[GROUP], *ends[GROUP];
    size_t lengths[GROUP], longest = 0;
    for (size_t i = 0; i < n; i++) {
        lengths[i] = stretches[i].n_edges;
        froms[i] = ends[i] =
            lengths[i] > 0 ? stretches[i].lane->time_ns + stretches[i].first : &never_ns;
        longest = MAX(longest, lengths[i]);
    }
    for (; longest > 1; longest -= longest / 2)
        for (size_t i = 0; i < n; i++) {
            const size_t half = lengths[i] / 2;
            froms[i] += half & -(size_t)(froms[i][half] < from_ns);
            ends[i] += half & -(size_t)(ends[i][half] < end_ns);
            lengths[i] -= half;
        }
    size_t n_left = 0;
    for (size_t i = 0; i < n; i++) {
        RlStretch *stretch = &stretches[i];
        if (stretch->n_edges == 0)
            continue;
        const int64_t *times_ns = stretch->lane->time_ns + stretch->first;
        const size_t skipped = (size_t)(froms[i] - times_ns) + (*froms[i] < from_ns),
                     end = (size_t)(ends[i] - times_ns) + (*ends[i] < end_ns);
        stretch->top_before = skipped > 0 ? stretch->tops[skipped - 1] : stretch->top_before;
        stretch->first += skipped;
        stretch->tops += skipped;
        stretch->n_edges = MAX(end, skipped) - skipped;
        n_left += stretch->n_edges;
    }
    return n_left;
}

size_t rl_stretches_cut(RlStretch *stretches, size_t n, int64_t from_ns, int64_t end_ns) {
    size_t n_left = 0;
    for (size_t i = 0; i < n; i += GROUP)
        n_left += cut_group(stretches + i, MIN(n - i, GROUP), from_ns, end_ns);
    return n_left;
}
