/* Every call that is recorded: its name, its shape (see rl_shape_*) and its parameters.
 * rl-record-wrappers.c says what the parameters' words mean, and checks each row against mpi.h.
 *
 * CALL is one function. WIDE also makes the form for large counts, NAME_c; LARGE has only those. */

/* clang-format off */
CALL(Init,        init,     INTS, ARGV)
CALL(Init_thread, init,     INTS, ARGV, INT, INTS)
CALL(Finalize,    finalize, VOID)
CALL(Abort,       plain,    COMM, INT)

#define SEND_ARGS IN, COUNT, TYPE, DEST, TAG, COMM
#define SENDS(blocking, immediate) \
    WIDE(blocking,        message,    SEND_ARGS) \
    WIDE(immediate,       message,    SEND_ARGS, REQUEST) \
    WIDE(blocking##_init, persistent, SEND_ARGS, REQUEST)
SENDS(Send,  Isend)
SENDS(Bsend, Ibsend)
SENDS(Rsend, Irsend)
SENDS(Ssend, Issend)
WIDE(Recv,              message,    OUT, COUNT, TYPE, SOURCE, RECV_TAG, COMM, STATUS)
WIDE(Irecv,             message,    OUT, COUNT, TYPE, SOURCE, RECV_TAG, COMM, REQUEST)
WIDE(Recv_init,         persistent, OUT, COUNT, TYPE, SOURCE, RECV_TAG, COMM, REQUEST)
WIDE(Sendrecv,          message,    IN, COUNT, TYPE, DEST, TAG, OUT, COUNT, TYPE, SOURCE, RECV_TAG, COMM, STATUS)
WIDE(Isendrecv,         message,    IN, COUNT, TYPE, DEST, TAG, OUT, COUNT, TYPE, SOURCE, RECV_TAG, COMM, REQUEST)
WIDE(Sendrecv_replace,  message,    OUT, COUNT, TYPE, DEST, TAG, SOURCE, RECV_TAG, COMM, STATUS)
WIDE(Isendrecv_replace, message,    OUT, COUNT, TYPE, DEST, TAG, SOURCE, RECV_TAG, COMM, REQUEST)
CALL(Probe,             probe,      SOURCE, RECV_TAG, COMM, STATUS)
CALL(Iprobe,            probe,      SOURCE, RECV_TAG, COMM, FLAG, STATUS)
CALL(Mprobe,            probe,      SOURCE, RECV_TAG, COMM, MESSAGE, STATUS)
CALL(Improbe,           probe,      SOURCE, RECV_TAG, COMM, FLAG, MESSAGE, STATUS)
WIDE(Mrecv,             matched_receive, OUT, COUNT, TYPE, MESSAGE, STATUS)
WIDE(Imrecv,            matched_receive, OUT, COUNT, TYPE, MESSAGE, REQUEST)
LARGE(Psend_init,       persistent, IN, N_PARTS, COUNT, TYPE, DEST, TAG, COMM, INFO, REQUEST)
LARGE(Precv_init,       persistent, OUT, N_PARTS, COUNT, TYPE, SOURCE, RECV_TAG, COMM, INFO, REQUEST)
CALL(Parrived,          poll,       HANDLE, INT, FLAG)
WIDE(Buffer_detach,     plain,      OUT, COUNT_OUT)

CALL(Start,              start,        REQUEST)
CALL(Startall,           start,        N_REQUESTS, REQUEST)
CALL(Wait,               complete,     REQUEST, STATUS)
CALL(Waitall,            complete,     N_REQUESTS, REQUEST, STATUS)
CALL(Waitany,            complete,     N_REQUESTS, REQUEST, INDICES, STATUS)
CALL(Waitsome,           complete,     N_REQUESTS, REQUEST, N_DONE, INDICES, STATUS)
CALL(Test,               complete,     REQUEST, FLAG, STATUS)
CALL(Testall,            complete,     N_REQUESTS, REQUEST, FLAG, STATUS)
CALL(Testany,            complete,     N_REQUESTS, REQUEST, INDICES, FLAG, STATUS)
CALL(Testsome,           complete,     N_REQUESTS, REQUEST, N_DONE, INDICES, STATUS)
CALL(Request_get_status, poll,         HANDLE, FLAG, STATUS)
CALL(Cancel,             cancel,       REQUEST)
CALL(Request_free,       free_request, REQUEST)

#define COLLECTIVES(ROW, blocking, immediate, ...) \
    ROW(blocking,        collective, __VA_ARGS__) \
    ROW(immediate,       collective, __VA_ARGS__, REQUEST) \
    ROW(blocking##_init, together,   __VA_ARGS__, INFO, REQUEST)
COLLECTIVES(CALL, Barrier,    Ibarrier,    COMM)
COLLECTIVES(WIDE, Bcast,      Ibcast,      OUT, COUNT, TYPE, ROOT, COMM)
COLLECTIVES(WIDE, Gather,     Igather,     IN, COUNT, TYPE, OUT, COUNT, TYPE, ROOT, COMM)
COLLECTIVES(WIDE, Gatherv,    Igatherv,    IN, COUNT, TYPE, OUT, COUNTS, SHIFTS, TYPE, ROOT, COMM)
COLLECTIVES(WIDE, Scatter,    Iscatter,    IN, COUNT, TYPE, OUT, COUNT, TYPE, ROOT, COMM)
COLLECTIVES(WIDE, Scatterv,   Iscatterv,   IN, COUNTS, SHIFTS, TYPE, OUT, COUNT, TYPE, ROOT, COMM)
COLLECTIVES(WIDE, Allgather,  Iallgather,  IN, COUNT, TYPE, OUT, COUNT, TYPE, COMM)
COLLECTIVES(WIDE, Allgatherv, Iallgatherv, IN, COUNT, TYPE, OUT, COUNTS, SHIFTS, TYPE, COMM)
COLLECTIVES(WIDE, Alltoall,   Ialltoall,   IN, COUNT, TYPE, OUT, COUNT, TYPE, COMM)
COLLECTIVES(WIDE, Alltoallv,  Ialltoallv,  IN, COUNTS, SHIFTS, TYPE, OUT, COUNTS, SHIFTS, TYPE, COMM)
COLLECTIVES(WIDE, Alltoallw,  Ialltoallw,  IN, COUNTS, SHIFTS, TYPES, OUT, COUNTS, SHIFTS, TYPES, COMM)
COLLECTIVES(WIDE, Reduce,     Ireduce,     IN, OUT, COUNT, TYPE, OP, ROOT, COMM)
COLLECTIVES(WIDE, Allreduce,  Iallreduce,  IN, OUT, COUNT, TYPE, OP, COMM)
COLLECTIVES(WIDE, Scan,       Iscan,       IN, OUT, COUNT, TYPE, OP, COMM)
COLLECTIVES(WIDE, Exscan,     Iexscan,     IN, OUT, COUNT, TYPE, OP, COMM)
COLLECTIVES(WIDE, Reduce_scatter,       Ireduce_scatter,       IN, OUT, COUNTS, TYPE, OP, COMM)
COLLECTIVES(WIDE, Reduce_scatter_block, Ireduce_scatter_block, IN, OUT, COUNT, TYPE, OP, COMM)
COLLECTIVES(WIDE, Neighbor_allgather,   Ineighbor_allgather,   IN, COUNT, TYPE, OUT, COUNT, TYPE, COMM)
COLLECTIVES(WIDE, Neighbor_allgatherv,  Ineighbor_allgatherv,  IN, COUNT, TYPE, OUT, COUNTS, SHIFTS, TYPE, COMM)
COLLECTIVES(WIDE, Neighbor_alltoall,    Ineighbor_alltoall,    IN, COUNT, TYPE, OUT, COUNT, TYPE, COMM)
COLLECTIVES(WIDE, Neighbor_alltoallv,   Ineighbor_alltoallv,   IN, COUNTS, SHIFTS, TYPE, OUT, COUNTS, SHIFTS, TYPE, COMM)
COLLECTIVES(WIDE, Neighbor_alltoallw,   Ineighbor_alltoallw,   IN, COUNTS, AINTS, TYPES, OUT, COUNTS, AINTS, TYPES, COMM)

CALL(Comm_dup,            copy_comm, COMM, COMM_OUT)
CALL(Comm_dup_with_info,  copy_comm, COMM, INFO, COMM_OUT)
CALL(Comm_idup,           copy_comm, COMM, COMM_OUT, REQUEST)
CALL(Comm_idup_with_info, copy_comm, COMM, INFO, COMM_OUT, REQUEST)
CALL(Comm_create,         together,  COMM, GROUP, COMM_OUT)
CALL(Comm_split,          together,  COMM, INT, INT, COMM_OUT)
CALL(Comm_split_type,     together,  COMM, INT, INT, INFO, COMM_OUT)
CALL(Intercomm_merge,     together,  COMM, INT, COMM_OUT)
CALL(Cart_create,         together,  COMM, INT, INTS_IN, INTS_IN, INT, COMM_OUT)
CALL(Cart_sub,            together,  COMM, INTS_IN, COMM_OUT)
CALL(Graph_create,        together,  COMM, INT, INTS_IN, INTS_IN, INT, COMM_OUT)
CALL(Dist_graph_create,   together,  COMM, INT, INTS_IN, INTS_IN, INTS_IN, INTS_IN, INFO, INT, COMM_OUT)
CALL(Dist_graph_create_adjacent,   together,  COMM, INT, INTS_IN, INTS_IN, INT, INTS_IN, INTS_IN, INFO, INT, COMM_OUT)
CALL(Comm_spawn,                   together,  TEXT, TEXTS, INT, INFO, INT, COMM, COMM_OUT, INTS)
CALL(Comm_accept,                  together,  TEXT, INFO, INT, COMM, COMM_OUT)
CALL(Comm_connect,                 together,  TEXT, INFO, INT, COMM, COMM_OUT)
CALL(Comm_create_group,            make_comm, COMM, GROUP, TAG, COMM_OUT)
CALL(Comm_create_from_group,       make_comm, GROUP, TEXT, INFO, HANDLER, COMM_OUT)
CALL(Intercomm_create,             make_comm, COMM, INT, COMM, INT, INT, COMM_OUT)
CALL(Intercomm_create_from_groups, make_comm, GROUP, INT, GROUP, INT, TEXT, INFO, HANDLER, COMM_OUT)
CALL(Comm_free,                    free_comm, COMM_OUT)
CALL(Comm_disconnect,              free_comm, COMM_OUT)

CALL(File_open,        together, COMM, TEXT, INT, INFO, FILE_OUT)
CALL(File_close,       plain,    FILE_OUT)
CALL(File_delete,      plain,    TEXT, INFO)
CALL(File_set_size,    plain,    FILE, OFFSET)
CALL(File_preallocate, plain,    FILE, OFFSET)
CALL(File_set_view,    plain,    FILE, OFFSET, TYPE, TYPE, TEXT, INFO)
CALL(File_seek,        plain,    FILE, OFFSET, INT)
CALL(File_seek_shared, plain,    FILE, OFFSET, INT)
CALL(File_sync,        plain,    FILE)
#define FILE_ACCESSES(verb, BUFFER) \
    WIDE(File_##verb,                 plain, FILE, BUFFER, COUNT, TYPE, STATUS) \
    WIDE(File_##verb##_all,           plain, FILE, BUFFER, COUNT, TYPE, STATUS) \
    WIDE(File_##verb##_shared,        plain, FILE, BUFFER, COUNT, TYPE, STATUS) \
    WIDE(File_##verb##_ordered,       plain, FILE, BUFFER, COUNT, TYPE, STATUS) \
    WIDE(File_##verb##_at,            plain, FILE, OFFSET, BUFFER, COUNT, TYPE, STATUS) \
    WIDE(File_##verb##_at_all,        plain, FILE, OFFSET, BUFFER, COUNT, TYPE, STATUS) \
    WIDE(File_i##verb,                plain, FILE, BUFFER, COUNT, TYPE, REQUEST) \
    WIDE(File_i##verb##_all,          plain, FILE, BUFFER, COUNT, TYPE, REQUEST) \
    WIDE(File_i##verb##_shared,       plain, FILE, BUFFER, COUNT, TYPE, REQUEST) \
    WIDE(File_i##verb##_at,           plain, FILE, OFFSET, BUFFER, COUNT, TYPE, REQUEST) \
    WIDE(File_i##verb##_at_all,       plain, FILE, OFFSET, BUFFER, COUNT, TYPE, REQUEST) \
    WIDE(File_##verb##_all_begin,     plain, FILE, BUFFER, COUNT, TYPE) \
    WIDE(File_##verb##_ordered_begin, plain, FILE, BUFFER, COUNT, TYPE) \
    WIDE(File_##verb##_at_all_begin,  plain, FILE, OFFSET, BUFFER, COUNT, TYPE) \
    CALL(File_##verb##_all_end,       plain, FILE, BUFFER, STATUS) \
    CALL(File_##verb##_ordered_end,   plain, FILE, BUFFER, STATUS) \
    CALL(File_##verb##_at_all_end,    plain, FILE, BUFFER, STATUS)
FILE_ACCESSES(read,  OUT)
FILE_ACCESSES(write, IN)

WIDE(Win_create,          together, OUT, AINT, SHIFT, INFO, COMM, WIN_OUT)
WIDE(Win_allocate,        together, AINT, SHIFT, INFO, COMM, OUT, WIN_OUT)
WIDE(Win_allocate_shared, together, AINT, SHIFT, INFO, COMM, OUT, WIN_OUT)
CALL(Win_create_dynamic,  together, INFO, COMM, WIN_OUT)
CALL(Win_free,            plain,    WIN_OUT)
CALL(Win_fence,           plain,    INT, WIN)
CALL(Win_start,           plain,    GROUP, INT, WIN)
CALL(Win_complete,        plain,    WIN)
CALL(Win_post,            plain,    GROUP, INT, WIN)
CALL(Win_wait,            plain,    WIN)
CALL(Win_test,            poll,     WIN, FLAG)
CALL(Win_sync,            poll,     WIN)
CALL(Win_lock,            plain,    INT, INT, INT, WIN)
CALL(Win_unlock,          plain,    INT, WIN)
CALL(Win_lock_all,        plain,    INT, WIN)
CALL(Win_unlock_all,      plain,    WIN)
CALL(Win_flush,           plain,    INT, WIN)
CALL(Win_flush_all,       plain,    WIN)
CALL(Win_flush_local,     plain,    INT, WIN)
CALL(Win_flush_local_all, plain,    WIN)
#define TARGET_ARGS INT, AINT, COUNT, TYPE
WIDE(Put,                 plain,    IN, COUNT, TYPE, TARGET_ARGS, WIN)
WIDE(Rput,                plain,    IN, COUNT, TYPE, TARGET_ARGS, WIN, REQUEST)
WIDE(Get,                 plain,    OUT, COUNT, TYPE, TARGET_ARGS, WIN)
WIDE(Rget,                plain,    OUT, COUNT, TYPE, TARGET_ARGS, WIN, REQUEST)
WIDE(Accumulate,          plain,    IN, COUNT, TYPE, TARGET_ARGS, OP, WIN)
WIDE(Raccumulate,         plain,    IN, COUNT, TYPE, TARGET_ARGS, OP, WIN, REQUEST)
WIDE(Get_accumulate,      plain,    IN, COUNT, TYPE, OUT, COUNT, TYPE, TARGET_ARGS, OP, WIN)
WIDE(Rget_accumulate,     plain,    IN, COUNT, TYPE, OUT, COUNT, TYPE, TARGET_ARGS, OP, WIN, REQUEST)
CALL(Fetch_and_op,        plain,    IN, OUT, TYPE, INT, AINT, OP, WIN)
CALL(Compare_and_swap,    plain,    IN, IN, OUT, TYPE, INT, AINT, WIN)
/* clang-format on */
