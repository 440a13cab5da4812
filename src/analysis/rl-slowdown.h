/* Finds the stretch in which one series of durations lies above another, and how much they scatter
 * apart from that. The k-th of one is set against the k-th of the other, so what the program does
 * alike in both runs, such as a costly every tenth step, is not taken for noise. */
#pragma once

#include <glib.h>

typedef struct {
    size_t first, end;         /* The stretch; the whole series if nothing stands out. */
    double base_ns, excess_ns; /* In the stretch: the first series, and what the second adds. */
    double share;              /* Of the variance, that falls in the stretch. */
    double total_ns, change_ns, squares; /* The first's sum, the change, the first's squares. */
    double variance;                     /* Of change_ns; 0 with a single pair. */
} RlSlowdown;

/* n is at least 1. */
RlSlowdown rl_slowdown_fit(const float *before_ns, const float *after_ns, size_t n);
