#include "record/rl-record-comms.h"

#include "record/rl-record-map.h"

static RlMap comms = RL_MAP_OF(RlComm);
static RlMap tables = RL_MAP_OF(int32_t *); /* By their hash; each is kept once, and for good. */
static RlMap n_made = RL_MAP_OF(uint64_t);  /* Of those without a parent, by members and tag. */
static RlComm none = {.id = UINT64_MAX - RL_COMM_BY_HAND};

typedef struct {
    int32_t *ranks;
    int32_t size;
    uint64_t hash;
} Group;

static Group ask_for_group(MPI_Comm handle, bool is_remote) {
    MPI_Group own, world;
    int size = 0;
    if ((is_remote ? RL_MPI(Comm_remote_group) : RL_MPI(Comm_group))(handle, &own) != MPI_SUCCESS)
        return (Group){0};
    RL_MPI(Comm_group)(MPI_COMM_WORLD, &world);
    RL_MPI(Group_size)(own, &size);
    int32_t *numbers = calloc((size_t)size, sizeof *numbers);
    Group group = {calloc((size_t)size, sizeof *numbers), 0, 0};
    if (numbers && group.ranks) {
        for (; group.size < size; group.size++)
            numbers[group.size] = group.size;
        RL_MPI(Group_translate_ranks)(own, size, numbers, world, group.ranks);
    }
    for (int32_t i = 0; i < group.size; i++) {
        if (group.ranks[i] < 0)
            group.ranks[i] = RL_PART_NOBODY;
        group.hash = rl_record_mix(group.hash, (uint32_t)group.ranks[i]);
    }
    free(numbers);
    RL_MPI(Group_free)(&own);
    RL_MPI(Group_free)(&world);
    return group;
}

/* Takes the group's ranks. */
static RlPeers keep_peers(Group group) {
    RlPeers peers = {NULL, group.size, group.size > 0 ? group.ranks[0] : 0,
                     group.size > 1 ? group.ranks[1] - group.ranks[0] : 0};
    int32_t n_even = 1;
    while (n_even < group.size && group.ranks[n_even] - group.ranks[n_even - 1] == peers.stride)
        n_even++;
    int32_t **kept = n_even < group.size ? rl_map_add(&tables, group.hash) : NULL;
    if (kept && !*kept)
        *kept = group.ranks;
    else
        free(group.ranks);
    peers.table = kept ? *kept : NULL;
    return kept || n_even >= group.size ? peers : none.peers;
}

static RlComm describe(MPI_Comm handle) {
    int is_inter = 0;
    rl_record_unlock();
    const bool is_valid = RL_MPI(Comm_test_inter)(handle, &is_inter) == MPI_SUCCESS;
    const Group local = is_valid ? ask_for_group(handle, false) : (Group){0};
    const Group remote = is_inter ? ask_for_group(handle, true) : (Group){0};
    rl_record_lock();
    if (is_inter)
        free(local.ranks);
    /* A sum, so that both sides of an intercommunicator get the same. */
    return (RlComm){.members = local.hash + remote.hash,
                    .peers = keep_peers(is_inter ? remote : local)};
}

static RlComm *add(MPI_Comm handle, RlComm comm, uint64_t id) {
    RlComm *place = comm.peers.size > 0 ? rl_map_add(&comms, (uint32_t)handle) : NULL;
    if (!place)
        return &none;
    *place = (RlComm){id, 0, comm.members, comm.peers};
    RL_RECORD_PUT(Comm, JOIN, 0, .comm = id);
    return place;
}

void rl_comms_start(int32_t rank, int32_t n_ranks) {
    rl_record_lock();
    add(MPI_COMM_WORLD, (RlComm){.peers = {NULL, n_ranks, 0, 1}}, 0);
    add(MPI_COMM_SELF, (RlComm){.peers = {NULL, 1, rank, 0}}, rl_record_mix(1, (uint32_t)rank));
    rl_record_unlock();
}

RlComm *rl_comms_find(MPI_Comm handle) {
    RlComm *found = rl_map_find(&comms, (uint32_t)handle);
    if (found || handle == MPI_COMM_NULL || handle == 0)
        return found ? found : &none;
    /* It was made inside another call. Its members are all there is to go by. */
    const RlComm comm = describe(handle);
    return add(handle, comm, rl_record_mix(comm.members, 0));
}

void rl_comms_add_child(MPI_Comm handle, RlComm parent, bool is_copy) {
    const RlComm comm = is_copy ? parent : describe(handle);
    add(handle, comm, rl_record_mix(rl_record_mix(parent.id, parent.n_collectives), comm.members));
}

void rl_comms_add_alone(MPI_Comm handle, int32_t tag) {
    const RlComm comm = describe(handle);
    const uint64_t seed = rl_record_mix(comm.members, (uint32_t)tag);
    uint64_t *n = rl_map_add(&n_made, seed);
    add(handle, comm, rl_record_mix(seed, n ? ++*n : 0));
}

void rl_comms_remove(MPI_Comm handle) {
    RlComm *found = rl_map_find(&comms, (uint32_t)handle);
    if (!found || handle == MPI_COMM_WORLD || handle == MPI_COMM_SELF)
        return;
    RL_RECORD_PUT(Comm, QUIT, 0, .comm = found->id);
    rl_map_remove(&comms, found);
}
