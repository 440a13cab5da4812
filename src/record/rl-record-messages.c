#include "record/rl-record-messages.h"

#include "record/rl-record-requests.h"

/* Without the lock. */
static int64_t measure_send(const RlCall *call) {
    if (!rl_call_has(call, RL_ROLE_DEST))
        return 0;
    int64_t count = call->function->has_large_counts
                        ? (int64_t)*rl_call_get_place(call, RL_ROLE_COUNT)
                        : rl_call_get_int(call, RL_ROLE_COUNT);
    if (rl_call_has(call, RL_ROLE_N_PARTS))
        count *= rl_call_get_int(call, RL_ROLE_N_PARTS);
    const MPI_Datatype type = rl_call_get_int(call, RL_ROLE_TYPE);
    MPI_Count size = 0;
    if (count > 0 && type != MPI_DATATYPE_NULL)
        RL_MPI(Type_size_x)(type, &size);
    return count * size;
}

static void describe(const RlCall *call, RlRequest *request, int64_t bytes) {
    const RlComm *comm = rl_comms_find(rl_call_get_int(call, RL_ROLE_COMM));
    *request = RL_REQUEST_NONE;
    request->comm = comm->id + (rl_call_has(call, RL_ROLE_N_PARTS) ? RL_COMM_PARTITIONED : 0);
    request->peers = comm->peers;
    request->bytes = bytes;
    if (rl_call_has(call, RL_ROLE_DEST)) {
        const int32_t dest = rl_peers_translate(&comm->peers, rl_call_get_int(call, RL_ROLE_DEST));
        request->dest = dest >= 0 ? dest : RL_PART_NOBODY;
        request->tag = rl_call_get_int(call, RL_ROLE_TAG);
    }
    if (rl_call_has(call, RL_ROLE_SOURCE)) {
        const int32_t tag = rl_call_get_int(call, RL_ROLE_RECV_TAG);
        request->source = rl_peers_translate(&comm->peers, rl_call_get_int(call, RL_ROLE_SOURCE));
        request->recv_tag = tag == MPI_ANY_TAG ? RL_PART_ANY : tag;
    }
}

/* NULL for a call without a status. */
static const MPI_Status *lend_status(const RlCall *call, MPI_Status *own) {
    if (rl_call_get_pointer(call, RL_ROLE_STATUS) == MPI_STATUS_IGNORE)
        *rl_call_get_place(call, RL_ROLE_STATUS) = (RlWord)own;
    return rl_call_get_pointer(call, RL_ROLE_STATUS);
}

/* For a request that is started. A message that was too long for its buffer still arrived. */
static void carry_out(RlCall *call, const RlRequest *request) {
    MPI_Status own;
    const MPI_Status *status = lend_status(call, &own);
    const MPI_Request *handle = rl_call_get_pointer(call, RL_ROLE_REQUEST);
    rl_call_forward(call);
    int error_class = MPI_SUCCESS;
    if (call->result != MPI_SUCCESS)
        RL_MPI(Error_class)(call->result, &error_class);
    rl_call_leave(call);
    if (error_class != MPI_SUCCESS && error_class != MPI_ERR_TRUNCATE)
        rl_request_undo(request);
    else if (handle)
        rl_requests_keep((uint32_t)*handle, request);
    else
        rl_request_complete(request, status, call->number);
    rl_record_unlock();
}

void rl_shape_message(RlCall *call) {
    const int64_t bytes = measure_send(call);
    RlRequest request;
    rl_call_enter(call);
    describe(call, &request, bytes);
    rl_request_start(&request, call->number);
    rl_record_unlock();
    carry_out(call, &request);
}

void rl_shape_persistent(RlCall *call) {
    rl_shape_plain(call);
    if (call->result != MPI_SUCCESS)
        return;
    const int64_t bytes = measure_send(call);
    RlRequest request;
    rl_record_lock();
    describe(call, &request, bytes);
    request.is_persistent = true;
    rl_requests_keep((uint32_t) * (MPI_Request *)rl_call_get_pointer(call, RL_ROLE_REQUEST),
                     &request);
    rl_record_unlock();
}

/* A matching probe takes its message out of the queue, so it is what posts the receive. */
void rl_shape_probe(RlCall *call) {
    const int *flag = rl_call_get_pointer(call, RL_ROLE_FLAG);
    const MPI_Message *message = rl_call_get_pointer(call, RL_ROLE_MESSAGE);
    const bool waits = !rl_call_has(call, RL_ROLE_FLAG);
    MPI_Status own = {0};
    const MPI_Status *status = lend_status(call, &own);
    RlRequest request;
    if (waits) {
        rl_call_enter(call);
        describe(call, &request, 0);
        rl_request_await(&request);
        rl_record_unlock();
    }
    rl_call_forward(call);
    const bool has_matched = call->result == MPI_SUCCESS && message && status && (!flag || *flag);
    if (waits) {
        rl_call_leave(call);
    } else {
        rl_record_lock();
        describe(call, &request, 0);
        if (rl_call_poll(call, has_matched) && call->result == MPI_SUCCESS && flag && !*flag)
            rl_request_await(&request);
    }
    if (has_matched) {
        request.source = rl_peers_translate(&request.peers, status->MPI_SOURCE);
        request.recv_tag = status->MPI_TAG;
        rl_request_start(&request, call->number);
        rl_requests_keep(RL_KEY_MESSAGE + (uint32_t)*message, &request);
    }
    rl_record_unlock();
}

void rl_shape_matched_receive(RlCall *call) {
    const MPI_Message *message = rl_call_get_pointer(call, RL_ROLE_MESSAGE);
    rl_call_enter(call);
    const RlRequest request = rl_requests_take(message ? RL_KEY_MESSAGE + (uint32_t)*message : 0);
    rl_request_await(&request);
    rl_record_unlock();
    carry_out(call, &request);
}
