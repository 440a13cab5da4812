#include "analysis/rl-bounds.h"
#include "analysis/rl-traffic.h"
#include "rl-test-run.h"

enum { N_RANKS = 16 };

static void test_against_a_scan(void) {
    g_autoptr(RlFilter) filter = rl_filter_parse("!3", NULL, NULL);
    for (guint32 seed = 0; seed < 30; seed++) {
        g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
        const RlRange range = {g_rand_int_range(rand, 0, 400), g_rand_int_range(rand, 500, 1000)};
        RlTrafficPair sums[N_RANKS][N_RANKS] = {0};
        int64_t count = 0;
        RlBuilder *builder = rl_builder_new();
        for (int32_t i = 0; i < 2000; i++) {
            const int32_t from = g_rand_int_range(rand, 0, N_RANKS),
                          to = g_rand_int_range(rand, 0, N_RANKS);
            const int64_t send = g_rand_int_range(rand, 0, 1000),
                          recv = send + g_rand_int_range(rand, -20, 90);
            rl_builder_add_arrow(
                builder, &(RlArrow){send, recv, i, rl_builder_lane(builder, from, i % 2),
                                    rl_builder_lane(builder, to, 0), i % 5, RL_ARROW_MESSAGE});
            if (from == 3 || to == 3 || i % 5 == 0 || i < 100 || MAX(send, recv) < range.from_ns ||
                MIN(send, recv) > range.to_ns)
                continue;
            count++;
            sums[from][to].count++;
            sums[from][to].bytes += i;
            sums[from][to].n_backward += recv < send;
            sums[from][to].flight_ns += MAX(recv - send, 0);
        }
        g_autoptr(RlRun) run = rl_test_finish(builder);
        g_autoptr(RlTraffic) traffic = rl_traffic_compute(&run, &(RlSelection){filter, range}, 1,
                                                          &(RlArrowLimits){1, 4, 100, INT64_MAX});
        g_assert_cmpint(traffic->count, ==, count);
        for (guint i = 0; i < traffic->pairs->len; i++) {
            const RlTrafficPair *pair = rl_traffic_get_pair(traffic, i);
            const RlTrafficPair *sum = &sums[rl_traffic_get_rank(traffic, pair->sender)]
                                            [rl_traffic_get_rank(traffic, pair->receiver)];
            g_assert_cmpint(pair->count, ==, sum->count);
            g_assert_cmpint(pair->bytes, ==, sum->bytes);
            g_assert_cmpint(pair->n_backward, ==, sum->n_backward);
            g_assert_cmpint(pair->flight_ns, ==, sum->flight_ns);
        }
    }
}

static void test_hot_pair_survives_merging(void) {
    RlBuilder *builder = rl_builder_new();
    for (int32_t rank = 0; rank < 4096; rank++)
        rl_test_add_arrow(builder, rank, rank ^ 1, 0, rank == 3000 ? 900 : 10);
    g_autoptr(RlRun) run = rl_test_finish(builder);
    g_autoptr(RlTraffic) traffic =
        rl_traffic_compute(&run, &(RlSelection){NULL, RL_RANGE_ALL}, 1, &RL_ARROW_LIMITS_NONE);
    g_autofree RlTrafficBlock *blocks =
        rl_traffic_merge(traffic, 1, RL_TRAFFIC_LATENCY, (RlTrafficWindow){0, 0, 4096}, 1024);
    g_assert_cmpint(blocks[0].peak, ==, 10);
    g_assert_cmpuint(blocks[1].n_pairs, ==, 0);
    g_assert_cmpint(blocks[2 * 4 + 2].peak, ==, 900);
}

typedef struct {
    const char *path, *text;
    RlBoundsKind kind;
    const char *expected; /* NULL for a mistake. */
} BoundsCase;
static const BoundsCase bounds_cases[] = {
    {"/bounds/empty", " ", RL_BOUNDS_TAG, ""},
    {"/bounds/one", "3", RL_BOUNDS_TAG, "3"},
    {"/bounds/range", "-1 : 5", RL_BOUNDS_TAG, "-1:5"},
    {"/bounds/from", "1k:", RL_BOUNDS_SIZE, "1024:"},
    {"/bounds/up-to", ":2 MiB", RL_BOUNDS_SIZE, ":2097152"},
    {"/bounds/reversed", "5:1", RL_BOUNDS_TAG, NULL},
    {"/bounds/three-fields", "1:2:3", RL_BOUNDS_TAG, NULL},
    {"/bounds/huge-tag", "3000000000", RL_BOUNDS_TAG, NULL},
    {"/bounds/huge-size", "99999999999G", RL_BOUNDS_SIZE, NULL},
    {"/bounds/negative-size", "-1", RL_BOUNDS_SIZE, NULL},
};

static void test_bounds(gconstpointer data) {
    const BoundsCase *row = data;
    RlBounds bounds;
    g_autofree char *text = rl_bounds_parse(row->text, row->kind, &bounds, NULL)
                                ? rl_bounds_dup_text(bounds, row->kind)
                                : NULL;
    g_assert_cmpstr(text, ==, row->expected);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/traffic/against-a-scan", test_against_a_scan);
    g_test_add_func("/traffic/hot-pair-survives-merging", test_hot_pair_survives_merging);
    for (size_t i = 0; i < G_N_ELEMENTS(bounds_cases); i++)
        g_test_add_data_func(bounds_cases[i].path, &bounds_cases[i], test_bounds);
    return g_test_run();
}
