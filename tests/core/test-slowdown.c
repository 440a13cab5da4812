#include "analysis/rl-slowdown.h"

#include <stdint.h>

/* Outside the stretch the noise is at most 2 %, and inside it the instances take twice as long, so
 * its ends are certain. They fall on every place in the fit's blocks. */
static void test_planted_stretch(void) {
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    for (int32_t round = 0; round < 1000; round++) {
        const int32_t n = g_rand_int_range(rand, 200, 3000);
        const int32_t first = round % 4 == 0 ? 0 : g_rand_int_range(rand, 10, n - 100);
        const int32_t end = round % 3 == 0 ? n : g_rand_int_range(rand, first + 20, n - 10);
        g_autofree float *before_ns = g_new(float, n), *after_ns = g_new(float, n);
        int64_t base_ns = 0, excess_ns = 0, change_ns = 0;
        for (int32_t k = 0; k < n; k++) {
            const gboolean is_slow = k >= first && k < end;
            const int32_t own_ns = g_rand_int_range(rand, 5000, 10000);
            const int32_t added_ns =
                (is_slow ? own_ns : 0) + (round % 2 ? g_rand_int_range(rand, -100, 101) : 0);
            before_ns[k] = (float)own_ns;
            after_ns[k] = (float)(own_ns + added_ns);
            base_ns += is_slow ? own_ns : 0;
            excess_ns += is_slow ? added_ns : 0;
            change_ns += added_ns;
        }
        const RlSlowdown fit = rl_slowdown_fit(before_ns, after_ns, (size_t)n);
        g_assert_cmpuint(fit.first, ==, first);
        g_assert_cmpuint(fit.end, ==, end);
        g_assert_cmpint((int64_t)fit.base_ns, ==, base_ns);
        g_assert_cmpint((int64_t)fit.excess_ns, ==, excess_ns);
        g_assert_cmpint((int64_t)fit.change_ns, ==, change_ns);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/slowdown/planted-stretch", test_planted_stretch);
    return g_test_run();
}
