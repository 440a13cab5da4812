/* The scenarios that are about states, time and the end of a run. */
#include "scenario.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* On 2 ranks. It aborts on a wrong result. */
void run_calls(void) {
    int32_t own = rank + 1, sum = 0, both[2], *cell;
    MPI_Request request;
    MPI_Iallreduce(&own, &sum, 1, MPI_INT32_T, MPI_SUM, WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Gatherv(&own, 1, MPI_INT32_T, both, (int[]){1, 1}, (int[]){1, 0}, MPI_INT32_T, 1, WORLD);
    MPI_File file;
    MPI_File_open(WORLD, "scratch", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    MPI_File_write_at_all(file, (MPI_Offset)4 * rank, &own, 1, MPI_INT32_T, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    MPI_Win window;
    /* MPICH 4.0 misplaces windows whose size is no multiple of 16. */
    MPI_Win_allocate(16, 4, MPI_INFO_NULL, WORLD, &cell, &window);
    MPI_Win_fence(0, window);
    MPI_Put(&own, 1, MPI_INT32_T, 1 - rank, 0, 1, MPI_INT32_T, window);
    MPI_Win_fence(0, window);
    const int32_t theirs = *cell;
    MPI_Win_free(&window);
    if (sum != 3 || theirs != 2 - rank || (rank == 1 && (both[0] != 2 || both[1] != 1)))
        abort();
}

/* On 1 rank: a million polls, as fast as can be or, with an argument, with work after every
 * fiftieth.
 */
void run_polls(void) {
    MPI_Request request;
    MPI_Status status;
    int flag = 0;
    MPI_Irecv(inbox, ROOM, MPI_BYTE, 0, 1, WORLD, &request);
    for (int i = 0; i < 1000000; i++) {
        MPI_Test(&request, &flag, &status);
        for (const double until = MPI_Wtime() + 1e-5;
             *argument && i % 50 == 0 && MPI_Wtime() < until;) {
        }
    }
    MPI_Send(outbox, next_size(), MPI_BYTE, 0, 1, WORLD);
    MPI_Wait(&request, &status);
    log_got(&status);
}

/* On 4 ranks, which each leave a file with their process id and block. With an argument, rank 0
 * waits for a file "go" instead, and then ends the run in that way. */
void run_death(void) {
    MPI_Request requests[2];
    MPI_Status statuses[2];
    char name[32];
    (void)snprintf(name, sizeof name, "ready-%d", rank);
    MPI_Sendrecv(outbox, next_size(), MPI_BYTE, (rank + 1) % 4, 1, inbox, ROOM, MPI_BYTE,
                 (rank + 3) % 4, 1, WORLD, statuses);
    log_got(statuses);
    while (rank == 0 && *argument && access("go", F_OK) != 0)
        usleep(10000);
    if (rank == 0 && strcmp(argument, "abort") == 0)
        MPI_Abort(WORLD, 7);
    if (rank == 0 && strcmp(argument, "crash") == 0)
        (void)raise(SIGSEGV);
    FILE *file = fopen(name, "w");
    if (!file || fprintf(file, "%d\n", getpid()) < 0 || fclose(file) != 0)
        abort();
    if (rank == 0)
        MPI_Ssend(outbox, 1, MPI_BYTE, 1, 5, WORLD);
    if (rank == 1)
        MPI_Recv(inbox, ROOM, MPI_BYTE, 0, 6, WORLD, statuses);
    if (rank == 2) {
        MPI_Irecv(inbox, 1, MPI_BYTE, 1, 7, WORLD, &requests[0]);
        MPI_Irecv(inbox + 1, 1, MPI_BYTE, 3, 7, WORLD, &requests[1]);
        MPI_Waitall(2, requests, statuses);
    }
    MPI_Barrier(WORLD);
}

/* On 4 ranks. Ranks 0 and 1 wait for messages from rank 2, which has sent them, and for one from
 * rank 3, which never does. Rank 2 polls for ever. */
void run_stall(void) {
    enum { N_MOST = 12 };
    const int counts[] = {N_MOST, 1, 0, 0};
    MPI_Request requests[N_MOST + 1];
    MPI_Status statuses[N_MOST + 1];
    for (int peer = 0; rank == 2 && peer < 2; peer++)
        for (int i = 0; i < counts[peer]; i++)
            MPI_Send(outbox, 1, MPI_BYTE, peer, i % 3, WORLD);
    const int n = counts[rank % 4];
    for (int i = 0; i < n; i++)
        MPI_Irecv(inbox + i, 1, MPI_BYTE, 2, i % 3, WORLD, &requests[i]);
    MPI_Irecv(inbox + n, 1, MPI_BYTE, rank == 3 ? MPI_ANY_SOURCE : 3, 7, WORLD, &requests[n]);
    for (int flag = 0; rank == 2 && !flag;)
        MPI_Test(requests, &flag, statuses);
    MPI_Waitall(n + 1, requests, statuses);
}

/* On 3 ranks. Rank 1 naps, and then wakes rank 2, which wakes rank 0. The argument says how. */
void run_delay(void) {
    int begin, end;
    MPE_Log_get_state_eventIDs(&begin, &end);
    MPE_Describe_state(begin, end, "nap", "blue");
    MPI_Barrier(WORLD);
    if (rank == 1) {
        MPE_Log_bare_event(begin);
        usleep(500000);
        MPE_Log_bare_event(end);
    }
    if (strcmp(argument, "bcast") == 0) {
        MPI_Bcast(inbox, 1, MPI_BYTE, 1, WORLD);
    } else if (strcmp(argument, "dup") == 0) {
        MPI_Comm copy;
        MPI_Comm_dup(WORLD, &copy);
        MPI_Comm_free(&copy);
    } else if (strcmp(argument, "ssend") == 0 && rank != 1) {
        MPI_Ssend(outbox, 1, MPI_BYTE, 1, 0, WORLD);
    } else if (strcmp(argument, "ssend") == 0) {
        MPI_Recv(inbox, 1, MPI_BYTE, 0, 0, WORLD, MPI_STATUS_IGNORE);
        MPI_Recv(inbox, 1, MPI_BYTE, 2, 0, WORLD, MPI_STATUS_IGNORE);
    } else {
        if (rank != 1)
            MPI_Recv(inbox, 1, MPI_BYTE, MPI_ANY_SOURCE, 0, WORLD, MPI_STATUS_IGNORE);
        if (rank != 0)
            MPI_Send(outbox, 1, MPI_BYTE, (rank + 1) % 3, 0, WORLD);
    }
}

/* On 2 ranks: 40 messages over a second. */
void run_ping_pong(void) {
    for (int i = 0; i < 40; i++) {
        MPI_Status status;
        if (rank == i % 2) {
            usleep(25000);
            MPI_Send(outbox, next_size(), MPI_BYTE, 1 - rank, 1, WORLD);
        } else {
            MPI_Recv(inbox, ROOM, MPI_BYTE, 1 - rank, 1, WORLD, &status);
            log_got(&status);
        }
    }
}

/* As many rounds as the argument says, of 3 calls that do next to nothing. Prints their mean time.
 */
void run_flood(void) {
    const int64_t n_rounds = strtol(argument, NULL, 10);
    const double start = MPI_Wtime();
    for (int64_t i = 0; i < n_rounds; i++) {
        MPI_Request request;
        MPI_Irecv(inbox, 8, MPI_BYTE, rank, 1, WORLD, &request);
        MPI_Send(outbox, 8, MPI_BYTE, rank, 1, WORLD);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    (void)printf("%f ns a call\n", 1e9 * (MPI_Wtime() - start) / (3 * (double)n_rounds));
}

/* On 2 ranks. It aborts if a call returns the wrong thing. */
void run_own_states(void) {
    int begin, end, note, used = 0;
    const int was_logging = MPE_Initialized_logging();
    MPE_Init_log();
    MPE_Log_get_state_eventIDs(&begin, &end);
    MPE_Log_get_solo_eventID(&note);
    MPE_LOG_BYTES cargo = {0};
    MPE_Log_pack(cargo, &used, 'h', 2, (int16_t[]){-2, 3});
    MPE_Log_pack(cargo, &used, 's', 3, "abc");
    MPE_Log_pack(cargo, &used, 'E', 1, &(double){0.25});
    MPE_Log_pack(cargo, &used, 'X', 1, &(int64_t){0x1234});
    if (begin != 600 || end != 601 || note != 5001 || MPE_Log_get_event_number() != 602 ||
        was_logging != 0 || MPE_Initialized_logging() != 1 ||
        MPE_Log_pack(cargo, &used, 'l', 1, &(int64_t){1}) != 5 || used != 25)
        abort();
    /* A plain string at the very end of its memory. */
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    munmap(pages + page, page);
    MPE_Log_event(begin, 0, cargo);
    MPE_Log_comm_event(WORLD, note, memcpy(pages + page - 4, "end", 4));
    MPE_Log_bare_event(end);

    /* Of three messages, only the last has both its ends in the log. */
    for (int i = 0; i < 3; i++) {
        (i == rank ? MPE_Stop_log : MPE_Start_log)();
        MPE_Log_bare_event(note);
        if (rank == 0)
            MPI_Send(outbox, 10 + i, MPI_BYTE, 1, 1, WORLD);
        else
            MPI_Recv(inbox, ROOM, MPI_BYTE, 0, 1, WORLD, MPI_STATUS_IGNORE);
    }
    if (rank == 0)
        MPE_Log_send(1, 1, 77);
    MPI_Barrier(WORLD);
    if (rank == 1) {
        MPE_Log_comm_receive(WORLD, 0, 1, 77);
        MPE_Describe_info_state(begin, end, "solve", "red", "%h %h %s %E %X");
        MPE_Describe_event(note, "note", "blue");
    }
    MPE_Finish_log("unused");
}
