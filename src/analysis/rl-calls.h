/* The MPI calls that communicate, lane by lane, and whom each of them had to wait for. This is the
 * scratch from which rl-waits.c makes its list. */
#pragma once

#include "model/rl-run.h"

/* What a call does, going by its name. */
typedef enum {
    RL_CALL_SENDS = 1 << 0,
    RL_CALL_RECEIVES = 1 << 1,
    RL_CALL_PROBES = 1 << 2,
    RL_CALL_ALL_TO_ALL = 1 << 3,
    RL_CALL_ONE_TO_ALL = 1 << 4,
    RL_CALL_ALL_TO_ONE = 1 << 5,
    RL_CALL_AMONG_SOME = 1 << 6, /* A collective in which a trace does not say who needs whom. */
    RL_CALL_IMMEDIATE = 1 << 7,  /* It returns whatever its partners do. */
    RL_CALL_FINALIZES = 1 << 8,
    RL_CALL_POLLS = 1 << 9,
    RL_CALL_COMPLETES = 1 << 10, /* It waits for requests of any kind. */
    RL_CALL_COLLECTIVE =
        RL_CALL_ALL_TO_ALL | RL_CALL_ONE_TO_ALL | RL_CALL_ALL_TO_ONE | RL_CALL_AMONG_SOME,
} RlCallTraits;

typedef enum { RL_LATE_SENDER, RL_LATE_RECEIVER, RL_LATE_MEMBER, RL_N_WAIT_KINDS } RlWaitKind;

#define RL_NO_PARTNER INT64_MIN

/* When a partner came. */
typedef struct {
    int64_t time_ns;
    uint32_t lane;
    uint32_t call; /* One of that lane's calls near that time, where searches start; 0 if none. */
} RlArrival;

typedef struct {
    int64_t begin_ns, end_ns;
    RlArrival partner; /* The last to come. Without one, the time is RL_NO_PARTNER. */
    uint32_t edge;
    uint16_t traits;
    uint16_t kind; /* An RlWaitKind. */
} RlCall;

typedef struct {
    const RlRun *run;
    RlCall **by_lane; /* In time order. A call inside another is left out, so none overlap. */
    uint32_t *counts;
} RlCalls;

RlCalls rl_calls_find(const RlRun *run);
void rl_calls_clear(RlCalls *calls);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlCalls, rl_calls_clear)

/* A call with several partners waits once, for the last. At a tie, the kind that is listed first
 * wins, and then the lowest lane, so that the order of the partners does not matter. */
static inline void rl_call_await(RlCall *call, RlWaitKind kind, RlArrival partner) {
    if (partner.time_ns > call->partner.time_ns ||
        (partner.time_ns == call->partner.time_ns &&
         (kind < call->kind || (kind == call->kind && partner.lane < call->partner.lane)))) {
        call->partner = partner;
        call->kind = (uint16_t)kind;
    }
}

/* What the search for partners met. */
typedef struct {
    size_t n_messages, n_flows;
    size_t n_backward;  /* Messages that arrive before they leave. */
    size_t n_outside;   /* Messages that are received in no MPI call. */
    size_t n_polled;    /* Late messages that are polled for between other work. */
    int64_t unknown_ns; /* The time in waits that complete no receive. */
    /* Collective calls: those that were analysed, and those that were left out, by the reason. */
    size_t n_collective, n_rootless, n_immediate, n_among_some, n_unmatched;
} RlPartnerCounts;
