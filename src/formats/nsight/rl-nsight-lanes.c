#include "formats/nsight/rl-nsight-lanes.h"

#include <inttypes.h>

enum { ID_BITS = 24, ID_MASK = (1 << ID_BITS) - 1 };

struct RlNsightLanes {
    GHashTable *set;
    GPtrArray *list; /* Owns them. */
};

static uint64_t get_key(const RlNsightLane *lane) {
    return (lane->process << ID_BITS) + (uint64_t)lane->id + rl_mix((uint64_t)lane->device);
}

static guint hash_lane(gconstpointer lane) { return (guint)rl_mix(get_key(lane)); }

static gboolean is_same_lane(gconstpointer a, gconstpointer b) {
    const RlNsightLane *x = a, *y = b;
    return x->process == y->process && x->is_stream == y->is_stream && x->device == y->device &&
           x->id == y->id;
}

static RlNsightLane identify_thread(int64_t global_id) {
    return (RlNsightLane){.process = (uint64_t)global_id >> ID_BITS, .id = global_id & ID_MASK};
}

static RlNsightLane identify(RlNsightTable table, const RlNsightCall *row) {
    RlNsightLane lane = identify_thread(row->global_id);
    if (table == RL_NSIGHT_KERNELS || table == RL_NSIGHT_COPIES) {
        lane.is_stream = TRUE;
        lane.device = ((const RlNsightGpuWork *)row)->device;
        lane.id = ((const RlNsightGpuWork *)row)->stream;
    }
    return lane;
}

uint64_t rl_nsight_lanes_get_key(RlNsightTable table, const RlNsightCall *row) {
    const RlNsightLane lane = identify(table, row);
    return get_key(&lane);
}

const RlNsightLane *rl_nsight_lanes_get(const RlNsightLanes *lanes, RlNsightTable table,
                                        const RlNsightCall *row) {
    const RlNsightLane key = identify(table, row);
    return g_hash_table_lookup(lanes->set, &key);
}

static RlNsightLane *find_thread(const RlNsightLanes *lanes, int64_t global_id) {
    const RlNsightLane key = identify_thread(global_id);
    return g_hash_table_lookup(lanes->set, &key);
}

static gboolean collect(RlNsightLanes *lanes, const RlNsightPart *part, RlNsightTable table,
                        RlNsightProgress *progress, GError **error) {
    for (size_t i = 0; i < part->rows.n_rows[table]; i++) {
        const RlNsightCall *row = rl_nsight_rows_get(&part->rows, table, i);
        RlRange range;
        if (!rl_nsight_progress_step(progress, error))
            return FALSE;
        if (rl_nsight_part_get_shape(part, table, row, &range) < RL_NSIGHT_SHAPE_STATE ||
            rl_nsight_lanes_get(lanes, table, row))
            continue;
        RlNsightLane *lane = g_new(RlNsightLane, 1);
        *lane = identify(table, row);
        g_ptr_array_add(lanes->list, lane);
        g_hash_table_add(lanes->set, lane);
    }
    return TRUE;
}

/* A name that the program gave through NVTX wins over the system's. */
static void name_threads(const RlNsightLanes *lanes, const RlNsightPart *part) {
    for (size_t i = 0; i < part->rows.n_rows[RL_NSIGHT_THREAD_NAMES]; i++) {
        const RlNsightPair *row = rl_nsight_rows_get(&part->rows, RL_NSIGHT_THREAD_NAMES, i);
        RlNsightLane *lane = find_thread(lanes, row->key);
        if (lane)
            lane->name = rl_nsight_part_find_name(part, row->value);
    }
    for (size_t i = 0; i < part->rows.n_rows[RL_NSIGHT_NVTX]; i++) {
        const RlNsightNvtx *row = rl_nsight_rows_get(&part->rows, RL_NSIGHT_NVTX, i);
        if (row->type != RL_NSIGHT_NVTX_THREAD_NAME)
            continue;
        RlNsightLane *lane = find_thread(lanes, row->call.global_id);
        const char *name = rl_nsight_part_find_nvtx_name(part, row);
        if (lane && name)
            lane->name = name;
    }
}

