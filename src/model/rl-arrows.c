#include "model/rl-arrows.h"

#include "base/rl-column.h"

static size_t count_before(const RlArrowBin *bin, int64_t time_ns) {
    size_t low = 0, high = bin->n_arrows;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (rl_arrow_get_earlier(&bin->arrows[middle]) < time_ns)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void rl_arrow_bin_find(const RlArrowBin *bin, RlRange range, size_t *first, size_t *end) {
    *first = count_before(bin, range.from_ns - bin->longest_ns);
    *end = MAX(*first, count_before(bin, range.to_ns + 1));
}

size_t rl_arrow_bin_count(const RlArrowBin *bin, RlRange range) {
    size_t first, end;
    rl_arrow_bin_find(bin, range, &first, &end);
    const size_t inside = CLAMP(count_before(bin, range.from_ns), first, end);
    size_t count = end - inside;
    for (size_t i = first; i < inside; i++)
        count += rl_arrow_get_later(&bin->arrows[i]) >= range.from_ns;
    return count;
}

/* A total order, so that one input always gives the same bytes. */
static inline gint compare_arrows(gconstpointer a, gconstpointer b) {
    const int64_t a_ns = rl_arrow_get_earlier(a), b_ns = rl_arrow_get_earlier(b);
    if (a_ns != b_ns)
        return RL_COMPARE(a_ns, b_ns);
    const gint order = RL_COMPARE(((const RlArrow *)a)->send_lane, ((const RlArrow *)b)->send_lane);
    return order != 0 ? order : memcmp(a, b, sizeof(RlArrow));
}

static void reverse(RlArrow *arrows, size_t n_arrows) {
    for (size_t i = 0; i < n_arrows / 2; i++) {
        const RlArrow held = arrows[i];
        arrows[i] = arrows[n_arrows - 1 - i];
        arrows[n_arrows - 1 - i] = held;
    }
}

int64_t rl_arrows_sort(RlArrow *arrows, size_t n_arrows) {
    /* Arrows come in the order of their later ends, which is backwards when the last message sent
     * is the first received. */
    if (n_arrows > 1 && compare_arrows(&arrows[0], &arrows[n_arrows - 1]) > 0)
        reverse(arrows, n_arrows);
    rl_sort_nearly_sorted(arrows, n_arrows, sizeof(RlArrow), compare_arrows);
    int64_t longest_ns = 0;
    for (size_t i = 0; i < n_arrows; i++)
        longest_ns =
            MAX(longest_ns, rl_arrow_get_later(&arrows[i]) - rl_arrow_get_earlier(&arrows[i]));
    return longest_ns;
}
