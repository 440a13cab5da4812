#include "analysis/rl-collectives.h"

#include "base/rl-column.h"

typedef struct {
    RlArrival last, root;
    uint32_t n_entered;
    uint16_t traits; /* 0 once two members differ in them. */
} Operation;

typedef struct {
    RlColumn operations;
    RlColumn ranks;   /* int32_t, ascending. */
    uint32_t n_calls; /* Of the last of them, so far. */
} Comm;

/* A call, and its place among the operations. */
typedef struct {
    Comm *comm;
    uint32_t call, number;
} Meeting;

/* The same while its rank's calls are put in order. */
typedef struct {
    RlArrival own;
    Comm *comm;
    int32_t root;
} Entry;

struct RlMeetings {
    GHashTable *comms;
    RlColumn *by_lane; /* Meeting, by call. In the end, only the all-to-all ones are left. */
    size_t n_lanes;
};

static void free_comm(gpointer data) {
    Comm *comm = data;
    rl_column_clear(&comm->operations);
    rl_column_clear(&comm->ranks);
    g_free(comm);
}

static Comm *get_comm(RlMeetings *meetings, int32_t number) {
    Comm *comm = g_hash_table_lookup(meetings->comms, GINT_TO_POINTER(number));
    if (!comm)
        g_hash_table_insert(meetings->comms, GINT_TO_POINTER(number), comm = g_new0(Comm, 1));
    return comm;
}

/* A format that names no communicator at all is taken to mean the world. */
static void list_lane(RlMeetings *meetings, const RlCalls *calls, uint32_t number,
                      gboolean has_comms, RlColumn *entries, RlPartnerCounts *counts) {
    const RlLane *lane = &calls->run->lanes[number];
    size_t at = 0;
    for (uint32_t i = 0; i < calls->counts[number]; i++) {
        RlCall *call = &calls->by_lane[number][i];
        if (!(call->traits & RL_CALL_COLLECTIVE))
            continue;
        while (at < lane->n_collectives && lane->collectives[at].edge < call->edge)
            at++;
        const gboolean is_known =
            at < lane->n_collectives && lane->collectives[at].edge == call->edge;
        const RlCollective facts = is_known ? lane->collectives[at] : (RlCollective){.root = -1};
        if (call->traits & RL_CALL_IMMEDIATE)
            counts->n_immediate++;
        else if (call->traits & RL_CALL_AMONG_SOME)
            counts->n_among_some++;
        else if (has_comms && !is_known)
            counts->n_unmatched++;
        else
            *RL_COLUMN_PUSH(entries, Entry) =
                (Entry){{call->begin_ns, number, i}, get_comm(meetings, facts.comm), facts.root};
    }
}

static gint compare_entries(gconstpointer a, gconstpointer b) {
    const RlArrival *x = &((const Entry *)a)->own, *y = &((const Entry *)b)->own;
    return x->time_ns != y->time_ns ? RL_COMPARE(x->time_ns, y->time_ns)
           : x->lane != y->lane     ? RL_COMPARE(x->lane, y->lane)
                                    : RL_COMPARE(x->call, y->call);
}

static void enter(RlMeetings *meetings, const Entry *entry, const RlCalls *calls, int32_t rank) {
    const uint16_t traits = calls->by_lane[entry->own.lane][entry->own.call].traits;
    Comm *comm = entry->comm;
    if (comm->ranks.length == 0 || ((int32_t *)comm->ranks.data)[comm->ranks.length - 1] != rank) {
        *RL_COLUMN_PUSH(&comm->ranks, int32_t) = rank;
        comm->n_calls = 0;
    }
    const uint32_t number = comm->n_calls++;
    *RL_COLUMN_PUSH(&meetings->by_lane[entry->own.lane], Meeting) =
        (Meeting){comm, entry->own.call, number};
    if (number == comm->operations.length)
        *RL_COLUMN_PUSH(&comm->operations, Operation) =
            (Operation){.last.time_ns = INT64_MIN, .root.lane = RL_NO_LANE, .traits = traits};
    Operation *operation = (Operation *)comm->operations.data + number;
    operation->n_entered++;
    if (operation->traits != traits)
        operation->traits = 0;
    if (entry->own.time_ns > operation->last.time_ns)
        operation->last = entry->own;
    if (entry->root == rank)
        operation->root = entry->own;
}

