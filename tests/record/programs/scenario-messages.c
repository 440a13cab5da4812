/* The scenarios that are about which receive gets which message. */
#include "scenario.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static void receive(int source, int tag, MPI_Comm comm) {
    MPI_Status status;
    MPI_Recv(inbox, ROOM, MPI_BYTE, source, tag, comm, &status);
    log_got(&status);
}

static void send_in_all_modes(void) {
    static char room[4 * ROOM];
    MPI_Request requests[5];
    MPI_Status statuses[5];
    void *detached;
    int size;
    MPI_Buffer_attach(room, sizeof room);
    MPI_Send(outbox, next_size(), MPI_BYTE, 1, 1, WORLD);
    MPI_Ssend(outbox, next_size(), MPI_BYTE, 1, 1, WORLD);
    MPI_Bsend(outbox, next_size(), MPI_BYTE, 1, 1, WORLD);
    MPI_Send_c(outbox, next_size(), MPI_BYTE, 1, 1, WORLD);
    MPI_Send(outbox, next_size() / 4, MPI_INT32_T, 1, 1, WORLD);
    MPI_Send(outbox, 1, MPI_BYTE, MPI_PROC_NULL, 1, WORLD);
    MPI_Isend(outbox, next_size(), MPI_BYTE, 1, 1, WORLD, &requests[0]);
    MPI_Issend(outbox, next_size(), MPI_BYTE, 1, 1, WORLD, &requests[1]);
    MPI_Ibsend(outbox, next_size(), MPI_BYTE, 1, 1, WORLD, &requests[2]);
    MPI_Isend(outbox, 1, MPI_BYTE, MPI_PROC_NULL, 1, WORLD, &requests[3]);
    MPI_Isend(outbox, next_size(), MPI_BYTE, 1, 1, WORLD, &requests[4]);
    MPI_Request_free(&requests[4]);
    MPI_Waitall(5, requests, statuses);
    MPI_Buffer_detach(&detached, &size);
}

