#include "analysis/rl-headline.h"
#include "analysis/rl-iterations.h"
#include "rl-test-program.h"
#include "rl-test-run.h"

enum { N_SEEDS = 12, N_STEPS = 60, MAX_RANKS = 64, WORK_NS = 10000000, LATENCY_NS = 200000 };

/* A program whose ranks compute, exchange messages and wait for the last of them. */
typedef struct {
    double factor;          /* Of the work, where it is slow; 0 for nowhere. */
    int first_slow, n_slow; /* Ranks; none means all. */
    int from_step, to_step;
    int extra_steps, extra_ranks;
    int64_t extra_latency_ns;
    gboolean has_output, starts_at_zero;
} Plant;

typedef struct {
    const char *path;
    Plant plant;
    RlCause cause;
    const char *words;
    gboolean is_bare;    /* Only MPI calls are logged. */
    gboolean is_swapped; /* The plant is in A. */
} Case;

static const Case cases[] = {
    {"/compare/noise", {.factor = 0}, RL_CAUSE_NONE, .words = "only by noise"},
    {"/compare/one-rank",
     {1.8, 1, 1, 20, .to_step = N_STEPS},
     RL_CAUSE_SOME_LANES,
     .words = "on, compute on rank 1 takes"},
    {"/compare/who-waits",
     {1.8, 0, 1, 0, .to_step = N_STEPS},
     RL_CAUSE_SOME_LANES,
     .words = "more, above all in MPI_Waitall."},
    {"/compare/balance",
     {2, 0, 1, 0, .to_step = N_STEPS},
     RL_CAUSE_SOME_LANES,
     .words = "MPI_Waitall. Load balance falls from"},
    {"/compare/two-ranks",
     {1.8, 1, 2, 20, .to_step = N_STEPS},
     RL_CAUSE_SOME_LANES,
     .words = "ranks 1 and 2"},
    {"/compare/all-ranks",
     {1.2, 0, 0, 0, .to_step = N_STEPS},
     RL_CAUSE_ALL_LANES,
     .words = "Throughout, compute on all ranks"},
    {"/compare/phase", {2, 0, 0, 20, .to_step = 30}, RL_CAUSE_ALL_LANES, .words = "then recovers"},
    {"/compare/one-stall",
     {20, 2, 1, 30, .to_step = 31},
     RL_CAUSE_SOME_LANES,
     .words = "then recovers"},
    {"/compare/network",
     {.extra_latency_ns = 2000000},
     RL_CAUSE_NETWORK,
     .words = "a typical message takes"},
    {"/compare/iterations",
     {.extra_steps = 15},
     RL_CAUSE_MORE_OFTEN,
     .words = "step occurs 75 times instead of 60"},
    {"/compare/new-state",
     {.has_output = TRUE},
     RL_CAUSE_NEW_STATE,
     .words = "Only B has output on rank 0"},
    {"/compare/more-ranks",
     {1.5, 0, 0, 0, .to_step = N_STEPS, .extra_ranks = 3},
     RL_CAUSE_ALL_LANES,
     .words = "ranks where A has"},
    {"/compare/faster",
     {1.8, 1, 1, 20, .to_step = N_STEPS},
     RL_CAUSE_SOME_LANES,
     "faster, by",
     .is_swapped = TRUE},
    {"/compare/bare/noise", {.factor = 0}, RL_CAUSE_NONE, "only by noise", .is_bare = TRUE},
    {"/compare/bare/one-rank",
     {1.8, 1, 1, 20, .to_step = N_STEPS},
     RL_CAUSE_SOME_LANES,
     "work outside MPI on rank 1",
     .is_bare = TRUE},
    {"/compare/bare/network",
     {.extra_latency_ns = 2000000},
     RL_CAUSE_NETWORK,
     "MPI_Waitall",
     .is_bare = TRUE},
    {"/compare/bare/iterations",
     {.extra_steps = 15},
     RL_CAUSE_MORE_OFTEN,
     "more iterations",
     .is_bare = TRUE},
};

static int64_t scatter(GRand *rand, double median_ns) {
    const double radius = sqrt(-2 * log(1 - g_rand_double(rand)));
    return llround(median_ns * exp(0.05 * radius * cos(2 * G_PI * g_rand_double(rand))));
}

static gboolean is_slow_rank(const Plant *plant, int rank) {
    return plant->n_slow == 0 ||
           (rank >= plant->first_slow && rank < plant->first_slow + plant->n_slow);
}

