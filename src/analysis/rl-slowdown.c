#include "analysis/rl-slowdown.h"

#include <float.h>
#include <math.h>
#include <stdint.h>

enum { MAX_ROUNDS = 5, MIN_DEVIATIONS_OF_A_STEP = 3, BLOCK_SIZE = 64 };

/* The sums of BLOCK_SIZE pairs, with which most steps need not read the pairs again. */
typedef struct {
    double base_ns, excess_ns, squares;
    double distance_ns; /* Of the differences without their signs. */
} Block;

typedef struct {
    const float *before_ns, *after_ns;
    size_t n;
    double squares;
    const Block *blocks; /* The whole ones. */
} Series;

typedef struct {
    size_t first, end;
    double base_ns, excess_ns, squares;
} Stretch;

static inline Block sum_pairs(const Series *series, size_t first, size_t end) {
    Block sums = {0};
    for (size_t k = first; k < end; k++) {
        const double before_ns = series->before_ns[k], excess_ns = series->after_ns[k] - before_ns;
        sums.base_ns += before_ns;
        sums.excess_ns += excess_ns;
        sums.squares += before_ns * before_ns;
        sums.distance_ns += fabs(excess_ns);
    }
    return sums;
}

static Stretch measure(const Series *series, size_t first, size_t end) {
    Stretch stretch = {first, end, 0, 0, 0};
    for (size_t k = first, next; k < end; k = next) {
        next = MIN(end, (k / BLOCK_SIZE + 1) * BLOCK_SIZE);
        const Block sums =
            next - k == BLOCK_SIZE ? series->blocks[k / BLOCK_SIZE] : sum_pairs(series, k, next);
        stretch.base_ns += sums.base_ns;
        stretch.excess_ns += sums.excess_ns;
        stretch.squares += sums.squares;
    }
    return stretch;
}

static double get_growth(const Stretch *stretch) {
    return stretch->excess_ns / MAX(stretch->base_ns, 1);
}

/* Noise may come with each instance or in proportion to its length; the larger share is safe. */
static double get_share(const Series *series, const Stretch *stretch) {
    return MAX((double)(stretch->end - stretch->first) / (double)series->n,
               stretch->squares / MAX(series->squares, 1));
}

static double get_score(const Series *series, const Stretch *stretch) {
    return stretch->excess_ns / sqrt(get_share(series, stretch));
}

/* Whether a running sum stays above zero and below the best one all through a block. */
static gboolean is_uneventful(const Block *block, double factor, double sum_ns, double best_ns) {
    const double rise_ns = (block->distance_ns + block->excess_ns) / 2,
                 fall_ns = block->distance_ns - rise_ns + (factor - 1) * block->base_ns;
    return sum_ns > fall_ns + 1 && sum_ns + rise_ns + 1 < best_ns;
}

/* A running sum of the time above `factor` times the first series, which starts again at zero
 * whenever it falls that low. */
typedef struct {
    size_t start;  /* Of a block; SIZE_MAX for none. */
    double sum_ns; /* On entering it. */
} Entry;

typedef struct {
    double sum_ns, peak_ns;
    gboolean has_restarted;
} Passage;

/* The lowest point so far stands for zero, so that no branch hangs on the noise. With `found`, it
 * also notes the last restart in `first`, and there the stretch that leads to the peak. */
static inline __attribute__((always_inline)) Passage
pass_block(const Series *series, double factor, Entry entry, size_t *first, Stretch *found) {
    const size_t end = MIN(entry.start + BLOCK_SIZE, series->n);
    /* From just above zero, so that a sum of exactly zero shows as a restart. */
    double sum_ns = entry.sum_ns, low_ns = DBL_MIN, peak_ns = DBL_MIN;
    for (size_t k = entry.start; k < end; k++) {
        sum_ns += series->after_ns[k] - factor * series->before_ns[k];
        if (found && sum_ns <= low_ns)
            *first = k + 1;
        low_ns = MIN(low_ns, sum_ns);
        if (found && sum_ns - low_ns > peak_ns)
            *found = (Stretch){.first = *first, .end = k + 1};
        peak_ns = MAX(peak_ns, sum_ns - low_ns);
    }
    return (Passage){sum_ns - low_ns, peak_ns, low_ns < DBL_MIN};
}

/* The stretch with the most time above `factor` times the first series; `factor` is at least 1.
 * First the blocks in which it begins and ends are found, and then the places in them. */
