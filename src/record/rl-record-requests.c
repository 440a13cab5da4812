#include "record/rl-record-requests.h"

#include "record/rl-record-map.h"

enum { N_ON_STACK = 16, MAX_AWAITED = 8 };

static RlMap requests = RL_MAP_OF(RlRequest);
static uint64_t n_sends, n_posts, n_kept;
static atomic_bool has_cancelled; /* Until then, no status needs that question. */

void rl_request_start(RlRequest *request, uint32_t call) {
    request->is_active = true;
    request->is_cancel_asked = false;
    if (request->dest != RL_PART_NOBODY) {
        request->send_number = n_sends++;
        RL_RECORD_PUT(Message, SEND, call, .comm = request->comm, .peer = request->dest,
                      .tag = request->tag, .bytes = request->bytes);
    }
    if (request->source != RL_PART_NOBODY) {
        request->post_number = n_posts++;
        RL_RECORD_PUT(Message, POST, call, .comm = request->comm, .peer = request->source,
                      .tag = request->recv_tag);
    }
}

void rl_request_complete(const RlRequest *request, const MPI_Status *status, uint32_t call) {
    if (request->source == RL_PART_NOBODY)
        return;
    const int32_t source = request->source == RL_PART_ANY && status
                               ? rl_peers_translate(&request->peers, status->MPI_SOURCE)
                               : request->source;
    const int32_t tag =
        request->recv_tag == RL_PART_ANY && status ? status->MPI_TAG : request->recv_tag;
    if (source < 0 || tag < 0)
        RL_RECORD_PUT(Outcome, UNPOST, 0, .number = request->post_number);
    else
        RL_RECORD_PUT(Outcome, RECEIVE, call, .number = request->post_number, .peer = source,
                      .tag = tag);
}

void rl_request_undo(const RlRequest *request) {
    if (request->dest != RL_PART_NOBODY)
        RL_RECORD_PUT(Outcome, UNSEND, 0, .number = request->send_number);
    if (request->source != RL_PART_NOBODY)
        RL_RECORD_PUT(Outcome, UNPOST, 0, .number = request->post_number);
}

void rl_request_await(const RlRequest *request) {
    const bool receives = request->source != RL_PART_NOBODY;
    if (receives || request->dest != RL_PART_NOBODY || request->collective_number > 0)
        RL_RECORD_PUT(Await, AWAIT, 0, .comm = request->comm, .number = request->collective_number,
                      .peer = receives ? request->source : request->dest,
                      .tag = receives ? request->recv_tag : request->tag);
}

void rl_requests_keep(uint64_t key, const RlRequest *request) {
    RlRequest *place = rl_map_add(&requests, key);
    if (place) {
        *place = *request;
        place->serial = ++n_kept;
    }
}

RlRequest rl_requests_take(uint64_t key) {
    RlRequest *found = rl_map_find(&requests, key);
    const RlRequest request = found ? *found : RL_REQUEST_NONE;
    if (found)
        rl_map_remove(&requests, found);
    return request;
}

static int32_t count_requests(const RlCall *call) {
    if (!rl_call_get_pointer(call, RL_ROLE_REQUEST))
        return 0;
    return rl_call_has(call, RL_ROLE_N_REQUESTS) ? rl_call_get_int(call, RL_ROLE_N_REQUESTS) : 1;
}

void rl_shape_start(RlCall *call) {
    const MPI_Request *handles = rl_call_get_pointer(call, RL_ROLE_REQUEST);
    const int32_t n = count_requests(call);
    rl_call_enter(call);
    for (int32_t i = 0; i < n; i++) {
        RlRequest *request = rl_map_find(&requests, (uint32_t)handles[i]);
        if (request && !request->is_active)
            rl_request_start(request, call->number);
    }
    rl_record_unlock();
    rl_call_forward(call);
    rl_call_leave(call);
    rl_record_unlock();
}

void rl_shape_cancel(RlCall *call) {
    const MPI_Request *handle = rl_call_get_pointer(call, RL_ROLE_REQUEST);
    has_cancelled = true;
    rl_record_lock();
    RlRequest *request = handle ? rl_map_find(&requests, (uint32_t)*handle) : NULL;
    if (request)
        request->is_cancel_asked = true;
    rl_record_unlock();
    rl_shape_plain(call);
}

/* A receive that is freed still takes a message, at a time that nobody learns. */
void rl_shape_free_request(RlCall *call) {
    const MPI_Request *handle = rl_call_get_pointer(call, RL_ROLE_REQUEST);
    rl_record_lock();
    RlRequest request = rl_requests_take(handle ? (uint32_t)*handle : 0);
    request.dest = RL_PART_NOBODY;
    if (request.is_active && request.is_cancel_asked)
        rl_request_undo(&request);
    else if (request.is_active)
        rl_request_complete(&request, NULL, 0);
    rl_record_unlock();
    rl_shape_plain(call);
}

