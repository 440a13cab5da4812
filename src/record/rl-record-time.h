/* The time of a record: CLOCK_MONOTONIC, in nanoseconds.
 *
 * Asking the kernel twice is half of what a call costs to record. So where its clock runs on the
 * processor's counter, a thread that has asked within the last few microseconds adds what the
 * counter has gained since. An error cannot build up, since each such stretch starts afresh. */
#pragma once

#include <stdint.h>
#include <time.h>

enum { RL_TIME_STRETCH_TICKS = 1 << 16 };

typedef struct {
    uint64_t ticks;
    int64_t time_ns;
} RlTimeReading;

typedef struct {
    RlTimeReading start;  /* Of the stretch. */
    uint64_t n_ticks;     /* Its length; 0 if there is none. */
    uint64_t rate;        /* Nanoseconds in 2^32 ticks; 0 until it is known. */
    RlTimeReading gauged; /* Where the rate is next measured from. */
    int64_t latest_ns;
} RlThreadTime;

extern _Thread_local RlThreadTime rl_thread_time __attribute__((tls_model("initial-exec")));

static inline int64_t rl_record_read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static inline uint64_t rl_time_read_ticks(void) {
#ifdef __x86_64__
    return __builtin_ia32_rdtsc();
#else
    return 0;
#endif
}

/* Finds out whether the counter can be trusted. Until then, every time is the kernel's. */
void rl_time_start(void);

/* The kernel's time, from which a new stretch may start. */
int64_t rl_time_ask(void);

/* On one thread, each is later than the last. Some counters move in steps of 10 ns, and of two
 * calls that begin at the same time, a run takes the shorter to lie inside the other. */
static inline int64_t rl_record_now(void) {
    RlThreadTime *own = &rl_thread_time;
    const uint64_t n_ticks = own->n_ticks > 0 ? rl_time_read_ticks() - own->start.ticks : 0;
    const int64_t time_ns = n_ticks < own->n_ticks
                                ? own->start.time_ns + (int64_t)(n_ticks * own->rate >> 32)
                                : rl_time_ask();
    return own->latest_ns = time_ns > own->latest_ns ? time_ns : own->latest_ns + 1;
}