static void receive_in_all_ways(void) {
    MPI_Status status;
    MPI_Request request;
    MPI_Message first, second;
    int flag = 0;
    /* A cancelled receive takes no message, though it was posted first. */
    MPI_Irecv(inbox, ROOM, MPI_BYTE, 0, 99, WORLD, &request);
    MPI_Cancel(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Recv(inbox, ROOM, MPI_BYTE, MPI_PROC_NULL, 1, WORLD, &status);
    MPI_Recv(memset(inbox, 0, ROOM), ROOM, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD,
             MPI_STATUS_IGNORE);
    log_got_bytes(inbox);
    MPI_Probe(0, 1, WORLD, MPI_STATUS_IGNORE);
    MPI_Recv_c(inbox, ROOM, MPI_BYTE, 0, 1, WORLD, &status);
    log_got(&status);
    MPI_Mprobe(MPI_ANY_SOURCE, 1, WORLD, &first, MPI_STATUS_IGNORE);
    while (!flag)
        MPI_Improbe(0, MPI_ANY_TAG, WORLD, &flag, &second, MPI_STATUS_IGNORE);
    receive(0, 1, WORLD);
    MPI_Imrecv(inbox, ROOM, MPI_BYTE, &second, &request);
    MPI_Wait(&request, &status);
    log_got(&status);
    MPI_Mrecv(inbox, ROOM, MPI_BYTE, &first, &status);
    log_got(&status);
    for (flag = 0; !flag;)
        MPI_Iprobe(0, 1, WORLD, &flag, MPI_STATUS_IGNORE);
    for (int i = 0; i < 4; i++)
        receive(0, MPI_ANY_TAG, WORLD);
}

static void exchange_in_all_ways(int peer) {
    MPI_Status statuses[2];
    MPI_Request requests[2];
    MPI_Sendrecv(outbox, next_size(), MPI_BYTE, peer, 99, inbox, ROOM, MPI_BYTE, peer, 99, WORLD,
                 statuses);
    log_got(statuses);
    MPI_Irecv(inbox, ROOM, MPI_BYTE, peer, 2, WORLD, &requests[0]);
    MPI_Barrier(WORLD);
    MPI_Rsend(outbox, next_size(), MPI_BYTE, peer, 2, WORLD);
    MPI_Wait(&requests[0], statuses);
    log_got(statuses);
    MPI_Recv_init(inbox, ROOM, MPI_BYTE, MPI_ANY_SOURCE, 3, WORLD, &requests[0]);
    for (int round = 0; round < 3; round++) {
        MPI_Send_init(outbox, next_size(), MPI_BYTE, peer, 3, WORLD, &requests[1]);
        MPI_Startall(2, requests);
        MPI_Waitall(2, requests, statuses);
        log_got(statuses);
        MPI_Waitall(2, requests, statuses); /* Inactive, so it completes nothing. */
        MPI_Request_free(&requests[1]);
    }
    MPI_Request_free(&requests[0]);
    if (rank == 0) {
        MPI_Sendrecv_replace(memset(inbox, 1, ROOM), next_size(), MPI_BYTE, 1, 4, MPI_PROC_NULL, 4,
                             WORLD, statuses);
        MPI_Psend_init(outbox, 2, 2000, MPI_BYTE, 1, 4, WORLD, MPI_INFO_NULL, requests);
    } else {
        MPI_Precv_init(inbox, 2, 2000, MPI_BYTE, 0, 4, WORLD, MPI_INFO_NULL, requests);
    }
    MPI_Start(requests);
    if (rank == 0)
        MPI_Pready_range(0, 1, requests[0]);
    MPI_Wait(requests, statuses);
    if (rank == 1) {
        log_got(statuses);
        receive(0, 4, WORLD);
    }
    MPI_Request_free(requests);
}

/* On 2 ranks: 9 messages one way, 5 each way, and 2 more. */
void run_forms(void) {
    if (rank == 0)
        send_in_all_modes();
    else
        receive_in_all_ways();
    MPI_Barrier(WORLD);
    exchange_in_all_ways(1 - rank);
}

static uint32_t draw(uint32_t *seed, uint32_t n) {
    *seed = *seed * 1664525 + 1013904223;
    return (*seed >> 16) % n;
}

enum { N_POSTS = 40, N_ROUNDS = 10 };

static char boxes[N_POSTS][ROOM];

/* Completes some of the requests from a random place on, by a random call. */
static void complete_some(uint32_t *seed, MPI_Request *requests, bool *are_logged) {
    const int first = (int)draw(seed, N_POSTS),
              n = 1 + (int)draw(seed, (uint32_t)(N_POSTS - first));
    MPI_Request *some = requests + first;
    MPI_Status own[N_POSTS], *volatile statuses = draw(seed, 2) ? own : MPI_STATUSES_IGNORE;
    int indices[N_POSTS], n_done, flag;
    switch (draw(seed, 8)) {
    case 0:
        MPI_Wait(some, statuses);
        break;
    case 1:
        MPI_Waitall(n < 3 ? n : 3, some, statuses);
        break;
    case 2:
        MPI_Waitany(n, some, indices, statuses);
        break;
    case 3:
        MPI_Waitsome(n, some, &n_done, indices, statuses);
        break;
    case 4:
        MPI_Test(some, &flag, statuses);
        break;
    case 5:
        MPI_Testall(n, some, &flag, statuses);
        break;
    case 6:
        MPI_Testany(n, some, indices, &flag, statuses);
        break;
    default:
        MPI_Testsome(n, some, &n_done, indices, statuses);
    }
    for (int i = 0; i < N_POSTS; i++)
        if (requests[i] == MPI_REQUEST_NULL && !are_logged[i]) {
            log_got_bytes(boxes[i]);
            are_logged[i] = true;
        }
}

/* On 2 ranks: 400 messages. Each receive fits the message of its own number, with wildcards or
 * without, and they complete in any order. The argument is the seed. */
void run_order(void) {
    uint32_t seed = (uint32_t)strtoul(argument, NULL, 10), tag_seed = seed + 1;
    for (int round = 0; round < N_ROUNDS; round++) {
        MPI_Request requests[N_POSTS];
        bool are_logged[N_POSTS] = {false};
        for (int i = 0; i < N_POSTS; i++) {
            const int tag = (int)draw(&tag_seed, 3);
            if (rank == 0)
                MPI_Send(outbox, next_size(), MPI_BYTE, 1, tag, WORLD);
            else
                MPI_Irecv(memset(boxes[i], 0, ROOM), ROOM, MPI_BYTE,
                          draw(&seed, 3) ? 0 : MPI_ANY_SOURCE, draw(&seed, 3) ? tag : MPI_ANY_TAG,
                          WORLD, &requests[i]);
        }
        while (rank == 1 && memchr(are_logged, false, sizeof are_logged))
            complete_some(&seed, requests, are_logged);
    }
}

/* On 4 ranks: one message for each rank on each of 10 communicators, with one tag. They are
 * received in the opposite order. */
void run_comms(void) {
    enum { SHUFFLED, COPY, LATE_COPY, HALF, INTER, INTER_COPY, MERGED, PAIR, PAIR_AGAIN, SELF, N };
    MPI_Comm comms[N], few;
    MPI_Request requests[N];
    MPI_Status statuses[N];
    MPI_Group all, pair;
    MPI_Comm_split(WORLD, rank == 1 ? 0 : MPI_UNDEFINED, 0, &few);
    MPI_Comm_split(WORLD, 0, (int[]){2, 0, 1, 3}[rank % 4], &comms[SHUFFLED]);
    MPI_Comm_dup(comms[SHUFFLED], &comms[COPY]);
    MPI_Comm_idup(comms[SHUFFLED], &comms[LATE_COPY], requests);
    MPI_Wait(requests, statuses);
    MPI_Comm_split(WORLD, rank % 2, 0, &comms[HALF]);
    MPI_Intercomm_create(comms[HALF], 0, WORLD, 1 - rank % 2, 9, &comms[INTER]);
    MPI_Comm_dup(comms[INTER], &comms[INTER_COPY]);
    MPI_Intercomm_merge(comms[INTER], 1 - rank % 2, &comms[MERGED]);
    MPI_Comm_group(WORLD, &all);
    MPI_Group_incl(all, 2, (int[]){rank | 1, rank & 2}, &pair);
    MPI_Comm_create_group(WORLD, pair, 0, &comms[PAIR]);
    MPI_Comm_create_group(WORLD, pair, 0, &comms[PAIR_AGAIN]);
    MPI_Comm_dup(MPI_COMM_SELF, &comms[SELF]);
    for (int i = 0; i < N; i++) {
        int own, size;
        MPI_Comm_rank(comms[i], &own);
        MPI_Comm_size(comms[i], &size);
        MPI_Isend(outbox, next_size(), MPI_BYTE, (own + 1) % size, 7, comms[i], &requests[i]);
    }
    for (int i = N - 1; i >= 0; i--)
        receive(MPI_ANY_SOURCE, 7, comms[i]);
    MPI_Waitall(N, requests, statuses);
    MPI_Bcast(outbox, 1, MPI_BYTE, 0, comms[COPY]);
    for (int i = 0; i < N; i++)
        MPI_Comm_free(&comms[i]);
}

static void *talk(void *number) {
    const int tag = *(int *)number;
    for (int i = 0; i < 50; i++) {
        MPI_Request requests[2];
        MPI_Status statuses[2];
        MPI_Irecv(inbox, ROOM, MPI_BYTE, MPI_ANY_SOURCE, tag, WORLD, &requests[0]);
        MPI_Isend(outbox, next_size(), MPI_BYTE, 1 - rank, (tag + 1) % 3, WORLD, &requests[1]);
        for (int flag = 0; MPI_Testall(2, requests, &flag, statuses) == MPI_SUCCESS && !flag;)
            sched_yield();
        log_got(statuses);
    }
    return NULL;
}

/* On 2 ranks: 3 threads each, and 300 messages. */
void run_threads(void) {
    pthread_t threads[3];
    static int numbers[] = {0, 1, 2};
    for (int i = 0; i < 3; i++)
        pthread_create(&threads[i], NULL, talk, &numbers[i]);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
}

/* On 2 ranks: calls that fail, and then one message. It aborts if an error gets lost. */
void run_errors(void) {
    MPI_Comm comm;
    MPI_Comm_dup(WORLD, &comm);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    const int results[] = {MPI_Send(outbox, 1, MPI_BYTE, 5, 1, comm),
                           MPI_Send(outbox, -1, MPI_BYTE, 1 - rank, 1, comm),
                           MPI_Send(outbox, 1, MPI_DATATYPE_NULL, 1 - rank, 1, comm),
                           MPI_Recv(inbox, -1, MPI_BYTE, 1 - rank, 1, comm, MPI_STATUS_IGNORE),
                           MPI_Bcast(inbox, 1, MPI_BYTE, 77, comm)};
    for (size_t i = 0; i < sizeof results / sizeof *results; i++)
        if (results[i] == MPI_SUCCESS)
            abort();
    if (rank == 0)
        MPI_Send(outbox, next_size(), MPI_BYTE, 1, 1, comm);
    else
        receive(0, 1, comm);
}
