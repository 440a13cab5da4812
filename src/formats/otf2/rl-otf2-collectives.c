#include "formats/otf2/rl-otf2-collectives.h"

#include "base/rl-column.h"

#include <otf2/otf2.h>

enum { OPERATION = 1, ROOT, SENT, RECEIVED };
enum { N_PLACES = 4096 };

typedef struct {
    uint64_t lane_and_comm;
    uint64_t operation_and_root;
    uint64_t sent;
    uint64_t received;
} Call;

struct RlOtf2Collectives {
    const RlOtf2Definitions *definitions;
    RlBuilder *builder;
    struct {
        Call call;
        uint32_t text;
    } recent[N_PLACES]; /* By hash; a newer call takes an older one's place. */
};

RlOtf2Collectives *rl_otf2_collectives_new(const RlOtf2Definitions *definitions,
                                           RlBuilder *builder) {
    RlOtf2Collectives *collectives = g_new0(RlOtf2Collectives, 1);
    collectives->definitions = definitions;
    collectives->builder = builder;
    return collectives;
}

void rl_otf2_collectives_free(RlOtf2Collectives *collectives) { g_free(collectives); }

#define NAME(operation) [OTF2_COLLECTIVE_OP_##operation] = #operation

static const char *get_operation_name(uint64_t operation) {
    /* clang-format off */
    static const char *const names[] = {
        NAME(BARRIER), NAME(BCAST), NAME(GATHER), NAME(GATHERV), NAME(SCATTER), NAME(SCATTERV),
        NAME(ALLGATHER), NAME(ALLGATHERV), NAME(ALLTOALL), NAME(ALLTOALLV), NAME(ALLTOALLW),
        NAME(ALLREDUCE), NAME(REDUCE), NAME(REDUCE_SCATTER), NAME(SCAN), NAME(EXSCAN),
        NAME(REDUCE_SCATTER_BLOCK), NAME(CREATE_HANDLE), NAME(DESTROY_HANDLE), NAME(ALLOCATE),
        NAME(DEALLOCATE), NAME(CREATE_HANDLE_AND_ALLOCATE), NAME(DESTROY_HANDLE_AND_DEALLOCATE),
    };
    /* clang-format on */
    return operation < G_N_ELEMENTS(names) ? names[operation] : "UNKNOWN";
}

static int32_t find_root(const RlOtf2Definitions *definitions, int32_t rank,
                         const RlOtf2Record *peers, const RlOtf2Record *end) {
    switch (end->words[OPERATION]) {
    case OTF2_COLLECTIVE_OP_BCAST:
    case OTF2_COLLECTIVE_OP_GATHER:
    case OTF2_COLLECTIVE_OP_GATHERV:
    case OTF2_COLLECTIVE_OP_SCATTER:
    case OTF2_COLLECTIVE_OP_SCATTERV:
    case OTF2_COLLECTIVE_OP_REDUCE:
        return end->words[ROOT] == (uint32_t)OTF2_COLLECTIVE_ROOT_SELF
                   ? rank
                   : rl_otf2_translate(definitions, peers, rank, end->words[ROOT]);
    default:
        return -1;
    }
}

static char *dup_text(const RlOtf2Definitions *definitions, const RlOtf2Record *end, int32_t root) {
    const RlOtf2Record *comm = rl_otf2_find(definitions, RL_OTF2_COMM, end->id);
    const char *name = comm ? rl_otf2_get_string(definitions, comm->words[0]) : NULL;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s on communicator %u", get_operation_name(end->words[OPERATION]),
                    end->id);
    if (name && *name)
        g_string_append_printf(text, " (%.*s)", 256, name);
    if (root >= 0)
        g_string_append_printf(text, ", root rank %d", root);
    g_string_append_printf(text, ", %llu bytes sent, %llu received",
                           (unsigned long long)end->words[SENT],
                           (unsigned long long)end->words[RECEIVED]);
    return g_string_free(text, FALSE);
}

RlStateExtra rl_otf2_collectives_describe(RlOtf2Collectives *collectives, uint32_t lane,
                                          int32_t rank, const RlOtf2Record *peers,
                                          const RlOtf2Record *end) {
    const int32_t root = find_root(collectives->definitions, rank, peers, end);
    const Call call = {(uint64_t)lane << 32 | end->id, end->words[OPERATION] << 32 | (uint32_t)root,
                       end->words[SENT], end->words[RECEIVED]};
    const size_t at = rl_mix(rl_mix(rl_mix(call.lane_and_comm) + call.operation_and_root) +
                             call.sent * 31 + call.received) %
                      N_PLACES;
    if (collectives->recent[at].text == 0 ||
        memcmp(&collectives->recent[at].call, &call, sizeof call) != 0) {
        g_autofree char *text = dup_text(collectives->definitions, end, root);
        collectives->recent[at].call = call;
        collectives->recent[at].text = rl_builder_add_text(collectives->builder, lane, text);
    }
    return (RlStateExtra){collectives->recent[at].text, 0, peers && !rl_otf2_is_self(peers),
                          (int32_t)end->id, root};
}
