/* Preloaded, it puts each rank on a host of its own, "node0" and so on. The clock of rank 1 is a
 * thousand seconds ahead, and runs fast by a tenth. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { NS_PER_S = 1000000000 };

static const char *get_rank(void) {
    const char *rank = getenv("PMI_RANK");
    return rank ? rank : "0";
}

int gethostname(char *name, size_t len) { return snprintf(name, len, "node%s", get_rank()) < 0; }

int clock_gettime(clockid_t clock_id, struct timespec *tp) {
    const int result = (int)syscall(SYS_clock_gettime, clock_id, tp);
    if (clock_id == CLOCK_MONOTONIC && strcmp(get_rank(), "1") == 0) {
        const int64_t true_ns = tp->tv_sec * NS_PER_S + tp->tv_nsec;
        const int64_t shown_ns = true_ns + true_ns / 10 + INT64_C(1000) * NS_PER_S;
        *tp = (struct timespec){shown_ns / NS_PER_S, shown_ns % NS_PER_S};
    }
    return result;
}
