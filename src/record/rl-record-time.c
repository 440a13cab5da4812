#include "record/rl-record-time.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_READING_TICKS = 512, /* A longer reading was interrupted, and pairs nothing. */
    GAUGE_TICKS = 1 << 22,   /* Over these, the rate is good to a part in eight thousand. */
    MAX_NS_PER_TICK = 4,
};

_Thread_local RlThreadTime rl_thread_time;

static atomic_bool has_counter;

/* The kernel uses the counter only if it is steady, and the same on all cores. */
void rl_time_start(void) {
    char name[8] = "";
    FILE *file = fopen("/sys/devices/system/clocksource/clocksource0/current_clocksource", "re");
    if (!file)
        return;
    has_counter =
        fgets(name, sizeof name, file) && strcmp(name, "tsc\n") == 0 && rl_time_read_ticks() != 0;
    (void)fclose(file);
}

static void gauge(RlThreadTime *own) {
    const uint64_t n_ticks = own->start.ticks - own->gauged.ticks;
    if (n_ticks < GAUGE_TICKS)
        return;
    const double rate = (double)(own->start.time_ns - own->gauged.time_ns) / (double)n_ticks;
    if (own->gauged.ticks != 0)
        own->rate = rate > 0 && rate < MAX_NS_PER_TICK ? (uint64_t)(rate * 0x1p32) : 0;
    own->gauged = own->start;
}

int64_t rl_time_ask(void) {
    if (!has_counter)
        return rl_record_read_clock(CLOCK_MONOTONIC);
    RlThreadTime *own = &rl_thread_time;
    own->n_ticks = 0;
    atomic_signal_fence(memory_order_seq_cst); /* A signal handler may log. */
    const uint64_t before = rl_time_read_ticks();
    const int64_t time_ns = rl_record_read_clock(CLOCK_MONOTONIC);
    const uint64_t n_ticks = rl_time_read_ticks() - before;
    if (n_ticks <= MAX_READING_TICKS) {
        own->start = (RlTimeReading){before + n_ticks / 2, time_ns};
        gauge(own);
        atomic_signal_fence(memory_order_seq_cst);
        own->n_ticks = own->rate > 0 ? RL_TIME_STRETCH_TICKS : 0;
    }
    return time_ns;
}
