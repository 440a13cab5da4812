/* Exports of Nsight Systems: written here from scripts, and two that Nsight Systems wrote. */
#include "base/rl-error.h"
#include "formats/hdf5/rl-h5-guard.h"
#include "formats/rl-load.h"
#include "rl-test-export.h"
#include "rl-test-files.h"
#include "rl-test-program.h"
#include "rl-test-run.h"

#include <glib/gstdio.h>
#include <signal.h>

/* A script is rows ended by ";". A row is a table and its cells: a number, PROCESS.THREAD, or a
 * text, where "~" is a space and a leading "'" is dropped. */
#define P2P ";MPI_P2P_EVENTS "
#define WAIT ";MPI_START_WAIT_EVENTS "
#define COLLECTIVE ";MPI_COLLECTIVES_EVENTS "
#define OTHER ";MPI_OTHER_EVENTS "
#define NVTX ";NVTX_EVENTS "
#define COMM ";MPI_COMMUNICATORS "
#define CAPTURE ";META_DATA_CAPTURE "
#define EPOCH ";TARGET_INFO_SESSION_START_TIME "

/* Rank 0 is process 9, rank 1 is 8 and rank 2 is 7. The world's handle is 100. */
#define RANK_0 ";MPI_RANKS 9.9 0" COMM "0 0 100 0 0 3"
#define RANK_1 ";MPI_RANKS 8.8 1" COMM "1 0 100 0 1 3"
#define RANK_2 ";MPI_RANKS 7.7 2" COMM "2 0 100 0 2 3"
#define WORLD RANK_0 RANK_1 RANK_2

static int64_t parse_cell(RlTestExport *export, char *word) {
    char *end;
    const int64_t number = g_ascii_strtoll(word, &end, 0);
    if (*end == '.')
        return rl_test_export_get_tid(number, g_ascii_strtoll(end + 1, NULL, 10));
    return *end ? rl_test_export_intern(export, g_strdelimit(word + (*word == '\''), "~", ' '))
                : number;
}

static const char *write_export(RlTestFolder *folder, const char *name, const char *script) {
    const char *path = rl_test_folder_get(folder, name);
    RlTestExport *export = rl_test_export_new(path, 2);
    g_auto(GStrv) rows = g_strsplit(script, ";", -1);
    for (char **row = rows; *row; row++) {
        g_auto(GStrv) words = g_strsplit(g_strstrip(*row), " ", -1);
        if (!words[0])
            continue;
        int64_t cells[16];
        size_t n = 0;
        for (; words[n + 1]; n++)
            cells[n] = parse_cell(export, words[n + 1]);
        rl_test_export_add(export, words[0], cells, n);
    }
    g_autoptr(GError) error = NULL;
    rl_test_export_finish(export, &error);
    g_assert_no_error(error);
    return path;
}

static RlRun *load_script(const char *script) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    return rl_test_load(write_export(folder, "run.h5", script));
}

static RlRun *load_converted(RlTestFolder *folder, const char *path) {
    const char *stored = rl_test_folder_get(folder, "stored.h5");
    g_autoptr(RlTestResult) result = RL_TEST_RANKLINE("convert", path, stored);
    g_assert_cmpint(result->status, ==, 0);
    return rl_test_load(stored);
}

static void assert_refused(const char *path, const char *part) {
    g_autoptr(GError) error = NULL;
    g_assert_null(rl_run_load(path, NULL, &error));
    rl_test_assert_contains(error->message, path);
    rl_test_assert_contains(error->message, part);
}

typedef struct {
    const char *name, *script, *rows;
    const char *warning; /* NULL if there must be none. */
} Case;

