#include "analysis/rl-wait-report.h"
#include "base/rl-column.h"
#include "base/rl-sort.h"
#include "base/rl-text.h"
#include "cli/rl-table.h"

#include <glib/gi18n.h>

enum { MAX_ROWS_IN_TEXT = 10 };

typedef struct {
    const RlWaitReport *report;
    const RlRun *run;
    RlOutputFormat format;
    RlJson *json;
    RlTable *tsv; /* All lists share one table there. */
    gboolean lists_all;
} Output;

/* A row of any list. What does not apply is NULL or -1. */
typedef struct {
    const char *kind, *name;
    int64_t rank, thread, time_ns;
} Row;

typedef struct {
    const char *key, *title, *name_title;
    int64_t whole_ns; /* What the rows are shares of. */
    gboolean has_kind;
} List;

static void add_number(RlTable *table, int64_t number, gboolean applies) {
    if (applies)
        rl_table_add_int(table, number);
    else
        rl_table_add_text(table, NULL);
}

static void write_tsv(const Output *out, const List *list, const GArray *rows) {
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = &g_array_index(rows, Row, i);
        rl_table_add_text(out->tsv, list->key);
        rl_table_add_text(out->tsv, row->kind);
        rl_table_add_text(out->tsv, row->name);
        rl_table_add_int(out->tsv, row->rank);
        add_number(out->tsv, row->thread, row->name != NULL);
        rl_table_add_time(out->tsv, row->time_ns);
        rl_table_add_text(out->tsv, NULL);
    }
}

static void write_list(const Output *out, const List *list, GArray *rows) {
    const gboolean is_text = out->format == RL_OUTPUT_TEXT, has_name = list->name_title != NULL;
    if (out->tsv || (is_text && (rows->len == 0 || !has_name))) {
        if (out->tsv)
            write_tsv(out, list, rows);
        return;
    }
    RlTableColumn columns[6];
    size_t n = 0;
    if (list->has_kind)
        columns[n++] = (RlTableColumn){"kind", N_("Wait"), FALSE};
    if (has_name)
        columns[n++] = (RlTableColumn){"name", list->name_title, FALSE};
    columns[n++] = (RlTableColumn){"rank", N_("Rank"), TRUE};
    const gboolean has_thread = has_name && (!is_text || out->run->has_threads);
    if (has_thread)
        columns[n++] = (RlTableColumn){"thread", N_("Thread"), TRUE};
    columns[n++] = (RlTableColumn){"seconds", list->title, TRUE};
    if (is_text) {
        columns[n++] = (RlTableColumn){"share", N_("Share"), TRUE};
        rl_cli_write_line("");
    }
    RlTable *table = rl_table_new(out->format, columns, n, out->json, list->key);
    const guint n_shown = is_text && !out->lists_all ? MIN(rows->len, MAX_ROWS_IN_TEXT) : rows->len;
    for (guint i = 0; i < n_shown; i++) {
        const Row *row = &g_array_index(rows, Row, i);
        if (list->has_kind)
            rl_table_add_text(table, row->kind);
        if (has_name)
            rl_table_add_text(table, row->name);
        rl_table_add_int(table, row->rank);
        if (has_thread)
            rl_table_add_int(table, row->thread);
        rl_table_add_time(table, row->time_ns);
        g_autofree char *share =
            is_text ? rl_efficiency_dup_percent((double)row->time_ns / (double)list->whole_ns)
                    : NULL;
        if (is_text)
            rl_table_add_text(table, share);
    }
    rl_table_finish(table);
    rl_cli_write_rest(rows->len - n_shown);
}

static void add_row(const Output *out, GArray *rows, const char *kind, uint32_t category,
                    uint32_t lane, int64_t time_ns) {
    const Row row = {kind, rl_blame_get_name(out->run, category, out->format == RL_OUTPUT_TEXT),
                     out->run->lanes[lane].rank, out->run->lanes[lane].thread, time_ns};
    g_array_append_val(rows, row);
}

static int64_t get_rank_key(gconstpointer row, gpointer data G_GNUC_UNUSED) {
    return ((const Row *)row)->rank;
}

static int64_t get_time_key(gconstpointer row, gpointer data G_GNUC_UNUSED) {
    return ~((const Row *)row)->time_ns;
}

static void sum_by_rank(GArray *rows) {
    rl_sort_array(rows, get_rank_key, NULL, NULL);
    Row *all = (Row *)rows->data;
    guint n = 0;
    for (guint i = 0; i < rows->len; i++)
        if (n > 0 && all[n - 1].rank == all[i].rank)
            all[n - 1].time_ns = rl_time_add(all[n - 1].time_ns, all[i].time_ns);
        else
            all[n++] = (Row){.rank = all[i].rank, .time_ns = all[i].time_ns};
    rl_sort_array(g_array_set_size(rows, n), get_time_key, NULL, NULL);
}

static void write_lists(const Output *out) {
    const RlWaitReport *report = out->report;
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(Row));
    for (guint i = 0; i < report->causes->len; i++) {
        const RlBlame *cause = &g_array_index(report->causes, RlBlame, i);
        add_row(out, rows, NULL, cause->category, cause->lane, cause->cost_ns);
    }
    write_list(out, &(List){"causes", N_("Waiting caused"), N_("Cause"), report->waited_ns, FALSE},
               rows);
    sum_by_rank(rows);
    write_list(out, &(List){.key = "blame"}, rows);

    g_array_set_size(rows, 0);
    for (guint i = 0; i < report->rows->len; i++) {
        const RlWaitRow *row = &g_array_index(report->rows, RlWaitRow, i);
        add_row(out, rows,
                (out->format == RL_OUTPUT_TEXT ? rl_wait_kind_get_title
                                               : rl_wait_kind_get_name)(row->kind),
                row->category, row->lane, row->time_ns);
    }
    write_list(out, &(List){"waits", N_("Waiting"), N_("Call"), report->waited_ns, TRUE}, rows);

    g_array_set_size(rows, 0);
    for (guint i = 0; i < report->path->len; i++) {
        const RlPathRow *row = &g_array_index(report->path, RlPathRow, i);
        add_row(out, rows, NULL, row->category, row->lane, row->time_ns);
    }
    write_list(out,
               &(List){"critical_path", N_("Time"), N_("Critical path"), report->length_ns, FALSE},
               rows);
}

