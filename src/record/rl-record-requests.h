/* Follows each request from its start to the call that completes it. All of this needs the lock,
 * except the shapes. */
#pragma once

#include "record/rl-record-call.h"
#include "record/rl-record-comms.h"

typedef struct {
    uint64_t comm;
    uint64_t serial; /* Tells this use of a handle from the next; 0 for a request not known. */
    uint64_t send_number, post_number;
    uint64_t collective_number; /* 0 unless it is one. */
    int64_t bytes;
    RlPeers peers;
    int32_t dest, tag;        /* RL_PART_NOBODY if it does not send. */
    int32_t source, recv_tag; /* Likewise. */
    bool is_persistent, is_active, is_cancel_asked;
} RlRequest;

#define RL_REQUEST_NONE ((RlRequest){.dest = RL_PART_NOBODY, .source = RL_PART_NOBODY})

/* Records its send and the posting of its receive. */
void rl_request_start(RlRequest *request, uint32_t call);

/* Records that its receive is complete. The status is read only if there is a wildcard. */
void rl_request_complete(const RlRequest *request, const MPI_Status *status, uint32_t call);

/* Takes back what its start recorded. */
void rl_request_undo(const RlRequest *request);

/* Records whom a call on it waits for. */
void rl_request_await(const RlRequest *request);

/* The handles of requests and of matched messages may be equal, so the latter get this added. */
#define RL_KEY_MESSAGE (UINT64_C(1) << 32)

void rl_requests_keep(uint64_t key, const RlRequest *request);

/* RL_REQUEST_NONE for an unknown one. */
RlRequest rl_requests_take(uint64_t key);

RlShape rl_shape_start, rl_shape_complete, rl_shape_cancel, rl_shape_free_request;