static const Case cases[] = {
    {"blocking",
     WORLD P2P "30 45 8.8 MPI_Recv 100 5 0 99" P2P "5 25 8.8 MPI_Recv 100 5 0 99" P2P
               "10 20 9.9 MPI_Send 100 5 1 64" P2P "35 40 9.9 MPI_Ssend 100 5 1 8",
     "state MPI_Send 0.0 10 20; state MPI_Ssend 0.0 35 40; state MPI_Recv 1.0 5 25;"
     "state MPI_Recv 1.0 30 45; arrow 0.0 1.0 10 25 5 64; arrow 0.0 1.0 35 45 5 8",
     NULL},
    {"order-of-posting",
     WORLD P2P "1 2 8.8 MPI_Irecv 100 5 0 9 71" P2P "3 4 8.8 MPI_Irecv 100 5 0 9 72" WAIT
               "20 30 8.8 MPI_Wait 72" WAIT "40 50 8.8 MPI_Wait 71" P2P
               "10 11 9.9 MPI_Send 100 5 1 1" P2P "12 13 9.9 MPI_Send 100 5 1 2",
     "state MPI_Irecv 1.0 1 2; state MPI_Irecv 1.0 3 4; state MPI_Wait 1.0 20 30;"
     "state MPI_Wait 1.0 40 50; state MPI_Send 0.0 10 11; state MPI_Send 0.0 12 13;"
     "arrow 0.0 1.0 10 50 5 1; arrow 0.0 1.0 12 30 5 2",
     NULL},
    {"waitall-and-reused-handle",
     WORLD P2P "1 2 9.9 MPI_Irecv 100 5 0 9 71" P2P "3 4 9.9 MPI_Isend 100 5 0 1 72" WAIT
               "5 6 9.9 MPI_Waitall 71" WAIT "5 6 9.9 MPI_Waitall 72" P2P
               "7 8 9.9 MPI_Irecv 100 5 0 9 72" P2P "9 10 9.9 MPI_Isend 100 5 0 2 71" WAIT
               "11 12 9.9 MPI_Waitall 71" WAIT "11 12 9.9 MPI_Waitall 72",
     "state MPI_Irecv 0.0 1 2; state MPI_Isend 0.0 3 4; state MPI_Waitall 0.0 5 6;"
     "state MPI_Irecv 0.0 7 8; state MPI_Isend 0.0 9 10; state MPI_Waitall 0.0 11 12;"
     "arrow 0.0 0.0 3 6 5 1; arrow 0.0 0.0 9 12 5 2",
     NULL},
    {"unrecorded-completion",
     WORLD P2P "1 2 8.8 MPI_Irecv 100 5 0 9 71" P2P "20 21 8.8 MPI_Irecv 100 5 0 9 71" WAIT
               "22 30 8.8 MPI_Wait 71" P2P "10 11 9.9 MPI_Send 100 5 1 1" P2P
               "12 13 9.9 MPI_Send 100 5 1 2",
     "state MPI_Irecv 1.0 1 2; state MPI_Irecv 1.0 20 21; state MPI_Wait 1.0 22 30;"
     "state MPI_Send 0.0 10 11; state MPI_Send 0.0 12 13; arrow 0.0 1.0 12 30 5 2;"
     "send 0.0 10 1 5 1; recv 1.0 1 0 5 9",
     "1 receive has no recorded end"},
    {"persistent",
     WORLD P2P "1 2 9.9 MPI_Send_init 100 5 1 4 71" P2P "1 2 8.8 MPI_Recv_init 100 5 0 4 71" WAIT
               "10 11 9.9 MPI_Start 71" WAIT "20 21 9.9 MPI_Start 71" WAIT
               "5 6 8.8 MPI_Start 71" WAIT "7 15 8.8 MPI_Wait 71" WAIT "16 17 8.8 MPI_Start 71" WAIT
               "18 25 8.8 MPI_Wait 71",
     "state MPI_Send_init 0.0 1 2; state MPI_Recv_init 1.0 1 2; state MPI_Start 0.0 10 11;"
     "state MPI_Start 0.0 20 21; state MPI_Start 1.0 5 6; state MPI_Start 1.0 16 17;"
     "state MPI_Wait 1.0 7 15; state MPI_Wait 1.0 18 25; arrow 0.0 1.0 10 15 5 4;"
     "arrow 0.0 1.0 20 25 5 4",
     NULL},
    {"sendrecv",
     WORLD P2P "10 20 9.9 MPI_Sendrecv 100 6 1 2" P2P "10 10 9.9 MPI_Sendrecv 100 5 1 1" P2P
               "12 12 8.8 MPI_Sendrecv 100 6 0 2" P2P "12 22 8.8 MPI_Sendrecv 100 5 0 1",
     "state MPI_Sendrecv 0.0 10 20; state MPI_Sendrecv 1.0 12 22; arrow 0.0 1.0 10 22 5 1;"
     "arrow 1.0 0.0 12 20 6 2",
     NULL},
    {"sendrecv-in-one-row",
     WORLD P2P "10 20 9.9 MPI_Sendrecv 100 5 1 8" P2P "12 22 8.8 MPI_Sendrecv 100 5 0 8",
     "state MPI_Sendrecv 0.0 10 20; state MPI_Sendrecv 1.0 12 22; arrow 0.0 1.0 10 22 5 8;"
     "arrow 1.0 0.0 12 20 5 8",
     NULL},
    {"wildcard-gets-what-is-left",
     WORLD P2P "1 2 7.7 MPI_Irecv 100 -1 -2 99 71" P2P "3 20 7.7 MPI_Recv 100 5 0 1" WAIT
               "21 30 7.7 MPI_Wait 71" P2P "10 11 9.9 MPI_Send 100 5 2 1" P2P
               "12 13 8.8 MPI_Send 100 6 2 2",
     "state MPI_Irecv 2.0 1 2; state MPI_Recv 2.0 3 20; state MPI_Wait 2.0 21 30;"
     "state MPI_Send 0.0 10 11; state MPI_Send 1.0 12 13; arrow 0.0 2.0 10 20 5 1;"
     "arrow 1.0 2.0 12 30 6 2",
     NULL},
    {"wildcard-keeps-its-turn",
     WORLD P2P "1 2 7.7 MPI_Irecv 100 5 -2 99 71" WAIT "3 15 7.7 MPI_Wait 71" P2P
               "16 30 7.7 MPI_Recv 100 5 0 2" P2P "10 11 9.9 MPI_Send 100 5 2 1" P2P
               "20 21 9.9 MPI_Send 100 5 2 2",
     "state MPI_Irecv 2.0 1 2; state MPI_Wait 2.0 3 15; state MPI_Recv 2.0 16 30;"
     "state MPI_Send 0.0 10 11; state MPI_Send 0.0 20 21; arrow 0.0 2.0 10 15 5 1;"
     "arrow 0.0 2.0 20 30 5 2",
     NULL},
    {"null-peer/mpich", WORLD P2P "1 2 9.9 MPI_Recv 100 5 -1 0" OTHER "3 4 9.9 MPI_Send",
     "state MPI_Recv 0.0 1 2; state MPI_Send 0.0 3 4", NULL},
    {"null-peer/open-mpi",
     WORLD CAPTURE "MPI_TRACE_OPTIONS:MPI_IMPLEMENTATION OpenMPI" P2P
                   "1 2 9.9 MPI_Recv 100 5 -2 0" P2P "3 9 9.9 MPI_Recv 100 5 -1 8" P2P
                   "4 5 8.8 MPI_Send 100 5 0 8",
     "state MPI_Recv 0.0 1 2; state MPI_Recv 0.0 3 9; state MPI_Send 1.0 4 5;"
     "arrow 1.0 0.0 4 9 5 8",
     NULL},
    /* Rank 0 has one handle for two communicators in turn. The first has the world's uid. */
    {"communicators/by-group-root",
     WORLD COMM "0 1 200 100 0 2 0 0" COMM "2 1 201 100 1 2 0 0" COMM "0 50 200 100 0 2 0 1" COMM
                "1 50 201 100 1 2 0 1" P2P "10 11 9.9 MPI_Send 200 5 1 1" P2P
                "60 61 9.9 MPI_Send 200 5 1 2" P2P "5 70 7.7 MPI_Recv 201 5 0 1" P2P
                "55 65 8.8 MPI_Recv 201 5 0 2",
     "state MPI_Send 0.0 10 11; state MPI_Send 0.0 60 61; state MPI_Recv 2.0 5 70;"
     "state MPI_Recv 1.0 55 65; arrow 0.0 2.0 10 70 5 1; arrow 0.0 1.0 60 65 5 2",
     NULL},
    {"communicators/by-uid",
     WORLD COMM "0 1 200 100 0 2 0 0 0 4" COMM "1 1 201 100 1 2 0 0 0 4" COMM
                "0 2 201 100 0 2 0 0 0 5" COMM "1 2 200 100 1 2 0 0 0 5" P2P
                "10 11 9.9 MPI_Isend 200 5 1 1" P2P "12 13 9.9 MPI_Isend 201 5 1 2" P2P
                "5 20 8.8 MPI_Recv 200 5 0 2" P2P "21 30 8.8 MPI_Recv 201 5 0 1",
     "state MPI_Isend 0.0 10 11; state MPI_Isend 0.0 12 13; state MPI_Recv 1.0 5 20;"
     "state MPI_Recv 1.0 21 30; arrow 0.0 1.0 10 30 5 1; arrow 0.0 1.0 12 20 5 2",
     NULL},
    {"communicators/unknown",
     WORLD P2P "1 2 9.9 MPI_Send 300 5 1 8" P2P "1 3 8.8 MPI_Recv 300 5 0 8",
     "state MPI_Send 0.0 1 2; state MPI_Recv 1.0 1 3; send 0.0 1 -1 5 8; recv 1.0 3 -1 5 8",
     "2 MPI calls are on unknown communicators"},
    {"communicators/none",
     "MPI_RANKS 9.9 0; MPI_RANKS 8.8 1" P2P "1 2 9.9 MPI_Send 300 5 1 8" P2P
     "1 3 8.8 MPI_Recv 301 5 0 8",
     "state MPI_Send 0.0 1 2; state MPI_Recv 1.0 1 3; arrow 0.0 1.0 1 3 5 8",
     "no communicator is described"},
    {"nvtx",
     WORLD NVTX "10 90 59 time~step 9.9" NVTX "20 30 59 0 9.9 0 registered" NVTX
                "80 95 60 download 9.9" NVTX "40 0 34 mark 9.9" NVTX "50 60 59 0 9.9" NVTX
                "1 2 59 helper 9.3" NVTX "70 0 59 unclosed 8.8",
     "state time step 0.0 10 90; state registered 0.0 20 30; state download 0.0 80 95;"
     "event mark 0.0 40; state unnamed 0.0 50 60; state helper 0.1 1 2; open unclosed 1.0 70",
     NULL},
    {"without-mpi", NVTX "1 2 59 b 6.6" NVTX "3 4 59 a 5.5" NVTX "5 6 59 c 5.4",
     "state a 0.0 3 4; state c 0.1 5 6; state b 1.0 1 2", NULL},
    {"cuda",
     WORLD ";CUPTI_ACTIVITY_KIND_RUNTIME 1 2 8.8 cudaLaunchKernel; OSRT_API 3 4 8.8 poll;"
           "CUPTI_ACTIVITY_KIND_KERNEL 5 6 8.0 stencil 0 7;"
           "CUPTI_ACTIVITY_KIND_MEMCPY 7 8 8.0 2 0 13 4096",
     "state cudaLaunchKernel 1.0 1 2; state poll 1.0 3 4; state stencil 1.1 5 6;"
     "state Memcpy DtoH 1.2 7 8 [bytes=4096]",
     NULL},
    {"normalized-times",
     ";META_DATA_EXPORT EXPORT_CONFIG_TIME_SHIFT '1700000000000000000" NVTX
     "1700000000000000005 1700000000000000009 59 a 9.9",
     "state a 0.0 5 9", NULL},
    {"impossible-times",
     WORLD OTHER "5 4 9.9 MPI_Init" NVTX "1 0x7fffffffffffffff 59 a 8.8" NVTX "1 2 59 b 7.7",
     "state b 2.0 1 2", "2 rows have impossible times"},
    {"one-rank-of-three", RANK_1 P2P "1 2 8.8 MPI_Send 100 5 2 8",
     "state MPI_Send 1.0 1 2; send 1.0 1 2 5 8", "2 of 3 ranks are missing"},
    {"two-jobs", WORLD ";MPI_RANKS 20.20 0" OTHER "1 2 9.9 MPI_Init" OTHER "3 4 20.20 MPI_Init",
     "state MPI_Init 0.0 1 2; state MPI_Init 3.0 3 4", "more than one MPI job"},
    {"no-events", "", "", "holds no timeline"},
};

