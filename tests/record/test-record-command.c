/* `rankline record` itself: what it stores, and runs that go wrong. */
#include "recorded.h"

static void assert_attribute(const RlRun *run, const char *object, const char *name,
                             const char *pattern) {
    g_autofree char *value = dup_attribute(run, object, name);
    if (pattern ? !value || !g_regex_match_simple(pattern, value, 0, 0) : value != NULL)
        g_error("%s/%s is %s", object, name, value ? value : "absent");
}

static void test_settings(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    g_autoptr(RlRun) run =
        record_in(folder,
                  "export OMP_NUM_THREADS=3 MPIR_CVAR_NOLOCAL=0 SOLVER_TILE=big SOLVER_TOKEN=hush "
                  "OWN_KEY=shown OTHER=hush FI_AUTH_KEY=hush;"
                  "record --attr cells=64 --env 'SOLVER_*' --env OWN_KEY env A=hush OMP_X=1 "
                  "\"$MPIEXEC\" -genv B hush "
                  "-n 1 \"$P/scenario\" none 'two words' '' : -n 1 -env OMP_NUM_THREADS 5 "
                  "\"$P/scenario\" none;"
                  "sha256sum \"$P/scenario\" | cut -c1-64 | tr -d '\\n' >sum; readelf -n "
                  "\"$P/scenario\" | sed -n 's/.*Build ID: //p' | tr -d '\\n' >id;"
                  "if grep -c hush run.h5; then exit 1; fi; test \"$(echo *)\" = 'id run.h5 sum'",
                  0);
    g_autofree char *sum = rl_test_dup_contents(rl_test_folder_get(folder, "sum"), NULL);
    g_autofree char *id = rl_test_dup_contents(rl_test_folder_get(folder, "id"), NULL);
    assert_attribute(run, "/program", "sha256", sum);
    assert_attribute(run, "/program", "build_id", *id ? id : NULL);
    assert_attribute(run, "/program", "arguments", "none two words");
    assert_attribute(
        run, "/", "command",
        "^env A=… OMP_X=1 .* -genv B … -n 1 .* 'two words' '' : .* -env OMP_NUM_THREADS 5 ");
    assert_attribute(run, "/", "cells", "^64$");
    assert_attribute(run, "/", "exit_status", "^0$");
    assert_attribute(run, "/", "ranks", "^2$");
    assert_attribute(run, "/", "date", "^2\\d{3}-\\d\\d-\\d\\dT[\\d:]{8}Z$");
    assert_attribute(run, "/mpi", "library", "^MPICH Version: \\d+\\.\\d");
    assert_attribute(run, "/machine", "ranks_per_host", "^2$");
    assert_attribute(run, "/machine", "cpu_model", "^\\w");
    assert_attribute(run, "/binding", "rank 1", "^\\d[-,\\d]*$");
    assert_attribute(run, "/environment", "OMP_NUM_THREADS", "^3$");
    assert_attribute(run, "/rank 1/environment", "OMP_NUM_THREADS", "^5$");
    assert_attribute(run, "/rank 1/environment", "SOLVER_TILE", NULL);
    assert_attribute(run, "/environment", "SOLVER_TILE", "^big$");
    assert_attribute(run, "/environment", "MPIR_CVAR_NOLOCAL", "^0$");
    assert_attribute(run, "/environment", "OWN_KEY", "^shown$");
}

static const char *find_open_call(const RlRun *run, uint32_t rank, const char **text) {
    const RlLane *lane = &run->lanes[rank];
    for (const RlLeftover *at = lane->leftovers; at < lane->leftovers + lane->n_leftovers; at++)
        if (at->kind == RL_LEFTOVER_OPEN_STATE) {
            *text = rl_lane_get_text(lane, at->text);
            return run->categories[at->category].name;
        }
    return NULL;
}

/* Starts a scenario, and reads its files as they grow until so many ranks stand in their last call.
 */
