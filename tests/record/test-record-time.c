/* The recorder's quick clock against the kernel's. */
#include "record/rl-record-time.h"

#include <glib.h>

/* However long the thread is held up, each time lies between the kernel's before and after it. */
static gpointer compare(gpointer data G_GNUC_UNUSED) {
    enum { TOLERANCE_NS = 1000 };
    int64_t latest_ns = 0;
    for (int32_t i = 0; i < 1000000; i++) {
        const int64_t before_ns = rl_record_read_clock(CLOCK_MONOTONIC), time_ns = rl_record_now();
        g_assert_cmpint(time_ns, <=, rl_record_read_clock(CLOCK_MONOTONIC) + TOLERANCE_NS);
        g_assert_cmpint(time_ns, >=, MAX(before_ns - TOLERANCE_NS, latest_ns));
        latest_ns = time_ns;
        if (i % 100000 == 0)
            g_usleep(2000);
    }
    return NULL;
}

static void test_follows_kernel(void) {
    compare(NULL);
    rl_time_start();
    GThread *other = g_thread_new("other", compare, NULL);
    compare(NULL);
    g_thread_join(other);
}

static void test_rises(void) {
    int64_t times_ns[1000];
    for (int32_t round = 0; round < 1000; round++) {
        for (size_t i = 0; i < G_N_ELEMENTS(times_ns); i++)
            times_ns[i] = rl_record_now();
        for (size_t i = 1; i < G_N_ELEMENTS(times_ns); i++)
            g_assert_cmpint(times_ns[i], >, times_ns[i - 1]);
    }
    /* On any processor, a clock that lags does what a coarse one does. */
    const int64_t ahead_ns = rl_thread_time.latest_ns += INT64_C(1000000000000);
    g_assert_cmpint(rl_record_now(), ==, ahead_ns + 1);
    g_assert_cmpint(rl_record_now(), ==, ahead_ns + 2);
    rl_thread_time.latest_ns = 0;
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/record/time/follows-kernel", test_follows_kernel);
    g_test_add_func("/record/time/rises", test_rises);
    return g_test_run();
}
