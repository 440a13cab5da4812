/* One call on its way through the recorder.
 *
 * Arguments travel as machine words, whatever their types. So a call to another MPI, whose handles
 * are pointers where MPICH's are ints, passes through unharmed. That holds on 64-bit Linux, where
 * each such argument has a register or a stack word to itself. */
#pragma once

#include "record/rl-record-file.h"
#include "record/rl-record-mpi.h"

typedef uintptr_t RlWord;
_Static_assert(sizeof(RlWord) == 8, "64-bit");

enum { RL_MAX_ARGS = 13 };

/* The arguments that the recorder looks at. Of two with one role, the first counts. */
typedef enum {
    RL_ROLE_OTHER,
    RL_ROLE_COMM,
    RL_ROLE_COMM_OUT,
    RL_ROLE_COUNT,
    RL_ROLE_DEST,
    RL_ROLE_FLAG,
    RL_ROLE_INDICES,
    RL_ROLE_MESSAGE,
    RL_ROLE_N_DONE,
    RL_ROLE_N_PARTS,
    RL_ROLE_N_REQUESTS,
    RL_ROLE_RECV_TAG,
    RL_ROLE_REQUEST,
    RL_ROLE_ROOT,
    RL_ROLE_SOURCE,
    RL_ROLE_STATUS,
    RL_ROLE_TAG,
    RL_ROLE_TYPE,
    RL_N_ROLES,
} RlRole;

typedef struct RlCall RlCall;

/* Records the call and makes it. It starts and ends without the lock. */
typedef void RlShape(RlCall *call);

/* A row of the table, and what is learnt of it on first use. */
typedef struct {
    const char *name;
    const char *symbol;
    RlShape *shape;
    uint16_t number;
    bool has_large_counts;
    uint8_t roles[RL_MAX_ARGS];
    uint8_t places[RL_N_ROLES]; /* In the arguments, plus one. */
    bool is_named;              /* In the file. */
    void *_Atomic real;
} RlFunction;

struct RlCall {
    RlFunction *function;
    RlWord *args;
    uint32_t number; /* The function's, or 0 while the program has paused the log. */
    int result;
    int64_t begin_ns, end_ns;
};

/* What each wrapper does. There are RL_MAX_ARGS arguments. */
int rl_call_run(RlFunction *function, RlWord *args);

static inline bool rl_call_has(const RlCall *call, RlRole role) {
    return call->function->places[role] != 0;
}

static inline RlWord *rl_call_get_place(const RlCall *call, RlRole role) {
    return &call->args[call->function->places[role] - 1];
}

static inline int32_t rl_call_get_int(const RlCall *call, RlRole role) {
    return (int32_t)*rl_call_get_place(call, role);
}

/* NULL if the call has no such argument. */
static inline void *rl_call_get_pointer(const RlCall *call, RlRole role) {
    return rl_call_has(call, role) ? (void *)*rl_call_get_place(call, role) : NULL;
}

/* Makes the call, without the lock, and notes its result and its end. */
void rl_call_forward(RlCall *call);

/* Both take the lock and leave it held, for the records that belong to the same moment. */
void rl_call_enter(RlCall *call);
void rl_call_leave(const RlCall *call);

/* In place of both, for a call that never waits. With the lock, once the call is made. Returns
 * whether it began a new record. */
bool rl_call_poll(const RlCall *call, bool has_succeeded);

RlShape rl_shape_plain, rl_shape_poll;
