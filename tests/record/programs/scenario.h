/* One MPI program with many scenarios, picked by its first argument.
 *
 * Each message has a size of its own, which is its sender's world rank modulo 8. Right after the
 * call that completes a receive, the program logs an event "got" with the size that MPI reported.
 * That says where every arrow has to start and end. */
#pragma once

#include <mpe_log.h>
#include <stdint.h>

enum { ROOM = 8192 };

#define WORLD MPI_COMM_WORLD

extern int rank, n_ranks;
extern const char *argument; /* The second, or "". */
extern char outbox[ROOM];
extern _Thread_local char inbox[ROOM];

/* The size of this rank's next message. */
int next_size(void);
void log_got(const MPI_Status *status);

/* For a receive whose status was ignored: no byte of a message is 0. */
void log_got_bytes(char *bytes);

void run_forms(void), run_order(void), run_comms(void), run_threads(void), run_errors(void);
void run_calls(void), run_polls(void), run_death(void), run_ping_pong(void), run_own_states(void);
void run_flood(void), run_stall(void), run_delay(void);
