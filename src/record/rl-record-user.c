#include "record/rl-record-user.h"

#include "record/rl-record-comms.h"

/* A signal handler may log while its thread has the lock. */
static bool can_log(void) { return rl_recorder.is_on && !rl_thread.holds_lock; }

void rl_record_user_define(int32_t begin, const int32_t *end, const char *name, const char *color,
                           const char *format) {
    if (!can_log())
        return;
    rl_record_lock();
    RlPartTexts *record = rl_record_put_texts(end ? RL_PART_USER_STATE : RL_PART_USER_INSTANT, 0,
                                              name, color, format);
    record->numbers[0] = begin;
    record->numbers[1] = end ? *end : 0;
    rl_record_unlock();
}

void rl_record_user_event(int32_t number, const uint8_t *cargo) {
    if (!can_log() || rl_recorder.is_paused)
        return;
    const int64_t time_ns = rl_record_now();
    rl_record_lock();
    rl_thread.has_polled = false;
    RlPartUserEvent *record = rl_record_put(
        RL_PART_USER_EVENT, 0, cargo ? sizeof *record : offsetof(RlPartUserEvent, cargo));
    record->time_ns = time_ns;
    record->number = number;
    if (cargo)
        memcpy(record->cargo, cargo, sizeof record->cargo);
    rl_record_unlock();
}

void rl_record_user_message(MPI_Comm comm, int32_t peer, int32_t tag, int32_t bytes, bool is_send) {
    if (!can_log() || rl_recorder.is_paused)
        return;
    const int64_t time_ns = rl_record_now();
    rl_record_lock();
    const RlComm *found = rl_comms_find(comm);
    const int32_t world_peer = rl_peers_translate(&found->peers, peer);
    if (world_peer >= 0)
        RL_RECORD_PUT(UserMessage, USER_MESSAGE, 0, .time_ns = time_ns,
                      .comm = found->id + RL_COMM_BY_HAND, .peer = world_peer, .tag = tag,
                      .bytes = bytes, .is_send = is_send);
    rl_record_unlock();
}

void rl_record_user_pause(bool is_paused) { rl_recorder.is_paused = is_paused; }
