/* The rank's file. Its buffer is a shared mapping, so whatever was put there outlives the process,
 * however that ends, and no signal needs a handler. */
#pragma once

#include "record/rl-record-layout.h"
#include "record/rl-record-time.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

enum { RL_RECORD_BUFFER_SIZE = 128 << 10 };

/* A run of fruitless calls of MPI_Test and its kin, with next to no time between them. */
typedef struct {
    int64_t begin_ns, end_ns;
    uint64_t n_calls;
    uint64_t record_end; /* In the stream; 0 while it has no record. */
} RlBurst;

typedef struct {
    uint32_t number; /* Plus one. */
    bool is_in_call; /* The calls that MPI itself makes meanwhile are not recorded. */
    bool holds_lock;
    bool has_polled; /* In vain, and has done nothing else since. The burst is valid. */
    RlBurst burst;
} RlThread;

typedef struct {
    atomic_bool is_on;
    atomic_bool is_paused;
    atomic_flag lock; /* Guards all other state of the recorder. Call no MPI with it. */
    RlPartHeader *header;
    char *buffer;
    size_t n_held;
    uint32_t n_threads;
} RlRecorder;

extern RlRecorder rl_recorder;
extern _Thread_local RlThread rl_thread __attribute__((tls_model("initial-exec")));

static inline void rl_record_lock(void) {
    rl_thread.holds_lock = true;
    while (atomic_flag_test_and_set_explicit(&rl_recorder.lock, memory_order_acquire))
        sched_yield();
    if (rl_thread.number == 0)
        rl_thread.number = ++rl_recorder.n_threads;
}

/* What was put under the lock becomes part of the file here, all at once. */
static inline void rl_record_unlock(void) {
    __atomic_store_n(&rl_recorder.header->n_committed,
                     rl_recorder.header->n_written + rl_recorder.n_held, __ATOMIC_RELEASE);
    atomic_flag_clear_explicit(&rl_recorder.lock, memory_order_release);
    rl_thread.holds_lock = false;
}

/* Turns recording on, or says on standard error why not. Either way, records may be put. */
void rl_record_open(const char *folder, const RlPartHeader *header);
void rl_record_close(void);

/* If the disk is full, recording goes off, and later records go nowhere. */
void rl_record_flush(void);

/* The rest need the lock. This gives a record with its head, for the caller to fill. */
static inline void *rl_record_put(RlPartKind kind, uint32_t call, size_t size) {
    if (__builtin_expect(rl_recorder.n_held + size > RL_RECORD_BUFFER_SIZE, 0))
        rl_record_flush();
    RlPartHead *head = (void *)(rl_recorder.buffer + rl_recorder.n_held);
    *head = (RlPartHead){kind & 0x3f, size / 8 & 0x3ff, call & 0xffff, rl_thread.number - 1};
    rl_recorder.n_held += size;
    return head;
}

/* RL_RECORD_PUT(Time, ENTER, call, .time_ns = now) */
#define RL_RECORD_PUT(Type, kind, call, ...)                                                       \
    do {                                                                                           \
        RlPart##Type *record_ = rl_record_put(RL_PART_##kind, (call), sizeof *record_);            \
        *record_ = (RlPart##Type){.head = record_->head, __VA_ARGS__};                             \
    } while (0)

/* A text may be NULL, and is cut where the record would grow too long. */
RlPartTexts *rl_record_put_texts(RlPartKind kind, uint32_t call, const char *first,
                                 const char *second, const char *third);
