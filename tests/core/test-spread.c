#include "analysis/rl-spread.h"
#include "rl-test-run.h"

enum { N_RANKS = 6 };

static void test_against_a_scan(void) {
    for (guint32 seed = 0; seed < 100; seed++) {
        g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
        const RlRange range = {g_rand_int_range(rand, 0, 300), g_rand_int_range(rand, 500, 900)};
        RlBuilder *builder = rl_builder_new();
        int64_t min_ns = INT64_MAX, max_ns = -1, sum_ns = 0, longest_ns = 0;
        int32_t max_rank = 0;
        for (int32_t rank = 0; rank < N_RANKS; rank++) {
            int64_t own_ns = 0;
            for (int64_t at = 0, end; at < 1000; at = end + 1) {
                end = at + g_rand_int_range(rand, 1, 60);
                const gboolean is_work = rank == 2 || (rank > (int32_t)(seed % 2) - 1 && end % 2);
                rl_test_add_state(builder, rank, is_work ? "work" : "rest", at, end);
                if (is_work && at <= range.to_ns && end >= range.from_ns) {
                    own_ns += MIN(end, range.to_ns) - MAX(at, range.from_ns);
                    longest_ns = MAX(longest_ns, end - at);
                }
            }
            max_rank = own_ns > max_ns ? rank : max_rank;
            max_ns = MAX(max_ns, own_ns);
            min_ns = MIN(min_ns, own_ns);
            sum_ns += own_ns;
        }
        g_autoptr(RlRun) run = rl_test_finish(builder);
        g_autoptr(RlSpread) spread = rl_spread_new();
        const RlSelection selection = {NULL, range};
        rl_spread_add_run(spread, 0, run, &selection);
        const uint32_t work = rl_run_find_category(run, "work");
        const RlSpreadRow *row = &g_array_index(spread->rows[RL_SPREAD_CATEGORIES], RlSpreadRow, 0);
        row += row->sum.category != work;
        g_assert_cmpint(row->min_ns, ==, min_ns);
        g_assert_cmpint(row->mean_ns, ==, sum_ns / N_RANKS);
        g_assert_cmpint(row->max_ns, ==, max_ns);
        g_assert_cmpint(row->max_rank, ==, max_rank);
        uint32_t lane = RL_NO_LANE;
        RlState state;
        g_assert_true(rl_spread_find_longest(run, &selection, work, &lane, &state, NULL));
        g_assert_cmpint(state.end_ns - state.begin_ns, ==, longest_ns);
    }
}

static const char *const names[][3] = {
    {"/spread/tsv/plain", "a=b", "a=b"},
    {"/spread/tsv/formula", " =1+1", "' =1+1"},
    {"/spread/tsv/quote", "\"x", "'\"x"},
    {"/spread/tsv/escapes", "a\tb\xff", "a\\tb\\xff"},
};

static void test_tsv(gconstpointer data) {
    const char *const *row = data;
    RlBuilder *builder = rl_builder_new();
    rl_test_add_state(builder, 0, row[1], 0, 20);
    rl_test_add_state(builder, 7, row[1], 0, 40);
    g_autoptr(RlRun) run = rl_test_finish(builder);
    g_autoptr(RlSpread) spread = rl_spread_new();
    rl_spread_add_run(spread, 0, run, &(RlSelection){NULL, RL_RANGE_ALL});
    g_autoptr(GBytes) tsv =
        rl_spread_dup_tsv(spread, RL_SPREAD_CATEGORIES, &run, 1, (const uint32_t[]){0}, 1);
    g_autofree char *text = g_strndup(g_bytes_get_data(tsv, NULL), g_bytes_get_size(tsv));
    g_autofree char *expected = g_strconcat(
        "\n", row[2], "\t2\t0.000000060\t0.000000060\t0.750000\t0.000000020\t0.000000030",
        "\t0.000000040\t7\n", NULL);
    g_assert_cmpstr(strchr(text, '\n'), ==, expected);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/spread/against-a-scan", test_against_a_scan);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        g_test_add_data_func(names[i][0], names[i], test_tsv);
    return g_test_run();
}
