#include "record/rl-record-call.h"

#include "record/rl-record-session.h"

enum {
    BURST_GAP_NS = 5000,   /* More time than this between two polls is the program's own work. */
    LONG_BURST_NS = 100000 /* Between two other calls, only the first burst may be shorter. */
};

typedef int (*Real)(RlWord, RlWord, RlWord, RlWord, RlWord, RlWord, RlWord, RlWord, RlWord, RlWord,
                    RlWord, RlWord, RlWord);

static int refuse(void) { return MPI_ERR_UNSUPPORTED_OPERATION; }

/* A serial stand-in for MPI may have no profiling interface. */
static __attribute__((noinline)) void prepare(RlFunction *function) {
    void *real = rl_record_find_symbol(function->symbol);
    if (!real)
        real = rl_record_find_symbol(function->symbol + 1);
    for (int i = 0; i < RL_MAX_ARGS; i++)
        __atomic_compare_exchange_n(&function->places[function->roles[i]], &(uint8_t){0},
                                    (uint8_t)(i + 1), false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    function->real = real ? real : (void *)refuse;
}

static inline int call_real(const RlFunction *function, const RlWord *a) {
    return ((Real)function->real)(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10],
                                  a[11], a[12]);
}

int rl_call_run(RlFunction *function, RlWord *args) {
    if (__builtin_expect(!function->real, 0))
        prepare(function);
    if (rl_thread.is_in_call || rl_thread.holds_lock ||
        (!rl_recorder.is_on && function->shape != rl_shape_init))
        return call_real(function, args);
    RlCall call = {function, args, rl_recorder.is_paused ? 0 : function->number,
                   .begin_ns = rl_record_now()};
    rl_thread.is_in_call = true;
    function->shape(&call);
    rl_thread.is_in_call = false;
    return call.result;
}

void rl_call_forward(RlCall *call) {
    call->result = call_real(call->function, call->args);
    call->end_ns = rl_record_now();
}

static inline void put_name(RlFunction *function) {
    if (__builtin_expect(!function->is_named, 0))
        rl_record_put_texts(RL_PART_NAME, function->number, function->name, NULL, NULL);
    function->is_named = true;
}

void rl_call_enter(RlCall *call) {
    rl_record_lock();
    put_name(call->function);
    rl_thread.has_polled = false;
    RL_RECORD_PUT(Time, ENTER, call->number, .time_ns = call->begin_ns);
}

void rl_call_leave(const RlCall *call) {
    rl_record_lock();
    RL_RECORD_PUT(Time, LEAVE, call->number, .time_ns = call->end_ns);
}

/* A burst has one record, which grows in the buffer. */
bool rl_call_poll(const RlCall *call, bool has_succeeded) {
    put_name(call->function);
    RlPartHeader *header = rl_recorder.header;
    RlBurst *burst = &rl_thread.burst;
    const bool goes_on = rl_thread.has_polled && call->begin_ns - burst->end_ns < BURST_GAP_NS;
    const bool is_flushed = goes_on && burst->record_end > 0 &&
                            (burst->record_end <= header->n_written || !rl_recorder.is_on);
    const bool is_first = !rl_thread.has_polled || is_flushed;
    if (!goes_on || is_flushed)
        *burst = (RlBurst){.begin_ns = call->begin_ns};
    burst->end_ns = call->end_ns;
    burst->n_calls++;
    rl_thread.has_polled = !has_succeeded;
    if (burst->record_end > 0) {
        RlPartPoll *record =
            (RlPartPoll *)(void *)(rl_recorder.buffer + (burst->record_end - header->n_written)) -
            1;
        record->head.call = call->number & 0xffff;
        record->end_ns = burst->end_ns;
        record->n_calls = burst->n_calls;
        record->has_succeeded = has_succeeded;
        return false;
    }
    if (!is_first && !has_succeeded && burst->end_ns - burst->begin_ns < LONG_BURST_NS) {
        header->n_undrawn_polls++;
        return false;
    }
    header->n_undrawn_polls -= burst->n_calls - 1;
    RL_RECORD_PUT(Poll, POLL, call->number, .begin_ns = burst->begin_ns, .end_ns = burst->end_ns,
                  .n_calls = burst->n_calls, .has_succeeded = has_succeeded);
    burst->record_end = rl_recorder.header->n_written + rl_recorder.n_held;
    return true;
}

void rl_shape_plain(RlCall *call) {
    rl_call_enter(call);
    rl_record_unlock();
    rl_call_forward(call);
    rl_call_leave(call);
    rl_record_unlock();
}

void rl_shape_poll(RlCall *call) {
    rl_call_forward(call);
    rl_record_lock();
    rl_call_poll(call, false);
    rl_record_unlock();
}