static void test_case(gconstpointer data) {
    const Case *test = data;
    g_autoptr(RlRun) run = load_script(test->script);
    g_assert_cmpstr(run->format, ==, "nsight");
    rl_test_assert_rows(run, test->rows);
    if (test->warning)
        rl_test_assert_warning(run, test->warning);
    else if (run->warnings->len > 0)
        g_error("warns: %s", (const char *)run->warnings->pdata[0]);
}

/* Each message's size is its own, and the rows come in any order. */
static void test_any_order(gconstpointer seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(GPOINTER_TO_UINT(seed));
    g_autoptr(GPtrArray) rows = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    g_autoptr(GPtrArray) expected = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    for (int i = 0, n = g_rand_int_range(random, 1, 80); i < n; i++) {
        const int from = g_rand_int_range(random, 0, 3), to = g_rand_int_range(random, 0, 3),
                  tag = g_rand_int_range(random, 0, 2), t = 10 * i + 1;
        char *const added[] = {
            g_strdup_printf(P2P "%d %d %d.%d MPI_Irecv 100 %d %d 99 71", t, t + 1, 9 - to, 9 - to,
                            tag, from),
            g_strdup_printf(P2P "%d %d %d.%d MPI_Send 100 %d %d %d", t + 2, t + 3, 9 - from,
                            9 - from, tag, to, i),
            g_strdup_printf(WAIT "%d %d %d.%d MPI_Wait 71", t + 4, t + 5, 9 - to, 9 - to)};
        for (size_t k = 0; k < G_N_ELEMENTS(added); k++)
            g_ptr_array_insert(rows, g_rand_int_range(random, 0, (gint32)rows->len + 1), added[k]);
        g_ptr_array_add(expected,
                        g_strdup_printf("state MPI_Irecv %d.0 %d %d; state MPI_Send %d.0 %d %d;"
                                        "state MPI_Wait %d.0 %d %d; arrow %d.0 %d.0 %d %d %d %d",
                                        to, t, t + 1, from, t + 2, t + 3, to, t + 4, t + 5, from,
                                        to, t + 2, t + 5, tag, i));
    }
    g_ptr_array_add(rows, g_strdup(WORLD));
    g_autofree char *script = g_strjoinv("", (char **)rows->pdata);
    g_autofree char *drawables = g_strjoinv(";", (char **)expected->pdata);
    g_autoptr(RlRun) run = load_script(script);
    rl_test_assert_rows(run, drawables);
}

