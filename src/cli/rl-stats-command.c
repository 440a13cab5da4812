#include "cli/rl-table.h"

#include <glib/gi18n.h>

static const RlTableColumn columns[] = {
    {"rank", N_("Rank"), TRUE},           {"thread", N_("Thread"), TRUE},
    {"name", N_("Name"), FALSE},          {"count", N_("Count"), TRUE},
    {"inclusive", N_("Inclusive"), TRUE}, {"exclusive", N_("Exclusive"), TRUE},
};

static RlExit run_stats(GStrv argv, GError **error) {
    g_auto(RlCliArgs) args = {0};
    if (!rl_cli_parse(&rl_command_stats, NULL, NULL, argv, &args, error))
        return RL_EXIT_ERROR;
    g_autoptr(RlRun) run = rl_cli_load(args.operands[0], &args.selection, error);
    if (!run)
        return RL_EXIT_ERROR;
    g_autoptr(GArray) rows =
        (args.by_lane ? rl_stats_compute_by_lane : rl_stats_compute)(run, &args.selection);
    const size_t first = args.by_lane ? 0 : 2;
    RlTable *table =
        rl_table_new(args.format, columns + first, G_N_ELEMENTS(columns) - first, NULL, NULL);
    for (guint i = 0; i < rows->len; i++) {
        const RlStatsRow *row = &g_array_index(rows, RlStatsRow, i);
        if (args.by_lane) {
            rl_table_add_int(table, run->lanes[row->lane].rank);
            rl_table_add_int(table, run->lanes[row->lane].thread);
        }
        rl_table_add_text(table, run->categories[row->category].name);
        rl_table_add_int(table, row->count);
        rl_table_add_time(table, row->inclusive_ns);
        rl_table_add_time(table, row->exclusive_ns);
    }
    rl_table_finish(table);
    return RL_EXIT_OK;
}

const RlCommand rl_command_stats = {
    "stats",  N_("RUN"), N_("Sum up the time in each state"),
    1,        1,         RL_CLI_SELECTION | RL_CLI_FORMAT | RL_CLI_BY_LANE,
    run_stats};
