#include "formats/nsight/rl-nsight-comms.h"

enum { MPICH_COMM_SELF = 0x44000001 };

/* A handle's meaning from some time on. */
typedef struct {
    int64_t rank, handle, time_ns;
    RlNsightMember member;
} Binding;

/* What the members of one communicator have in common. */
typedef struct {
    enum { BY_UID, BY_GROUP_ROOT, BY_ONLY_RANK } kind;
    int64_t first, second;
} Identity;

struct RlNsightComms {
    GArray *bindings;        /* Sorted. */
    GTree *numbers;          /* By Identity. */
    GHashTable *world_ranks; /* By communicator and local rank; each plus one. */
    int32_t world_size;
};

static gint compare_identities(gconstpointer a, gconstpointer b, gpointer data G_GNUC_UNUSED) {
    const Identity *x = a, *y = b;
    if (x->kind != y->kind)
        return RL_COMPARE(x->kind, y->kind);
    return x->first != y->first ? RL_COMPARE(x->first, y->first) : RL_COMPARE(x->second, y->second);
}

static gint compare_bindings(gconstpointer a, gconstpointer b) {
    const Binding *x = a, *y = b;
    if (x->rank != y->rank)
        return RL_COMPARE(x->rank, y->rank);
    return x->handle != y->handle ? RL_COMPARE(x->handle, y->handle)
                                  : RL_COMPARE(x->time_ns, y->time_ns);
}

static RlNsightMember join(RlNsightComms *comms, Identity identity, int32_t local_rank,
                           int32_t rank) {
    int32_t comm = GPOINTER_TO_INT(g_tree_lookup(comms->numbers, &identity));
    if (comm == 0) {
        comm = g_tree_nnodes(comms->numbers) + 1;
        g_tree_insert(comms->numbers, g_memdup2(&identity, sizeof identity), GINT_TO_POINTER(comm));
    }
    g_hash_table_insert(comms->world_ranks, rl_pair_key((uint32_t)comm, (uint32_t)local_rank),
                        GINT_TO_POINTER(rank + 1));
    return (RlNsightMember){comm, local_rank};
}

static RlNsightMember add_member(RlNsightComms *comms, const RlNsightCommRow *row) {
    const int32_t rank = (int32_t)row->rank;
    /* The world has the group root and uid of rank 0's first own communicator. */
    if (row->parent == 0 && row->size == comms->world_size && row->local_rank == rank)
        return (RlNsightMember){RL_NSIGHT_WORLD, rank};
    Identity identity = {BY_GROUP_ROOT, row->group_root, row->group_root_uid};
    if (row->parent == 0 && row->size == 1)
        identity = (Identity){BY_ONLY_RANK, rank, 0};
    else if (row->uid != 0)
        identity = (Identity){BY_UID, row->uid, 0};
    return join(comms, identity, (int32_t)row->local_rank, rank);
}

static gboolean is_sound(const RlNsightCommRow *row) {
    return row->rank >= 0 && row->rank < INT32_MAX / 2 && row->local_rank >= 0 &&
           row->local_rank < row->size && row->size <= INT32_MAX / 2;
}

RlNsightComms *rl_nsight_comms_new(const GPtrArray *parts) {
    RlNsightComms *comms = g_new0(RlNsightComms, 1);
    comms->bindings = g_array_new(FALSE, FALSE, sizeof(Binding));
    comms->numbers = g_tree_new_full(compare_identities, NULL, g_free, NULL);
    comms->world_ranks = g_hash_table_new(rl_pair_hash, NULL);
    for (guint p = 0; p < parts->len; p++) {
        const RlNsightRows *rows = &((const RlNsightPart *)parts->pdata[p])->rows;
        for (size_t i = 0; i < rows->n_rows[RL_NSIGHT_COMMS]; i++) {
            const RlNsightCommRow *row = rl_nsight_rows_get(rows, RL_NSIGHT_COMMS, i);
            if (is_sound(row) && row->parent == 0)
                comms->world_size = MAX(comms->world_size, (int32_t)row->size);
        }
    }
    for (guint p = 0; p < parts->len; p++) {
        const RlNsightPart *part = parts->pdata[p];
        for (size_t i = 0; i < part->rows.n_rows[RL_NSIGHT_COMMS]; i++) {
            const RlNsightCommRow *row = rl_nsight_rows_get(&part->rows, RL_NSIGHT_COMMS, i);
            Binding binding = {.rank = row->rank, .handle = row->handle};
            if (!is_sound(row) || !rl_nsight_part_get_time(part, row->time, &binding.time_ns))
                continue;
            binding.member = add_member(comms, row);
            g_array_append_val(comms->bindings, binding);
        }
    }
    g_array_sort(comms->bindings, compare_bindings);
    return comms;
}

void rl_nsight_comms_free(RlNsightComms *comms) {
    g_array_unref(comms->bindings);
    g_tree_unref(comms->numbers);
    g_hash_table_unref(comms->world_ranks);
    g_free(comms);
}

int32_t rl_nsight_comms_get_world_size(const RlNsightComms *comms) { return comms->world_size; }

gboolean rl_nsight_comms_is_empty(const RlNsightComms *comms) { return comms->bindings->len == 0; }

RlNsightMember rl_nsight_comms_find(RlNsightComms *comms, int32_t rank, int64_t handle,
                                    int64_t time_ns) {
    const Binding key = {.rank = rank, .handle = handle, .time_ns = time_ns};
    guint n_before = 0;
    for (guint high = comms->bindings->len; n_before < high;) {
        const guint middle = n_before + (high - n_before) / 2;
        if (compare_bindings(&g_array_index(comms->bindings, Binding, middle), &key) <= 0)
            n_before = middle + 1;
        else
            high = middle;
    }
    const Binding *last = n_before ? &g_array_index(comms->bindings, Binding, n_before - 1) : NULL;
    if (last && last->rank == rank && last->handle == handle)
        return last->member;
    /* No call makes this one, so the export has no row for it. */
    if (handle == MPICH_COMM_SELF)
        return join(comms, (Identity){BY_ONLY_RANK, rank, 0}, 0, rank);
    return (RlNsightMember){rl_nsight_comms_is_empty(comms) ? RL_NSIGHT_WORLD : RL_NSIGHT_UNKNOWN,
                            rank};
}

int32_t rl_nsight_comms_get_world_rank(const RlNsightComms *comms, int32_t comm,
                                       int64_t local_rank) {
    if (local_rank < 0 || local_rank > INT32_MAX)
        return -1;
    if (comm == RL_NSIGHT_WORLD)
        return (int32_t)local_rank;
    gpointer key = rl_pair_key((uint32_t)comm, (uint32_t)local_rank);
    return GPOINTER_TO_INT(g_hash_table_lookup(comms->world_ranks, key)) - 1;
}
