/* OTF2 archives whose contents are known by construction. */
#include "analysis/rl-attribute-spelling.h"
#include "formats/rl-load.h"
#include "rl-test-files.h"
#include "rl-test-otf2.h"
#include "rl-test-program.h"
#include "rl-test-run.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>

#define EVENT(...) RL_TEST_OTF2_EVENT(archive, __VA_ARGS__)
#define DEFINE(...) RL_TEST_OTF2_DEFINE(archive, __VA_ARGS__)
#define STRING(text) rl_test_otf2_add_string(archive, text)
#define LIST RL_TEST_OTF2_LIST

enum { WORLD = RL_TEST_OTF2_WORLD, WORK = 7, INNER = WORK + 1024, CALL = 2000000000 };

static RlTestOtf2 *start_with_clock(RlTestFolder *folder, uint64_t rate, uint64_t first_tick) {
    RlTestOtf2 *archive = rl_test_otf2_new(folder->path, OTF2_CHUNK_SIZE_MIN);
    DEFINE(ClockProperties, rate, first_tick, 0, OTF2_UNDEFINED_TIMESTAMP);
    rl_test_otf2_define_region(archive, WORK, "work");
    rl_test_otf2_define_region(archive, INNER, "inner");
    rl_test_otf2_define_region(archive, CALL, "call");
    return archive;
}

/* Ticks are nanoseconds. */
static RlTestOtf2 *start(RlTestFolder *folder, uint32_t n_ranks) {
    RlTestOtf2 *archive = start_with_clock(folder, 1000000000, 0);
    if (n_ranks > 0)
        rl_test_otf2_define_ranks(archive, n_ranks);
    return archive;
}

static RlRun *finish(RlTestOtf2 *archive, RlTestFolder *folder, guint n_warnings) {
    rl_test_otf2_close(archive);
    RlRun *run = rl_test_load(rl_test_folder_get(folder, "traces.otf2"));
    g_assert_cmpstr(run->format, ==, "otf2");
    g_assert_cmpuint(run->warnings->len, ==, n_warnings);
    return run;
}

static void add_work(RlTestOtf2 *archive, OTF2_LocationRef location, uint64_t from, uint64_t to) {
    rl_test_otf2_go_to(archive, location);
    EVENT(Enter, from, WORK);
    EVENT(Leave, to, WORK);
}

static void assert_undrawn(const RlRun *run, const char *expected) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < run->undrawn->len; i++) {
        const RlUndrawn *undrawn = &g_array_index(run->undrawn, RlUndrawn, i);
        g_string_append_printf(text, "%s %" PRIu64 ";", undrawn->kind, undrawn->count);
    }
    g_assert_cmpstr(text->str, ==, expected);
}

static void test_states(void) {
    enum { WORK_AGAIN = 99, UNDEFINED = 5 };
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    RlTestOtf2 *archive = start(folder, 2);
    rl_test_otf2_define_region(archive, WORK_AGAIN, "work");
    rl_test_otf2_go_to(archive, 0);
    EVENT(ProgramBegin, 1, STRING("./heat"), 0, NULL);
    EVENT(Enter, 10, WORK);
    EVENT(Enter, 11, WORK);
    EVENT(Enter, 12, INNER);
    EVENT(Leave, 13, WORK);
    EVENT(Leave, 14, INNER);
    EVENT(BufferFlush, 15, 17);
    EVENT(Leave, 20, WORK);
    EVENT(Enter, 30, CALL);
    EVENT(ProgramEnd, 40, 0);
    rl_test_otf2_go_to(archive, 1);
    EVENT(Leave, 35, CALL);
    EVENT(MeasurementOnOff, 36, OTF2_MEASUREMENT_OFF);
    EVENT(MeasurementOnOff, 37, OTF2_MEASUREMENT_ON);
    EVENT(Enter, 50, WORK_AGAIN);
    EVENT(Leave, 50, WORK_AGAIN);
    EVENT(Enter, 60, UNDEFINED);
    EVENT(Leave, 61, UNDEFINED);
    g_autoptr(RlRun) run = finish(archive, folder, 1);
    rl_test_assert_warning(run, "1 region is not defined");
    rl_test_assert_rows(run, "event program begin 0.0 1 [./heat]; state work 0.0 10 20;"
                             "state work 0.0 11 13; state inner 0.0 12 14;"
                             "state buffer flush 0.0 15 17; open call 0.0 30;"
                             "event program end 0.0 40; stray call 1.0 35;"
                             "event measurement off 1.0 36; event measurement on 1.0 37;"
                             "state work 1.0 50 50; state region 5 1.0 60 61;");
    g_assert_cmpuint(run->lanes[1].categories[0], ==, run->lanes[0].categories[0]);
    g_assert_null(rl_run_get_lane_label(run, 0)); /* All are "Master thread". */
    assert_undrawn(run, "");
}

