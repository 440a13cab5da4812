/* Times as people type and read them. A time is int64_t nanoseconds. */
#pragma once

#include <glib.h>
#include <math.h>
#include <stdint.h>

/* Every time in a run lies within this of zero (73 years), so differences cannot overflow. */
#define RL_TIME_LIMIT_NS (INT64_C(1) << 61)

typedef struct {
    int64_t from_ns;
    int64_t to_ns; /* Included. */
} RlRange;

#define RL_RANGE_ALL ((RlRange){-RL_TIME_LIMIT_NS, RL_TIME_LIMIT_NS})

/* Reads `1.5`, `1,5`, `20 ms`, `300µs` or `2e-3` exactly, in any locale. */
gboolean rl_time_parse(const char *text, int64_t *time_ns, GError **error);

/* Appends seconds with nine decimals and a decimal point, in any locale. */
void rl_time_append_seconds(GString *out, int64_t time_ns);

/* A length of time for people, to about four digits: "16.25 ms". */
char *rl_time_dup_duration(int64_t duration_ns);

/* The largest of 1 s, 1 ms, 1 µs and 1 ns that is no longer than the given time. */
int64_t rl_time_pick_unit(int64_t time_ns);

/* A time for people in a unit from rl_time_pick_unit(), with the decimals needed to tell steps of
 * step_ns apart: "0.25 s". */
char *rl_time_dup_in_unit(int64_t time_ns, int64_t unit_ns, int64_t step_ns);

/* As rl_time_dup_in_unit(), in the unit that suits the time itself. */
char *rl_time_dup_moment(int64_t time_ns, int64_t step_ns);

/* Adds two lengths of time. A sum over lanes stops at 292 years instead of wrapping. */
static inline int64_t rl_time_add(int64_t a_ns, int64_t b_ns) {
    int64_t sum_ns;
    return __builtin_add_overflow(a_ns, b_ns, &sum_ns) ? INT64_MAX : sum_ns;
}

/* Rounds a computed time. It stops at 292 years either way, where llround() may give any value:
 * nobody checks the times in a mapped file. */
static inline int64_t rl_time_round(double time_ns) {
    return fabs(time_ns) < 0x1p63 ? llround(time_ns) : time_ns < 0 ? -INT64_MAX : INT64_MAX;
}

/* Rounds a time from a file to nanoseconds. FALSE if it is not finite or is past the limit. */
static inline gboolean rl_time_from_seconds(double seconds, int64_t *time_ns) {
    if (!(fabs(seconds) < (double)RL_TIME_LIMIT_NS / 1e9 - 1))
        return FALSE;
    /* The whole seconds are split off because a date in nanoseconds does not fit a double. */
    const int64_t whole = (int64_t)seconds;
    *time_ns =
        whole * 1000000000 + (int64_t)((seconds - (double)whole) * 1e9 + copysign(0.5, seconds));
    return TRUE;
}
