#include "base/rl-text.h"
#include "cli/rl-table.h"

#include <glib/gi18n.h>

static uint64_t count_undrawn(const RlRun *run) {
    uint64_t total = 0;
    for (guint i = 0; i < run->undrawn->len; i++)
        total += g_array_index(run->undrawn, RlUndrawn, i).count;
    return total;
}

static void write_json(const RlRun *run) {
    g_autoptr(RlJson) json = rl_json_new();
    rl_json_open_object(json, NULL);
    rl_json_add_text(json, "format", run->format);
    rl_json_add_int(json, "ranks", (int64_t)run->n_ranks);
    rl_json_add_int(json, "lanes", (int64_t)run->n_lanes);
    rl_json_add_seconds(json, "start", run->span.from_ns);
    rl_json_add_seconds(json, "end", run->span.to_ns);
    rl_json_add_int(json, "states", (int64_t)run->n_states);
    rl_json_add_int(json, "events", (int64_t)run->n_events);
    rl_json_add_int(json, "arrows", (int64_t)run->n_arrows);
    rl_json_add_int(json, "unmatched", (int64_t)run->n_leftovers);
    rl_json_open_array(json, "warnings");
    for (guint i = 0; i < run->warnings->len; i++)
        rl_json_add_text(json, NULL, run->warnings->pdata[i]);
    rl_json_close_array(json);
    rl_json_open_object(json, "not_drawn");
    for (guint i = 0; i < run->undrawn->len; i++) {
        const RlUndrawn *undrawn = &g_array_index(run->undrawn, RlUndrawn, i);
        g_autofree char *kind = rl_text_dup_display(undrawn->kind);
        rl_json_add_int(json, kind, (int64_t)undrawn->count);
    }
    rl_json_close_object(json);
    rl_json_close_object(json);
}

static void write_tsv(const RlRun *run) {
    static const RlTableColumn columns[] = {
        {.key = "format"},    {.key = "ranks"},    {.key = "lanes"},    {.key = "start"},
        {.key = "end"},       {.key = "states"},   {.key = "events"},   {.key = "arrows"},
        {.key = "unmatched"}, {.key = "warnings"}, {.key = "not_drawn"}};
    RlTable *table = rl_table_new(RL_OUTPUT_TSV, columns, G_N_ELEMENTS(columns), NULL, NULL);
    rl_table_add_text(table, run->format);
    rl_table_add_int(table, (int64_t)run->n_ranks);
    rl_table_add_int(table, (int64_t)run->n_lanes);
    rl_table_add_time(table, run->span.from_ns);
    rl_table_add_time(table, run->span.to_ns);
    const size_t counts[] = {run->n_states,    run->n_events,      run->n_arrows,
                             run->n_leftovers, run->warnings->len, count_undrawn(run)};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        rl_table_add_int(table, (int64_t)counts[i]);
    rl_table_finish(table);
}

static void write_text(const RlRun *run) {
    const int64_t duration_ns = rl_run_get_duration(run), unit_ns = rl_time_pick_unit(duration_ns);
    const struct {
        const char *title;
        char *value;
    } lines[] = {
        {_("Format"), g_strdup(run->format)},
        {_("Ranks"), rl_text_dup_count(run->n_ranks)},
        {_("Lanes"), rl_text_dup_count(run->n_lanes)},
        {_("Start"), rl_time_dup_in_unit(run->span.from_ns, unit_ns, duration_ns / 100000)},
        {_("End"), rl_time_dup_in_unit(run->span.to_ns, unit_ns, duration_ns / 100000)},
        {_("Duration"), rl_time_dup_duration(duration_ns)},
        {_("States"), rl_text_dup_count(run->n_states)},
        {_("Events"), rl_text_dup_count(run->n_events)},
        {_("Arrows"), rl_text_dup_count(run->n_arrows)},
        {_("Unmatched"), rl_text_dup_count(run->n_leftovers)},
        {_("Warnings"), rl_text_dup_count(run->warnings->len)},
    };
    static const RlTableColumn columns[] = {{0}, {0}};
    RlTable *table = rl_table_new(RL_OUTPUT_TEXT, columns, G_N_ELEMENTS(columns), NULL, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        rl_table_add_text(table, lines[i].title);
        rl_table_add_text(table, lines[i].value);
        g_free(lines[i].value);
    }
    for (guint i = 0; i < run->undrawn->len; i++) {
        g_autofree char *text = rl_undrawn_dup_text(&g_array_index(run->undrawn, RlUndrawn, i));
        rl_table_add_text(table, i == 0 ? _("Not drawn") : "");
        rl_table_add_text(table, text);
    }
    rl_table_finish(table);
}

static RlExit run_info(GStrv argv, GError **error) {
    g_auto(RlCliArgs) args = {0};
    if (!rl_cli_parse(&rl_command_info, NULL, NULL, argv, &args, error))
        return RL_EXIT_ERROR;
    g_autoptr(RlRun) run = rl_cli_load(args.operands[0], NULL, error);
    if (!run)
        return RL_EXIT_ERROR;
    (args.format == RL_OUTPUT_JSON  ? write_json
     : args.format == RL_OUTPUT_TSV ? write_tsv
                                    : write_text)(run);
    return RL_EXIT_OK;
}

const RlCommand rl_command_info = {"info",        N_("RUN"), N_("Say what a run holds"), 1, 1,
                                   RL_CLI_FORMAT, run_info};
