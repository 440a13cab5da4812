#include "cli/rl-diff-timing.h"

#include "analysis/rl-attribute-summary.h"
#include "analysis/rl-blame.h"
#include "analysis/rl-headline.h"
#include "base/rl-text.h"
#include "cli/rl-table.h"

#include <glib/gi18n.h>

enum { MAX_SUSPECTS_IN_TEXT = 8, MAX_ATTRIBUTES_IN_TEXT = 8, MAX_VALUE_BYTES = 40 };

static const RlTableColumn columns[] = {
    {"rank", N_("Rank"), TRUE},
    {"thread", N_("Thread"), TRUE},
    {"name", N_("Name"), FALSE},
    {"a", "A", TRUE},
    {"b", "B", TRUE},
    {"change", N_("Change"), TRUE},
    {"note", N_("Relative"), TRUE},
};

static void add_change(RlTable *table, RlOutputFormat format, int64_t change_ns) {
    if (format != RL_OUTPUT_TEXT) {
        rl_table_add_time(table, change_ns);
        return;
    }
    g_autofree char *text = rl_change_dup_signed(change_ns);
    rl_table_add_text(table, text);
}

static void write_rows(const RlComparison *comparison, const RlCliArgs *args, RlJson *json) {
    const GArray *rows = args->by_lane ? comparison->by_lane : comparison->by_name;
    const gboolean has_note = args->format == RL_OUTPUT_TEXT;
    const size_t first = args->by_lane ? 0 : 2;
    RlTable *table = rl_table_new(args->format, columns + first,
                                  G_N_ELEMENTS(columns) - first - !has_note, json, "rows");
    for (guint i = 0; i < rows->len; i++) {
        const RlChange *row = &g_array_index(rows, RlChange, i);
        if (args->by_lane) {
            rl_table_add_int(table, row->rank);
            rl_table_add_int(table, row->thread);
        }
        rl_table_add_text(table, row->name);
        rl_table_add_time(table, row->exclusive_ns[0]);
        rl_table_add_time(table, row->exclusive_ns[1]);
        add_change(table, args->format, rl_change_get_ns(row));
        g_autofree char *note = has_note ? rl_change_dup_relative(row) : NULL;
        if (has_note)
            rl_table_add_text(table, note);
    }
    rl_table_finish(table);
}

static void write_suspects(const RlComparison *comparison, guint n, RlOutputFormat format,
                           RlJson *json) {
    static const RlTableColumn own[] = {{"name", N_("Suspect"), FALSE},
                                        {"rank", N_("Rank"), TRUE},
                                        {"thread", N_("Thread"), TRUE},
                                        {"change", N_("Change"), TRUE},
                                        {"critical_path", N_("On the critical path"), TRUE},
                                        {"blame", N_("Waiting caused"), TRUE}};
    const RlRun *run = comparison->runs[1];
    const gboolean has_all = json || comparison->is_weighed;
    RlTable *table =
        rl_table_new(format, own, G_N_ELEMENTS(own) - (has_all ? 0 : 2), json, "suspects");
    for (guint i = 0; i < n; i++) {
        const RlSuspect *suspect = &g_array_index(comparison->suspects, RlSuspect, i);
        rl_table_add_text(table, rl_blame_get_name(run, suspect->category, !json));
        rl_table_add_int(table, run->lanes[suspect->lane].rank);
        rl_table_add_int(table, run->lanes[suspect->lane].thread);
        add_change(table, format, suspect->change_ns);
        const int64_t effects_ns[] = {suspect->path_ns, suspect->waited_ns};
        for (size_t k = 0; k < G_N_ELEMENTS(effects_ns) && has_all; k++)
            if (comparison->is_weighed)
                add_change(table, format, effects_ns[k]);
            else
                rl_table_add_text(table, NULL);
    }
    rl_table_finish(table);
}

static void write_attributes(const RlAttributeDiff *diff) {
    static const RlTableColumn own[] = {
        {"name", N_("Changed attribute"), FALSE}, {"a", "A", FALSE}, {"b", "B", FALSE}};
    const size_t n = rl_attribute_diff_get_counts(diff)->n_different;
    if (n == 0)
        return;
    RlTable *table = rl_table_new(RL_OUTPUT_TEXT, own, G_N_ELEMENTS(own), NULL, NULL);
    g_autoptr(GArray) picked = rl_attribute_summary_pick(diff, MAX_ATTRIBUTES_IN_TEXT);
    for (guint i = 0; i < picked->len; i++) {
        g_auto(RlAttributeSummary) summary = {0};
        rl_attribute_summary_init(&summary, diff, g_array_index(picked, size_t, i),
                                  MAX_VALUE_BYTES);
        rl_table_add_text(table, summary.name);
        for (guint r = 0; r < 2; r++)
            rl_table_add_text(table, summary.values[r]->str);
    }
    rl_table_finish(table);
    rl_cli_write_rest(n - picked->len);
    rl_cli_write_line("");
}

