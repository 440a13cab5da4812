/* The file that each rank writes, as docs/recording-format.md describes it. The recorder and the
 * reader share nothing else of it. */
#pragma once

#include <inttypes.h>

#define RL_PART_MAGIC "\x89RLPART\n"
#define RL_PART_SUFFIX ".rlpart"

/* The variables that steer the recorder, and the file in which it names an MPI that is not MPICH.
 */
#define RL_RECORD_FOLDER_VARIABLE "RANKLINE_RECORD"
#define RL_RECORD_ALLOW_VARIABLE "RANKLINE_RECORD_ENV"
#define RL_RECORD_OTHER_MPI "other-mpi"

enum {
    RL_PART_VERSION = 1,
    RL_PART_BUFFER_AT = 4096,
    RL_PART_MAX_RECORD_SIZE = 4096,
    RL_PART_CARGO_SIZE = 32,
};

/* The records are one stream. Its first n_written bytes follow the buffer in the file, and the rest
 * are in the buffer. Each count changes by one store, so the file is whole at every moment. */
typedef struct {
    char magic[8];
    uint32_t version;
    uint32_t buffer_size;
    uint64_t job; /* The same on all ranks. */
    int32_t rank;
    int32_t n_ranks;
    int32_t clock_rank; /* The lowest rank of this host. */
    int32_t stop_errno; /* Why the rank could not go on writing, or 0. */
    int64_t start_ns;   /* When MPI_Init was entered. */
    int64_t start_date_ns;
    int64_t stop_date_ns; /* When the launcher ended, if `rankline record` saw it; otherwise 0. */
    uint64_t n_written;
    uint64_t n_committed;
    uint64_t n_undrawn_polls;
    uint64_t is_finished;
} RlPartHeader;
_Static_assert(sizeof(RlPartHeader) == 96, "stored");

typedef enum {
    RL_PART_ENTER = 1,    /* RlPartTime */
    RL_PART_LEAVE,        /* RlPartTime */
    RL_PART_POLL,         /* RlPartPoll */
    RL_PART_SEND,         /* RlPartMessage */
    RL_PART_UNSEND,       /* RlPartOutcome */
    RL_PART_POST,         /* RlPartMessage */
    RL_PART_RECEIVE,      /* RlPartOutcome */
    RL_PART_UNPOST,       /* RlPartOutcome */
    RL_PART_AWAIT,        /* RlPartAwait */
    RL_PART_COLLECTIVE,   /* RlPartComm */
    RL_PART_JOIN,         /* RlPartComm */
    RL_PART_QUIT,         /* RlPartComm */
    RL_PART_USER_EVENT,   /* RlPartUserEvent, perhaps without its cargo */
    RL_PART_USER_MESSAGE, /* RlPartUserMessage */
    RL_PART_CLOCK,        /* RlPartClock */
    RL_PART_NAME,         /* RlPartTexts: the name of the head's call */
    RL_PART_SETTING,      /* RlPartTexts: object, name, value */
    RL_PART_USER_STATE,   /* RlPartTexts: name, colour, format; the numbers of begin and end */
    RL_PART_USER_INSTANT, /* The same with one number */
    RL_PART_N_KINDS,
} RlPartKind;

typedef struct {
    uint32_t kind : 6;
    uint32_t n_words : 10; /* Of 8 bytes, with the head. */
    uint32_t call : 16;    /* 0 for what is only there to keep messages in their order. */
    uint32_t thread;
} RlPartHead;
_Static_assert(sizeof(RlPartHead) == 8, "stored");

/* Peers are world ranks. */
enum { RL_PART_ANY = -1, RL_PART_NOBODY = -2 };

typedef struct {
    RlPartHead head;
    int64_t time_ns;
} RlPartTime;

typedef struct {
    RlPartHead head;
    int64_t begin_ns;
    int64_t end_ns;
    uint64_t n_calls;
    uint64_t has_succeeded;
} RlPartPoll;

/* It happens at its thread's latest time, as does an outcome. */
typedef struct {
    RlPartHead head;
    uint64_t comm;
    int32_t peer;
    int32_t tag;
    int64_t bytes;
} RlPartMessage;

typedef struct {
    RlPartHead head;
    uint64_t number; /* Of the rank's sends or of its posts, from 0. */
    int32_t peer;
    int32_t tag;
} RlPartOutcome;

/* A message, or with RL_PART_NOBODY the communicator's collective of that number, from 1. */
typedef struct {
    RlPartHead head;
    uint64_t comm;
    uint64_t number;
    int32_t peer;
    int32_t tag;
} RlPartAwait;

typedef struct {
    RlPartHead head;
    uint64_t comm;        /* 0 is the world. */
    int32_t root;         /* Negative for none. */
    int32_t is_operation; /* It moves data or is a barrier, unlike MPI_Comm_split. */
} RlPartComm;

typedef struct {
    RlPartHead head;
    int64_t time_ns;
    int64_t number;
    uint8_t cargo[RL_PART_CARGO_SIZE];
} RlPartUserEvent;

typedef struct {
    RlPartHead head;
    int64_t time_ns;
    uint64_t comm;
    int32_t peer;
    int32_t tag;
    int32_t bytes;
    int32_t is_send;
} RlPartUserMessage;

typedef struct {
    RlPartHead head;
    int64_t time_ns;
    int64_t offset_ns; /* Added to that time, it gives rank 0's. */
} RlPartClock;

typedef struct {
    RlPartHead head;
    int32_t numbers[2];
    char texts[]; /* Three, each ended by a NUL. */
} RlPartTexts;

/* The object of the settings that are each rank's own: its host and its binding. */
#define RL_PART_PER_RANK "rank"

/* A setting of the program that tells whether its file has changed since, from a struct stat. */
#define RL_PART_STAMP "stamp"
#define RL_PART_STAMP_FORMAT "%" PRId64 " %" PRId64 ".%09" PRId64
#define RL_PART_STAMP_OF(status)                                                                   \
    (int64_t)(status).st_size, (int64_t)(status).st_mtim.tv_sec, (int64_t)(status).st_mtim.tv_nsec
