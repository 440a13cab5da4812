#include "app/rl-legend-lines.h"

#include <glib/gi18n.h>

RlLegendContents *rl_legend_contents_new(const RlViewState *state) {
    RlLegendContents *contents = g_atomic_rc_box_new(RlLegendContents);
    contents->state = rl_view_state_copy(state);
    contents->states = rl_legend_compute(state);
    contents->instants = rl_legend_compute_instants(state);
    contents->families = rl_legend_sum_families(contents->states, contents->instants);
    return contents;
}

RlLegendContents *rl_legend_contents_ref(RlLegendContents *contents) {
    return g_atomic_rc_box_acquire(contents);
}

static void clear_contents(gpointer data) {
    RlLegendContents *contents = data;
    g_array_unref(contents->states);
    g_array_unref(contents->instants);
    g_array_unref(contents->families);
    rl_view_state_free(contents->state);
}

void rl_legend_contents_unref(RlLegendContents *contents) {
    g_atomic_rc_box_release_full(contents, clear_contents);
}

GArray *rl_legend_contents_list(const RlLegendContents *contents, gboolean by_family,
                                const char *text) {
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(RlLegendLine));
    const GArray *entries = by_family ? contents->families : contents->states;
    for (guint i = 0; i < entries->len; i++) {
        const RlLegendEntry *entry = &g_array_index(entries, RlLegendEntry, i);
        const RlLegendLine line = {by_family ? RL_LINE_FAMILY : RL_LINE_STATE,
                                   entry->name,
                                   entry->color,
                                   entry->family,
                                   {entry->shares[0], entry->shares[1]}};
        if (rl_look_name_matches(line.name, text))
            g_array_append_val(lines, line);
    }
    const guint n_states = lines->len;
    for (guint i = 0; !by_family && i < contents->instants->len; i++) {
        const RlLegendInstant *instant = &g_array_index(contents->instants, RlLegendInstant, i);
        const RlLegendLine line = {RL_LINE_INSTANT,
                                   instant->name,
                                   instant->color,
                                   instant->family,
                                   {(double)instant->counts[0], (double)instant->counts[1]}};
        if (rl_look_name_matches(line.name, text))
            g_array_append_val(lines, line);
    }
    const RlLegendLine heading = {.kind = RL_LINE_HEADING, .name = _("Instants, by count")};
    if (lines->len > n_states)
        g_array_insert_val(lines, n_states, heading);
    return lines;
}