static const Operation *get_operation(const Meeting *meeting) {
    return (const Operation *)meeting->comm->operations.data + meeting->number;
}

/* Returns whether all members are level afterwards. */
static gboolean leave(const Meeting *meeting, uint32_t lane, RlCall *call,
                      RlPartnerCounts *counts) {
    const Operation *operation = get_operation(meeting);
    if (!operation->traits || operation->n_entered < meeting->comm->ranks.length) {
        counts->n_unmatched++;
        return FALSE;
    }
    if (!(operation->traits & RL_CALL_ALL_TO_ALL) && operation->root.lane == RL_NO_LANE) {
        counts->n_rootless++;
        return FALSE;
    }
    counts->n_collective++;
    if (operation->traits & RL_CALL_ONE_TO_ALL)
        rl_call_await(call, RL_LATE_MEMBER, operation->root);
    else if ((operation->traits & RL_CALL_ALL_TO_ALL) || lane == operation->root.lane)
        rl_call_await(call, RL_LATE_MEMBER, operation->last);
    return (operation->traits & RL_CALL_ALL_TO_ALL) != 0;
}

static void leave_all(RlColumn *meetings, uint32_t lane, RlCall *calls, RlPartnerCounts *counts) {
    Meeting *all = meetings->data;
    size_t n_kept = 0;
    for (size_t i = 0; i < meetings->length; i++)
        if (leave(&all[i], lane, &calls[all[i].call], counts))
            all[n_kept++] = all[i];
    meetings->length = n_kept;
}

RlMeetings *rl_calls_match_collectives(RlCalls *calls, RlPartnerCounts *counts) {
    const RlRun *run = calls->run;
    RlMeetings *meetings = g_new(RlMeetings, 1);
    *meetings = (RlMeetings){g_hash_table_new_full(rl_pair_hash, NULL, NULL, free_comm),
                             g_new0(RlColumn, run->n_lanes), run->n_lanes};
    gboolean has_comms = FALSE;
    for (size_t i = 0; i < run->n_lanes; i++)
        has_comms |= run->lanes[i].n_collectives > 0;
    g_auto(RlColumn) entries = {0};
    for (uint32_t lane = 0; lane < run->n_lanes;) {
        /* A rank's threads take turns on a communicator. */
        const int32_t rank = run->lanes[lane].rank;
        entries.length = 0;
        for (; lane < run->n_lanes && run->lanes[lane].rank == rank; lane++)
            list_lane(meetings, calls, lane, has_comms, &entries, counts);
        if (entries.length > 0)
            rl_sort_nearly_sorted(entries.data, entries.length, sizeof(Entry), compare_entries);
        for (size_t i = 0; i < entries.length; i++)
            enter(meetings, (Entry *)entries.data + i, calls, rank);
    }
    for (uint32_t lane = 0; lane < run->n_lanes; lane++)
        leave_all(&meetings->by_lane[lane], lane, calls->by_lane[lane], counts);
    return meetings;
}

void rl_meetings_free(RlMeetings *meetings) {
    for (size_t i = 0; i < meetings->n_lanes; i++)
        rl_column_clear(&meetings->by_lane[i]);
    g_free(meetings->by_lane);
    g_hash_table_unref(meetings->comms);
    g_free(meetings);
}

static gint compare_ranks(gconstpointer a, gconstpointer b) {
    return RL_COMPARE(*(const int32_t *)a, *(const int32_t *)b);
}

int64_t rl_meetings_find_last(const RlMeetings *meetings, uint32_t lane, uint32_t call,
                              int32_t rank, size_t *n_before) {
    enum { MAX_LOOKED_AT = 32 };
    const Meeting *own = meetings->by_lane[lane].data;
    while (*n_before < meetings->by_lane[lane].length && own[*n_before].call < call)
        ++*n_before;
    const size_t n = *n_before;
    for (size_t i = n; i-- > 0;)
        if (n - i == MAX_LOOKED_AT ||
            bsearch(&rank, own[i].comm->ranks.data, own[i].comm->ranks.length, sizeof rank,
                    compare_ranks))
            return get_operation(&own[i])->last.time_ns;
    return INT64_MIN;
}
