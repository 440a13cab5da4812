#include "formats/nsight/rl-nsight-states.h"

#include <inttypes.h>

enum { N_EVENT_TYPES = 1024 }; /* Far more than there are. */

/* By CUPTI's CUpti_ActivityMemcpyKind. */
static const char *const copy_names[] = {"Memcpy",      "Memcpy HtoD", "Memcpy DtoH", "Memcpy HtoA",
                                         "Memcpy AtoH", "Memcpy AtoA", "Memcpy AtoD", "Memcpy DtoA",
                                         "Memcpy DtoD", "Memcpy HtoH", "Memcpy PtoP"};

static const char *get_name(const RlNsightPart *part, RlNsightTable table,
                            const RlNsightCall *row) {
    if (table == RL_NSIGHT_COPIES)
        return copy_names[(uint64_t)row->name_id < G_N_ELEMENTS(copy_names) ? row->name_id : 0];
    const char *name = table == RL_NSIGHT_NVTX
                           ? rl_nsight_part_find_nvtx_name(part, (const RlNsightNvtx *)row)
                           : rl_nsight_part_find_name(part, row->name_id);
    return name ? name : "unnamed";
}

/* A kernel's name can be thousands of bytes, so it is looked up by its address. */
static uint32_t get_category(GHashTable *categories, RlBuilder *builder, const char *name) {
    gpointer category;
    if (!g_hash_table_lookup_extended(categories, name, NULL, &category)) {
        category = GUINT_TO_POINTER(rl_builder_category(builder, name));
        g_hash_table_insert(categories, (gpointer)name, category);
    }
    return GPOINTER_TO_UINT(category);
}

static void offer_color(RlColumn *colored, RlBuilder *builder, uint32_t category, int64_t time_ns,
                        uint32_t argb) {
    if (argb == 0)
        return;
    while (colored->length <= category)
        *RL_COLUMN_PUSH(colored, int64_t) = INT64_MAX;
    int64_t *colored_ns = (int64_t *)colored->data + category;
    if (time_ns < *colored_ns) {
        *colored_ns = time_ns;
        rl_builder_set_color(builder, category, argb | 0xff000000U);
    }
}

static uint32_t add_size(RlBuilder *builder, uint32_t lane, const RlNsightCopy *row) {
    char text[32];
    g_snprintf(text, sizeof text, "bytes=%" PRIu64, (uint64_t)row->bytes);
    return rl_builder_add_text(builder, lane, text);
}

gboolean rl_nsight_states_read(RlNsightPart *part, RlNsightTable table, const RlNsightLanes *lanes,
                               RlColumn *colored, RlNsightProgress *progress, GError **error) {
    RlBuilder *builder = progress->builder;
    g_autoptr(GHashTable) categories = g_hash_table_new(rl_pair_hash, NULL);
    for (size_t i = 0; i < part->rows.n_rows[table]; i++) {
        if (!rl_nsight_progress_step(progress, error))
            return FALSE;
        const RlNsightCall *row = rl_nsight_rows_get(&part->rows, table, i);
        RlRange range;
        const RlNsightShape shape = rl_nsight_part_get_shape(part, table, row, &range);
        part->n_bad_times += shape == RL_NSIGHT_SHAPE_BAD;
        if (shape < RL_NSIGHT_SHAPE_STATE)
            continue;
        const uint32_t lane = rl_nsight_lanes_get(lanes, table, row)->handle;
        const uint32_t category = get_category(categories, builder, get_name(part, table, row));
        RlStateExtra extra = {0};
        if (table == RL_NSIGHT_NVTX)
            offer_color(colored, builder, category, range.from_ns,
                        (uint32_t)((const RlNsightNvtx *)row)->color);
        else if (table == RL_NSIGHT_COPIES)
            extra.begin_text = add_size(builder, lane, (const RlNsightCopy *)row);

        if (shape == RL_NSIGHT_SHAPE_STATE)
            rl_builder_add_state(builder, lane, rl_builder_next_order(builder, lane), category,
                                 range.from_ns, range.to_ns, &extra);
        else if (shape == RL_NSIGHT_SHAPE_MARK)
            rl_builder_add_event(builder, lane, (RlEvent){range.from_ns, category, 0});
        else
            rl_builder_add_leftover(builder, lane,
                                    &(RlLeftover){.time_ns = range.from_ns,
                                                  .kind = RL_LEFTOVER_OPEN_STATE,
                                                  .category = category,
                                                  .text = extra.begin_text});
    }
    return TRUE;
}

void rl_nsight_states_count_undrawn(const RlNsightPart *part, RlBuilder *builder) {
    const RlNsightRows *rows = &part->rows;
    for (size_t i = 0; i < rows->n_rows[RL_NSIGHT_UNDRAWN]; i++) {
        const RlNsightPair *row = rl_nsight_rows_get(rows, RL_NSIGHT_UNDRAWN, i);
        rl_builder_add_undrawn(builder, rl_nsight_rows_get_text(rows, row->key),
                               (uint64_t)row->value);
    }
    uint64_t counts[N_EVENT_TYPES + 1] = {0};
    const char *names[N_EVENT_TYPES] = {0};
    for (size_t i = 0; i < rows->n_rows[RL_NSIGHT_NVTX]; i++) {
        const RlNsightNvtx *row = rl_nsight_rows_get(rows, RL_NSIGHT_NVTX, i);
        RlRange range;
        if (rl_nsight_part_get_shape(part, RL_NSIGHT_NVTX, &row->call, &range) ==
            RL_NSIGHT_SHAPE_NONE)
            counts[MIN((uint64_t)row->type, N_EVENT_TYPES)]++;
    }
    for (size_t i = 0; i < rows->n_rows[RL_NSIGHT_EVENT_TYPES]; i++) {
        const RlNsightPair *row = rl_nsight_rows_get(rows, RL_NSIGHT_EVENT_TYPES, i);
        if ((uint64_t)row->key < N_EVENT_TYPES)
            names[row->key] = rl_nsight_rows_get_text(rows, row->value);
    }
    for (int type = 0; type < N_EVENT_TYPES; type++) {
        if (counts[type] == 0)
            continue;
        g_autofree char *kind = names[type] && *names[type]
                                    ? g_strdup(names[type])
                                    : g_strdup_printf("NVTX_EVENTS eventType %d", type);
        rl_builder_add_undrawn(builder, kind, counts[type]);
    }
    rl_builder_add_undrawn(builder, "NVTX_EVENTS", counts[N_EVENT_TYPES]);
}
