#include "rl-test-otf2.h"

enum { WORLD_LIST, WORLD_GROUP };

static OTF2_FlushType allow_flush(void *data G_GNUC_UNUSED, OTF2_FileType type G_GNUC_UNUSED,
                                  OTF2_LocationRef location G_GNUC_UNUSED,
                                  void *writer G_GNUC_UNUSED, bool is_last G_GNUC_UNUSED) {
    return OTF2_FLUSH;
}

RlTestOtf2 *rl_test_otf2_new(const char *folder, uint64_t chunk_size) {
    static const OTF2_FlushCallbacks flush = {allow_flush, NULL};
    RlTestOtf2 *archive = g_new0(RlTestOtf2, 1);
    archive->handle = OTF2_Archive_Open(folder, "traces", OTF2_FILEMODE_WRITE, chunk_size,
                                        chunk_size, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    g_assert_nonnull(archive->handle);
    RL_TEST_OTF2_OK(OTF2_Archive_SetFlushCallbacks(archive->handle, &flush, NULL));
    RL_TEST_OTF2_OK(OTF2_Archive_SetSerialCollectiveCallbacks(archive->handle));
    RL_TEST_OTF2_OK(OTF2_Archive_OpenEvtFiles(archive->handle));
    RL_TEST_OTF2_OK(OTF2_Archive_OpenDefFiles(archive->handle));
    archive->definitions = OTF2_Archive_GetGlobalDefWriter(archive->handle);
    return archive;
}

static void close_events(RlTestOtf2 *archive) {
    if (archive->events)
        RL_TEST_OTF2_OK(OTF2_Archive_CloseEvtWriter(archive->handle, archive->events));
}

void rl_test_otf2_close(RlTestOtf2 *archive) {
    close_events(archive);
    RL_TEST_OTF2_OK(OTF2_Archive_CloseEvtFiles(archive->handle));
    RL_TEST_OTF2_OK(OTF2_Archive_CloseDefFiles(archive->handle));
    RL_TEST_OTF2_OK(OTF2_Archive_Close(archive->handle));
    g_free(archive);
}

OTF2_StringRef rl_test_otf2_add_string(RlTestOtf2 *archive, const char *text) {
    RL_TEST_OTF2_DEFINE(archive, String, archive->n_strings, text);
    return archive->n_strings++;
}

void rl_test_otf2_define_region(RlTestOtf2 *archive, OTF2_RegionRef id, const char *name) {
    const OTF2_StringRef text = rl_test_otf2_add_string(archive, name);
    RL_TEST_OTF2_DEFINE(archive, Region, id, text, text, OTF2_UNDEFINED_STRING,
                        OTF2_REGION_ROLE_FUNCTION, OTF2_PARADIGM_USER, OTF2_REGION_FLAG_NONE,
                        OTF2_UNDEFINED_STRING, 0, 0);
}

void rl_test_otf2_define_process(RlTestOtf2 *archive, OTF2_LocationGroupRef id) {
    RL_TEST_OTF2_DEFINE(archive, LocationGroup, id, OTF2_UNDEFINED_STRING,
                        OTF2_LOCATION_GROUP_TYPE_PROCESS, OTF2_UNDEFINED_SYSTEM_TREE_NODE,
                        OTF2_UNDEFINED_LOCATION_GROUP);
}

void rl_test_otf2_define_thread(RlTestOtf2 *archive, OTF2_LocationRef id,
                                OTF2_LocationGroupRef process, const char *name) {
    /* As in EZTrace's archives, the number of events is not the true one. */
    RL_TEST_OTF2_DEFINE(archive, Location, id, rl_test_otf2_add_string(archive, name),
                        OTF2_LOCATION_TYPE_CPU_THREAD, 2, process);
}

void rl_test_otf2_define_group(RlTestOtf2 *archive, OTF2_GroupRef id, OTF2_GroupType type,
                               OTF2_GroupFlag flags, uint32_t n_members, const uint64_t *members) {
    RL_TEST_OTF2_DEFINE(archive, Group, id, OTF2_UNDEFINED_STRING, type, OTF2_PARADIGM_MPI, flags,
                        n_members, members);
}

void rl_test_otf2_define_comm(RlTestOtf2 *archive, OTF2_CommRef id, OTF2_GroupRef group,
                              const char *name) {
    RL_TEST_OTF2_DEFINE(archive, Comm, id, rl_test_otf2_add_string(archive, name), group,
                        OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE);
}

void rl_test_otf2_define_ranks(RlTestOtf2 *archive, uint32_t n_ranks) {
    g_autofree uint64_t *ranks = g_new(uint64_t, n_ranks);
    for (uint32_t rank = 0; rank < n_ranks; rank++) {
        ranks[rank] = rank;
        rl_test_otf2_define_process(archive, rank);
        rl_test_otf2_define_thread(archive, rank, rank, "Master thread");
    }
    rl_test_otf2_define_group(archive, WORLD_LIST, OTF2_GROUP_TYPE_COMM_LOCATIONS, 0, n_ranks,
                              ranks);
    rl_test_otf2_define_group(archive, WORLD_GROUP, OTF2_GROUP_TYPE_COMM_GROUP, 0, n_ranks, ranks);
    rl_test_otf2_define_comm(archive, RL_TEST_OTF2_WORLD, WORLD_GROUP, "world");
}

void rl_test_otf2_go_to(RlTestOtf2 *archive, OTF2_LocationRef location) {
    close_events(archive);
    archive->events = OTF2_Archive_GetEvtWriter(archive->handle, location);
    g_assert_nonnull(archive->events);
}

void rl_test_otf2_write_ring(const char *folder, uint64_t chunk_size, uint32_t n_ranks,
                             uint32_t n_steps) {
    enum { COMPUTE, SEND, RECV };
    RlTestOtf2 *archive = rl_test_otf2_new(folder, chunk_size);
    const uint64_t length = (uint64_t)n_steps * RL_TEST_OTF2_STEP_NS;
    RL_TEST_OTF2_DEFINE(archive, ClockProperties, 1000000000, 0, length, OTF2_UNDEFINED_TIMESTAMP);
    rl_test_otf2_define_region(archive, COMPUTE, "compute");
    rl_test_otf2_define_region(archive, SEND, "MPI_Send");
    rl_test_otf2_define_region(archive, RECV, "MPI_Recv");
    rl_test_otf2_define_ranks(archive, n_ranks);
    for (uint32_t rank = 0; rank < n_ranks; rank++) {
        const uint32_t next = (rank + 1) % n_ranks, before = (rank + n_ranks - 1) % n_ranks;
        rl_test_otf2_go_to(archive, rank);
        for (uint64_t time = 0; time < length; time += RL_TEST_OTF2_STEP_NS) {
            RL_TEST_OTF2_EVENT(archive, Enter, time, COMPUTE);
            RL_TEST_OTF2_EVENT(archive, Leave, time + 500, COMPUTE);
            RL_TEST_OTF2_EVENT(archive, Enter, time + 510, SEND);
            RL_TEST_OTF2_EVENT(archive, MpiSend, time + 520, next, RL_TEST_OTF2_WORLD, 7, 4096);
            RL_TEST_OTF2_EVENT(archive, Leave, time + 600, SEND);
            RL_TEST_OTF2_EVENT(archive, Enter, time + 610, RECV);
            RL_TEST_OTF2_EVENT(archive, MpiRecv, time + 890, before, RL_TEST_OTF2_WORLD, 7, 4096);
            RL_TEST_OTF2_EVENT(archive, Leave, time + 900, RECV);
        }
        OTF2_DefWriter *own = OTF2_Archive_GetDefWriter(archive->handle, rank);
        RL_TEST_OTF2_OK(OTF2_Archive_CloseDefWriter(archive->handle, own));
    }
    rl_test_otf2_close(archive);
}
