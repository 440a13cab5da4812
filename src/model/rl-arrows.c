#include "model/rl-arrows.h"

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
