#include "analysis/rl-changes.h"

#include "base/rl-column.h"
#include "base/rl-sort.h"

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

static int64_t get_key(gconstpointer change, gpointer data G_GNUC_UNUSED) {
    return ~ABS(rl_change_get_ns(change));
}

static gint compare_ties(gconstpointer a, gconstpointer b, gpointer data G_GNUC_UNUSED) {
    const RlChange *x = a, *y = b;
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

typedef struct {
    const RlRun *a, *b;
    uint32_t *keys;
    guint *places; /* By key: one more than the index of its latest change. */
    GArray *changes;
} Join;

static Join begin_join(const RlRun *a, const RlRun *b) {
    return (Join){a, b, rl_changes_match_categories(a, b),
                  g_new0(guint, a->n_categories + b->n_categories + 1),
                  g_array_new(FALSE, FALSE, sizeof(RlChange))};
}

/* The rows are those of one lane in both runs, or the sums over lanes. */
static void join_rows(const Join *join, const GArray *in_a, const GArray *in_b) {
    GArray *changes = join->changes;
    const guint first = changes->len;
    for (guint i = 0; i < in_a->len; i++) {
        const RlStatsRow *row = &g_array_index(in_a, RlStatsRow, i);
        RlChange change = new_change(join->a, row);
        set_side(&change, 0, row);
        join->places[row->category] = g_array_append_val(changes, change)->len;
    }
    for (guint i = 0; i < in_b->len; i++) {
        const RlStatsRow *row = &g_array_index(in_b, RlStatsRow, i);
        guint place = join->places[join->keys[row->category]];
        if (place <= first) {
            const RlChange change = new_change(join->b, row);
            place = g_array_append_val(changes, change)->len;
        }
        set_side(&g_array_index(changes, RlChange, place - 1), 1, row);
    }
}

static GArray *finish_join(const Join *join) {
    g_free(join->keys);
    g_free(join->places);
    rl_sort_array(join->changes, get_key, compare_ties, NULL);
    return join->changes;
}

/* A run with no lane left comes last. */
static int64_t get_lane_key(const RlRun *run, uint32_t lane) {
    return lane < run->n_lanes
               ? run->lanes[lane].rank * (INT64_C(1) << 31) + run->lanes[lane].thread
               : INT64_MAX;
}

GArray *rl_changes_by_lane(const RlRun *a, const RlRun *b, const RlSelection *selection) {
    const Join join = begin_join(a, b);
    const RlRun *const runs[] = {a, b};
    g_autoptr(GArray) in_a = g_array_new(FALSE, FALSE, sizeof(RlStatsRow)),
                      in_b = g_array_new(FALSE, FALSE, sizeof(RlStatsRow));
    g_auto(RlCursor) cursor = {0};
    for (uint32_t lanes[2] = {0, 0}; lanes[0] < a->n_lanes || lanes[1] < b->n_lanes;) {
        const int64_t keys[] = {get_lane_key(a, lanes[0]), get_lane_key(b, lanes[1])};
        for (guint r = 0; r < 2; r++) {
            GArray *rows = g_array_set_size(r == 0 ? in_a : in_b, 0);
            if (keys[r] > keys[!r])
                continue;
            if (rl_selection_has_lane(selection, &runs[r]->lanes[lanes[r]]))
                rl_stats_append_lane(rows, &cursor, runs[r], lanes[r], selection->range);
            lanes[r]++;
        }
        join_rows(&join, in_a, in_b);
    }
    return finish_join(&join);
}

GArray *rl_changes_by_name(const RlRun *a, const RlRun *b, const RlSelection *selection) {
    g_autoptr(GArray) in_a = rl_stats_compute(a, selection), in_b = rl_stats_compute(b, selection);
    const Join join = begin_join(a, b);
    join_rows(&join, in_a, in_b);
    return finish_join(&join);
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
