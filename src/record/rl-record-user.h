/* What the recorder offers the library behind mpe_log.h. A program may have been built with an
 * older copy of that, so these keep their meaning. */
#pragma once

#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>

#ifndef RL_RECORD_HOOK
#define RL_RECORD_HOOK __attribute__((visibility("default")))
#endif

/* An instant has no end. The texts may be NULL. */
RL_RECORD_HOOK void rl_record_user_define(int32_t begin, const int32_t *end, const char *name,
                                          const char *color, const char *format);

/* The cargo has 32 bytes, or is NULL. */
RL_RECORD_HOOK void rl_record_user_event(int32_t number, const uint8_t *cargo);
RL_RECORD_HOOK void rl_record_user_message(MPI_Comm comm, int32_t peer, int32_t tag, int32_t bytes,
                                           bool is_send);
RL_RECORD_HOOK void rl_record_user_pause(bool is_paused);