static void write_efficiency(const RlEfficiency *runs) {
    static const RlTableColumn own[] = {
        {"name", N_("Efficiency"), FALSE}, {"a", "A", TRUE}, {"b", "B", TRUE}};
    if (!runs[0].is_known && !runs[1].is_known)
        return;
    RlTable *table = rl_table_new(RL_OUTPUT_TEXT, own, G_N_ELEMENTS(own), NULL, NULL);
    for (RlFactor i = 0; i < RL_N_FACTORS; i++) {
        rl_table_add_text(table, rl_factor_get_title(i));
        for (guint r = 0; r < 2; r++) {
            g_autofree char *text = rl_efficiency_dup_factor(&runs[r], i);
            rl_table_add_text(table, text);
        }
    }
    rl_table_finish(table);
    rl_cli_write_line("");
}

static void write_lead(const RlComparison *comparison, const RlDiffOptions *options) {
    g_autoptr(RlHeadline) headline = rl_headline_new(comparison);
    rl_cli_write_line(headline->text->str);
    rl_cli_write_line("");
    const guint n_shown = MIN(comparison->suspects->len, MAX_SUSPECTS_IN_TEXT);
    if (n_shown > 0) {
        write_suspects(comparison, n_shown, RL_OUTPUT_TEXT, NULL);
        rl_cli_write_rest(comparison->suspects->len - n_shown);
        rl_cli_write_line("");
    }
    g_autoptr(RlAttributeDiff) diff = rl_attribute_diff_new(
        comparison->runs[0]->attributes, comparison->runs[1]->attributes, options, NULL, NULL);
    write_attributes(diff);
    write_efficiency(comparison->efficiencies);
}

static void write_json(const RlComparison *comparison, const RlCliArgs *args) {
    g_autoptr(RlJson) json = rl_json_new();
    rl_json_open_object(json, NULL);
    rl_json_open_object(json, "duration");
    rl_json_add_seconds(json, "a", comparison->lengths_ns[0]);
    rl_json_add_seconds(json, "b", comparison->lengths_ns[1]);
    rl_json_close_object(json);
    rl_json_open_object(json, "efficiency");
    rl_efficiency_add_to_json(&comparison->efficiencies[0], json, "a");
    rl_efficiency_add_to_json(&comparison->efficiencies[1], json, "b");
    rl_json_close_object(json);
    write_rows(comparison, args, json);
    write_suspects(comparison, comparison->suspects->len, RL_OUTPUT_JSON, json);
    if (comparison->suspects->len > 0)
        rl_json_add_seconds(json, "diverges_at",
                            g_array_index(comparison->suspects, RlSuspect, 0).stretch.from_ns);
    else
        rl_json_add_text(json, "diverges_at", NULL);
    rl_json_close_object(json);
}

RlExit rl_diff_timing_run(const RlCliArgs *args, const RlDiffOptions *options, double max_percent,
                          gboolean needs_waits, GError **error) {
    g_autoptr(RlRun) a = rl_cli_load(args->operands[0], &args->selection, error);
    g_autoptr(RlRun) b = a ? rl_cli_load(args->operands[1], &args->selection, error) : NULL;
    if (!b)
        return RL_EXIT_ERROR;
    if (needs_waits) {
        rl_waits_get(a);
        rl_waits_get(b);
    }
    g_autoptr(RlComparison) comparison = rl_comparison_new(a, b, &args->selection);
    if (args->format == RL_OUTPUT_TEXT)
        write_lead(comparison, options);
    if (args->format == RL_OUTPUT_JSON)
        write_json(comparison, args);
    else
        write_rows(comparison, args, NULL);
    const int64_t *lengths_ns = comparison->lengths_ns;
    return isfinite(max_percent) && 100 * (double)(lengths_ns[1] - lengths_ns[0]) >
                                        max_percent * (double)lengths_ns[0]
               ? RL_EXIT_DIFFERENT
               : RL_EXIT_OK;
}
