#include "record/rl-record-clocks.h"

#include "record/rl-record-file.h"
#include "record/rl-record-map.h"
#include "record/rl-record-mpi.h"

#include <limits.h>
#include <unistd.h>

enum { N_ROUNDS = 32 };

static MPI_Comm hosts = MPI_COMM_NULL; /* The lowest rank of each, if there are several. */

static uint64_t hash_host(void) {
    char name[HOST_NAME_MAX + 1] = "";
    gethostname(name, sizeof name - 1);
    uint64_t hash = 0;
    for (const char *at = name; *at; at++)
        hash = rl_record_mix(hash, (uint8_t)*at);
    return hash >> 1;
}

void rl_clocks_find_hosts(RlPartHeader *header) {
    const uint64_t host = hash_host();
    /* The highest and the lowest host, and the job. On one host this is the only exchange. */
    int64_t values[] = {(int64_t)host, -(int64_t)host,
                        header->rank == 0 ? (int64_t)(header->job >> 1) : 0};
    RL_MPI(Allreduce)(MPI_IN_PLACE, values, 3, MPI_INT64_T, MPI_MAX, MPI_COMM_WORLD);
    header->job = (uint64_t)values[2];
    header->clock_rank = 0;
    if (values[0] == -values[1])
        return;
    /* A colour has only 31 bits, which two of many hosts may share. */
    MPI_Comm alike, neighbours;
    RL_MPI(Comm_split)(MPI_COMM_WORLD, (int)(host & INT_MAX), 0, &alike);
    RL_MPI(Comm_split)(alike, (int)(host >> 31 & INT_MAX), 0, &neighbours);
    header->clock_rank = header->rank;
    RL_MPI(Bcast)(&header->clock_rank, 1, MPI_INT32_T, 0, neighbours);
    RL_MPI(Comm_free)(&neighbours);
    RL_MPI(Comm_free)(&alike);
    const int colour = header->clock_rank == header->rank ? 0 : MPI_UNDEFINED;
    RL_MPI(Comm_split)(MPI_COMM_WORLD, colour, 0, &hosts);
}

/* MPICH spins while it waits, which on a shared core would hold up the answer. */
static int64_t receive_time(int source) {
    int64_t time_ns = 0;
    MPI_Request request;
    RL_MPI(Irecv)(&time_ns, 1, MPI_INT64_T, source, 0, hosts, &request);
    for (int is_done = 0;
         RL_MPI(Test)(&request, &is_done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !is_done;)
        sched_yield();
    return time_ns;
}

static int64_t send_time(int dest) {
    const int64_t time_ns = rl_record_now();
    RL_MPI(Send)(&time_ns, 1, MPI_INT64_T, dest, 0, hosts);
    return time_ns;
}

/* Each message takes some time, so the quickest in each direction bounds the offset. */
static void measure_own(void) {
    int64_t least_ns = INT64_MIN, most_ns = INT64_MAX, time_ns = 0;
    for (int i = 0; i < N_ROUNDS; i++) {
        const int64_t asked_ns = send_time(0), theirs_ns = receive_time(0);
        time_ns = rl_record_now();
        least_ns = theirs_ns - time_ns > least_ns ? theirs_ns - time_ns : least_ns;
        most_ns = theirs_ns - asked_ns < most_ns ? theirs_ns - asked_ns : most_ns;
    }
    rl_record_lock();
    RL_RECORD_PUT(Clock, CLOCK, 0, .time_ns = time_ns,
                  .offset_ns = least_ns + (most_ns - least_ns) / 2);
    rl_record_unlock();
}

static void measure(void) {
    int host, n_hosts;
    RL_MPI(Comm_rank)(hosts, &host);
    RL_MPI(Comm_size)(hosts, &n_hosts);
    if (host != 0) {
        receive_time(0); /* Its turn. */
        measure_own();
    }
    for (int other = 1; host == 0 && other < n_hosts; other++) {
        send_time(other);
        for (int i = 0; i < N_ROUNDS; i++) {
            receive_time(other);
            send_time(other);
        }
    }
}

static int on_finalize(MPI_Comm comm __attribute__((unused)), int key __attribute__((unused)),
                       void *value __attribute__((unused)), void *data __attribute__((unused))) {
    measure();
    return RL_MPI(Comm_free)(&hosts);
}

/* MPI_Finalize deletes the attributes of MPI_COMM_SELF newest first, so this comes after whatever
 * messages the program's own still send. */
void rl_clocks_align(void) {
    if (hosts == MPI_COMM_NULL)
        return;
    measure();
    int key;
    RL_MPI(Comm_create_keyval)(MPI_COMM_NULL_COPY_FN, on_finalize, &key, NULL);
    RL_MPI(Comm_set_attr)(MPI_COMM_SELF, key, NULL);
    RL_MPI(Comm_free_keyval)(&key);
}