#define STALL(scenario, n)                                                                         \
    "ulimit -c 0; \"$RANKLINE\" record -o run.h5 -- \"$MPIEXEC\" -n 4 \"$P/scenario\" " scenario   \
    " & "                                                                                          \
    "until test $(rankline dump --cargo run.h5.ranks-* 2>/dev/null | "                             \
    "grep -cE '^open-state.MPI_(Ssend|Recv|Waitall|Barrier|Test)') = " #n                          \
    "; do kill -0 $!; sleep 0.1; done; "
#define DEADLOCK STALL("death", 4)

typedef struct {
    const char *name, *script;
    int status;
    const char *last_call;
} Death;

static const Death deaths[] = {
    {"abort", STALL("death abort", 3) "touch go; wait $!", -1, "MPI_Abort"},
    {"crash", STALL("death crash", 3) "touch go; wait $!", -1, NULL},
    {"interrupt", DEADLOCK "kill -INT $!; wait $! || true", 0, "MPI_Ssend"},
    {"kill-ranks", DEADLOCK "kill -KILL $(cat ready-*) || true; wait $!", -1, "MPI_Ssend"},
    {"kill-all",
     DEADLOCK "kill -KILL $! $(cat ready-*) || true; wait; rankline convert run.h5.ranks-* run.h5",
     0, "MPI_Ssend"},
};

static void test_death(gconstpointer data) {
    const Death *death = data;
    const char *const calls[][2] = {{death->last_call, g_strcmp0(death->last_call, "MPI_Ssend") == 0
                                                           ? "waiting for rank 1, tag 5"
                                                           : NULL},
                                    {"MPI_Recv", "waiting for rank 0, tag 6"},
                                    {"MPI_Waitall", "waiting for ranks 1, 3"},
                                    {"MPI_Barrier", "waiting for ranks 0–2"}};
    g_autoptr(RlRun) run = record(death->script, death->status);
    g_assert_true(run->is_cut);
    assert_arrows(run, 4);
    for (uint32_t rank = 0; rank < 4; rank++) {
        const char *text = NULL;
        g_assert_cmpstr(find_open_call(run, rank, &text), ==, calls[rank][0]);
        g_assert_cmpstr(text, ==, calls[rank][1]);
    }
    rl_test_assert_warning(run, "rank 1: in MPI_Recv, waiting for rank 0, tag 6");
    if (!death->last_call)
        rl_test_assert_warning(run, "rank 0: outside MPI");
}

static void test_obstacles(void) {
    static const char *const calls[][2] = {
        {"MPI_Waitall", "waiting for rank 3, tag 7"},
        {"MPI_Waitall", "waiting for rank 3, tag 7"},
        {"MPI_Test", "waiting for rank 3, tag 7 (last seen polling)"},
        {"MPI_Waitall", "waiting for any rank"}};
    g_autoptr(RlRun) run = record(STALL("stall", 4) "kill -INT $!; wait $! || true", 0);
    for (uint32_t rank = 0; rank < 4; rank++) {
        const char *text = NULL;
        g_assert_cmpstr(find_open_call(run, rank, &text), ==, calls[rank][0]);
        g_assert_cmpstr(text, ==, calls[rank][1]);
    }
}

/* A limit on the size of files stands in for the disk, and would end the program with a signal. */
static void test_full_disk(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    g_autoptr(RlTestResult) result =
        run_script(folder, "record -- \"$MPIEXEC\" -n 1 sh -c 'ulimit -f 20000; exec \"$0\" flood "
                           "100000' \"$P/scenario\"");
    g_assert_cmpint(result->status, ==, 0);
    rl_test_assert_contains(result->out, "done");
    rl_test_assert_contains(result->err, "rank 0 goes on without being recorded");
    g_autoptr(RlRun) run = rl_test_load(rl_test_folder_get(folder, "run.h5"));
    rl_test_assert_warning(run, "the recording stopped early on rank 0: File too large");
    g_assert_cmpuint(run->n_arrows, >, 1000);
    g_assert_cmpuint(run->n_arrows, <, 100000);
}