/* onset_ns receives the start of the first slow step. */
static RlRun *generate(GRand *rand, const Plant *plant, int n_ranks, gboolean is_bare,
                       int64_t *onset_ns) {
    RlBuilder *builder = rl_builder_new();
    int64_t now_ns =
        plant->starts_at_zero ? 0 : g_rand_int_range(rand, -1000, 1000) * INT64_C(1000000000);
    n_ranks += plant->extra_ranks;
    for (int step = 0; step < N_STEPS + plant->extra_steps; step++) {
        const gboolean is_slow = step >= plant->from_step && step < plant->to_step;
        int64_t done_ns[MAX_RANKS], last_ns = now_ns;
        if (step == plant->from_step)
            *onset_ns = now_ns;
        for (int rank = 0; rank < n_ranks; rank++) {
            const double factor = is_slow && is_slow_rank(plant, rank) ? plant->factor : 1;
            done_ns[rank] = now_ns + scatter(rand, WORK_NS * factor);
            if (!is_bare)
                rl_test_add_state(builder, rank, "compute", now_ns, done_ns[rank]);
            if (plant->has_output && rank == 0 && step % 10 == 5) {
                rl_test_add_state(builder, 0, "output", done_ns[0], done_ns[0] + 2 * WORK_NS);
                done_ns[0] += 2 * WORK_NS;
            }
            last_ns = MAX(last_ns, done_ns[rank]);
        }
        const int64_t end_ns =
            last_ns + scatter(rand, (double)(LATENCY_NS + plant->extra_latency_ns));
        for (int rank = 0; rank < n_ranks; rank++) {
            rl_test_add_state(builder, rank, "MPI_Isend", done_ns[rank], done_ns[rank] + 1000);
            rl_test_add_state(builder, rank, "MPI_Waitall", done_ns[rank] + 2000, end_ns);
            rl_test_add_arrow(builder, rank, (rank + 1) % n_ranks, done_ns[rank], end_ns);
            if (!is_bare)
                rl_test_add_state(builder, rank, "step", now_ns, end_ns);
        }
        now_ns = end_ns;
    }
    return rl_test_finish(builder);
}

static void check_pair(const Case *row, guint32 seed, int n_ranks) {
    g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
    int64_t onset_ns = 0;
    g_autoptr(RlRun) good = generate(rand, &(Plant){0}, n_ranks, row->is_bare, &onset_ns);
    g_autoptr(RlRun) bad = generate(rand, &row->plant, n_ranks, row->is_bare, &onset_ns);
    g_autoptr(RlComparison) comparison =
        rl_comparison_new(row->is_swapped ? bad : good, row->is_swapped ? good : bad,
                          &(RlSelection){NULL, RL_RANGE_ALL});
    g_autoptr(RlHeadline) headline = rl_headline_new(comparison);
    g_test_message("seed %u, %d ranks: %s", seed, n_ranks, headline->text->str);
    g_assert_cmpint(comparison->cause, ==, row->cause);
    rl_test_assert_contains(headline->text->str, row->words);
    g_assert_cmpint(comparison->suspects->len == 0, ==,
                    row->is_swapped || row->cause == RL_CAUSE_NONE ||
                        row->cause == RL_CAUSE_NETWORK);
    if (row->plant.factor == 0)
        return;
    g_assert_cmpint(comparison->culprits->len, ==, row->plant.n_slow ? row->plant.n_slow : n_ranks);
    const RlSuspect *first = &g_array_index(comparison->culprits, RlSuspect, 0);
    g_assert_true(is_slow_rank(&row->plant, bad->lanes[first->lane].rank));
    g_assert_cmpfloat_with_epsilon(1 + first->excess_ns / first->base_ns, row->plant.factor,
                                   row->plant.factor / 5);
    if (row->plant.from_step > 0)
        g_assert_cmpint(first->stretch.from_ns, ==, onset_ns);
}

static void test_planted(gconstpointer row) {
    static const int rank_counts[] = {4, 9, 48};
    for (guint32 seed = 0; seed < N_SEEDS * G_N_ELEMENTS(rank_counts); seed++)
        check_pair(row, seed, rank_counts[seed % G_N_ELEMENTS(rank_counts)]);
}