static void test_collectives(void) {
    g_autoptr(RlRun) run = load_script(
        WORLD COMM "2 1 200 100 0 2 2 0" COMM "0 1 201 100 1 2 2 0" COLLECTIVE
                   "10 11 9.9 MPI_Bcast 100 1" COLLECTIVE "12 13 9.9 MPI_Allreduce 100 0" COLLECTIVE
                   "14 15 9.9 MPI_Ireduce 201 0" COLLECTIVE "14 15 7.7 MPI_Ireduce 200 0");
    const RlLane *first = &run->lanes[0], *last = &run->lanes[1];
    g_assert_cmpuint(first->n_collectives, ==, 3);
    g_assert_cmpuint(last->n_collectives, ==, 1);
    g_assert_cmpint(first->collectives[0].root, ==, 1);
    g_assert_cmpint(first->collectives[1].root, ==, -1);
    g_assert_cmpint(first->collectives[2].root, ==, 2);
    g_assert_cmpint(first->collectives[0].comm, ==, first->collectives[1].comm);
    g_assert_cmpint(first->collectives[2].comm, !=, first->collectives[1].comm);
    g_assert_cmpint(first->collectives[2].comm, ==, last->collectives[0].comm);
}

static void assert_undrawn(const RlRun *run, const char *expected) {
    g_autoptr(GString) found = g_string_new(NULL);
    for (guint i = 0; i < run->undrawn->len; i++) {
        g_autofree char *text = rl_undrawn_dup_text(&g_array_index(run->undrawn, RlUndrawn, i));
        g_string_append_printf(found, "%s;", text);
    }
    g_assert_cmpstr(found->str, ==, expected);
}

