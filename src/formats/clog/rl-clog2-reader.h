/* What the parts of the CLOG2 reader share.
 *
 * Matching is for one thread, so the decoders on the others do all they can: they turn records into
 * marks and messages. For that they read two tables, whose entries the matching thread writes once.
 * What they cannot find there they leave to it, as a chore. */
#pragma once

#include "base/rl-column.h"
#include "formats/clog/rl-clog-blocks.h"
#include "formats/clog/rl-clog-events.h"
#include "formats/clog/rl-clog2-layout.h"

#include <stdatomic.h>

enum { RL_CLOG2_SEND = -101, RL_CLOG2_RECEIVE = -102, RL_CLOG2_TABLE_SIZE = 1 << 17 };
/* The decoders' columns. The first pass gives chores, and an RlClogBits for each block. */
enum {
    RL_CLOG2_MARKS,
    RL_CLOG2_ARE_ENDS,
    RL_CLOG2_MESSAGES,
    RL_CLOG2_CHORES,
    RL_CLOG2_BITS = RL_CLOG2_MARKS
};

/* Where a record's header says that it was logged. */
typedef struct {
    int32_t comm, rank, thread;
} RlClog2Place;

typedef struct {
    RlClog2Place place;
    _Atomic uint32_t lane_plus_one; /* Written last. */
} RlClog2KnownPlace;

/* An event's number that begins or ends a state. */
typedef struct {
    int32_t number;
    uint32_t key, category;
    _Atomic uint32_t role; /* An RlClogRole, or 0. Written last. */
} RlClog2KnownNumber;

/* A definition; or an event or a message, which has its place in a column but only a time there. */
typedef struct {
    const RlClog2Header *header;
    size_t index;
} RlClog2Chore;

typedef struct {
    RlBuilder *builder;
    RlMatcher *matcher;
    RlClogEvents *events;
    GHashTable *world_ranks; /* (comm, rank) to the world rank. */
    RlClog2KnownPlace *places;
    RlClog2KnownNumber *numbers;
    size_t n_skipped;
    RlClogBits bits;
    RlCensus *census; /* In a pass that only counts. */

    /* Each per-rank file numbers its communicators itself; their stamps tell which are one. */
    gboolean is_per_rank;
    GHashTable *comms_by_stamp; /* GBytes to our number. */
    GHashTable *comms_by_file;  /* (file, its number) to our number. */
    uint32_t file;
    gboolean is_big_endian;
} RlClog2Reader;

static inline int32_t rl_clog2_get_int(const RlClog2Reader *reader, const uint8_t *bytes) {
    return rl_clog_get_int(bytes, reader->is_big_endian);
}

/* Our numbers count down from the largest, clear of those that no record describes. */
static inline int32_t rl_clog2_get_comm(const RlClog2Reader *reader, int32_t comm) {
    if (G_LIKELY(!reader->is_per_rank || comm == 0))
        return comm;
    const int32_t ours = GPOINTER_TO_INT(
        g_hash_table_lookup(reader->comms_by_file, rl_pair_key(reader->file, (uint32_t)comm)));
    return ours != 0 ? ours : comm;
}

static inline int32_t rl_clog2_get_world_rank(const RlClog2Reader *reader, int32_t comm,
                                              int32_t rank) {
    gpointer world_rank;
    return comm != 0 && g_hash_table_lookup_extended(reader->world_ranks,
                                                     rl_pair_key((uint32_t)comm, (uint32_t)rank),
                                                     NULL, &world_rank)
               ? GPOINTER_TO_INT(world_rank)
               : rank;
}

static inline RlClog2Place rl_clog2_read_place(const RlClog2Reader *reader,
                                               const RlClog2Header *header) {
    return (RlClog2Place){rl_clog2_get_comm(reader, rl_clog2_get_int(reader, header->comm)),
                          rl_clog2_get_int(reader, header->rank),
                          rl_clog2_get_int(reader, header->thread)};
}

static inline RlClog2KnownPlace *rl_clog2_get_known_place(const RlClog2Reader *reader,
                                                          RlClog2Place place) {
    return &reader->places[((uint32_t)place.rank + (uint32_t)place.thread * 4099 +
                            (uint32_t)place.comm * 1031) %
                           RL_CLOG2_TABLE_SIZE];
}

static inline RlClog2KnownNumber *rl_clog2_get_known_number(const RlClog2Reader *reader,
                                                            int32_t number) {
    return &reader->numbers[(uint32_t)number % RL_CLOG2_TABLE_SIZE];
}

/* RL_NO_LANE for a place that is not in the table. */
static inline uint32_t rl_clog2_find_lane(const RlClog2Reader *reader, RlClog2Place place) {
    const RlClog2KnownPlace *known = rl_clog2_get_known_place(reader, place);
    const uint32_t lane_plus_one =
        atomic_load_explicit(&known->lane_plus_one, memory_order_acquire);
    return G_LIKELY(lane_plus_one > 0 && known->place.comm == place.comm &&
                    known->place.rank == place.rank && known->place.thread == place.thread)
               ? lane_plus_one - 1
               : RL_NO_LANE;
}

/* The record is a send or a receive. The message has its time. */
static inline __attribute__((always_inline)) void
rl_clog2_fill_message(const RlClog2Reader *reader, const RlClog2Message *record, RlClog2Place place,
                      uint32_t lane, RlMessage *message) {
    const gboolean is_send = rl_clog2_get_int(reader, record->kind) == RL_CLOG2_SEND;
    const int32_t named_comm = rl_clog2_get_int(reader, record->peer_comm),
                  tag = rl_clog2_get_int(reader, record->tag);
    const int32_t peer_comm = named_comm < 0 ? place.comm : rl_clog2_get_comm(reader, named_comm);
    const int32_t peer = rl_clog2_get_int(reader, record->peer_rank);
    message->bytes = rl_clog2_get_int(reader, record->bytes);
    message->lane = lane;
    message->peer_rank = rl_clog2_get_world_rank(reader, peer_comm, peer);
    message->channel = is_send ? (RlChannel){place.comm, place.rank, peer_comm, peer, tag}
                               : (RlChannel){peer_comm, peer, place.comm, place.rank, tag};
    message->is_send = is_send;
}

static inline gboolean rl_clog2_has_known_kind(const RlClog2Reader *reader,
                                               const RlClog2Message *record) {
    return rl_clog2_get_int(reader, record->kind) == RL_CLOG2_SEND ||
           rl_clog2_get_int(reader, record->kind) == RL_CLOG2_RECEIVE;
}

static inline gboolean rl_clog2_has_peer(const RlClog2Reader *reader,
                                         const RlClog2Message *record) {
    return rl_clog2_get_int(reader, record->peer_rank) >= 0; /* Not MPI_PROC_NULL. */
}

/* Takes in a state, an event, a constant or a communicator, and passes over any other type. */
void rl_clog2_read_definition(RlClog2Reader *reader, uint32_t type, gconstpointer body);

/* The two passes' decoders of a block, for any thread. The data is the reader. */
RlBlockEnd rl_clog2_decode_definitions(const uint8_t *block, size_t size, size_t *stop,
                                       RlColumn *columns, gconstpointer data);
RlBlockEnd rl_clog2_decode_events(const uint8_t *block, size_t size, size_t *stop,
                                  RlColumn *columns, gconstpointer data);
