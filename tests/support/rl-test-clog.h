/* Writes CLOG2 and CLOG 1 logs. It shares nothing with the readers. */
#pragma once

#include "rl-test-files.h"

#include <stdint.h>

enum { RL_TEST_SEND = -101, RL_TEST_RECV = -102 };

typedef struct {
    gboolean is_clog1;
    gboolean is_little_endian;
    gboolean is_per_rank;
    size_t block_size;      /* 0 for 65536. */
    const char *world_size; /* The header's word; NULL for "1". */
} RlTestClogOptions;

typedef struct {
    RlTestClogOptions options;
    GString *bytes;
    size_t block_start;
    size_t record_start;        /* Of the last record written. */
    int32_t comm, rank, thread; /* Set these to say where the next records are logged. */
} RlTestClog;

RlTestClog *rl_test_clog_new(RlTestClogOptions options);
void rl_test_clog_free(RlTestClog *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlTestClog, rl_test_clog_free)

/* CLOG 1 drops the formats, the instant's colour and peer_comm. */
void rl_test_clog_define_state(RlTestClog *log, int32_t begin, int32_t end, const char *name,
                               const char *color, const char *format);
void rl_test_clog_define_event(RlTestClog *log, int32_t id, const char *name, const char *format);
void rl_test_clog_event(RlTestClog *log, int64_t time_ns, int32_t id);
void rl_test_clog_cargo(RlTestClog *log, int64_t time_ns, int32_t id, const char *cargo,
                        size_t size);
void rl_test_clog_message(RlTestClog *log, int64_t time_ns, int32_t kind, int32_t peer_comm,
                          int32_t peer_rank, int32_t tag, int32_t bytes);

/* CLOG2 only. Equal stamps and hosts name one communicator across per-rank files. */
void rl_test_clog_comm(RlTestClog *log, int32_t kind, int32_t comm, int32_t rank,
                       int32_t world_rank, int32_t stamp, const char *host);
void rl_test_clog_constant(RlTestClog *log, const char *name, int32_t value);

/* A record of any type whose body is filler. */
void rl_test_clog_filler(RlTestClog *log, int32_t type, size_t body_size);

void rl_test_clog_end_block(RlTestClog *log);

/* Ends the log as a finished run does, or a per-rank file as a dead one does. */
void rl_test_clog_end(RlTestClog *log);

/* Writes the bytes as they stand, and lends the path. */
const char *rl_test_clog_save(const RlTestClog *log, RlTestFolder *folder, const char *name);