/* Plants something in B, and compares from a share of A's length on. */
static RlCause compare_from(Plant plant, guint32 seed, double share) {
    g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
    int64_t onset_ns;
    plant.starts_at_zero = TRUE;
    g_autoptr(RlRun) a = generate(rand, &(Plant){.starts_at_zero = TRUE}, 4, FALSE, &onset_ns),
                     b = generate(rand, &plant, 4, FALSE, &onset_ns);
    const RlRange range = {(int64_t)(share * (double)a->span.to_ns), RL_RANGE_ALL.to_ns};
    g_autoptr(RlComparison) comparison = rl_comparison_new(a, b, &(RlSelection){NULL, range});
    return comparison->cause;
}

/* B's tail holds waits that A has had earlier. They are no sign of a slow network. */
static void test_tail_of_runs(void) {
    const Plant slow_rank = {3, 1, 1, 0, .to_step = N_STEPS},
                slow_network = {.extra_latency_ns = WORK_NS / 2};
    for (guint32 seed = 0; seed < N_SEEDS; seed++) {
        g_assert_cmpint(compare_from(slow_rank, seed, 0.1), ==, RL_CAUSE_SOME_LANES);
        g_assert_cmpint(compare_from(slow_rank, seed, 0.9), ==, RL_CAUSE_SOME_LANES);
        g_assert_cmpint(compare_from(slow_rank, seed, 1.1), ==, RL_CAUSE_UNPAIRED);
        g_assert_cmpint(compare_from(slow_network, seed, 0.1), ==, RL_CAUSE_NETWORK);
        g_assert_cmpint(compare_from(slow_network, seed, 0.9), ==, RL_CAUSE_UNPAIRED);
    }
}

static void test_last_iteration(void) {
    RlBuilder *builder = rl_builder_new();
    for (int64_t i = 0; i < 5; i++) {
        rl_test_add_state(builder, 0, "step", 100 * i, 100 * i + 99);
        rl_test_add_state(builder, 0, "part", 100 * i + 1, 100 * i + 40);
    }
    g_autoptr(RlRun) run = rl_test_finish(builder);
    g_autoptr(GArray) steps = rl_iterations_find(run, "step"),
                      parts = rl_iterations_find(run, "part"),
                      none = rl_iterations_find(run, "absent");
    g_assert_cmpuint(rl_iterations_count_whole(steps), ==, 5);
    g_assert_cmpuint(rl_iterations_count_whole(parts), ==, 4);
    g_assert_cmpuint(rl_iterations_count_whole(none), ==, 0);
}

static void test_timestamps_come_last(void) {
    RlRun *runs[2];
    for (guint r = 0; r < 2; r++) {
        RlBuilder *builder = rl_builder_new();
        RlAttributes *attributes = rl_builder_get_attributes(builder);
        rl_test_add_state(builder, 0, "work", 0, 10);
        rl_attributes_add_text(attributes, "/", "date",
                               r ? "2020-02-03T04:05:07Z" : "2020-02-03T04:05:06Z");
        rl_attributes_add_int(attributes, "/", "same", 1);
        rl_attributes_add_int(attributes, "/", "size", 20200203 + r);
        rl_attributes_add_int(attributes, "/", "threads", r);
        runs[r] = rl_test_finish(builder);
    }
    g_autoptr(RlRun) a = runs[0], b = runs[1];
    g_autoptr(RlComparison) comparison =
        rl_comparison_new(a, b, &(RlSelection){NULL, RL_RANGE_ALL});
    g_autoptr(RlHeadline) headline = rl_headline_new(comparison);
    g_autoptr(RlAttributeDiff) diff =
        rl_attribute_diff_new(a->attributes, b->attributes, NULL, NULL, NULL);
    rl_headline_add_attributes(headline, diff);
    g_assert_cmpstr(headline->text->str, ==,
                    "B takes as long as A, and no work grew by more than noise. Also, 3 attributes "
                    "differ (size, threads, date).");
}