static Stretch find_above(const Series *series, double factor) {
    Entry entry = {0, 0}, restart = {SIZE_MAX, 0}, best_restart = restart, best = restart;
    double best_ns = DBL_MIN;
    for (; entry.start < series->n; entry.start += BLOCK_SIZE) {
        const Block *block = entry.start + BLOCK_SIZE <= series->n
                                 ? &series->blocks[entry.start / BLOCK_SIZE]
                                 : NULL;
        if (block && is_uneventful(block, factor, entry.sum_ns, best_ns)) {
            entry.sum_ns += block->excess_ns - (factor - 1) * block->base_ns;
            continue;
        }
        const Passage passage = pass_block(series, factor, entry, NULL, NULL);
        if (passage.peak_ns > best_ns) {
            best_ns = passage.peak_ns;
            best = entry;
            best_restart = restart;
        }
        restart = passage.has_restarted ? entry : restart;
        entry.sum_ns = passage.sum_ns;
    }
    size_t first = 0;
    Stretch found = {.first = 0, .end = 1};
    if (best_restart.start != SIZE_MAX)
        pass_block(series, factor, best_restart, &first, &found);
    if (best.start != SIZE_MAX)
        pass_block(series, factor, best, &first, &found);
    return measure(series, found.first, found.end);
}

/* From the steps between neighbouring residuals, so that a slow drift does not count as noise. */
static double find_variance(const Series *series, const Stretch *stretch) {
    const size_t ends[] = {stretch->first, stretch->end, series->n};
    const double factors[] = {1, 1 + get_growth(stretch), 1};
    double sum = 0,
           last_ns = series->after_ns[0] - factors[stretch->first == 0] * series->before_ns[0];
    for (size_t part = 0, k = 1; part < G_N_ELEMENTS(ends); part++)
        for (; k < ends[part]; k++) {
            const double rest_ns = series->after_ns[k] - factors[part] * series->before_ns[k];
            sum += (rest_ns - last_ns) * (rest_ns - last_ns);
            last_ns = rest_ns;
        }
    return series->n > 1 ? sum / 2 * (double)series->n / (double)(series->n - 1) : 0;
}

/* Whether the instances before or after the stretch may be as slow as it is. */
static gboolean continues(const Series *series, const Stretch *stretch, size_t first, size_t end,
                          double variance) {
    const Stretch rest = measure(series, first, end);
    const double scale = rest.base_ns / MAX(stretch->base_ns, 1);
    const double share = get_share(series, &rest) + scale * scale * get_share(series, stretch);
    return get_growth(stretch) * rest.base_ns - rest.excess_ns <=
           MIN_DEVIATIONS_OF_A_STEP * sqrt(variance * share);
}

RlSlowdown rl_slowdown_fit(const float *before_ns, const float *after_ns, size_t n) {
    g_autofree Block *blocks = g_new(Block, n / BLOCK_SIZE);
    Series series = {before_ns, after_ns, n, 0, blocks};
    for (size_t i = 0; i < n / BLOCK_SIZE; i++)
        blocks[i] = sum_pairs(&series, i * BLOCK_SIZE, (i + 1) * BLOCK_SIZE);
    const Stretch whole = measure(&series, 0, n);
    series.squares = whole.squares;
    /* An instance belongs to the stretch if it is nearer to the stretch's growth than to none.
     * Each round takes that growth from the last. */
    Stretch best = whole, last = whole;
    for (int i = 0; i < MAX_ROUNDS; i++) {
        const Stretch next = find_above(&series, 1 + MAX(get_growth(&last), 0) / 2);
        if (next.excess_ns <= 0 || (next.first == last.first && next.end == last.end))
            break;
        if (get_score(&series, &next) > get_score(&series, &best))
            best = next;
        last = next;
    }
    const double variance = find_variance(&series, &best);
    const size_t first = continues(&series, &best, 0, best.first, variance) ? 0 : best.first;
    const size_t end = continues(&series, &best, best.end, n, variance) ? n : best.end;
    best = measure(&series, first, end);
    return (RlSlowdown){.first = first,
                        .end = end,
                        .base_ns = best.base_ns,
                        .excess_ns = best.excess_ns,
                        .share = get_share(&series, &best),
                        .total_ns = whole.base_ns,
                        .change_ns = whole.excess_ns,
                        .squares = whole.squares,
                        .variance = variance};
}
