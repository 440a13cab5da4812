/* What the recorder makes of real MPI programs. */
#include "analysis/rl-waits.h"
#include "recorded.h"

static void assert_clean(const RlRun *run) {
    g_assert_cmpstr(run->warnings->len > 0 ? run->warnings->pdata[0] : NULL, ==, NULL);
    g_assert_cmpuint(run->n_leftovers, ==, 0);
    g_assert_false(run->is_cut);
}

typedef struct {
    const char *name, *script;
    size_t n_arrows, n_lanes;
} Case;

static const Case cases[] = {
    {"forms", "on 2 forms", 21, 2},       {"order/1", "on 2 order 1", 400, 2},
    {"order/2", "on 2 order 77", 400, 2}, {"comms", "on 4 comms", 40, 4},
    {"threads", "on 2 threads", 300, 8},  {"errors", "on 2 errors", 1, 2},
};

static void test_messages(gconstpointer data) {
    const Case *test = data;
    g_autoptr(RlRun) run = record(test->script, 0);
    assert_clean(run);
    assert_arrows(run, test->n_arrows);
    g_assert_cmpuint(run->n_events, ==, test->n_arrows);
    g_assert_cmpuint(run->n_lanes, ==, test->n_lanes);
}

static void test_collectives(void) {
    g_autoptr(RlRun) run = record("on 4 comms", 0);
    int32_t comm = 0;
    for (const RlLane *lane = run->lanes; lane < run->lanes + run->n_lanes; lane++) {
        size_t n_rooted = 0; /* The others make communicators. */
        for (const RlCollective *call = lane->collectives;
             call < lane->collectives + lane->n_collectives; call++) {
            if (call->root < 0)
                continue;
            n_rooted++;
            comm = lane == run->lanes ? call->comm : comm;
            g_assert_cmpint(call->root, ==, 1); /* First in the shuffled order. */
            g_assert_cmpint(call->comm, ==, comm);
        }
        g_assert_cmpuint(n_rooted, ==, 1);
    }
    g_assert_cmpint(comm, !=, 0);
    g_assert_cmpuint(rl_waits_get(run)->counts.n_unmatched, ==, 0);
}

/* MPI-IO makes collective calls of its own, which are no part of the program. */
static void test_other_calls(void) {
    static const char *const once[] = {
        "MPI_Init_thread", "MPI_Iallreduce",        "MPI_Wait",       "MPI_Gatherv",
        "MPI_File_open",   "MPI_File_write_at_all", "MPI_File_close", "MPI_Win_allocate",
        "MPI_Put",         "MPI_Win_free",          "MPI_Finalize"};
    g_autoptr(RlRun) run = record("on 2 calls", 0);
    assert_clean(run);
    for (size_t i = 0; i < G_N_ELEMENTS(once); i++)
        g_assert_cmpuint(count_states(run, 1, once[i]), ==, 1);
    g_assert_cmpuint(count_states(run, 1, "MPI_Win_fence"), ==, 2);
    g_assert_cmpuint(run->n_states, ==, 2 * (G_N_ELEMENTS(once) + 2));
    g_assert_cmpint(run->span.from_ns, ==, 0);
    g_assert_cmpint(run->lanes[0].collectives[0].root, ==, -1);
    g_assert_cmpint(run->lanes[0].collectives[1].root, ==, 1);
}

/* Each poll is in a state or is counted, and a state stands for at least 100 µs of the run. */
static void test_polls(gconstpointer script) {
    g_autoptr(RlRun) run = record(script, 0);
    assert_arrows(run, 1);
    const RlLane *lane = &run->lanes[0];
    uint64_t n_calls = count_states(run, 0, "MPI_Test");
    g_assert_cmpuint(n_calls, <, 20000);
    for (size_t i = 0; i < lane->n_cargo; i++)
        n_calls += g_ascii_strtoull(rl_lane_get_text(lane, lane->cargo[i].text) + strlen("calls="),
                                    NULL, 10) -
                   1;
    for (guint i = 0; i < run->undrawn->len; i++)
        n_calls += g_array_index(run->undrawn, RlUndrawn, i).count;
    g_assert_cmpuint(n_calls, ==, 1000000);
}

