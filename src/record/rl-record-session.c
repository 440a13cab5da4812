#include "record/rl-record-session.h"

#include "record/rl-record-clocks.h"
#include "record/rl-record-collectives.h"
#include "record/rl-record-comms.h"
#include "record/rl-record-map.h"
#include "record/rl-record-settings.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* The first rank to get here speaks for all. */
static void report_other_mpi(const char *folder) {
    char path[PATH_MAX];
    mkdir(folder, 0777);
    (void)snprintf(path, sizeof path, "%s/" RL_RECORD_OTHER_MPI, folder);
    const int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd < 0 && errno == EEXIST)
        return;
    dprintf(STDERR_FILENO,
            "rankline: warning: the program is linked to another MPI than MPICH (%s), and runs "
            "without being recorded\n",
            rl_record_get_mpi_path());
    if (fd >= 0)
        close(fd);
}

void rl_shape_init(RlCall *call) {
    const int64_t date_ns = rl_record_read_clock(CLOCK_REALTIME);
    const char *folder = getenv(RL_RECORD_FOLDER_VARIABLE);
    const bool is_wanted = folder && *folder;
    const bool is_mpich = is_wanted && rl_record_is_mpich();
    rl_call_forward(call);
    if (is_wanted && !is_mpich)
        report_other_mpi(folder);
    if (!is_mpich || call->result != MPI_SUCCESS)
        return;
    RlPartHeader header = {.magic = RL_PART_MAGIC,
                           .version = RL_PART_VERSION,
                           .buffer_size = RL_RECORD_BUFFER_SIZE,
                           .job = rl_record_mix((uint64_t)date_ns, (uint64_t)getpid()),
                           .start_ns = call->begin_ns,
                           .start_date_ns = date_ns};
    RL_MPI(Comm_rank)(MPI_COMM_WORLD, &header.rank);
    RL_MPI(Comm_size)(MPI_COMM_WORLD, &header.n_ranks);
    rl_clocks_find_hosts(&header);
    rl_record_open(folder, &header);
    rl_call_enter(call);
    rl_record_unlock();
    rl_comms_start(header.rank, header.n_ranks);
    rl_settings_record();
    rl_clocks_align();
    rl_time_start();
    call->end_ns = rl_record_now();
    rl_call_leave(call);
    rl_record_unlock();
}

void rl_shape_finalize(RlCall *call) {
    rl_call_enter(call);
    rl_collectives_enter_world(call);
    rl_record_unlock();
    rl_call_forward(call);
    rl_call_leave(call);
    rl_record_unlock();
    rl_record_close();
}
