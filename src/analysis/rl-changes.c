#include "analysis/rl-changes.h"

#include "base/rl-column.h"

#include <glib/gi18n.h>

uint32_t *rl_changes_match_categories(const RlRun *a, const RlRun *b) {
    g_autoptr(GHashTable) in_a = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < a->n_categories; i++)
        g_hash_table_insert(in_a, (gpointer)a->categories[i].name, GSIZE_TO_POINTER(i + 1));
    uint32_t *keys = g_new(uint32_t, b->n_categories + 1);
    for (size_t i = 0; i < b->n_categories; i++) {
        const size_t found = GPOINTER_TO_SIZE(g_hash_table_lookup(in_a, b->categories[i].name));
        keys[i] = (uint32_t)(found > 0 ? found - 1 : a->n_categories + i);
    }
    return keys;
}

static gint compare_changes(gconstpointer a, gconstpointer b) {
    const RlChange *x = a, *y = b;
    const int64_t x_ns = ABS(rl_change_get_ns(x)), y_ns = ABS(rl_change_get_ns(y));
    if (x_ns != y_ns)
        return RL_COMPARE(y_ns, x_ns);
    if (x->rank != y->rank)
        return RL_COMPARE(x->rank, y->rank);
    return x->thread != y->thread ? RL_COMPARE(x->thread, y->thread) : strcmp(x->name, y->name);
}

static RlChange new_change(const RlRun *run, const RlStatsRow *row) {
    const gboolean has_lane = row->lane != RL_NO_LANE;
    return (RlChange){.name = run->categories[row->category].name,
                      .family = run->categories[row->category].family,
                      .rank = has_lane ? run->lanes[row->lane].rank : 0,
                      .thread = has_lane ? run->lanes[row->lane].thread : 0,
                      .lanes = {RL_NO_LANE, RL_NO_LANE},
                      .categories = {RL_NO_CATEGORY, RL_NO_CATEGORY}};
}

static void set_side(RlChange *change, guint side, const RlStatsRow *row) {
    change->lanes[side] = row->lane;
    change->categories[side] = row->category;
    change->counts[side] = row->count;
    change->exclusive_ns[side] = row->exclusive_ns;
}

static GArray *join(const RlRun *a, const RlRun *b, const GArray *in_a, const GArray *in_b) {
    g_autofree uint32_t *keys = rl_changes_match_categories(a, b);
    g_autoptr(GHashTable) places = g_hash_table_new(rl_pair_hash, NULL);
    GArray *changes = g_array_sized_new(FALSE, FALSE, sizeof(RlChange), in_a->len);
    for (guint i = 0; i < in_a->len; i++) {
        const RlStatsRow *row = &g_array_index(in_a, RlStatsRow, i);
        RlChange change = new_change(a, row);
        set_side(&change, 0, row);
        g_array_append_val(changes, change);
        g_hash_table_insert(places, rl_pair_key(row->lane, row->category), GUINT_TO_POINTER(i + 1));
    }
    for (guint i = 0; i < in_b->len; i++) {
        const RlStatsRow *row = &g_array_index(in_b, RlStatsRow, i);
        const RlChange change = new_change(b, row);
        const uint32_t twin =
            row->lane == RL_NO_LANE ? RL_NO_LANE : rl_run_find_lane(a, change.rank, change.thread);
        guint place =
            GPOINTER_TO_UINT(g_hash_table_lookup(places, rl_pair_key(twin, keys[row->category])));
        if (place == 0)
            place = g_array_append_val(changes, change)->len;
        set_side(&g_array_index(changes, RlChange, place - 1), 1, row);
    }
    g_array_sort(changes, compare_changes);
    return changes;
}

GArray *rl_changes_by_lane(const RlRun *a, const RlRun *b, const RlSelection *selection) {
    g_autoptr(GArray) in_a = rl_stats_compute_by_lane(a, selection),
                      in_b = rl_stats_compute_by_lane(b, selection);
    return join(a, b, in_a, in_b);
}

GArray *rl_changes_by_name(const RlRun *a, const RlRun *b, const RlSelection *selection) {
    g_autoptr(GArray) in_a = rl_stats_compute(a, selection), in_b = rl_stats_compute(b, selection);
    return join(a, b, in_a, in_b);
}

char *rl_change_dup_signed(int64_t change_ns) {
    g_autofree char *size = rl_time_dup_duration(change_ns);
    return g_strconcat(change_ns > 0 ? "+" : "", size, NULL);
}

char *rl_change_dup_relative(const RlChange *change) {
    if (change->counts[0] == 0 || change->counts[1] == 0)
        return g_strdup(change->counts[0] > 0 ? _("only in A") : _("only in B"));
    if (change->exclusive_ns[0] == 0)
        return g_strdup("");
    const double percent = 100 * (double)rl_change_get_ns(change) / (double)change->exclusive_ns[0];
    const char *sign = percent < 0 ? "−" : "+";
    return g_strdup_printf(_("%s%.*f %%"), percent == 0 ? "" : sign, fabs(percent) < 100,
                           fabs(percent));
}