static void test_calling_contexts(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    RlTestOtf2 *archive = start(folder, 1);
    DEFINE(CallingContext, 0, INNER, OTF2_UNDEFINED_SOURCE_CODE_LOCATION,
           OTF2_UNDEFINED_CALLING_CONTEXT);
    rl_test_otf2_go_to(archive, 0);
    EVENT(CallingContextEnter, 5, 0, 1);
    EVENT(CallingContextSample, 6, 0, 1, 0);
    EVENT(CallingContextLeave, 9, 0);
    g_autoptr(RlRun) run = finish(archive, folder, 0);
    rl_test_assert_rows(run, "state inner 0.0 5 9;");
    assert_undrawn(run, "CallingContextSample 1;");
}

/* A tick is a quarter of a nanosecond, and there are more of them than a double can tell apart. */
static void test_ticks(void) {
    const uint64_t first = UINT64_C(100000000000000000);
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    RlTestOtf2 *archive = start_with_clock(folder, 4000000000, first);
    rl_test_otf2_define_ranks(archive, 4);
    add_work(archive, 0, first - 7, first - 6);
    add_work(archive, 1, first + 5, first + 6);
    add_work(archive, 2, first, 2 * first + 3);
    add_work(archive, 3, first, UINT64_MAX - 1);
    g_autoptr(RlRun) run = finish(archive, folder, 1);
    rl_test_assert_warning(run, "1 record has a time out of range");
    rl_test_assert_rows(run, "state work 0.0 -2 -1; state work 1.0 1 2;"
                             "state work 2.0 0 25000000000000001; open work 3.0 0;");
}

static void test_local_definitions(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    RlTestOtf2 *archive = start(folder, 2);
    for (uint32_t rank = 0; rank < 2; rank++) {
        add_work(archive, rank, 1100, 1500);
        OTF2_DefWriter *own = OTF2_Archive_GetDefWriter(archive->handle, rank);
        OTF2_IdMap *map = OTF2_IdMap_Create(OTF2_ID_MAP_SPARSE, 1);
        RL_TEST_OTF2_OK(OTF2_IdMap_AddIdPair(map, WORK, rank == 0 ? INNER : CALL));
        RL_TEST_OTF2_OK(OTF2_DefWriter_WriteMappingTable(own, OTF2_MAPPING_REGION, map));
        OTF2_IdMap_Free(map);
        RL_TEST_OTF2_OK(OTF2_DefWriter_WriteClockOffset(own, 1000, rank == 0 ? -50 : 100, 0));
        RL_TEST_OTF2_OK(OTF2_DefWriter_WriteClockOffset(own, 2000, rank == 0 ? -50 : 200, 0));
    }
    g_autoptr(RlRun) run = finish(archive, folder, 0);
    rl_test_assert_rows(run, "state inner 0.0 1050 1450; state call 1.0 1210 1650;");

    g_assert_no_errno(remove(rl_test_folder_get(folder, "traces/1.def")));
    g_autoptr(RlRun) without = rl_test_load(folder->path);
    rl_test_assert_rows(without, "state inner 0.0 1050 1450; state work 1.0 1100 1500;");
    rl_test_assert_warning(without, "traces/1.def (rank 1) is missing");

    rl_test_folder_write(folder, "traces/1.def", "no definitions of any kind", -1);
    g_autoptr(RlRun) damaged = rl_test_load(folder->path);
    rl_test_assert_rows(damaged, "state inner 0.0 1050 1450;");
    rl_test_assert_warning(damaged, "traces/1.def (rank 1) is damaged");
}