static void test_rows_are_matched_by_name_and_rank(void) {
    RlBuilder *builders[] = {rl_builder_new(), rl_builder_new()};
    rl_test_add_state(builders[0], 0, "old", 0, 5);
    rl_test_add_state(builders[0], 1, "both", 0, 10);
    rl_test_add_state(builders[1], 1, "both", 100, 130);
    rl_test_add_state(builders[1], 2, "both", 100, 107);
    g_autoptr(RlRun) a = rl_test_finish(builders[0]), b = rl_test_finish(builders[1]);
    g_autoptr(GArray) rows = rl_changes_by_lane(a, b, &(RlSelection){NULL, RL_RANGE_ALL});
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < rows->len; i++) {
        const RlChange *row = &g_array_index(rows, RlChange, i);
        g_string_append_printf(text, "%s %d %d/%d %+d;", row->name, row->rank, (int)row->counts[0],
                               (int)row->counts[1], (int)rl_change_get_ns(row));
    }
    g_assert_cmpstr(text->str, ==, "both 1 1/1 +20;both 2 0/1 +7;old 0 1/0 -5;");
}

#define GOOD g_test_get_filename(G_TEST_DIST, "..", "data", "samples", "heat-good.clog2", NULL)
#define SLOW g_test_get_filename(G_TEST_DIST, "..", "data", "samples", "heat-slow.clog2", NULL)

static void test_command_forms(void) {
    g_autoptr(RlTestResult) text = RL_TEST_RANKLINE("diff", GOOD, SLOW);
    g_assert_cmpint(text->status, ==, 0);
    rl_test_assert_contains(text->out, "compute on rank 5 takes");
    g_autoptr(RlTestResult) victims = RL_TEST_RANKLINE("diff", GOOD, SLOW, "--filter=0:3");
    rl_test_assert_contains(victims->out, "a rank that the filter hides");
    g_autoptr(RlTestResult) tsv = RL_TEST_RANKLINE("diff", GOOD, SLOW, "--format=tsv");
    g_assert_true(g_str_has_prefix(tsv->out, "name\ta\tb\tchange\nMPI_Waitall\t"));
    g_autoptr(RlTestResult) lanes =
        RL_TEST_RANKLINE("diff", GOOD, SLOW, "--format=tsv", "--by=lane", "--filter=5");
    g_assert_true(g_str_has_prefix(lanes->out, "rank\tthread\tname\ta\tb\tchange\n5\t0\tcompute"));
    g_autoptr(RlTestResult) json = RL_TEST_RANKLINE("diff", GOOD, SLOW, "--format=json");
    rl_test_assert_contains(json->out, "\"name\": \"compute\",\n      \"rank\": 5,");
    rl_test_assert_contains(json->out, "\"diverges_at\": 0.1");
    g_autoptr(RlTestResult) middle = RL_TEST_RANKLINE("diff", GOOD, SLOW, "--from=0.3", "--to=0.7");
    g_assert_true(g_str_has_prefix(middle->out, "Both runs fill the range. "));
    g_autoptr(RlTestResult) early =
        RL_TEST_RANKLINE("diff", GOOD, SLOW, "--format=json", "--from=0.05", "--to=0.15");
    rl_test_assert_contains(early->out, "\"b\": 0.100000000");
    rl_test_assert_contains(early->out, "\"diverges_at\": null");
}

static void test_command_status(void) {
    const struct {
        const char *a, *b, *percent;
        int status;
    } rows[] = {{GOOD, SLOW, "10", 1}, {GOOD, SLOW, "2,5 %", 1}, {GOOD, SLOW, "100", 0},
                {SLOW, GOOD, "0", 0},  {GOOD, GOOD, "0", 0},     {GOOD, SLOW, "-1", 2},
                {GOOD, SLOW, "", 2},   {GOOD, SLOW, "nan", 2},   {GOOD, "absent", "5", 2}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(RlTestResult) result =
            RL_TEST_RANKLINE("diff", rows[i].a, rows[i].b, "--fail-above", rows[i].percent);
        g_assert_cmpint(result->status, ==, rows[i].status);
    }
    g_autoptr(RlTestResult) mixed =
        RL_TEST_RANKLINE("diff", GOOD, SLOW, "--attributes", "--fail-above=5");
    g_assert_cmpint(mixed->status, ==, 2);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_test_add_data_func(cases[i].path, &cases[i], test_planted);
    g_test_add_func("/compare/tail", test_tail_of_runs);
    g_test_add_func("/compare/last-iteration", test_last_iteration);
    g_test_add_func("/compare/timestamps", test_timestamps_come_last);
    g_test_add_func("/compare/rows", test_rows_are_matched_by_name_and_rank);
    g_test_add_func("/compare/command/forms", test_command_forms);
    g_test_add_func("/compare/command/status", test_command_status);
    return g_test_run();
}