static void test_own_states(void) {
    g_autoptr(RlRun) run = record("on 2 own-states", 0);
    assert_clean(run);
    for (int32_t rank = 0; rank < 2; rank++) {
        const RlLane *lane = &run->lanes[rank];
        g_assert_cmpuint(count_states(run, rank, "solve"), ==, 1);
        g_assert_cmpuint(count_states(run, rank, rank == 0 ? "MPI_Send" : "MPI_Recv"), ==, 2);
        g_assert_cmpstr(rl_lane_get_text(lane, lane->cargo[0].text), ==,
                        "-2 3 abc 0.25 0x0000000000001234");
        g_assert_cmpuint(lane->n_events, ==, 3);
        g_assert_cmpstr(rl_lane_get_text(lane, lane->events[0].text), ==, "end");
    }
    g_assert_cmphex(run->categories[rl_run_find_category(run, "note")].color, ==, 0xff0000ff);
    int64_t n_bytes = 0;
    for (size_t i = 0; i < run->n_arrow_bins; i++)
        for (size_t j = 0; j < run->arrow_bins[i].n_arrows; j++)
            n_bytes += run->arrow_bins[i].arrows[j].bytes;
    g_assert_cmpuint(run->n_arrows, ==, 2);
    g_assert_cmpint(n_bytes, ==, 12 + 77);
}

static void test_own_states_unrecorded(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    g_autoptr(RlTestResult) result =
        run_script(folder, "\"$MPIEXEC\" -n 2 \"$P/scenario\" own-states; ls");
    g_assert_cmpstr(result->out, ==, "done\n");
    rl_test_assert_contains(result->err, "rankline record");
}

static void test_language(gconstpointer compile) {
    g_autofree char *script = g_strconcat(
        "S=$G_TEST_SRCDIR/record/programs; export PKG_CONFIG_PATH=$P/../../src/record;", compile,
        " -o ring; record -- \"$MPIEXEC\" -n 2 ./ring; test $(rankline dump run.h5 | grep -c "
        "'^arrow.*\t5\t12$') = 2",
        NULL);
    g_autoptr(RlRun) run = record(script, 0);
    assert_clean(run);
    for (const char *const *name = RL_TEST_ARGS("MPI_Init", "MPI_Irecv", "MPI_Isend", "MPI_Waitall",
                                                "MPI_Barrier", "MPI_Finalize");
         *name; name++)
        g_assert_cmpuint(count_states(run, 1, *name), ==, 1);
    g_assert_cmpuint(count_states(run, 1, "exchange"), ==, strstr(compile, ".cpp") != NULL);
}

/* An error of the offset would be 1,000 s, and one of the drift would grow to 100 ms. Either would
 * send half of the messages back in time by that much. */
static void test_clocks(void) {
    enum { TOLERANCE_NS = 25000000 };
    g_autoptr(RlRun) run =
        record("record -- \"$MPIEXEC\" -n 2 sh -c "
               "'LD_PRELOAD=$LD_PRELOAD:$0/libother-host.so exec $0/scenario ping-pong' \"$P\"",
               0);
    assert_arrows(run, 40);
    for (size_t i = 0; i < run->n_arrow_bins; i++)
        for (const RlArrow *arrow = run->arrow_bins[i].arrows;
             arrow < run->arrow_bins[i].arrows + run->arrow_bins[i].n_arrows; arrow++)
            g_assert_cmpint(arrow->recv_ns, >, arrow->send_ns - TOLERANCE_NS);
    g_autofree char *hosts = dup_attribute(run, "/machine", "hosts");
    g_autofree char *counts = dup_attribute(run, "/machine", "ranks_per_host");
    g_assert_cmpstr(hosts, ==, "node0, node1");
    g_assert_cmpstr(counts, ==, "1, 1");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = g_strconcat("/record/messages/", cases[i].name, NULL);
        g_test_add_data_func(path, &cases[i], test_messages);
    }
    g_test_add_func("/record/collectives", test_collectives);
    g_test_add_func("/record/other-calls", test_other_calls);
    g_test_add_data_func("/record/polls/busy", "on 1 polls", test_polls);
    g_test_add_data_func("/record/polls/with-work", "on 1 polls work", test_polls);
    g_test_add_func("/record/own-states/recorded", test_own_states);
    g_test_add_func("/record/own-states/unrecorded", test_own_states_unrecorded);
    g_test_add_data_func("/record/language/mpif.h", "\"$MPIFORT\" -DBINDING=77 \"$S/ring.F90\"",
                         test_language);
    g_test_add_data_func("/record/language/mpi", "\"$MPIFORT\" -DBINDING=90 \"$S/ring.F90\"",
                         test_language);
    g_test_add_data_func("/record/language/mpi_f08", "\"$MPIFORT\" -DBINDING=2008 \"$S/ring.F90\"",
                         test_language);
    g_test_add_data_func("/record/language/c++",
                         "\"$MPICXX\" \"$S/ring.cpp\" $(pkg-config --cflags --libs rankline-mpe)",
                         test_language);
    g_test_add_func("/record/clocks", test_clocks);
    return g_test_run();
}
