#include "analysis/rl-collectives.h"

#include "base/rl-column.h"

typedef struct {
    int64_t last_ns, root_ns; /* When the last member and the root entered. */
    uint32_t last_lane, root_lane;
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
    int64_t begin_ns;
    RlCall *call;
    Comm *comm;
    uint32_t lane, number;
    int32_t root;
} Entry;

typedef struct {
    int64_t edge; /* First and wide, for rl_times_before(). */
    int64_t time_ns;
    const Comm *comm;
} Meeting;

struct RlMeetings {
    GHashTable *comms;
    RlColumn *by_lane; /* Meeting, by edge. */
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
            *RL_COLUMN_PUSH(entries, Entry) = (Entry){
                call->begin_ns, call, get_comm(meetings, facts.comm), number, 0, facts.root};
    }
}

static gint compare_entries(gconstpointer a, gconstpointer b) {
    const Entry *x = a, *y = b;
    return x->begin_ns != y->begin_ns ? RL_COMPARE(x->begin_ns, y->begin_ns)
           : x->lane != y->lane       ? RL_COMPARE(x->lane, y->lane)
                                      : RL_COMPARE(x->call->edge, y->call->edge);
}

static void enter(Entry *entry, int32_t rank) {
    Comm *comm = entry->comm;
    if (comm->ranks.length == 0 || ((int32_t *)comm->ranks.data)[comm->ranks.length - 1] != rank) {
        *RL_COLUMN_PUSH(&comm->ranks, int32_t) = rank;
        comm->n_calls = 0;
    }
    entry->number = comm->n_calls++;
    if (entry->number == comm->operations.length)
        *RL_COLUMN_PUSH(&comm->operations, Operation) = (Operation){
            .last_ns = INT64_MIN, .root_lane = RL_NO_LANE, .traits = entry->call->traits};
    Operation *operation = (Operation *)comm->operations.data + entry->number;
    operation->n_entered++;
    if (operation->traits != entry->call->traits)
        operation->traits = 0;
    if (entry->begin_ns > operation->last_ns) {
        operation->last_ns = entry->begin_ns;
        operation->last_lane = entry->lane;
    }
    if (entry->root == rank) {
        operation->root_ns = entry->begin_ns;
        operation->root_lane = entry->lane;
    }
}

static void leave(RlMeetings *meetings, const Entry *entry, RlPartnerCounts *counts) {
    const Operation *operation = (Operation *)entry->comm->operations.data + entry->number;
    if (!operation->traits || operation->n_entered < entry->comm->ranks.length) {
        counts->n_unmatched++;
        return;
    }
    if (!(operation->traits & RL_CALL_ALL_TO_ALL) && operation->root_lane == RL_NO_LANE) {
        counts->n_rootless++;
        return;
    }
    counts->n_collective++;
    if (operation->traits & RL_CALL_ONE_TO_ALL)
        rl_call_await(entry->call, RL_LATE_MEMBER, operation->root_lane, operation->root_ns);
    else if ((operation->traits & RL_CALL_ALL_TO_ALL) || entry->lane == operation->root_lane)
        rl_call_await(entry->call, RL_LATE_MEMBER, operation->last_lane, operation->last_ns);
    if (operation->traits & RL_CALL_ALL_TO_ALL)
        *RL_COLUMN_PUSH(&meetings->by_lane[entry->lane], Meeting) =
            (Meeting){entry->call->edge, operation->last_ns, entry->comm};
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
        const size_t first = entries.length;
        for (; lane < run->n_lanes && run->lanes[lane].rank == rank; lane++)
            list_lane(meetings, calls, lane, has_comms, &entries, counts);
        if (entries.length > first)
            rl_sort_nearly_sorted((Entry *)entries.data + first, entries.length - first,
                                  sizeof(Entry), compare_entries);
        for (size_t i = first; i < entries.length; i++)
            enter((Entry *)entries.data + i, rank);
    }
    for (size_t i = 0; i < entries.length; i++)
        leave(meetings, (Entry *)entries.data + i, counts);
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

int64_t rl_meetings_find_last(const RlMeetings *meetings, uint32_t lane, uint32_t edge,
                              int32_t rank) {
    enum { MAX_LOOKED_AT = 32 };
    const Meeting *own = meetings->by_lane[lane].data;
    const size_t n = rl_times_before(own, meetings->by_lane[lane].length, sizeof *own, edge);
    for (size_t i = n; i-- > 0;)
        if (n - i == MAX_LOOKED_AT ||
            bsearch(&rank, own[i].comm->ranks.data, own[i].comm->ranks.length, sizeof rank,
                    compare_ranks))
            return own[i].time_ns;
    return INT64_MIN;
}
