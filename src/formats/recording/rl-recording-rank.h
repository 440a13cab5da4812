/* What the reader knows of one rank, and of the recording as a whole. */
#pragma once

#include "base/rl-column.h"
#include "formats/clog/rl-clog-events.h"
#include "formats/recording/rl-recording-part.h"
#include "formats/recording/rl-recording-receives.h"

enum { RL_MAX_AWAITED = 8 };

/* A message's peer and tag, or a communicator's collective of some number. */
typedef struct {
    int32_t comm, peer, tag;
    uint64_t collective;
} RlAwaited;

typedef struct {
    uint32_t lane;
    int64_t time_ns; /* Of its latest record. */
    enum { RL_THREAD_OUTSIDE, RL_THREAD_IN_CALL, RL_THREAD_POLLING } place;
    /* Of the call that it is in, or was in last. */
    uint32_t category, order;
    int64_t entered_ns;
    RlStateExtra extra;
    RlAwaited awaited[RL_MAX_AWAITED];
    size_t n_awaited;
} RlRecordingThread;

/* What is added to a time of the rank: `offset_ns` at `time_ns`, changing by `drift` from there. */
typedef struct {
    int64_t time_ns, offset_ns;
    double drift;
} RlRecordingClock;

typedef struct {
    RlRecordingPart *part;
    int32_t rank;

    /* From the survey. */
    GHashTable *categories; /* By call, plus one. */
    GHashTable *unsent;     /* The numbers of sends. */
    RlPartClock readings[2];
    size_t n_readings;
    RlRecordingClock clock;

    RlColumn threads; /* RlRecordingThread */
    RlReceives *receives;
    uint64_t n_sends;
    int64_t latest_ns;
} RlRecordingRank;

/* How far one member has come on a communicator. */
typedef struct {
    uint64_t n_collectives;
    uint32_t category; /* Of the last. */
} RlRecordingMember;

typedef struct {
    GPtrArray *ranks; /* Rising; some may be missing. */
    RlBuilder *builder;
    RlMatcher *matcher;
    RlClogEvents *user_events;
    GHashTable *comms;   /* From the recorder's name to our number; the world is 0 in both. */
    GHashTable *members; /* From our number to a table of RlRecordingMember by rank. */
    size_t n_bad_records;
} RlRecording;

static inline int64_t rl_recording_clock_apply(const RlRecordingClock *clock, int64_t time_ns) {
    return time_ns + clock->offset_ns +
           (int64_t)(clock->drift * (double)(time_ns - clock->time_ns));
}