static void test_names_and_counts(void) {
    g_autoptr(RlRun) run = load_script(
        WORLD NVTX "1 2 59 a 9.9 0x102030" NVTX "1 2 59 a 9.10" NVTX "1 2 59 a 9.11" NVTX
                   "0 0 39 I/O~thread 9.10" NVTX "0 0 75 domain 9.9" NVTX "0 0 75 other 9.9;"
                   "ThreadNames solver 0 9.9; ThreadNames solver 0 9.10; ThreadNames sshd 0 1.1;"
                   "CUPTI_ACTIVITY_KIND_KERNEL 5 6 9.0 stencil 1 7;"
                   "ENUM_NSYS_EVENT_TYPE 75 NvtxDomainCreate;"
                   "PROFILER_OVERHEAD 1 2 9.9; GPU_METRICS 1; GPU_METRICS 2; GPU_METRICS 3");
    static const char *const labels[] = {"solver", "I/O thread", "tid 11", "GPU 1 / stream 7"};
    g_assert_cmpuint(run->n_lanes, ==, G_N_ELEMENTS(labels));
    for (uint32_t i = 0; i < G_N_ELEMENTS(labels); i++)
        g_assert_cmpstr(rl_run_get_lane_label(run, i), ==, labels[i]);
    g_assert_cmphex(run->categories[rl_run_find_category(run, "a")].color, ==, 0xff102030);
    assert_undrawn(run, "GPU_METRICS: 3;NVTX_EVENTS eventType 39: 1;NvtxDomainCreate: 2;"
                        "PROFILER_OVERHEAD: 1;");
}

#define SETTINGS(threads, last_event)                                                              \
    WORLD OTHER "1 9 9.9 MPI_Init" CAPTURE "CAPTURE_EVENT_TYPE Nvtx" CAPTURE                       \
                "CAPTURE_EVENT_TYPE " last_event CAPTURE                                           \
                "PROCESS_0:ENVIRONMENT_VARIABLE OMP_NUM_THREADS=\"" threads "\"" CAPTURE           \
                "PROCESS_0:ENVIRONMENT_VARIABLE LANG=\"C\"; TARGET_INFO_SYSTEM_ENV CpuCores '2"

static void test_settings(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const char *a = write_export(folder, "a.h5", SETTINGS("4", "Cuda")),
               *b = write_export(folder, "b.h5", SETTINGS("16", "OSRuntime"));
    g_autoptr(RlRun) stored = load_converted(folder, a);
    g_assert_nonnull(rl_attributes_find(stored->attributes, "/TARGET_INFO_SYSTEM_ENV", "CpuCores"));
    const char *const commands[][5] = {
        {"diff", a, b}, {"diff", stored->path, b}, {"diff", "--attributes", a, b}};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autoptr(RlTestResult) result = rl_test_spawn(g_getenv("RANKLINE"), NULL, commands[i]);
        g_assert_cmpstr(result->err, ==, "");
        g_assert_true(g_regex_match_simple("/environment\\W+OMP_NUM_THREADS.*\\s4\\s+(B: )?16\\s",
                                           result->out, G_REGEX_DOTALL, 0));
        g_assert_true(g_regex_match_simple("CAPTURE_EVENT_TYPE.*Nvtx, Cuda.*Nvtx, OSRuntime",
                                           result->out, G_REGEX_DOTALL, 0));
        g_assert_null(strstr(result->out, "LANG"));
    }
}

