#include "view/rl-legend.h"

#include "analysis/rl-stats.h"
#include "base/rl-column.h"

#include <glib/gi18n.h>

static gint compare_entries(gconstpointer a, gconstpointer b) {
    const RlLegendEntry *x = a, *y = b;
    const double x_share = MAX(x->shares[0], x->shares[1]),
                 y_share = MAX(y->shares[0], y->shares[1]);
    return x_share != y_share ? RL_COMPARE(y_share, x_share) : strcmp(x->name, y->name);
}

GArray *rl_legend_compute(const RlViewState *state) {
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(RlLegendEntry));
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal); /* Plus one. */
    for (guint r = 0; r < state->n_runs; r++) {
        const RlRun *run = state->runs[r];
        const RlSelection selection = rl_view_state_select(state, r, state->range);
        const int64_t visible_ns = MIN(selection.range.to_ns, run->span.to_ns) -
                                   MAX(selection.range.from_ns, run->span.from_ns);
        const double total_ns =
            (double)MAX(visible_ns, 1) * (double)state->tracks->n_shown_lanes[r];
        g_autoptr(GArray) rows = rl_stats_compute(run, &selection);
        for (guint i = 0; i < rows->len; i++) {
            const RlStatsRow *row = &g_array_index(rows, RlStatsRow, i);
            const RlCategory *category = &run->categories[row->category];
            guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, category->name));
            if (place == 0) {
                const RlLegendEntry entry = {category->name,
                                             rl_palette_get_color(state->palette, r, row->category),
                                             category->family,
                                             rl_palette_is_hidden(state->palette, r, row->category),
                                             rl_palette_is_lit(state->palette, r, row->category),
                                             {-1, -1}};
                place = g_array_append_vals(entries, &entry, 1)->len;
                g_hash_table_insert(places, (gpointer)category->name, GUINT_TO_POINTER(place));
            }
            g_array_index(entries, RlLegendEntry, place - 1).shares[r] =
                (double)row->exclusive_ns / total_ns;
        }
    }
    g_array_sort(entries, compare_entries);
    return entries;
}

static gint compare_instants(gconstpointer a, gconstpointer b) {
    const RlLegendInstant *x = a, *y = b;
    const uint64_t x_count = MAX(x->counts[0], x->counts[1]),
                   y_count = MAX(y->counts[0], y->counts[1]);
    return x_count != y_count ? RL_COMPARE(y_count, x_count) : strcmp(x->name, y->name);
}

/* By category. */
static uint64_t *count_instants(const RlViewState *state, guint r) {
    const RlRun *run = state->runs[r];
    const RlRange range = rl_view_state_to_run(state, r, state->range);
    uint64_t *counts = g_new0(uint64_t, run->n_categories + 1);
    for (size_t i = 0; i < run->n_lanes; i++) {
        const RlLane *lane = &run->lanes[i];
        if (state->tracks->by_lane[r][i] == RL_NO_TRACK)
            continue;
        const size_t end = rl_lane_events_before(lane, range.to_ns + 1);
        for (size_t k = rl_lane_events_before(lane, range.from_ns); k < end; k++)
            counts[MIN(lane->events[k].category, run->n_categories)]++;
    }
    return counts;
}

GArray *rl_legend_compute_instants(const RlViewState *state) {
    GArray *instants = g_array_new(FALSE, FALSE, sizeof(RlLegendInstant));
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal); /* Plus one. */
    for (guint r = 0; r < state->n_runs; r++) {
        g_autofree uint64_t *counts = count_instants(state, r);
        for (uint32_t i = 0; i < state->runs[r]->n_categories; i++) {
            if (counts[i] == 0)
                continue;
            const RlCategory *category = &state->runs[r]->categories[i];
            guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, category->name));
            if (place == 0) {
                const RlLegendInstant instant = {category->name,
                                                 rl_palette_get_color(state->palette, r, i),
                                                 category->family,
                                                 {0, 0}};
                place = g_array_append_vals(instants, &instant, 1)->len;
                g_hash_table_insert(places, (gpointer)category->name, GUINT_TO_POINTER(place));
            }
            g_array_index(instants, RlLegendInstant, place - 1).counts[r] = counts[i];
        }
    }
    g_array_sort(instants, compare_instants);
    return instants;
}

static RlLegendEntry *meet_family(RlLegendEntry *sums, RlFamily family, RlColor color) {
    if (!sums[family].name)
        sums[family] = (RlLegendEntry){.name = rl_family_get_title(family),
                                       .color = color,
                                       .family = family,
                                       .shares = {-1, -1}};
    return &sums[family];
}

GArray *rl_legend_sum_families(const GArray *entries, const GArray *instants) {
    RlLegendEntry sums[RL_N_FAMILIES] = {0};
    for (guint i = 0; i < entries->len; i++) {
        const RlLegendEntry *entry = &g_array_index(entries, RlLegendEntry, i);
        RlLegendEntry *sum = meet_family(sums, entry->family, entry->color);
        for (guint r = 0; r < RL_MAX_RUNS; r++)
            if (entry->shares[r] >= 0)
                sum->shares[r] = MAX(sum->shares[r], 0) + entry->shares[r];
    }
    for (guint i = 0; i < instants->len; i++) {
        const RlLegendInstant *instant = &g_array_index(instants, RlLegendInstant, i);
        meet_family(sums, instant->family, instant->color);
    }
    GArray *families = g_array_new(FALSE, FALSE, sizeof(RlLegendEntry));
    for (size_t i = 0; i < RL_N_FAMILIES; i++)
        if (sums[i].name)
            g_array_append_val(families, sums[i]);
    g_array_sort(families, compare_entries);
    return families;
}

char *rl_legend_dup_share(double share) {
    if (share < 0)
        return g_strdup("–");
    if (share > 0 && share < 0.0005)
        return g_strdup_printf(_("< %.1f %%"), 0.1);
    return g_strdup_printf(_("%.1f %%"), 100 * share);
}
