/* Gives each communicator a name that all its members arrive at without a message, and turns its
 * ranks into world ranks. */
#pragma once

#include "record/rl-record-file.h"
#include "record/rl-record-mpi.h"

/* Added to a communicator's name, for messages that never match its ordinary ones. */
enum { RL_COMM_PARTITIONED = 1, RL_COMM_BY_HAND = 2 };

/* The world ranks of a group. It stays valid after the communicator is freed. */
typedef struct {
    const int32_t *table; /* NULL if they are evenly spaced, as they mostly are. */
    int32_t size, first, stride;
} RlPeers;

typedef struct {
    uint64_t id;
    uint64_t n_collectives;
    uint64_t members; /* A hash. */
    RlPeers peers;    /* The remote group, if there is one. */
} RlComm;

/* RL_PART_NOBODY for MPI_PROC_NULL and for a process of another job. */
static inline int32_t rl_peers_translate(const RlPeers *peers, int32_t rank) {
    if (rank < 0 || rank >= peers->size)
        return rank == MPI_ANY_SOURCE ? RL_PART_ANY : RL_PART_NOBODY;
    return peers->table ? peers->table[rank] : peers->first + rank * peers->stride;
}

void rl_comms_start(int32_t rank, int32_t n_ranks);

/* The rest need the lock, and may let go of it for a while. The result is lent for as long as the
 * lock is held. For what is no communicator, it has no peers. */
RlComm *rl_comms_find(MPI_Comm handle);

/* For one that all members of the parent made together. A copy is not asked about, since it may not
 * be ready for use. */
void rl_comms_add_child(MPI_Comm handle, RlComm parent, bool is_copy);

/* For one that only its own members made. */
void rl_comms_add_alone(MPI_Comm handle, int32_t tag);
void rl_comms_remove(MPI_Comm handle);
