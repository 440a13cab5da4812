#include "scenario.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

int rank, n_ranks;
const char *argument;
char outbox[ROOM];
_Thread_local char inbox[ROOM];

static int got_event;

int next_size(void) {
    static atomic_int n_sent;
    return 8 * (n_sent++ % (ROOM / 8 - 1) + 1) + rank;
}

static void log_size(int32_t size) {
    MPE_LOG_BYTES cargo = {0};
    int used = 0;
    MPE_Log_pack(cargo, &used, 'd', 1, &size);
    MPE_Log_event(got_event, 0, cargo);
}

void log_got(const MPI_Status *status) {
    int size;
    MPI_Get_count(status, MPI_BYTE, &size);
    log_size(size);
}

void log_got_bytes(char *bytes) { log_size((int32_t)strnlen(bytes, ROOM)); }

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {
        {"forms", run_forms},         {"order", run_order},           {"comms", run_comms},
        {"threads", run_threads},     {"errors", run_errors},         {"calls", run_calls},
        {"polls", run_polls},         {"death", run_death},           {"flood", run_flood},
        {"ping-pong", run_ping_pong}, {"own-states", run_own_states}, {"stall", run_stall},
        {"delay", run_delay}};
    const char *name = argc > 1 ? argv[1] : "";
    int level;
    argument = argc > 2 ? argv[2] : "";
    MPI_Init_thread(&argc, &argv,
                    strcmp(name, "threads") == 0 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &level);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &n_ranks);
    memset(outbox, 'x', sizeof outbox);
    MPE_Log_get_solo_eventID(&got_event);
    if (rank == n_ranks - 1)
        MPE_Describe_info_event(got_event, "got", "green", "%d");
    for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++)
        if (strcmp(name, scenarios[i].name) == 0)
            scenarios[i].run();
    MPI_Finalize();
    if (rank == 0)
        (void)puts("done");
    return 0;
}