static void test_lanes(void) {
    enum { FIRST = 9, SECOND = 3, UNLISTED = 1, DEVICE = 20 };
    const uint64_t worker = UINT64_C(1) << 32;
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    RlTestOtf2 *archive = start(folder, 0);
    DEFINE(Group, 5, OTF2_UNDEFINED_STRING, OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_PARADIGM_OPENMP, 0,
           LIST(worker, 10));
    /* As EZTrace does: one id for both groups, before their members are defined. */
    rl_test_otf2_define_group(archive, 0, OTF2_GROUP_TYPE_COMM_LOCATIONS, 0, LIST(50, 10));
    rl_test_otf2_define_group(archive, 0, OTF2_GROUP_TYPE_COMM_GROUP, 0, LIST(0, 1));
    rl_test_otf2_define_comm(archive, WORLD, 0, "world");
    rl_test_otf2_define_thread(archive, worker, FIRST, "OMP thread 1");
    rl_test_otf2_define_thread(archive, 50, FIRST, "Master thread");
    rl_test_otf2_define_thread(archive, 10, SECOND, "Master thread");
    rl_test_otf2_define_thread(archive, 2, UNLISTED, "helper");
    DEFINE(Location, 60, STRING("stream 7"), OTF2_LOCATION_TYPE_ACCELERATOR_STREAM, 2, DEVICE);
    DEFINE(Location, 4, STRING("power"), OTF2_LOCATION_TYPE_METRIC, 1, FIRST);
    rl_test_otf2_define_process(archive, FIRST);
    rl_test_otf2_define_process(archive, SECOND);
    rl_test_otf2_define_process(archive, UNLISTED);
    DEFINE(LocationGroup, DEVICE, OTF2_UNDEFINED_STRING, OTF2_LOCATION_GROUP_TYPE_ACCELERATOR,
           OTF2_UNDEFINED_SYSTEM_TREE_NODE, SECOND);
    add_work(archive, 50, 1, 2);
    add_work(archive, worker, 3, 4);
    EVENT(MpiSend, 4, 1, WORLD, 0, 8);
    add_work(archive, 10, 5, 6);
    EVENT(MpiRecv, 6, 0, WORLD, 0, 8);
    add_work(archive, 60, 7, 8);
    EVENT(ThreadFork, 8, OTF2_PARADIGM_OPENMP, 2);
    EVENT(RmaPut, 8, 0, 0, 8, 0);
    EVENT(RmaPut, 8, 0, 0, 8, 1);
    add_work(archive, 2, 9, 10);
    rl_test_otf2_go_to(archive, 4);
    EVENT(Metric, 1, 0, 1, &(OTF2_Type){OTF2_TYPE_UINT64}, &(OTF2_MetricValue){0});
    g_autoptr(RlRun) run = finish(archive, folder, 0);
    rl_test_assert_rows(run, "state work 0.0 1 2; state work 0.1 3 4; state work 1.0 5 6;"
                             "state work 1.1 7 8; state work 2.0 9 10; arrow 0.1 1.0 4 6 0 8;");
    static const char *const labels[] = {"Master thread", "OMP thread 1", "Master thread",
                                         "stream 7", "helper"};
    g_assert_cmpuint(run->n_lanes, ==, G_N_ELEMENTS(labels));
    for (uint32_t i = 0; i < G_N_ELEMENTS(labels); i++)
        g_assert_cmpstr(rl_run_get_lane_label(run, i), ==, labels[i]);
    assert_undrawn(run, "Metric 1;RmaPut 2;ThreadFork 1;");
}