static void write_summary(const RlWaitReport *report) {
    static const RlTableColumn columns[] = {{NULL, NULL, FALSE}, {NULL, NULL, TRUE}};
    RlTable *table = rl_table_new(RL_OUTPUT_TEXT, columns, G_N_ELEMENTS(columns), NULL, NULL);
    for (RlFactor i = 0; i < RL_N_FACTORS && report->efficiency.is_known; i++) {
        g_autofree char *percent = rl_efficiency_dup_percent(report->efficiency.factors[i]);
        rl_table_add_text(table, rl_factor_get_title(i));
        rl_table_add_text(table, percent);
    }
    rl_table_add_text(table, _("Length"));
    rl_table_add_time(table, report->length_ns);
    rl_table_add_text(table, _("Waiting, over all lanes"));
    rl_table_add_time(table, report->waited_ns);
    for (RlWaitKind i = 0; i < RL_N_WAIT_KINDS; i++) {
        g_autofree char *title = g_strconcat("  ", rl_wait_kind_get_title(i), NULL);
        rl_table_add_text(table, title);
        rl_table_add_time(table, report->by_kind_ns[i]);
    }
    rl_table_finish(table);
}

static void write_text(Output *out, GStrv remarks) {
    if (out->report->waits->has_mpi) {
        write_summary(out->report);
        write_lists(out);
    }
    if (out->report->waits->has_mpi && *remarks)
        rl_cli_write_line("");
    for (; *remarks; remarks++)
        rl_cli_write_line(*remarks);
}

static void write_json(Output *out, GStrv remarks) {
    g_autoptr(RlJson) json = out->json = rl_json_new();
    rl_json_open_object(json, NULL);
    rl_efficiency_add_to_json(&out->report->efficiency, json, "efficiency");
    rl_json_add_seconds(json, "length", out->report->length_ns);
    rl_json_add_seconds(json, "waiting", out->report->waited_ns);
    write_lists(out);
    rl_json_add_int(json, "backward_arrows", (int64_t)out->report->waits->counts.n_backward);
    rl_json_open_array(json, "remarks");
    for (; *remarks; remarks++)
        rl_json_add_text(json, NULL, *remarks);
    rl_json_close_array(json);
    rl_json_close_object(json);
}

static void write_one_table(Output *out) {
    static const RlTableColumn columns[] = {{.key = "list"}, {.key = "kind"},   {.key = "name"},
                                            {.key = "rank"}, {.key = "thread"}, {.key = "seconds"},
                                            {.key = "value"}};
    out->tsv = rl_table_new(RL_OUTPUT_TSV, columns, G_N_ELEMENTS(columns), NULL, NULL);
    for (RlFactor i = 0; i < RL_N_FACTORS && out->report->efficiency.is_known; i++) {
        char value[G_ASCII_DTOSTR_BUF_SIZE];
        g_ascii_formatd(value, sizeof value, "%.9f", out->report->efficiency.factors[i]);
        const char *const cells[] = {"efficiency", NULL, rl_factor_names[i], NULL, NULL,
                                     NULL,         value};
        for (size_t k = 0; k < G_N_ELEMENTS(cells); k++)
            rl_table_add_text(out->tsv, cells[k]);
    }
    write_lists(out);
    rl_table_finish(out->tsv);
}

static RlExit run_analyze(GStrv argv, GError **error) {
    Output out = {0};
    const GOptionEntry entries[] = {{"all", 0, 0, G_OPTION_ARG_NONE, &out.lists_all,
                                     N_("List every row as text, not only the largest ten"), NULL},
                                    G_OPTION_ENTRY_NULL};
    g_auto(RlCliArgs) args = {0};
    if (!rl_cli_parse(&rl_command_analyze, entries, NULL, argv, &args, error))
        return RL_EXIT_ERROR;
    g_autoptr(RlRun) run = rl_cli_load(args.operands[0], &args.selection, error);
    if (!run)
        return RL_EXIT_ERROR;
    g_autoptr(RlWaitReport) report = rl_wait_report_new(rl_waits_get(run), &args.selection);
    g_auto(GStrv) remarks = rl_waits_dup_remarks(report->waits);
    out = (Output){report, run, args.format, .lists_all = out.lists_all};
    if (args.format == RL_OUTPUT_TEXT) {
        write_text(&out, remarks);
        return RL_EXIT_OK;
    }
    g_autofree char *name = rl_text_dup_display(args.operands[0]);
    for (GStrv remark = remarks; *remark; remark++)
        rl_cli_warn("%s: %s", name, *remark);
    if (args.format == RL_OUTPUT_JSON)
        write_json(&out, remarks);
    else
        write_one_table(&out);
    return RL_EXIT_OK;
}

const RlCommand rl_command_analyze = {
    "analyze",  N_("RUN"), N_("Find who made whom wait, the critical path and the efficiency"),
    1,          1,         RL_CLI_SELECTION | RL_CLI_FORMAT,
    run_analyze};