/* Every file has its own zero, string ids and process ids. Rank 1 starts first. */
static RlTestFolder *write_ranks(void) {
    RlTestFolder *folder = rl_test_folder_new();
    write_export(folder, "c.h5",
                 RANK_0 EPOCH "1700000000000000101" P2P "10 20 9.9 MPI_Send 100 5 1 8" P2P
                              "30 200 9.9 MPI_Send 100 5 2 8" CAPTURE "SAME a" CAPTURE "OWN b");
    write_export(folder, "b.h5",
                 RANK_1 EPOCH "1700000000000000001" P2P "5 150 8.8 MPI_Recv 100 5 0 8" CAPTURE
                              "SAME a" CAPTURE "OWN c");
    write_export(folder, "a.h5",
                 "MPI_RANKS 9.9 2" COMM "2 0 100 0 2 3" EPOCH "1700000000000000051" P2P
                 "1 300 9.9 MPI_Recv 100 5 0 8");
    return folder;
}

#define ROWS_OF_TWO_RANKS                                                                          \
    "state MPI_Send 0.0 110 120; state MPI_Send 0.0 130 300; state MPI_Recv 1.0 5 150;"            \
    "arrow 0.0 1.0 110 150 5 8;"
#define ROWS_OF_RANKS ROWS_OF_TWO_RANKS "state MPI_Recv 2.0 51 350; arrow 0.0 2.0 130 350 5 8"

static void test_folder(void) {
    g_autoptr(RlTestFolder) folder = write_ranks();
    rl_test_folder_write(folder, "a.nsys-rep", "report", -1);
    g_autoptr(RlRun) stored = load_converted(folder, folder->path);
    g_autoptr(RlRun) run = rl_test_load(folder->path);
    rl_test_assert_rows(stored, ROWS_OF_RANKS);
    rl_test_assert_rows(run, ROWS_OF_RANKS);
    g_assert_cmpuint(run->warnings->len, ==, 0);
    g_assert_nonnull(rl_attributes_find(run->attributes, "/META_DATA_CAPTURE", "SAME"));
    g_assert_nonnull(rl_attributes_find(run->attributes, "/rank 1/META_DATA_CAPTURE", "OWN"));
    g_assert_null(rl_attributes_find(run->attributes, "/rank 1/META_DATA_CAPTURE", "SAME"));
}

static void test_lost_rank(gconstpointer is_cut) {
    g_autoptr(RlTestFolder) folder = write_ranks();
    const char *path = rl_test_folder_get(folder, "a.h5");
    g_assert_cmpint(is_cut ? truncate(path, 3000) : g_unlink(path), ==, 0);
    g_autoptr(RlRun) run = rl_test_load(folder->path);
    rl_test_assert_rows(run, ROWS_OF_TWO_RANKS "send 0.0 130 2 5 8");
    rl_test_assert_warning(run, "rank 2 of 3 is missing");
    if (is_cut) {
        rl_test_assert_warning(run, "a.h5 is left out: the file is cut short");
        assert_refused(path, "cut short");
    }
}

static void test_several_runs(void) {
    g_autoptr(RlTestFolder) folder = write_ranks();
    write_export(folder, "d.h5", RANK_1);
    assert_refused(folder->path, "rank 1 twice");
    write_export(folder, "d.h5", WORLD);
    assert_refused(folder->path, "several runs");
    write_export(folder, "d.h5", "MPI_RANKS 5.5 3" COMM "3 0 100 0 3 4");
    assert_refused(folder->path, "several runs");
}

static void test_clocks_apart(void) {
    g_autoptr(RlTestFolder) folder = write_ranks();
    write_export(folder, "a.h5", RANK_2 EPOCH "1700000000000009000" OTHER "1 2 7.7 MPI_Init");
    g_autoptr(RlRun) late = rl_test_load(folder->path);
    rl_test_assert_warning(late, "b.h5 ends before a.h5 starts");
    write_export(folder, "a.h5", RANK_2 OTHER "1 2 7.7 MPI_Init");
    g_autoptr(RlRun) unknown = rl_test_load(folder->path);
    rl_test_assert_warning(unknown, "a.h5: does not say when it starts");
}

static void damage_chunk(const char *path, const char *table, hsize_t first) {
    g_autoptr(RlH5Lock) lock = rl_h5_lock();
    g_auto(RlH5Id) file = H5Fopen(path, H5F_ACC_RDWR, H5P_DEFAULT);
    g_auto(RlH5Id) dataset = H5Dopen2(file, table, H5P_DEFAULT);
    g_assert_cmpint(H5Dwrite_chunk(dataset, H5P_DEFAULT, 0, &first, 8, "nonsense"), >=, 0);
}

static void test_damaged_chunks(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const char *path = write_export(folder, "run.h5",
                                    NVTX "1 2 59 a 9.9" NVTX "3 4 59 a 9.9" NVTX "5 6 59 a 9.9" NVTX
                                         "7 8 59 a 9.9" NVTX "9 10 59 a 9.9");
    damage_chunk(path, "NVTX_EVENTS", 2);
    damage_chunk(path, "META_DATA_EXPORT", 0);
    g_autoptr(RlRun) run = rl_test_load(path);
    rl_test_assert_rows(run, "state a 0.0 1 2; state a 0.0 3 4; state a 0.0 9 10");
    rl_test_assert_warning(run, "NVTX_EVENTS: 2 of 5 rows cannot be read");
    rl_test_assert_warning(run, "META_DATA_EXPORT: 1 of 1 rows cannot be read");
}

