/* Writes OTF2 archives with libotf2's writer. Any failure ends the program. */
#pragma once

#include <glib.h>
#include <otf2/otf2.h>

#define RL_TEST_OTF2_OK(call) g_assert_cmpint((call), ==, OTF2_SUCCESS)

/* RL_TEST_OTF2_EVENT(archive, Enter, TIME, REGION) logs on the present location. */
#define RL_TEST_OTF2_EVENT(archive, kind, ...)                                                     \
    RL_TEST_OTF2_OK(OTF2_EvtWriter_##kind((archive)->events, NULL, __VA_ARGS__))
#define RL_TEST_OTF2_DEFINE(archive, kind, ...)                                                    \
    RL_TEST_OTF2_OK(OTF2_GlobalDefWriter_Write##kind((archive)->definitions, __VA_ARGS__))

/* A count and the numbers, as two arguments. */
#define RL_TEST_OTF2_LIST(...)                                                                     \
    (uint32_t)(sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t)),                        \
        ((const uint64_t[]){__VA_ARGS__})

enum { RL_TEST_OTF2_WORLD = 0, RL_TEST_OTF2_STEP_NS = 1000 };

typedef struct {
    OTF2_Archive *handle;
    OTF2_GlobalDefWriter *definitions;
    OTF2_EvtWriter *events;
    OTF2_StringRef n_strings;
} RlTestOtf2;

/* Starts FOLDER/traces.otf2, with chunks of one size for events and definitions. */
RlTestOtf2 *rl_test_otf2_new(const char *folder, uint64_t chunk_size);

/* Completes the files and frees the archive. */
void rl_test_otf2_close(RlTestOtf2 *archive);

OTF2_StringRef rl_test_otf2_add_string(RlTestOtf2 *archive, const char *text);
void rl_test_otf2_define_region(RlTestOtf2 *archive, OTF2_RegionRef id, const char *name);
void rl_test_otf2_define_process(RlTestOtf2 *archive, OTF2_LocationGroupRef id);
void rl_test_otf2_define_thread(RlTestOtf2 *archive, OTF2_LocationRef id,
                                OTF2_LocationGroupRef process, const char *name);

/* Both are MPI's. */
void rl_test_otf2_define_group(RlTestOtf2 *archive, OTF2_GroupRef id, OTF2_GroupType type,
                               OTF2_GroupFlag flags, uint32_t n_members, const uint64_t *members);
void rl_test_otf2_define_comm(RlTestOtf2 *archive, OTF2_CommRef id, OTF2_GroupRef group,
                              const char *name);

/* Processes of one location each, both numbered as their ranks, and RL_TEST_OTF2_WORLD. Takes the
 * groups 0 and 1. */
void rl_test_otf2_define_ranks(RlTestOtf2 *archive, uint32_t n_ranks);

/* Ends the present location's file and starts another's. */
void rl_test_otf2_go_to(RlTestOtf2 *archive, OTF2_LocationRef location);

/* Writes a whole archive. In each step every rank computes, sends to the next and receives from
 * the one before: three states and one arrow, in eight records. */
void rl_test_otf2_write_ring(const char *folder, uint64_t chunk_size, uint32_t n_ranks,
                             uint32_t n_steps);
