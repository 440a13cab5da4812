#include "render/rl-figure-facts.h"

#include "analysis/rl-attribute-spelling.h"
#include "analysis/rl-attribute-summary.h"
#include "analysis/rl-headline.h"
#include "base/rl-text.h"
#include "render/rl-figure-waits.h"
#include "view/rl-figure-options.h"

#include <glib/gi18n.h>

enum { MAX_NAME_CHARS = 160, MAX_VALUE_BYTES = 80 };

static RlFigureTable *new_attributes(const RlAttributeDiff *diff) {
    RlFigureTable *table = g_new(RlFigureTable, 1);
    *table = (RlFigureTable){
        .name = "attributes",
        .columns = {{_("Changed attribute"), FALSE, 0}, {"A", FALSE, 0}, {"B", FALSE, 0}},
        .n_columns = 3,
        .if_empty = C_("changed attributes", "none"),
        .n_all = rl_attribute_diff_get_counts(diff)->n_different};
    g_autoptr(GArray) picked = rl_attribute_summary_pick(diff, RL_FIGURE_TABLE_MAX_ROWS);
    for (guint i = 0; i < picked->len; i++) {
        g_auto(RlAttributeSummary) summary = {0};
        rl_attribute_summary_init(&summary, diff, g_array_index(picked, size_t, i),
                                  MAX_VALUE_BYTES);
        char **cells = table->rows[table->n_rows++].cells;
        cells[0] = rl_text_dup_short(summary.name, MAX_NAME_CHARS);
        for (guint r = 0; r < 2; r++)
            cells[1 + r] = rl_spelling_dup_display(summary.values[r]->str, summary.values[r]->len);
    }
    return table;
}

static char *dup_time(const RlChange *change, guint run) {
    return change->counts[run] > 0 ? rl_time_dup_duration(change->exclusive_ns[run])
                                   : g_strdup("–");
}

static RlFigureTable *new_changes(const RlViewState *state, const GArray *changes) {
    RlFigureTable *table = g_new(RlFigureTable, 1);
    *table = (RlFigureTable){.name = "changes",
                             .columns = {{_("Total time in"), FALSE, 0},
                                         {"A", TRUE, 2},
                                         {"B", TRUE, 2},
                                         {_("Change"), TRUE, 0},
                                         {_("Relative"), TRUE, 1}},
                             .n_columns = 5,
                             .bar_titles = {_("less in B"), _("more in B")},
                             .if_empty = _("no change")};
    for (guint i = 0; i < changes->len; i++) {
        const RlChange *change = &g_array_index(changes, RlChange, i);
        const int64_t change_ns = rl_change_get_ns(change);
        if (change_ns == 0 || ++table->n_all > RL_FIGURE_TABLE_MAX_ROWS)
            continue;
        const guint run = change->categories[0] == RL_NO_CATEGORY;
        table->rows[table->n_rows++] = (RlFigureRow){
            {rl_text_dup_short(change->name, MAX_NAME_CHARS), dup_time(change, 0),
             dup_time(change, 1), rl_change_dup_signed(change_ns), rl_change_dup_relative(change)},
            rl_palette_get_color(state->palette, run, change->categories[run]),
            (double)change_ns};
    }
    return table;
}

RlFigureFacts rl_figure_facts_gather(const RlViewState *state, guint parts) {
    RlFigureFacts facts = {
        .efficiency = parts & RL_PART_EFFICIENCY ? rl_figure_waits_dup_efficiency(state) : NULL,
        .causes = parts & RL_PART_CAUSES ? rl_figure_waits_new_causes(state) : NULL};
    if (state->n_runs < 2)
        return facts;
    const RlRun *a = state->runs[0], *b = state->runs[1];
    const RlSelection selection = {state->filter, RL_RANGE_ALL};
    g_autoptr(RlAttributeDiff) diff =
        parts & (RL_PART_HEADLINE | RL_PART_ATTRIBUTES)
            ? rl_attribute_diff_new(a->attributes, b->attributes, NULL, NULL, NULL)
            : NULL;
    if (parts & RL_PART_HEADLINE) {
        g_autoptr(RlComparison) comparison = rl_comparison_new(a, b, &selection);
        g_autoptr(RlHeadline) headline = rl_headline_new(comparison);
        rl_headline_add_attributes(headline, diff);
        facts.headline = rl_text_dup_display(headline->text->str);
    }
    if ((parts & RL_PART_ATTRIBUTES) && rl_attribute_diff_get_n_rows(diff) > 0)
        facts.attributes = new_attributes(diff);
    if (parts & RL_PART_CHANGES) {
        g_autoptr(GArray) changes = rl_changes_by_name(a, b, &selection);
        facts.changes = new_changes(state, changes);
    }
    return facts;
}

void rl_figure_facts_clear(RlFigureFacts *facts) {
    g_clear_pointer(&facts->headline, g_free);
    g_clear_pointer(&facts->attributes, rl_figure_table_free);
    g_clear_pointer(&facts->efficiency, g_free);
    g_clear_pointer(&facts->causes, rl_figure_table_free);
    g_clear_pointer(&facts->changes, rl_figure_table_free);
}
