#include "model/rl-category.h"

#include <glib/gi18n.h>
#include <string.h>

/* The first prefix that fits decides. A non-blocking form fits with its leading "i" dropped. */
static const struct {
    const char *prefix;
    RlFamily family;
} calls[] = {
    {"send_init", RL_FAMILY_BOOKKEEPING},
    {"recv_init", RL_FAMILY_BOOKKEEPING},
    {"test_cancelled", RL_FAMILY_BOOKKEEPING},
    {"reduce_local", RL_FAMILY_BOOKKEEPING},
    {"send", RL_FAMILY_SEND},
    {"ssend", RL_FAMILY_SEND},
    {"bsend", RL_FAMILY_SEND},
    {"rsend", RL_FAMILY_SEND},
    {"start", RL_FAMILY_SEND},
    {"recv", RL_FAMILY_RECEIVE},
    {"mrecv", RL_FAMILY_RECEIVE},
    {"probe", RL_FAMILY_RECEIVE},
    {"mprobe", RL_FAMILY_RECEIVE},
    {"wait", RL_FAMILY_WAIT},
    {"test", RL_FAMILY_WAIT},
    {"allgather", RL_FAMILY_COLLECTIVE},
    {"allreduce", RL_FAMILY_COLLECTIVE},
    {"alltoall", RL_FAMILY_COLLECTIVE},
    {"barrier", RL_FAMILY_COLLECTIVE},
    {"bcast", RL_FAMILY_COLLECTIVE},
    {"cart_create", RL_FAMILY_COLLECTIVE},
    {"cart_sub", RL_FAMILY_COLLECTIVE},
    {"comm_create_", RL_FAMILY_BOOKKEEPING},
    {"comm_create", RL_FAMILY_COLLECTIVE},
    {"comm_dup", RL_FAMILY_COLLECTIVE},
    {"comm_split", RL_FAMILY_COLLECTIVE},
    {"dist_graph_create", RL_FAMILY_COLLECTIVE},
    {"graph_create", RL_FAMILY_COLLECTIVE},
    {"exscan", RL_FAMILY_COLLECTIVE},
    {"gather", RL_FAMILY_COLLECTIVE},
    {"neighbor_", RL_FAMILY_COLLECTIVE},
    {"reduce", RL_FAMILY_COLLECTIVE},
    {"scan", RL_FAMILY_COLLECTIVE},
    {"scatter", RL_FAMILY_COLLECTIVE},
    {"file_", RL_FAMILY_IO},
    {"win_", RL_FAMILY_ONE_SIDED},
    {"put", RL_FAMILY_ONE_SIDED},
    {"rput", RL_FAMILY_ONE_SIDED},
    {"rget", RL_FAMILY_ONE_SIDED},
    {"get_accumulate", RL_FAMILY_ONE_SIDED},
    {"get_", RL_FAMILY_BOOKKEEPING},
    {"get", RL_FAMILY_ONE_SIDED},
    {"accumulate", RL_FAMILY_ONE_SIDED},
    {"raccumulate", RL_FAMILY_ONE_SIDED},
    {"fetch_and_op", RL_FAMILY_ONE_SIDED},
    {"compare_and_swap", RL_FAMILY_ONE_SIDED},
};

/* MPE's first logs name MPI calls in capitals and without the prefix. */
static const char *const bare_calls[] = {
    "ALLGATHER", "ALLGATHERV", "ALLREDUCE", "ALLTOALL", "ALLTOALLV", "BARRIER",  "BCAST",
    "BSEND",     "GATHER",     "GATHERV",   "IPROBE",   "IRECV",     "ISEND",    "ISSEND",
    "PROBE",     "RECV",       "REDUCE",    "RSEND",    "SCATTER",   "SCATTERV", "SEND",
    "SENDRECV",  "SSEND",      "WAIT",      "WAITALL",  "WAITANY",   "WAITSOME", NULL};

char *rl_category_dup_call(const char *name) {
    if (g_ascii_strncasecmp(name, "MPI_", 4) == 0)
        return g_ascii_strdown(name + 4, -1);
    return g_strv_contains(bare_calls, name) ? g_ascii_strdown(name, -1) : NULL;
}

static gboolean is_tracer_state(const char *name) {
    return g_str_has_prefix(name, "MPE_") || g_str_has_prefix(name, "CLOG_");
}

gboolean rl_category_is_mpi(const RlCategory *category) {
    return category->family != RL_FAMILY_USER && !is_tracer_state(category->name);
}

RlFamily rl_family_from_name(const char *name) {
    if (is_tracer_state(name))
        return RL_FAMILY_BOOKKEEPING;
    g_autofree char *call = rl_category_dup_call(name);
    if (!call)
        return RL_FAMILY_USER;
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++)
        if (g_str_has_prefix(call + (*call == 'i'), calls[i].prefix))
            return calls[i].family;
    return RL_FAMILY_BOOKKEEPING;
}

const char *rl_family_get_title(RlFamily family) {
    static const char *const titles[RL_N_FAMILIES] = {
        [RL_FAMILY_USER] = N_("Own states"),
        [RL_FAMILY_SEND] = N_("MPI sends"),
        [RL_FAMILY_RECEIVE] = N_("MPI receives"),
        [RL_FAMILY_WAIT] = N_("MPI waits"),
        [RL_FAMILY_COLLECTIVE] = N_("MPI collectives"),
        [RL_FAMILY_IO] = N_("MPI I/O"),
        [RL_FAMILY_ONE_SIDED] = N_("MPI one-sided calls"),
        [RL_FAMILY_BOOKKEEPING] = N_("Other MPI calls"),
    };
    return _(titles[family]);
}
