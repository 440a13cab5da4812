/* The wait analysis finds a delay that is planted in a real program. */
#include "analysis/rl-wait-report.h"
#include "recorded.h"

typedef struct {
    const char *path, *script;
    RlWaitKind kind;
} Case;

static const Case cases[] = {
    {"/record/waits/chain", "on 3 delay chain", RL_LATE_SENDER},
    {"/record/waits/ssend", "on 3 delay ssend", RL_LATE_RECEIVER},
    {"/record/waits/bcast", "on 3 delay bcast", RL_LATE_MEMBER},
    {"/record/waits/dup", "on 3 delay dup", RL_LATE_MEMBER},
};

/* A busy machine adds waits of its own, so only the plant's are looked at. */
static void test_delay(gconstpointer data) {
    const Case *self = data;
    g_autoptr(RlRun) run = record(self->script, 0);
    const uint32_t nap = rl_run_find_category(run, "nap");
    const RlWaits *waits = rl_waits_get(run);
    g_assert_cmpuint(waits->counts.n_backward, ==, 0);
    g_autoptr(GArray) path = rl_critical_path_sum(waits, &(RlSelection){NULL, RL_RANGE_ALL});
    int64_t on_path_ns = 0;
    for (guint i = 0; i < path->len; i++)
        if (g_array_index(path, RlPathRow, i).category == nap)
            on_path_ns += g_array_index(path, RlPathRow, i).time_ns;
    g_assert_cmpint(on_path_ns, >, 499000000);
    for (uint32_t lane = 0; lane < 3; lane += 2) {
        const uint32_t last = waits->firsts[lane + 1] - 1;
        g_assert_cmpuint(waits->firsts[lane + 1], >, waits->firsts[lane]);
        g_assert_cmpint(waits->waits[last].kind, ==, self->kind);
        g_auto(RlChain) chain = rl_chain_follow(waits, last);
        g_assert_cmpuint(chain.lane, ==, 1);
        g_assert_cmpuint(chain.category, ==, nap);
        g_assert_cmpuint(chain.waits->len, ==, lane == 0 && self->kind == RL_LATE_SENDER ? 2 : 1);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_test_add_data_func(cases[i].path, &cases[i], test_delay);
    return g_test_run();
}