/* A copy from before the call, since another thread may get the same handle as soon as it is free.
 */
typedef struct {
    RlRequest request;
    MPI_Request handle;
    const MPI_Status *status;
    int is_done, is_cancelled;
} Watched;

static void watch(Watched *watched, const MPI_Request *handles, int32_t n) {
    for (int32_t i = 0; i < n; i++) {
        const RlRequest *found = rl_map_find(&requests, (uint32_t)handles[i]);
        watched[i].handle = handles[i];
        watched[i].is_done = watched[i].is_cancelled = false;
        if (found) {
            watched[i].request = *found;
        } else {
            watched[i].request.serial = 0;
            watched[i].request.is_active = false;
        }
    }
}

/* Receives first: a send is seldom what holds a program up. */
static void await(const Watched *watched, int32_t n) {
    int32_t n_awaited = 0;
    for (int receives = 1; receives >= 0; receives--)
        for (int32_t i = 0; i < n && n_awaited < MAX_AWAITED; i++)
            if (watched[i].request.is_active &&
                (watched[i].request.source != RL_PART_NOBODY) == receives) {
                rl_request_await(&watched[i].request);
                n_awaited++;
            }
}

/* Returns whether the call completed anything. After an error, a request that is now null did. */
static bool find_done(const RlCall *call, Watched *watched, int32_t n, const MPI_Status *statuses) {
    const MPI_Request *handles = rl_call_get_pointer(call, RL_ROLE_REQUEST);
    const int *flag = rl_call_get_pointer(call, RL_ROLE_FLAG);
    const int *indices = rl_call_get_pointer(call, RL_ROLE_INDICES);
    const int *n_done = rl_call_get_pointer(call, RL_ROLE_N_DONE);
    const bool is_ok = call->result == MPI_SUCCESS;
    const int32_t n_listed = flag && !*flag ? 0 : n_done ? *n_done : indices ? 1 : n;
    bool has_any = false;
    for (int32_t k = 0; k < n_listed && k < n; k++) {
        const int32_t i = indices ? indices[k] : k;
        if (i < 0 || i >= n || watched[i].handle == MPI_REQUEST_NULL)
            continue;
        Watched *one = &watched[i];
        one->is_done = handles[i] == MPI_REQUEST_NULL || (is_ok && one->request.is_active);
        one->status = statuses ? &statuses[k] : NULL;
        if (one->is_done && one->request.is_active && has_cancelled && statuses)
            RL_MPI(Test_cancelled)(one->status, &one->is_cancelled);
        has_any |= one->is_done != 0;
    }
    return has_any;
}

static void settle(const Watched *one, uint32_t call) {
    if (!one->is_done || one->request.serial == 0)
        return;
    if (one->is_cancelled)
        rl_request_undo(&one->request);
    else if (one->request.is_active)
        rl_request_complete(&one->request, one->status, call);
    RlRequest *kept = rl_map_find(&requests, (uint32_t)one->handle);
    if (kept && kept->serial == one->request.serial && kept->is_persistent)
        kept->is_active = false;
    else if (kept && kept->serial == one->request.serial)
        rl_map_remove(&requests, kept);
}

static void complete(RlCall *call, Watched *watched, MPI_Status *own_statuses, int32_t n) {
    const bool waits = call->function->name[strlen("MPI_")] == 'W';
    if (waits)
        rl_call_enter(call);
    else
        rl_record_lock();
    watch(watched, rl_call_get_pointer(call, RL_ROLE_REQUEST), n);
    if (waits)
        await(watched, n);
    rl_record_unlock();

    RlWord *statuses = rl_call_get_place(call, RL_ROLE_STATUS);
    if ((MPI_Status *)*statuses == MPI_STATUS_IGNORE)
        *statuses = (RlWord)own_statuses;
    rl_call_forward(call);
    const bool has_succeeded = find_done(call, watched, n, (const MPI_Status *)*statuses);

    if (waits) {
        rl_call_leave(call);
    } else {
        rl_record_lock();
        if (rl_call_poll(call, has_succeeded) && !has_succeeded)
            await(watched, n);
    }
    for (int32_t i = 0; has_succeeded && i < n; i++)
        settle(&watched[i], call->number);
    rl_record_unlock();
}

/* Every wait and test. In MPICH, MPI_STATUSES_IGNORE equals MPI_STATUS_IGNORE. */
void rl_shape_complete(RlCall *call) {
    const int32_t n = count_requests(call);
    if (n <= N_ON_STACK) {
        Watched watched[N_ON_STACK];
        MPI_Status statuses[N_ON_STACK];
        complete(call, watched, statuses, n);
        return;
    }
    Watched *watched = malloc((size_t)n * (sizeof *watched + sizeof(MPI_Status)));
    if (watched)
        complete(call, watched, (MPI_Status *)(watched + n), n);
    else
        rl_shape_plain(call);
    free(watched);
}
