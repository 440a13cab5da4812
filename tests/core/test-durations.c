#include "analysis/rl-durations.h"
#include "rl-test-run.h"

static void test_against_construction(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    RlBuilder *builder = rl_builder_new();
    uint64_t n_longer = 0;
    int64_t longest_ns = 0;
    for (int64_t i = 0; i < 3000; i++) {
        const int64_t length_ns = g_rand_int_range(random, 10, 900);
        rl_test_add_state(builder, (int32_t)(i % 3), "work", i * 1000, i * 1000 + length_ns);
        if (i % 2 == 0)
            rl_test_add_state(builder, (int32_t)(i % 3), "inner", i * 1000 + 1, i * 1000 + 5);
        n_longer += length_ns > 400;
        longest_ns = MAX(longest_ns, length_ns);
    }
    g_autoptr(RlRun) run = rl_test_finish(builder);
    const RlDurations found = rl_durations_compute(run, NULL, &(RlKind){.name = "work"}, 400);
    g_assert_cmpuint(found.count, ==, 3000);
    g_assert_cmpuint(found.n_longer, ==, n_longer);
    g_assert_cmpint(found.longest_ns, ==, longest_ns);
    const RlState first = rl_lane_get_state(run->lanes, 0);
    g_assert_cmpint(rl_durations_get_self(run->lanes, &first), ==, first.end_ns - 4);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/durations/against-construction", test_against_construction);
    return g_test_run();
}
