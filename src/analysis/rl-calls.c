#include "analysis/rl-calls.h"

#include "base/rl-column.h"
#include "base/rl-parallel.h"

enum { EXCHANGES = RL_CALL_SENDS | RL_CALL_RECEIVES };

/* A non-blocking form is one of these with an "i" before it. */
static const struct {
    const char *name;
    guint traits;
} known_calls[] = {
    {"send", RL_CALL_SENDS},
    {"ssend", RL_CALL_SENDS},
    {"rsend", RL_CALL_SENDS},
    {"bsend", RL_CALL_SENDS | RL_CALL_IMMEDIATE},
    {"start", RL_CALL_SENDS | RL_CALL_IMMEDIATE},
    {"startall", RL_CALL_SENDS | RL_CALL_IMMEDIATE},
    {"sendrecv", EXCHANGES},
    {"sendrecv_replace", EXCHANGES},
    {"recv", RL_CALL_RECEIVES},
    {"mrecv", RL_CALL_RECEIVES},
    {"wait", RL_CALL_RECEIVES | RL_CALL_COMPLETES},
    {"waitall", RL_CALL_RECEIVES | RL_CALL_COMPLETES},
    {"waitany", RL_CALL_RECEIVES | RL_CALL_COMPLETES},
    {"waitsome", RL_CALL_RECEIVES | RL_CALL_COMPLETES},
    {"test", RL_CALL_RECEIVES | RL_CALL_POLLS},
    {"testall", RL_CALL_RECEIVES | RL_CALL_POLLS},
    {"testany", RL_CALL_RECEIVES | RL_CALL_POLLS},
    {"testsome", RL_CALL_RECEIVES | RL_CALL_POLLS},
    {"iprobe", RL_CALL_PROBES | RL_CALL_POLLS},
    {"improbe", RL_CALL_PROBES | RL_CALL_POLLS},
    {"probe", RL_CALL_PROBES},
    {"mprobe", RL_CALL_PROBES},
    {"allgather", RL_CALL_ALL_TO_ALL},
    {"allgatherv", RL_CALL_ALL_TO_ALL},
    {"allreduce", RL_CALL_ALL_TO_ALL},
    {"alltoall", RL_CALL_ALL_TO_ALL},
    {"alltoallv", RL_CALL_ALL_TO_ALL},
    {"alltoallw", RL_CALL_ALL_TO_ALL},
    {"barrier", RL_CALL_ALL_TO_ALL},
    {"cart_create", RL_CALL_ALL_TO_ALL},
    {"cart_sub", RL_CALL_ALL_TO_ALL},
    {"comm_create", RL_CALL_ALL_TO_ALL},
    {"comm_dup", RL_CALL_ALL_TO_ALL},
    {"comm_dup_with_info", RL_CALL_ALL_TO_ALL},
    {"comm_split", RL_CALL_ALL_TO_ALL},
    {"comm_split_type", RL_CALL_ALL_TO_ALL},
    {"dist_graph_create", RL_CALL_ALL_TO_ALL},
    {"dist_graph_create_adjacent", RL_CALL_ALL_TO_ALL},
    {"graph_create", RL_CALL_ALL_TO_ALL},
    {"reduce_scatter", RL_CALL_ALL_TO_ALL},
    {"reduce_scatter_block", RL_CALL_ALL_TO_ALL},
    {"bcast", RL_CALL_ONE_TO_ALL},
    {"scatter", RL_CALL_ONE_TO_ALL},
    {"scatterv", RL_CALL_ONE_TO_ALL},
    {"gather", RL_CALL_ALL_TO_ONE},
    {"gatherv", RL_CALL_ALL_TO_ONE},
    {"reduce", RL_CALL_ALL_TO_ONE},
    {"scan", RL_CALL_AMONG_SOME},
    {"exscan", RL_CALL_AMONG_SOME},
    {"neighbor_allgather", RL_CALL_AMONG_SOME},
    {"neighbor_allgatherv", RL_CALL_AMONG_SOME},
    {"neighbor_alltoall", RL_CALL_AMONG_SOME},
    {"neighbor_alltoallv", RL_CALL_AMONG_SOME},
    {"neighbor_alltoallw", RL_CALL_AMONG_SOME},
    {"finalize", RL_CALL_FINALIZES},
};

/* 0 for a state that does not communicate. */
static guint find_traits(const char *name) {
    /* As tracers spell a call: with brackets, for Fortran, or for large counts. */
    static const char *const suffixes[] = {"()", "_", "_", "_f08", "_c"};
    g_autofree char *call = rl_category_dup_call(name);
    if (!call)
        return 0;
    g_strchomp(call);
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++)
        if (g_str_has_suffix(call, suffixes[i]))
            call[strlen(call) - strlen(suffixes[i])] = '\0';
    for (size_t i = 0; i < G_N_ELEMENTS(known_calls); i++) {
        if (g_str_equal(call, known_calls[i].name))
            return known_calls[i].traits;
        if (*call == 'i' && g_str_equal(call + 1, known_calls[i].name))
            return known_calls[i].traits | RL_CALL_IMMEDIATE;
    }
    return 0;
}

typedef struct {
    RlCalls *calls;
    const uint16_t *traits; /* By the run's category. */
} Search;

static void find_on_lane(size_t index, gpointer data) {
    const Search *search = data;
    const RlLane *lane = &search->calls->run->lanes[index];
    const RlRange span = search->calls->run->span;
    int64_t free_ns = span.from_ns;
    RlColumn found = {0};
    for (size_t edge = 0; edge < lane->n_edges; edge++) {
        const uint32_t top = rl_lane_get_top(lane, edge);
        if (!rl_lane_is_begin(lane, edge) || top == 0 || !search->traits[lane->categories[top - 1]])
            continue;
        const uint32_t begin = (uint32_t)edge, row = lane->row[edge] & RL_MAX_ROWS;
        while (edge + 1 < lane->n_edges && lane->row[edge] != row)
            edge++;
        /* A stored run is mapped unchecked, and every walk relies on calls being in order. */
        if (lane->time_ns[begin] < free_ns || lane->time_ns[edge] < lane->time_ns[begin] ||
            lane->time_ns[edge] > span.to_ns)
            continue;
        free_ns = lane->time_ns[edge];
        *RL_COLUMN_PUSH(&found, RlCall) = (RlCall){
            .begin_ns = lane->time_ns[begin],
            .end_ns = lane->time_ns[edge],
            .partner.time_ns = RL_NO_PARTNER,
            .edge = begin,
            .traits = search->traits[lane->categories[top - 1]],
        };
    }
    search->calls->by_lane[index] = rl_column_steal(&found, sizeof(RlCall));
    search->calls->counts[index] = (uint32_t)found.length;
}

RlCalls rl_calls_find(const RlRun *run) {
    RlCalls calls = {run, g_new0(RlCall *, run->n_lanes), g_new0(uint32_t, run->n_lanes)};
    g_autofree uint16_t *traits = g_new(uint16_t, run->n_categories);
    for (size_t i = 0; i < run->n_categories; i++)
        traits[i] = (uint16_t)find_traits(run->categories[i].name);
    rl_parallel_for(run->n_lanes, find_on_lane, &(Search){&calls, traits});
    return calls;
}

void rl_calls_clear(RlCalls *calls) {
    for (size_t i = 0; i < calls->run->n_lanes; i++)
        g_free(calls->by_lane[i]);
    g_free(calls->by_lane);
    g_free(calls->counts);
}
