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
        const RlSelection selection = {state->filter, rl_view_state_to_run(state, r, state->range)};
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

char *rl_legend_dup_share(double share) {
    if (share < 0)
        return g_strdup("–");
    if (share > 0 && share < 0.0005)
        return g_strdup_printf(_("< %.1f %%"), 0.1);
    return g_strdup_printf(_("%.1f %%"), 100 * share);
}