typedef struct {
    const char *name, *script;
    int status;
    const char *message, *files; /* Those that are there afterwards. */
} Mishap;

static const Mishap mishaps[] = {
    {"no-mpi", "record -- sh -c 'exit 3'", 3, "made no MPI call", ""},
    {"nothing-written", "record -- true", 2, "made no MPI call", ""},
    {"merge-fails",
     "record -- sh -c '\"$0\" -n 1 \"$1\"; mkdir run.h5' \"$MPIEXEC\" \"$P/scenario\" || "
     "{ s=$?; mv run.h5.ranks-* kept; exit $s; }",
     2, "files are kept", "kept run.h5 "},
    {"other-mpi", "record -- \"$P/other-mpi\"", 21, "linked to another MPI than MPICH", ""},
    {"signal", "record -- sh -c 'kill -KILL $$'", 137, "made no MPI call", ""},
    {"no-program", "record -- ./absent", 2, "absent", ""},
    {"no-command", "record", 2, "usage: rankline record", ""},
    {"bad-setting", "record --attr x -- touch ran", 2, "is not a setting", ""},
    {"bad-folder", "rankline record -o absent/run.h5 -- touch ran", 2, "absent/run.h5", ""},
    {"input", "echo 1 >run.h5; record -- touch ran run.h5", 2, "run.h5", "run.h5 "},
    {"folder-unwritable",
     "RANKLINE_RECORD=/dev/null LD_PRELOAD=$(rankline record --library) \"$MPIEXEC\" -n 2 "
     "\"$P/scenario\" forms",
     0, "rank 1 is not recorded", ""},
    {"two-jobs",
     "record -- sh -c '\"$0\" -n 1 \"$1\"; \"$0\" -n 2 \"$1\"' \"$MPIEXEC\" \"$P/scenario\"; mv "
     "run.h5.ranks-* kept",
     0, "more than one MPI job", "kept run.h5 "},
};

static void test_mishap(gconstpointer data) {
    const Mishap *mishap = data;
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    g_autoptr(RlTestResult) result = run_script(folder, mishap->script);
    rl_test_assert_contains(result->err, mishap->message);
    g_assert_cmpint(result->status, ==, mishap->status);
    g_autoptr(RlTestResult) files = run_script(folder, "ls -A | tr '\\n' ' '");
    g_assert_cmpstr(files->out, ==, mishap->files);
}

static void test_streams(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    g_autoptr(RlTestResult) result =
        run_script(folder, "echo in | record -- sh -c 'cat; echo \"$@\" >&3' sh --help -- -o 3>&1");
    g_assert_cmpstr(result->out, ==, "in\n--help -- -o\n");
}

static void test_by_hand(void) {
    g_autoptr(RlRun) run = record(
        "\"$MPIEXEC\" -n 2 env RANKLINE_RECORD='my ranks' LD_PRELOAD=$(rankline record --library) "
        "\"$P/scenario\" forms; rankline convert 'my ranks' run.h5 --memory 0.001",
        0);
    assert_arrows(run, 21);
    g_assert_cmpuint(run->warnings->len, ==, 0);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/record/settings", test_settings);
    for (size_t i = 0; i < G_N_ELEMENTS(deaths); i++) {
        g_autofree char *path = g_strconcat("/record/death/", deaths[i].name, NULL);
        g_test_add_data_func(path, &deaths[i], test_death);
    }
    g_test_add_func("/record/obstacles", test_obstacles);
    g_test_add_func("/record/full-disk", test_full_disk);
    for (size_t i = 0; i < G_N_ELEMENTS(mishaps); i++) {
        g_autofree char *path = g_strconcat("/record/mishap/", mishaps[i].name, NULL);
        g_test_add_data_func(path, &mishaps[i], test_mishap);
    }
    g_test_add_func("/record/streams", test_streams);
    g_test_add_func("/record/by-hand", test_by_hand);
    return g_test_run();
}