enum { REVERSED = 10, GLOBAL, SELF, INTER, ONLY_1 };

/* Of three ranks. INTER joins ranks 2 and 0 to rank 1. */
static void define_communicators(RlTestOtf2 *archive) {
    rl_test_otf2_define_group(archive, REVERSED, OTF2_GROUP_TYPE_COMM_GROUP, 0, LIST(2, 0));
    rl_test_otf2_define_group(archive, GLOBAL, OTF2_GROUP_TYPE_COMM_GROUP,
                              OTF2_GROUP_FLAG_GLOBAL_MEMBERS, LIST(2, 0));
    rl_test_otf2_define_group(archive, SELF, OTF2_GROUP_TYPE_COMM_SELF, 0, 0, NULL);
    rl_test_otf2_define_group(archive, ONLY_1, OTF2_GROUP_TYPE_COMM_GROUP, 0, LIST(1));
    rl_test_otf2_define_comm(archive, REVERSED, REVERSED, "ends");
    rl_test_otf2_define_comm(archive, GLOBAL, GLOBAL, "");
    rl_test_otf2_define_comm(archive, SELF, SELF, "");
    DEFINE(InterComm, INTER, STRING(""), REVERSED, ONLY_1, WORLD, OTF2_COMM_FLAG_NONE);
}

static void test_communicators(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    RlTestOtf2 *archive = start(folder, 3);
    define_communicators(archive);
    rl_test_otf2_go_to(archive, 0);
    EVENT(MpiSend, 1, 2, WORLD, 5, UINT64_C(5000000000));
    EVENT(MpiSend, 2, 0, REVERSED, 5, 2);
    EVENT(MpiSend, 3, 2, GLOBAL, 5, 3);
    EVENT(MpiSend, 4, 0, INTER, 5, 4);
    EVENT(MpiSend, 5, OTF2_UNDEFINED_UINT32, WORLD, 5, 5);
    EVENT(MpiSend, 6, 1, WORLD, 6, 6);
    EVENT(MpiSend, 7, 1, 777, 5, 7);
    rl_test_otf2_go_to(archive, 1);
    EVENT(MpiRecv, 10, 1, INTER, 5, 4);
    EVENT(MpiSend, 11, 0, SELF, 5, 8);
    EVENT(MpiRecv, 12, 0, SELF, 5, 8);
    EVENT(MpiRecv, 13, 0, WORLD, 7, 9);
    rl_test_otf2_go_to(archive, 2);
    EVENT(MpiRecv, 20, 0, GLOBAL, 5, 3);
    EVENT(MpiRecv, 21, 1, REVERSED, 5, 2);
    EVENT(MpiRecv, 22, 0, WORLD, 5, 0);
    g_autoptr(RlRun) run = finish(archive, folder, 1);
    rl_test_assert_warning(run, "1 send or receive is on an undefined communicator");
    rl_test_assert_rows(run, "arrow 0.0 2.0 1 22 5 5000000000; arrow 0.0 2.0 2 21 5 2;"
                             "arrow 0.0 2.0 3 20 5 3; arrow 0.0 1.0 4 10 5 4;"
                             "arrow 1.0 1.0 11 12 5 8; send 0.0 6 1 6 6; recv 1.0 13 0 7 9;");
    assert_undrawn(run, "MpiSend 2;");
}

