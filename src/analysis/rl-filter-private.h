/* The inside of a filter, for the file that puts it in words. */
#pragma once

#include "analysis/rl-filter.h"

#define RL_FILTER_NO_MAX INT32_MAX

/* min, min + stride and so on up to max. 0 <= min <= max, and stride >= 1. */
typedef struct {
    int32_t min, max, stride;
} RlFilterRange;

typedef struct {
    RlFilterRange ranks, threads;
    gboolean hides;
} RlFilterPattern;

struct RlFilter {
    char *text;
    GArray *patterns; /* RlFilterPattern, as typed. */
    /* The same for matching, which stays quick with a list of thousands of ranks. */
    GHashTable *ranks; /* Whether a rank that is named by itself is hidden. */
    GArray *others;
    gboolean only_hides; /* No pattern shows, so the others hide from everything. */
};

static inline gboolean rl_filter_range_is_all(RlFilterRange range) {
    return range.min == 0 && range.max == RL_FILTER_NO_MAX && range.stride == 1;
}