static void test_damaged_rank(void) {
    g_autoptr(RlTestFolder) folder = write_ranks();
    damage_chunk(write_export(folder, "a.h5", RANK_0 OTHER "1 2 9.9 MPI_Init"), "StringIds", 0);
    g_autoptr(RlRun) run = rl_test_load(folder->path);
    rl_test_assert_rows(run, ROWS_OF_TWO_RANKS "send 0.0 130 2 5 8");
    rl_test_assert_warning(run, "a.h5 is left out: the file is damaged");
}

/* Dies in each part that it may enter, and then fails with the names of those that it may not. */
static gboolean die_in_parts(hid_t file G_GNUC_UNUSED, gpointer data G_GNUC_UNUSED,
                             RlJob *job G_GNUC_UNUSED, GError **error) {
    static const char *const names[] = {"sound", "first", "second"};
    g_autoptr(GString) refused = g_string_new("refused:");
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (!rl_h5_guard_enter_part(names[i], NULL))
            g_string_append_printf(refused, " %s", names[i]);
        else if (i > 0)
            (void)raise(SIGKILL);
        rl_h5_guard_leave_part();
    }
    g_set_error_literal(error, RL_ERROR, RL_ERROR_DAMAGED, refused->str);
    return FALSE;
}

static void test_fatal_tables(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    g_autoptr(RlAttributes) attributes = rl_attributes_new();
    g_autoptr(GError) error = NULL;
    g_assert_false(rl_h5_guard_read(write_export(folder, "run.h5", ""), attributes, die_in_parts,
                                    NULL, NULL, &error));
    g_assert_cmpstr(error->message, ==, "refused: first second");
}

/* Whatever happens to one file, the other ranks are shown. */
static void test_random_damage(void) {
    g_autoptr(RlTestFolder) folder = write_ranks();
    gsize size;
    g_autofree char *sound = rl_test_dup_contents(rl_test_folder_get(folder, "a.h5"), &size);
    for (guint32 seed = 0; seed < 60; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree char *bytes = g_memdup2(sound, size);
        for (int i = 0; i < 40; i++)
            bytes[g_rand_int_range(random, 8, (gint32)size)] = (char)g_rand_int(random);
        rl_test_folder_write(folder, "a.h5", bytes, (gssize)size);
        g_autoptr(RlRun) run = rl_test_load(folder->path);
        g_assert_cmpuint(rl_run_find_lane(run, 0, 0), !=, RL_NO_LANE);
        g_assert_cmpuint(rl_run_find_lane(run, 1, 0), !=, RL_NO_LANE);
        g_assert_cmpuint(run->n_arrows, >=, 1);
        g_assert_true(run->n_arrows == 2 || run->n_leftovers > 0);
    }
}

static void test_other_product(void) {
    g_autoptr(RlRun) run =
        load_script("META_DATA_EXPORT EXPORT_PRODUCT_NAME Another" NVTX "1 2 59 a 9.9");
    g_assert_cmpstr(run->format, ==, "hdf5");
    g_assert_cmpuint(run->n_lanes, ==, 0);
    g_assert_cmpuint(rl_attributes_get_count(run->attributes), ==, 0);
}

static void test_progress_and_cancel(void) {
    g_autoptr(RlTestFolder) folder = write_ranks();
    const char *const paths[] = {folder->path, rl_test_folder_get(folder, "a.h5")};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autoptr(GCancellable) cancellable = g_cancellable_new();
        g_autoptr(GError) error = NULL;
        RlJob job = {.cancellable = cancellable};
        g_autoptr(RlRun) run = rl_run_load(paths[i], &job, &error);
        g_assert_no_error(error);
        g_assert_cmpint(job.permille, >=, 900);
        g_cancellable_cancel(cancellable);
        g_assert_null(rl_run_load(paths[i], &job, &error));
        g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    }
}

static size_t count_arrows(const RlRun *run, int32_t sender, int32_t receiver, int32_t tag,
                           int64_t bytes) {
    size_t n = 0;
    for (size_t bin = 0; bin < run->n_arrow_bins; bin++)
        for (size_t i = 0; i < run->arrow_bins[bin].n_arrows; i++) {
            const RlArrow *arrow = &run->arrow_bins[bin].arrows[i];
            n += run->lanes[arrow->send_lane].rank == sender &&
                 run->lanes[arrow->recv_lane].rank == receiver && arrow->tag == tag &&
                 arrow->bytes == bytes && arrow->send_ns <= arrow->recv_ns;
        }
    return n;
}