static void test_requests(void) {
    enum { THREAD = 100 };
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    RlTestOtf2 *archive = start(folder, 2);
    rl_test_otf2_define_thread(archive, THREAD, 1, "progress");
    rl_test_otf2_go_to(archive, 0);
    EVENT(MpiIsend, 1, 1, WORLD, 0, 10, 1);
    EVENT(MpiIsendComplete, 2, 1);
    EVENT(MpiIsend, 3, 1, WORLD, 0, 99, 1);
    EVENT(MpiRequestCancelled, 4, 1);
    EVENT(MpiSend, 5, 1, WORLD, 0, 20);
    EVENT(MpiSend, 6, 1, WORLD, 0, 30);
    EVENT(MpiSend, 7, 1, WORLD, 0, 40);
    EVENT(MpiSend, 8, 1, WORLD, 0, 50);
    rl_test_otf2_go_to(archive, 1);
    EVENT(MpiIrecvRequest, 10, 1);
    EVENT(MpiIrecvRequest, 11, 9); /* Never completed. */
    EVENT(MpiIrecvRequest, 12, 2);
    EVENT(MpiRecv, 13, 0, WORLD, 0, 30);
    EVENT(MpiIrecv, 14, 0, WORLD, 0, 20, 2);
    EVENT(MpiIrecvRequest, 16, 1);
    EVENT(MpiIrecv, 17, 0, WORLD, 0, 50, 3); /* Never posted. */
    EVENT(MpiIrecv, 18, 0, WORLD, 0, 40, 1);
    rl_test_otf2_go_to(archive, THREAD);
    EVENT(MpiIrecv, 15, 0, WORLD, 0, 10, 1);
    g_autoptr(RlRun) run = finish(archive, folder, 0);
    rl_test_assert_rows(run, "arrow 0.0 1.1 1 15 0 10; arrow 0.0 1.0 5 14 0 20;"
                             "arrow 0.0 1.0 6 13 0 30; arrow 0.0 1.0 7 18 0 40;"
                             "arrow 0.0 1.0 8 17 0 50; event request cancelled 0.0 4;");
    assert_undrawn(run, "MpiIrecvRequest 1;MpiIsend 1;");
}

static void add_collective(RlTestOtf2 *archive, uint64_t time, OTF2_CollectiveOp operation,
                           OTF2_CommRef comm, uint32_t root) {
    EVENT(Enter, time, CALL);
    EVENT(MpiCollectiveBegin, time);
    EVENT(MpiCollectiveEnd, time + 1, operation, comm, root, 8, 16);
    EVENT(Leave, time + 1, CALL);
}

/* Messages go to the matcher in batches, and a request may stay open across many of them. */
static void test_long_requests(void) {
    enum { N = 6000 };
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    RlTestOtf2 *archive = start(folder, 2);
    rl_test_otf2_go_to(archive, 0);
    for (uint64_t i = 0; i < N; i++) {
        EVENT(MpiIsend, i, 1, WORLD, 0, i, 1);
        EVENT(MpiIsendComplete, i, 1);
    }
    rl_test_otf2_go_to(archive, 1);
    g_autoptr(GString) expected = g_string_new(NULL);
    uint64_t time = N;
    /* Rounds of growing length, whose receives complete in the reverse order of their posting. */
    for (uint64_t first = 0, n = 1; first < N; first += n, n = MIN(3 * n, N - first)) {
        for (uint64_t i = 0; i < n; i++)
            EVENT(MpiIrecvRequest, time++, i);
        for (uint64_t i = n; i-- > 0; time++) {
            EVENT(MpiIrecv, time, 0, WORLD, 0, first + i, i);
            g_string_append_printf(expected, "arrow 0.0 1.0 %" PRIu64 " %" PRIu64 " 0 %" PRIu64 ";",
                                   first + i, time, first + i);
        }
    }
    g_autoptr(RlRun) run = finish(archive, folder, 0);
    rl_test_assert_rows(run, expected->str);
    assert_undrawn(run, "");
}

