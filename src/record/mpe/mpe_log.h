/* Rankline's version of MPE's logging calls. Build with `pkg-config --cflags --libs rankline-mpe`,
 * and run under `rankline record`; otherwise the calls log nothing.
 *
 * Log between MPI_Init and MPI_Finalize, from any thread. Any one rank may describe a state or an
 * event for all. A colour is an X11 name or #rrggbb. */
#ifndef RANKLINE_MPE_LOG_H
#define RANKLINE_MPE_LOG_H

#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MPE_LOG_OK 0
#define MPE_LOG_PACK_FAIL 5
#define MPE_Log_OK MPE_LOG_OK
#define MPE_Log_PACK_FAIL MPE_LOG_PACK_FAIL

typedef char MPE_LOG_BYTES[32];

/* The recording goes from MPI_Init to MPI_Finalize, with its clocks aligned, whether or not these
 * are called. MPE_Initialized_logging() gives 0, then 1 once begun, and 2 once finished. */
int MPE_Init_log(void);
int MPE_Finish_log(const char *name);
int MPE_Initialized_logging(void);
int MPE_Log_sync_clocks(void);

int MPE_Stop_log(void);
int MPE_Start_log(void);

int MPE_Log_get_state_eventIDs(int *begin, int *end);
int MPE_Log_get_solo_eventID(int *event);
int MPE_Log_get_event_number(void);

/* A format such as "step=%d" lays out the cargo, with the tokens of MPE_Log_pack(). */
int MPE_Describe_state(int begin, int end, const char *name, const char *color);
int MPE_Describe_info_state(int begin, int end, const char *name, const char *color,
                            const char *format);
int MPE_Describe_comm_state(MPI_Comm comm, int begin, int end, const char *name, const char *color,
                            const char *format);
int MPE_Describe_event(int event, const char *name, const char *color);
int MPE_Describe_info_event(int event, const char *name, const char *color, const char *format);
int MPE_Describe_comm_event(MPI_Comm comm, int event, const char *name, const char *color,
                            const char *format);

/* The cargo is packed bytes, a plain string, or NULL. */
int MPE_Log_event(int event, int unused, const char *cargo);
int MPE_Log_bare_event(int event);
int MPE_Log_info_event(int event, const char *cargo);
int MPE_Log_comm_event(MPI_Comm comm, int event, const char *cargo);

/* Appends values: h, d and l are integers of 2, 4 and 8 bytes; x and X of 4 and 8, shown in hex; e
 * is a float and E a double; s is a string of `count` bytes. */
int MPE_Log_pack(MPE_LOG_BYTES cargo, int *position, char token, int count, const void *data);

/* Arrows beside those of MPI's own messages. */
int MPE_Log_send(int to, int tag, int bytes);
int MPE_Log_receive(int from, int tag, int bytes);
int MPE_Log_comm_send(MPI_Comm comm, int to, int tag, int bytes);
int MPE_Log_comm_receive(MPI_Comm comm, int from, int tag, int bytes);

#ifdef __cplusplus
}
#endif

#endif
