/* The library behind mpe_log.h. It passes the calls on to the recorder, if that is preloaded. */
#define RL_RECORD_HOOK __attribute__((weak))

#include "record/mpe/mpe_log.h"
#include "record/rl-record-user.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define UNUSED __attribute__((unused))

enum { CARGO_SIZE = sizeof(MPE_LOG_BYTES), SMALLEST_PAGE = 4096 };

static atomic_int next_state_event = 600, next_solo_event = 5000, phase;

int MPE_Init_log(void) {
    phase = 1;
    return MPE_LOG_OK;
}

int MPE_Finish_log(const char *name UNUSED) {
    int is_finalized = 1, is_initialized = 0, rank = -1;
    phase = 2;
    PMPI_Initialized(&is_initialized);
    PMPI_Finalized(&is_finalized);
    if (is_initialized && !is_finalized)
        PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0 && !rl_record_user_event)
        (void)fputs("rankline: no log is written; to get one, start the program with "
                    "\"rankline record -o run.h5 -- mpiexec ...\"\n",
                    stderr);
    return MPE_LOG_OK;
}

int MPE_Initialized_logging(void) { return phase; }

int MPE_Log_sync_clocks(void) { return MPE_LOG_OK; }

static int set_paused(bool is_paused) {
    if (rl_record_user_pause)
        rl_record_user_pause(is_paused);
    return MPE_LOG_OK;
}

int MPE_Stop_log(void) { return set_paused(true); }

int MPE_Start_log(void) { return set_paused(false); }

int MPE_Log_get_state_eventIDs(int *begin, int *end) {
    *begin = atomic_fetch_add(&next_state_event, 2);
    *end = *begin + 1;
    return MPE_LOG_OK;
}

int MPE_Log_get_solo_eventID(int *event) {
    *event = next_solo_event++;
    return MPE_LOG_OK;
}

int MPE_Log_get_event_number(void) { return next_state_event++; }

int MPE_Describe_info_state(int begin, int end, const char *name, const char *color,
                            const char *format) {
    if (rl_record_user_define)
        rl_record_user_define(begin, &end, name, color, format);
    return MPE_LOG_OK;
}

int MPE_Describe_state(int begin, int end, const char *name, const char *color) {
    return MPE_Describe_info_state(begin, end, name, color, NULL);
}

int MPE_Describe_comm_state(MPI_Comm comm UNUSED, int begin, int end, const char *name,
                            const char *color, const char *format) {
    return MPE_Describe_info_state(begin, end, name, color, format);
}

int MPE_Describe_info_event(int event, const char *name, const char *color, const char *format) {
    if (rl_record_user_define)
        rl_record_user_define(event, NULL, name, color, format);
    return MPE_LOG_OK;
}

int MPE_Describe_event(int event, const char *name, const char *color) {
    return MPE_Describe_info_event(event, name, color, NULL);
}

int MPE_Describe_comm_event(MPI_Comm comm UNUSED, int event, const char *name, const char *color,
                            const char *format) {
    return MPE_Describe_info_event(event, name, color, format);
}

/* Packed cargo has all its bytes, but a plain string may be shorter and end with its page. Byte by
 * byte, since a sanitizer in the program would object to memcpy(). */
static void copy_cargo(uint8_t *copy, const volatile char *cargo) {
    for (size_t i = 0; i < CARGO_SIZE; i++) {
        const uintptr_t address = (uintptr_t)(cargo + i);
        unsigned char residence;
        if (i > 0 && address % SMALLEST_PAGE == 0 && memchr(copy, 0, i) &&
            address % (uintptr_t)sysconf(_SC_PAGESIZE) == 0 &&
            (mincore((void *)address, 1, &residence) != 0 || !(residence & 1)))
            return;
        copy[i] = (uint8_t)cargo[i];
    }
}

int MPE_Log_info_event(int event, const char *cargo) {
    if (!rl_record_user_event)
        return MPE_LOG_OK;
    uint8_t copy[CARGO_SIZE] = {0};
    if (cargo)
        copy_cargo(copy, cargo);
    rl_record_user_event(event, cargo ? copy : NULL);
    return MPE_LOG_OK;
}

int MPE_Log_event(int event, int unused UNUSED, const char *cargo) {
    return MPE_Log_info_event(event, cargo);
}

int MPE_Log_bare_event(int event) { return MPE_Log_info_event(event, NULL); }

int MPE_Log_comm_event(MPI_Comm comm UNUSED, int event, const char *cargo) {
    return MPE_Log_info_event(event, cargo);
}

static size_t get_width(char token) {
    return !token                 ? 0
           : strchr("lXE", token) ? 8
           : strchr("dxe", token) ? 4
           : token == 'h'         ? 2
                                  : token == 's';
}

static char *put_big_endian(char *to, const void *value, size_t width) {
    for (size_t i = 0; i < width; i++)
        *to++ = ((const char *)value)[__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? i : width - 1 - i];
    return to;
}

int MPE_Log_pack(MPE_LOG_BYTES cargo, int *position, char token, int count, const void *data) {
    const int16_t length = (int16_t)count;
    const size_t width = get_width(token);
    const size_t size = (size_t)count * width + (token == 's' ? sizeof length : 0);
    if (width == 0 || count < 0 || *position < 0 || (size_t)*position + size > CARGO_SIZE)
        return MPE_LOG_PACK_FAIL;
    char *to = cargo + *position;
    if (token == 's')
        to = put_big_endian(to, &length, sizeof length);
    for (size_t i = 0; i < (size_t)count; i++)
        to = put_big_endian(to, (const char *)data + i * width, width);
    *position += (int)size;
    return MPE_LOG_OK;
}

static int log_message(MPI_Comm comm, int peer, int tag, int bytes, bool is_send) {
    if (rl_record_user_message)
        rl_record_user_message(comm, peer, tag, bytes, is_send);
    return MPE_LOG_OK;
}

int MPE_Log_comm_send(MPI_Comm comm, int to, int tag, int bytes) {
    return log_message(comm, to, tag, bytes, true);
}

int MPE_Log_comm_receive(MPI_Comm comm, int from, int tag, int bytes) {
    return log_message(comm, from, tag, bytes, false);
}

int MPE_Log_send(int to, int tag, int bytes) {
    return log_message(MPI_COMM_WORLD, to, tag, bytes, true);
}

int MPE_Log_receive(int from, int tag, int bytes) {
    return log_message(MPI_COMM_WORLD, from, tag, bytes, false);
}
