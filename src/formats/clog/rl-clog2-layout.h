/* CLOG2 2.44 as it lies on disk: a preamble, then blocks of records in either byte order. */
#pragma once

#include "formats/rl-source.h"
#include "model/rl-attributes.h"

#include <stddef.h>

enum { RL_CLOG2_PREAMBLE_SIZE = 1024 };

typedef struct {
    gboolean is_big_endian;
    gboolean is_finalized; /* FALSE in the per-rank files of a run that died. */
    size_t block_size;
    int64_t blocks_end;
    int64_t world_size; /* A hint. */
} RlClog2Preamble;

/* Lists the preamble's fields among the attributes, unless those are NULL. */
gboolean rl_clog2_read_preamble(const RlSource *source, RlClog2Preamble *preamble,
                                RlAttributes *attributes, GError **error);

typedef enum {
    RL_CLOG2_END_OF_LOG,
    RL_CLOG2_END_OF_BLOCK,
    RL_CLOG2_STATE_DEFINITION,
    RL_CLOG2_EVENT_DEFINITION,
    RL_CLOG2_CONSTANT,
    RL_CLOG2_EVENT,
    RL_CLOG2_CARGO_EVENT,
    RL_CLOG2_MESSAGE,
    RL_CLOG2_COLLECTIVE,
    RL_CLOG2_COMMUNICATOR,
    RL_CLOG2_SOURCE,
    RL_CLOG2_TIME_SHIFT,
    RL_CLOG2_N_TYPES,
} RlClog2Type;

typedef struct {
    uint8_t time[8], comm[4], rank[4], thread[4], type[4]; /* The rank is within the comm. */
} RlClog2Header;
typedef struct {
    uint8_t color[24], name[32], format[40];
} RlClog2Look;
typedef struct {
    uint8_t id[4], begin[4], end[4], pad[4];
    RlClog2Look look;
} RlClog2StateDefinition;
typedef struct {
    uint8_t number[4], pad[4];
    RlClog2Look look;
} RlClog2EventDefinition;
typedef struct {
    uint8_t number[4], value[4], name[32];
} RlClog2Constant;
typedef struct {
    uint8_t number[4], pad[4], cargo[32]; /* A plain event stops before the cargo. */
} RlClog2Event;
typedef struct {
    uint8_t kind[4], peer_comm[4], peer_rank[4], tag[4], bytes[4], pad[4];
} RlClog2Message;
typedef struct {
    uint8_t kind[4], comm[4], rank[4], world_rank[4], stamp[12], host[20];
} RlClog2Communicator;

_Static_assert(sizeof(RlClog2Header) == 24 && offsetof(RlClog2Header, type) == 20, "header");
_Static_assert(sizeof(RlClog2Look) == 96 && offsetof(RlClog2Look, name) == 24 &&
                   offsetof(RlClog2Look, format) == 56,
               "look");
_Static_assert(sizeof(RlClog2StateDefinition) == 112 &&
                   offsetof(RlClog2StateDefinition, look) == 16,
               "state definition");
_Static_assert(sizeof(RlClog2EventDefinition) == 104 && offsetof(RlClog2EventDefinition, look) == 8,
               "event definition");
_Static_assert(sizeof(RlClog2Constant) == 40 && offsetof(RlClog2Constant, name) == 8, "constant");
_Static_assert(sizeof(RlClog2Event) == 40 && offsetof(RlClog2Event, cargo) == 8, "event");
_Static_assert(sizeof(RlClog2Message) == 24 && offsetof(RlClog2Message, bytes) == 16, "message");
_Static_assert(sizeof(RlClog2Communicator) == 48 && offsetof(RlClog2Communicator, host) == 28,
               "communicator");

/* The size of a record with its header. The type must be a known one. */
static inline size_t rl_clog2_get_record_size(uint32_t type) {
    static const uint8_t body_sizes[RL_CLOG2_N_TYPES] = {0,  0,  112, 104, 40, 8,
                                                         40, 24, 16,  48,  48, 8};
    return sizeof(RlClog2Header) + body_sizes[type];
}