static void test_collectives(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    RlTestOtf2 *archive = start(folder, 3);
    define_communicators(archive);
    rl_test_otf2_go_to(archive, 0);
    add_collective(archive, 10, OTF2_COLLECTIVE_OP_BCAST, REVERSED, 0);
    add_collective(archive, 20, OTF2_COLLECTIVE_OP_ALLREDUCE, WORLD, 0);
    add_collective(archive, 30, OTF2_COLLECTIVE_OP_GATHER, INTER, 0);
    add_collective(archive, 40, OTF2_COLLECTIVE_OP_BARRIER, SELF, OTF2_COLLECTIVE_ROOT_NONE);
    rl_test_otf2_go_to(archive, 1);
    add_collective(archive, 30, OTF2_COLLECTIVE_OP_GATHER, INTER, OTF2_COLLECTIVE_ROOT_SELF);
    rl_test_otf2_go_to(archive, 2);
    add_collective(archive, 10, OTF2_COLLECTIVE_OP_BCAST, REVERSED, 0);
    EVENT(MpiCollectiveBegin, 20);
    EVENT(MpiCollectiveEnd, 21, OTF2_COLLECTIVE_OP_BARRIER, WORLD, 0, 0, 0);
    g_autoptr(RlRun) run = finish(archive, folder, 0);
#define SIZES ", 8 bytes sent, 16 received];"
    rl_test_assert_rows(run,
                        "state call 0.0 10 11 [BCAST on communicator 10 (ends), root rank 2" SIZES
                        "state call 0.0 20 21 [ALLREDUCE on communicator 0 (world)" SIZES
                        "state call 0.0 30 31 [GATHER on communicator 13, root rank 1" SIZES
                        "state call 0.0 40 41 [BARRIER on communicator 12" SIZES
                        "state call 1.0 30 31 [GATHER on communicator 13, root rank 1" SIZES
                        "state call 2.0 10 11 [BCAST on communicator 10 (ends), root rank 2" SIZES);
    static const RlCollective expected[] = {{0, REVERSED, 2}, {2, WORLD, -1}, {4, INTER, 1}};
    g_assert_cmpuint(run->lanes[0].n_collectives, ==, G_N_ELEMENTS(expected));
    g_assert_cmpmem(run->lanes[0].collectives, sizeof expected, expected, sizeof expected);
    assert_undrawn(run, "MpiCollectiveBegin 1;MpiCollectiveEnd 1;");
}

static void test_attributes(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    RlTestOtf2 *archive = start(folder, 1);
    RL_TEST_OTF2_OK(OTF2_Archive_SetCreator(archive->handle, "a test"));
    RL_TEST_OTF2_OK(OTF2_Archive_SetDescription(archive->handle, "n=4"));
    RL_TEST_OTF2_OK(OTF2_Archive_SetProperty(archive->handle, "APP::MESH", "1.10", false));
    DEFINE(SystemTreeNode, 0, STRING("cluster"), STRING("machine"),
           OTF2_UNDEFINED_SYSTEM_TREE_NODE);
    DEFINE(SystemTreeNode, 1, STRING("n17"), STRING("node"), 0);
    DEFINE(SystemTreeNode, 2, STRING("n18"), STRING("node"), 0);
    DEFINE(SystemTreeNode, 3, STRING("its own parent"), STRING("loop"), 3);
    DEFINE(SystemTreeNodeProperty, 2, STRING("offset"), OTF2_TYPE_INT16,
           (OTF2_AttributeValue){.int16 = -3});
    DEFINE(SystemTreeNodeProperty, 2, STRING("system"), OTF2_TYPE_STRING,
           (OTF2_AttributeValue){.stringRef = STRING("Linux")});
    add_work(archive, 0, 1, 2);
    rl_test_folder_write(folder, "scorep.cfg", "\ufeffSCOREP_A='x y'\r\n# B=1\r\nSCOREP_C=16\r\n",
                         -1);
    g_autoptr(RlRun) run = finish(archive, folder, 0);
    g_autoptr(GString) all = g_string_new(NULL);
    for (size_t i = 0; i < rl_attributes_get_count(run->attributes); i++) {
        const RlAttribute *attribute = rl_attributes_get(run->attributes, i);
        g_autoptr(GString) value = g_string_new(NULL);
        rl_spelling_append_attribute(value, attribute, 100);
        if (!g_str_equal(attribute->name, "version") && !strstr(attribute->object, "loop"))
            g_string_append_printf(all, "%s %s=%s;", attribute->object, attribute->name,
                                   value->str);
    }
    g_assert_cmpstr(all->str, ==,
                    "/ creator=a test;/ description=n=4;/clock ticks_per_second=1000000000;"
                    "/properties APP::MESH=1.10;/scorep.cfg SCOREP_A=x y;"
                    "/scorep.cfg SCOREP_C=16;/system/machine 0 name=cluster;"
                    "/system/machine 0/node 0 name=n17;/system/machine 0/node 1 name=n18;"
                    "/system/machine 0/node 1 offset=-3;/system/machine 0/node 1 system=Linux;");
    g_assert_nonnull(rl_attributes_find(run->attributes, "/", "version"));
}