static void give_mpi_ranks(const RlNsightLanes *lanes, const RlNsightPart *part) {
    g_autoptr(GHashTable) rows = g_hash_table_new(rl_pair_hash, NULL);
    for (guint i = 0; i < part->ranks->len; i++) {
        RlNsightPair *row = &g_array_index(part->ranks, RlNsightPair, i);
        g_hash_table_insert(rows, GSIZE_TO_POINTER(identify_thread(row->key).process), row);
    }
    for (guint i = 0; i < lanes->list->len; i++) {
        RlNsightLane *lane = lanes->list->pdata[i];
        const RlNsightPair *row = g_hash_table_lookup(rows, GSIZE_TO_POINTER(lane->process));
        /* The thread that initialised MPI, or else the one whose id is its process's. */
        const int64_t first_id = (row ? row->key : (int64_t)lane->process) & ID_MASK;
        lane->is_first = !lane->is_stream && lane->id == first_id;
        lane->has_mpi_rank = row != NULL;
        lane->rank = row ? (int32_t)row->value : 0;
    }
}

static gint compare_lanes(gconstpointer a, gconstpointer b) {
    const RlNsightLane *x = *(RlNsightLane *const *)a, *y = *(RlNsightLane *const *)b;
    if (x->process != y->process)
        return RL_COMPARE(x->process, y->process);
    if (x->is_first != y->is_first)
        return y->is_first - x->is_first;
    if (x->is_stream != y->is_stream)
        return x->is_stream - y->is_stream;
    return x->device != y->device ? RL_COMPARE(x->device, y->device) : RL_COMPARE(x->id, y->id);
}

static char *dup_label(const RlNsightLane *lane) {
    if (lane->is_stream)
        return g_strdup_printf("GPU %" PRId64 " / stream %" PRId64, lane->device, lane->id);
    return lane->name ? g_strdup(lane->name) : g_strdup_printf("tid %" PRId64, lane->id);
}

static void number_lanes(const RlNsightLanes *lanes, int32_t *next_rank, RlBuilder *builder) {
    g_ptr_array_sort(lanes->list, compare_lanes);
    const RlNsightLane *last = NULL;
    int32_t thread = 0;
    for (guint i = 0; i < lanes->list->len; i++) {
        RlNsightLane *lane = lanes->list->pdata[i];
        const gboolean is_new = !last || last->process != lane->process;
        thread = is_new ? 0 : thread + 1;
        if (!lane->has_mpi_rank)
            lane->rank = is_new ? (*next_rank)++ : last->rank;
        lane->handle = rl_builder_lane(builder, lane->rank, thread);
        g_autofree char *label = dup_label(lane);
        rl_builder_set_label(builder, lane->handle, label);
        last = lane;
    }
}

RlNsightLanes *rl_nsight_lanes_new(const RlNsightPart *part, int32_t *next_rank,
                                   RlNsightProgress *progress, GError **error) {
    g_autoptr(RlNsightLanes) lanes = g_new(RlNsightLanes, 1);
    *lanes = (RlNsightLanes){g_hash_table_new(hash_lane, is_same_lane),
                             g_ptr_array_new_with_free_func(g_free)};
    for (RlNsightTable table = 0; table < RL_NSIGHT_N_EVENT_TABLES; table++)
        if (!collect(lanes, part, table, progress, error))
            return NULL;
    name_threads(lanes, part);
    give_mpi_ranks(lanes, part);
    number_lanes(lanes, next_rank, progress->builder);
    return rl_builder_check(progress->builder, error) ? g_steal_pointer(&lanes) : NULL;
}

void rl_nsight_lanes_free(RlNsightLanes *lanes) {
    g_hash_table_unref(lanes->set);
    g_ptr_array_unref(lanes->list);
    g_free(lanes);
}
