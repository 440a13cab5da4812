/* The tables of one export as plain rows, which is how they leave the guard's child. Every field is
 * an int64_t, and a text is an offset into the file's texts. Values are as the file has them. */
#pragma once

#include "base/rl-job.h"
#include "formats/hdf5/rl-h5.h"

typedef enum {
    RL_NSIGHT_NVTX,        /* RlNsightNvtx */
    RL_NSIGHT_P2P,         /* RlNsightP2p */
    RL_NSIGHT_COLLECTIVES, /* RlNsightCollective */
    RL_NSIGHT_WAITS,       /* RlNsightWait */
    RL_NSIGHT_OTHER_MPI,   /* RlNsightCall */
    RL_NSIGHT_CUDA_CALLS,  /* RlNsightCall */
    RL_NSIGHT_OS_CALLS,    /* RlNsightCall */
    RL_NSIGHT_KERNELS,     /* RlNsightGpuWork */
    RL_NSIGHT_COPIES,      /* RlNsightCopy */
    RL_NSIGHT_N_EVENT_TABLES,
    RL_NSIGHT_STRINGS = RL_NSIGHT_N_EVENT_TABLES, /* RlNsightPair: id, text */
    RL_NSIGHT_EVENT_TYPES,                        /* RlNsightPair: id, text */
    RL_NSIGHT_THREAD_NAMES,                       /* RlNsightPair: global thread id, string id */
    RL_NSIGHT_RANKS,                              /* RlNsightPair: global thread id, rank */
    RL_NSIGHT_COMMS,                              /* RlNsightCommRow */
    RL_NSIGHT_SESSION,                            /* int64_t: its start since 1970 */
    RL_NSIGHT_UNDRAWN,  /* RlNsightPair: the text of another event table's name, its length */
    RL_NSIGHT_PROBLEMS, /* RlNsightPair: the texts of a table's name and of what is wrong */
    RL_NSIGHT_N_TABLES,
} RlNsightTable;

typedef struct {
    int64_t key, value;
} RlNsightPair;

/* How the row of every event table begins. */
typedef struct {
    int64_t start, end, global_id, name_id;
} RlNsightCall;

typedef struct {
    RlNsightCall call;
    int64_t type, color, text;
} RlNsightNvtx;

typedef struct {
    RlNsightCall call;
    int64_t comm, tag, remote, size, request;
} RlNsightP2p;

typedef struct {
    RlNsightCall call;
    int64_t comm, root, request;
} RlNsightCollective;

typedef struct {
    RlNsightCall call;
    int64_t request;
} RlNsightWait;

typedef struct {
    RlNsightCall call;
    int64_t device, stream;
} RlNsightGpuWork;

typedef struct {
    RlNsightGpuWork work; /* Its name_id is the kind of copy. */
    int64_t bytes;
} RlNsightCopy;

typedef struct {
    int64_t rank, time, handle, parent, local_rank, size, group_root, group_root_uid, uid;
} RlNsightCommRow;

typedef struct {
    GMappedFile *mapped;
    const int64_t *cells[RL_NSIGHT_N_TABLES];
    size_t n_columns[RL_NSIGHT_N_TABLES];
    size_t n_rows[RL_NSIGHT_N_TABLES];
    const char *texts;
    size_t n_text_bytes;
    gboolean is_cut; /* The file is. */
} RlNsightRows;

/* In the guard's child: fills the descriptor's file, and reports up to the given share. */
gboolean rl_nsight_rows_send(hid_t file, int fd, RlJob *job, double to, GError **error);

gboolean rl_nsight_rows_receive(RlNsightRows *rows, int fd, GError **error);
void rl_nsight_rows_clear(RlNsightRows *rows);

static inline gconstpointer rl_nsight_rows_get(const RlNsightRows *rows, RlNsightTable table,
                                               size_t index) {
    return rows->cells[table] + index * rows->n_columns[table];
}

static inline const char *rl_nsight_rows_get_text(const RlNsightRows *rows, int64_t text) {
    return (uint64_t)text < rows->n_text_bytes ? rows->texts + text : "";
}