static void test_convert(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    rl_test_otf2_write_ring(folder->path, OTF2_CHUNK_SIZE_MIN, 2, 1);
    const char *stored = rl_test_folder_get(folder, "run.h5");
    g_autoptr(RlTestResult) result = RL_TEST_RANKLINE("convert", folder->path, stored);
    g_assert_cmpint(result->status, ==, 0);
    const char *paths[] = {stored, folder->path};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autoptr(RlRun) run = rl_test_load(paths[i]);
        g_assert_cmpstr(run->format, ==, i == 0 ? "rankline" : "otf2");
        rl_test_assert_rows(run, "state compute 0.0 0 500; state compute 1.0 0 500;"
                                 "state MPI_Send 0.0 510 600; state MPI_Send 1.0 510 600;"
                                 "state MPI_Recv 0.0 610 900; state MPI_Recv 1.0 610 900;"
                                 "arrow 0.0 1.0 520 890 7 4096; arrow 1.0 0.0 520 890 7 4096;");
    }
}

static void test_many_locations(void) {
    enum { N_RANKS = 4096 };
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    rl_test_otf2_write_ring(folder->path, OTF2_CHUNK_SIZE_MIN, N_RANKS, 1);
    struct rlimit files;
    g_assert_no_errno(getrlimit(RLIMIT_NOFILE, &files));
    g_assert_no_errno(setrlimit(RLIMIT_NOFILE, &(struct rlimit){64, files.rlim_max}));
    g_autoptr(RlRun) run = rl_test_load(folder->path);
    g_assert_no_errno(setrlimit(RLIMIT_NOFILE, &files));
    g_assert_cmpuint(run->n_ranks, ==, N_RANKS);
    g_assert_cmpuint(run->n_arrows, ==, N_RANKS);
    g_assert_cmpuint(run->warnings->len, ==, 0);
}

static void test_job(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    rl_test_otf2_write_ring(folder->path, OTF2_CHUNK_SIZE_MIN, 2, 20000);
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    RlJob job = {.cancellable = cancellable};
    g_autoptr(RlRun) run = rl_run_load(folder->path, &job, NULL);
    g_assert_cmpuint(run->n_arrows, ==, 40000);
    g_assert_cmpint(job.n_reports, >, 10);
    g_assert_cmpint(job.permille, >=, 800);

    g_autoptr(GError) error = NULL;
    g_cancellable_cancel(cancellable);
    g_assert_null(rl_run_load(folder->path, &job, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    g_assert_cmpint(waitpid(-1, NULL, WNOHANG), ==, -1); /* No child is left. */
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/otf2/states", test_states);
    g_test_add_func("/otf2/calling-contexts", test_calling_contexts);
    g_test_add_func("/otf2/ticks", test_ticks);
    g_test_add_func("/otf2/local-definitions", test_local_definitions);
    g_test_add_func("/otf2/lanes", test_lanes);
    g_test_add_func("/otf2/communicators", test_communicators);
    g_test_add_func("/otf2/requests", test_requests);
    g_test_add_func("/otf2/long-requests", test_long_requests);
    g_test_add_func("/otf2/collectives", test_collectives);
    g_test_add_func("/otf2/attributes", test_attributes);
    g_test_add_func("/otf2/convert", test_convert);
    g_test_add_func("/otf2/many-locations", test_many_locations);
    g_test_add_func("/otf2/job", test_job);
    return g_test_run();
}
