/* Arrows are their own index. They are binned by rarity and by duration, and each bin is sorted by
 * the earlier end. Those of rarity r and above are an even sample of one in 2^r, the same sample
 * wherever the view stands. */
#pragma once

#include "base/rl-time.h"

enum { RL_N_RARITIES = 24, RL_N_DURATION_CLASSES = 32 };

typedef enum {
    RL_ARROW_MESSAGE = 1 << 0, /* An MPI message, with a tag and a size; otherwise a bare flow. */
} RlArrowFlags;

typedef struct {
    int64_t send_ns;
    int64_t recv_ns; /* Before send_ns where clocks are skewed. */
    int64_t bytes;
    uint32_t send_lane; /* From a mapped file, these two are unchecked. */
    uint32_t recv_lane;
    int32_t tag;
    uint32_t flags;
} RlArrow;

typedef struct {
    const RlArrow *arrows;
    size_t n_arrows;
    int64_t longest_ns;
    uint32_t rarity;
    uint32_t duration_class; /* Lengths below 4 to the power of this plus one. */
} RlArrowBin;

/* Which arrows count. All ends are included. A bare flow passes only where nothing is limited. */
typedef struct {
    int32_t min_tag, max_tag;
    int64_t min_bytes, max_bytes;
} RlArrowLimits;

#define RL_ARROW_LIMITS_NONE ((RlArrowLimits){INT32_MIN, INT32_MAX, INT64_MIN, INT64_MAX})

static inline gboolean rl_arrow_limits_are_none(const RlArrowLimits *limits) {
    return limits->min_tag == INT32_MIN && limits->max_tag == INT32_MAX &&
           limits->min_bytes == INT64_MIN && limits->max_bytes == INT64_MAX;
}

static inline gboolean rl_arrow_is_within(const RlArrow *arrow, const RlArrowLimits *limits) {
    return arrow->flags & RL_ARROW_MESSAGE
               ? arrow->tag >= limits->min_tag && arrow->tag <= limits->max_tag &&
                     arrow->bytes >= limits->min_bytes && arrow->bytes <= limits->max_bytes
               : rl_arrow_limits_are_none(limits);
}

static inline int64_t rl_arrow_get_earlier(const RlArrow *arrow) {
    return MIN(arrow->send_ns, arrow->recv_ns);
}

static inline int64_t rl_arrow_get_later(const RlArrow *arrow) {
    return MAX(arrow->send_ns, arrow->recv_ns);
}

static inline gboolean rl_arrow_touches(const RlArrow *arrow, RlRange range) {
    return rl_arrow_get_earlier(arrow) <= range.to_ns && rl_arrow_get_later(arrow) >= range.from_ns;
}

/* Gives the stretch of a bin that holds every arrow touching the range, and a few that do not. */
void rl_arrow_bin_find(const RlArrowBin *bin, RlRange range, size_t *first, size_t *end);

/* The exact number that touch the range. */
size_t rl_arrow_bin_count(const RlArrowBin *bin, RlRange range);
