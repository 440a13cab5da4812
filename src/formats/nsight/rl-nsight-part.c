#include "formats/nsight/rl-nsight-part.h"

#include "formats/nsight/rl-nsight-settings.h"

static gint compare_ranks(gconstpointer a, gconstpointer b) {
    const RlNsightPair *x = a, *y = b;
    return x->value != y->value ? RL_COMPARE(x->value, y->value) : RL_COMPARE(x->key, y->key);
}

/* A session that spans two MPI jobs has each rank twice. The lower process id keeps it. */
static void list_ranks(RlNsightPart *part) {
    GArray *ranks = part->ranks = g_array_new(FALSE, FALSE, sizeof(RlNsightPair));
    for (size_t i = 0; i < part->rows.n_rows[RL_NSIGHT_RANKS]; i++) {
        const RlNsightPair *row = rl_nsight_rows_get(&part->rows, RL_NSIGHT_RANKS, i);
        if (row->value >= 0 && row->value < INT32_MAX / 2)
            g_array_append_vals(ranks, row, 1);
    }
    g_array_sort(ranks, compare_ranks);
    guint n_kept = 0;
    for (guint i = 0; i < ranks->len; i++) {
        const RlNsightPair row = g_array_index(ranks, RlNsightPair, i);
        const RlNsightPair *last = n_kept ? &g_array_index(ranks, RlNsightPair, n_kept - 1) : NULL;
        if (!last || last->value != row.value)
            g_array_index(ranks, RlNsightPair, n_kept++) = row;
        else
            part->n_repeated_ranks += last->key >> 24 != row.key >> 24;
    }
    g_array_set_size(ranks, n_kept);
}

RlNsightPart *rl_nsight_part_new(int fd, RlAttributes *settings, GError **error) {
    g_autoptr(RlNsightPart) part = g_new0(RlNsightPart, 1);
    part->settings = rl_attributes_ref(settings);
    part->strings = g_hash_table_new(rl_pair_hash, NULL);
    const RlNsightRows *rows = &part->rows;
    if (!rl_nsight_rows_receive(&part->rows, fd, error))
        return NULL;
    for (size_t i = 0; i < rows->n_rows[RL_NSIGHT_STRINGS]; i++) {
        const RlNsightPair *row = rl_nsight_rows_get(rows, RL_NSIGHT_STRINGS, i);
        const char *text = rl_nsight_rows_get_text(rows, row->value);
        part->has_strings |= *text != '\0';
        if (*text && row->key != (int64_t)i)
            g_hash_table_insert(part->strings, GSIZE_TO_POINTER(row->key), (gpointer)text);
    }
    list_ranks(part);
    part->shift_ns =
        rl_nsight_settings_get_number(settings, RL_NSIGHT_EXPORT, "EXPORT_CONFIG_TIME_SHIFT");
    if (rows->n_rows[RL_NSIGHT_SESSION] > 0)
        part->epoch_ns = MAX(rows->cells[RL_NSIGHT_SESSION][0], 0);
    return g_steal_pointer(&part);
}

void rl_nsight_part_free(RlNsightPart *part) {
    g_free(part->name);
    rl_nsight_rows_clear(&part->rows);
    rl_attributes_unref(part->settings);
    g_hash_table_unref(part->strings);
    g_clear_pointer(&part->ranks, g_array_unref);
    g_free(part);
}

const char *rl_nsight_part_find_string(const RlNsightPart *part, int64_t id) {
    const RlNsightRows *rows = &part->rows;
    const RlNsightPair *row = (uint64_t)id < rows->n_rows[RL_NSIGHT_STRINGS]
                                  ? rl_nsight_rows_get(rows, RL_NSIGHT_STRINGS, (size_t)id)
                                  : NULL;
    const char *text = row && row->key == id ? rl_nsight_rows_get_text(rows, row->value) : "";
    return *text ? text : g_hash_table_lookup(part->strings, GSIZE_TO_POINTER(id));
}

const char *rl_nsight_part_find_nvtx_name(const RlNsightPart *part, const RlNsightNvtx *row) {
    const char *text = rl_nsight_rows_get_text(&part->rows, row->text);
    return *text ? text : rl_nsight_part_find_name(part, row->call.name_id);
}

RlNsightShape rl_nsight_part_get_shape(const RlNsightPart *part, RlNsightTable table,
                                       const RlNsightCall *row, RlRange *range) {
    RlNsightShape shape = RL_NSIGHT_SHAPE_STATE;
    if (table == RL_NSIGHT_NVTX) {
        const RlNsightNvtx *nvtx = (const RlNsightNvtx *)row;
        if (!rl_nsight_nvtx_is_drawn(nvtx))
            return RL_NSIGHT_SHAPE_NONE;
        if (nvtx->type == RL_NSIGHT_NVTX_MARK)
            shape = RL_NSIGHT_SHAPE_MARK;
    }
    /* A session's first events may come before its zero, and those do end. */
    if (shape == RL_NSIGHT_SHAPE_STATE && row->end == 0 && row->start > 0)
        shape = RL_NSIGHT_SHAPE_OPEN;
    const int64_t end = shape == RL_NSIGHT_SHAPE_STATE ? row->end : row->start;
    return end >= row->start && rl_nsight_part_get_time(part, row->start, &range->from_ns) &&
                   rl_nsight_part_get_time(part, end, &range->to_ns)
               ? shape
               : RL_NSIGHT_SHAPE_BAD;
}

RlRange rl_nsight_part_measure(const RlNsightPart *part) {
    RlRange span = {part->offset_ns, part->offset_ns}, range;
    for (RlNsightTable table = 0; table < RL_NSIGHT_N_EVENT_TABLES; table++)
        for (size_t i = 0; i < part->rows.n_rows[table]; i++)
            if (rl_nsight_part_get_shape(part, table, rl_nsight_rows_get(&part->rows, table, i),
                                         &range) >= RL_NSIGHT_SHAPE_STATE)
                span.to_ns = MAX(span.to_ns, range.to_ns);
    return span;
}

void rl_nsight_part_warn(const RlNsightPart *part, RlBuilder *builder, const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    rl_builder_warn(builder, "%s%s%s", part->name ? part->name : "", part->name ? ": " : "", text);
}
