#include "record/rl-record-collectives.h"

#include "record/rl-record-requests.h"

typedef enum { OPERATION, COPY, OTHER } Purpose;

static int32_t find_root(const RlCall *call, const RlComm *comm) {
    if (!rl_call_has(call, RL_ROLE_ROOT))
        return -1;
    const int32_t root = rl_call_get_int(call, RL_ROLE_ROOT);
    return root == MPI_ROOT ? rl_recorder.header->rank : rl_peers_translate(&comm->peers, root);
}

static RlComm enter_comm(const RlCall *call, MPI_Comm handle, Purpose purpose) {
    RlComm *comm = rl_comms_find(handle);
    comm->n_collectives++;
    RL_RECORD_PUT(Comm, COLLECTIVE, call->number, .comm = comm->id, .root = find_root(call, comm),
                  .is_operation = purpose == OPERATION);
    return *comm;
}

void rl_collectives_enter_world(const RlCall *call) { enter_comm(call, MPI_COMM_WORLD, OTHER); }

static MPI_Comm get_made(const RlCall *call) {
    const MPI_Comm *made = rl_call_get_pointer(call, RL_ROLE_COMM_OUT);
    return made && call->result == MPI_SUCCESS ? *made : MPI_COMM_NULL;
}

static void run_together(RlCall *call, Purpose purpose) {
    rl_call_enter(call);
    const RlComm comm = enter_comm(call, rl_call_get_int(call, RL_ROLE_COMM), purpose);
    rl_record_unlock();
    rl_call_forward(call);
    rl_call_leave(call);
    if (get_made(call) != MPI_COMM_NULL)
        rl_comms_add_child(get_made(call), comm, purpose == COPY);
    const MPI_Request *handle = rl_call_get_pointer(call, RL_ROLE_REQUEST);
    if (handle && call->result == MPI_SUCCESS) {
        RlRequest request = RL_REQUEST_NONE;
        request.comm = comm.id;
        /* A persistent collective is only set up here, and its starts have no place in the order.
         */
        request.is_persistent = strstr(call->function->name, "_init") != NULL;
        request.is_active = !request.is_persistent;
        request.collective_number = request.is_persistent ? 0 : comm.n_collectives;
        rl_requests_keep((uint32_t)*handle, &request);
    }
    rl_record_unlock();
}

void rl_shape_collective(RlCall *call) { run_together(call, OPERATION); }

void rl_shape_together(RlCall *call) { run_together(call, OTHER); }

void rl_shape_copy_comm(RlCall *call) { run_together(call, COPY); }

void rl_shape_make_comm(RlCall *call) {
    rl_shape_plain(call);
    rl_record_lock();
    if (get_made(call) != MPI_COMM_NULL)
        rl_comms_add_alone(get_made(call),
                           rl_call_has(call, RL_ROLE_TAG) ? rl_call_get_int(call, RL_ROLE_TAG) : 0);
    rl_record_unlock();
}

void rl_shape_free_comm(RlCall *call) {
    const MPI_Comm *handle = rl_call_get_pointer(call, RL_ROLE_COMM_OUT);
    rl_record_lock();
    if (handle)
        rl_comms_remove(*handle);
    rl_record_unlock();
    rl_shape_plain(call);
}