/* As tests/data/nsight/README.md lists it. */
static void assert_ring(const RlRun *run) {
    g_assert_cmpuint(run->n_lanes, ==, 8);
    g_assert_cmpuint(run->n_states, ==, 125);
    g_assert_cmpuint(run->n_events, ==, 4);
    g_assert_cmpuint(run->n_arrows, ==, 28);
    g_assert_cmpuint(run->n_leftovers, ==, 0);
    g_assert_cmpint(run->warnings->len > 0, ==, run->is_cut);
    for (int32_t rank = 0; rank < 4; rank++) {
        const int32_t right = (rank + 1) % 4;
        g_assert_cmpuint(count_arrows(run, rank, right, 10, 64), ==, rank % 2 == 0 ? 3 : 0);
        g_assert_cmpuint(count_arrows(run, rank, right, 20, 128), ==, 3);
        g_assert_cmpuint(count_arrows(run, rank, right, 30, 32), ==, 1);
        g_assert_cmpuint(count_arrows(run, rank, 0, 40 + rank, INT64_C(8) * rank), ==, rank > 0);
        g_assert_cmpuint(count_arrows(run, rank, rank + 2, 50, 40), ==, rank < 2);
        const RlLane *lane = &run->lanes[rl_run_find_lane(run, rank, 0)];
        g_assert_cmpuint(lane->n_collectives, ==, 5);
        g_assert_cmpint(lane->collectives[0].root, ==, 1);
    }
    g_assert_cmpuint(count_arrows(run, 3, 2, 70, 56), ==, 1);
}

static void test_recorded(gconstpointer name) {
    const char *path = g_test_get_filename(G_TEST_DIST, "data", "nsight", name, NULL);
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    g_autoptr(RlRun) run = rl_test_load(path);
    g_autoptr(RlRun) stored = load_converted(folder, path);
    g_assert_false(run->is_cut);
    assert_ring(run);
    assert_ring(stored);
}

static void test_recorded_cut(gconstpointer name) {
    gsize size;
    g_autofree char *bytes =
        rl_test_dup_contents(g_test_get_filename(G_TEST_DIST, "data", "nsight", name, NULL), &size);
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    g_autoptr(RlRun) nearly =
        rl_test_load(rl_test_folder_write(folder, "a.h5", bytes, (gssize)size - 8));
    assert_ring(nearly);
    g_assert_true(nearly->is_cut);
    rl_test_assert_warning(nearly, "the file is cut short");
    size_t n_without_names = 0;
    for (gssize n = (gssize)size - 1; n > 0; n -= n > (gssize)size * 9 / 10 ? 997 : 29989) {
        g_autoptr(GError) error = NULL;
        g_autoptr(RlRun) run =
            rl_run_load(rl_test_folder_write(folder, "a.h5", bytes, n), NULL, &error);
        if (!run) {
            rl_test_assert_contains(error->message, "cut short");
            continue;
        }
        rl_test_assert_warning(run, "the file is cut short");
        g_assert_cmpuint(run->n_lanes, ==, nearly->n_lanes);
        if (run->n_arrows != nearly->n_arrows) {
            rl_test_assert_warning(run, "the names of the calls are lost");
            n_without_names++;
        }
    }
    g_assert_cmpuint(n_without_names, >, 0);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = g_strconcat("/nsight/", cases[i].name, NULL);
        g_test_add_data_func(path, &cases[i], test_case);
    }
    for (guint seed = 0; seed < 10; seed++) {
        g_autofree char *path = g_strdup_printf("/nsight/any-order/%u", seed);
        g_test_add_data_func(path, GUINT_TO_POINTER(seed), test_any_order);
    }
    g_test_add_func("/nsight/collectives", test_collectives);
    g_test_add_func("/nsight/names-and-counts", test_names_and_counts);
    g_test_add_func("/nsight/settings", test_settings);
    g_test_add_func("/nsight/folder/whole", test_folder);
    g_test_add_data_func("/nsight/folder/missing-file", NULL, test_lost_rank);
    g_test_add_data_func("/nsight/folder/cut-file", "cut", test_lost_rank);
    g_test_add_func("/nsight/folder/several-runs", test_several_runs);
    g_test_add_func("/nsight/folder/clocks-apart", test_clocks_apart);
    g_test_add_func("/nsight/damage/chunks", test_damaged_chunks);
    g_test_add_func("/nsight/damage/rank", test_damaged_rank);
    g_test_add_func("/nsight/damage/fatal-tables", test_fatal_tables);
    g_test_add_func("/nsight/damage/random", test_random_damage);
    g_test_add_func("/nsight/other-product", test_other_product);
    g_test_add_func("/nsight/progress-and-cancel", test_progress_and_cancel);
    g_test_add_data_func("/nsight/recorded/2025", "nsys-ring.h5", test_recorded);
    g_test_add_data_func("/nsight/recorded/2026", "nsys-ring-2026.h5", test_recorded);
    g_test_add_data_func("/nsight/recorded/2025-cut", "nsys-ring.h5", test_recorded_cut);
    g_test_add_data_func("/nsight/recorded/2026-cut", "nsys-ring-2026.h5", test_recorded_cut);
    return g_test_run();
}
