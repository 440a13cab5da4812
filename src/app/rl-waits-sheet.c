#include "app/rl-waits-sheet.h"

#include "app/rl-pane-parts.h"
#include "app/rl-swatch.h"
#include "base/rl-sort.h"
#include "base/rl-text.h"
#include "view/rl-legend.h"

#include <glib/gi18n.h>

enum { MAX_NAME_CHARS = 300 };
enum { RUN, NAME, LANE, CAUSED, WAITED, ON_PATH, SHARE, BAR, KIND, COUNT, DIRECT };

static const RlSheetColumn columns[] = {
    [RUN] = {N_("Run"), NULL, 0, 0},
    [NAME] = {N_("Name"), NULL, 17, RL_SHEET_EXPANDS | RL_SHEET_BY_TEXT},
    [LANE] = {N_("Lane"), NULL, 9, RL_SHEET_EXPANDS},
    [KIND] = {N_("Wait"), NULL, 12, 0},
    [COUNT] = {N_("Count"), N_("Calls that wait"), 7, RL_SHEET_AMOUNT},
    [CAUSED] = {N_("Waiting Caused"), N_("How long all lanes wait because of this"), 8,
                RL_SHEET_AMOUNT},
    [WAITED] = {N_("Waiting"), N_("How long these calls wait for another lane"), 8,
                RL_SHEET_AMOUNT},
    [ON_PATH] = {N_("On the Path"), N_("Time on the critical path"), 8, RL_SHEET_AMOUNT},
    [SHARE] = {N_("Share"), N_("Of all the waiting in its run, or of the critical path"), 7,
               RL_SHEET_AMOUNT},
    [BAR] = {N_("Time"), N_("The time, against the largest of the list"), 5,
             RL_SHEET_GRAPHIC | RL_SHEET_EXPANDS | RL_SHEET_LARGEST_FIRST},
    [DIRECT] = {N_("Directly"), N_("Waited for this lane itself, and not down a chain of waits"), 8,
                RL_SHEET_AMOUNT},
};

static void free_lists(gpointer data) {
    RlWaitLists *lists = data;
    for (guint r = 0; r < lists->state->n_runs; r++)
        rl_wait_report_free(lists->reports[r]);
    rl_view_state_free(lists->state);
    g_free(lists);
}

RlSelection rl_wait_lists_select(const RlWaitLists *lists, guint run) {
    return lists->state->has_marked ? rl_view_state_select_focus(lists->state, run)
                                    : (RlSelection){lists->state->filter, RL_RANGE_ALL};
}

GBytes *rl_wait_lists_compute(const RlViewState *state) {
    RlWaitLists *lists = g_new0(RlWaitLists, 1);
    lists->state = rl_view_state_copy(state);
    for (guint r = 0; r < state->n_runs; r++) {
        const RlSelection selection = rl_wait_lists_select(lists, r);
        lists->reports[r] = rl_wait_report_new(rl_waits_get(state->runs[r]), &selection);
    }
    return g_bytes_new_with_free_func(lists, sizeof *lists, free_lists, lists);
}

static guint count_of_run(const RlWaitReport *report, RlWaitList list) {
    if (!report)
        return 0;
    return (list == RL_LIST_CAUSES  ? report->causes
            : list == RL_LIST_WAITS ? report->rows
                                    : report->path)
        ->len;
}

guint rl_wait_lists_count(const RlWaitLists *lists, RlWaitList list) {
    return count_of_run(lists->reports[0], list) + count_of_run(lists->reports[1], list);
}

typedef struct {
    GBytes *owner;
    const RlWaitLists *lists;
    RlWaitList list;
    int64_t largest_ns;
} Table;

/* A's rows come before B's. */
static RlWaitsRow get_row(const Table *table, guint number) {
    const guint n_of_a = count_of_run(table->lists->reports[0], table->list);
    RlWaitsRow row = {.run = number >= n_of_a, .wait = RL_NO_WAIT};
    const RlWaitReport *report = table->lists->reports[row.run];
    number -= row.run * n_of_a;
    if (table->list == RL_LIST_CAUSES) {
        const RlBlame *cause = &g_array_index(report->causes, RlBlame, number);
        row = (RlWaitsRow){row.run,
                           cause->lane,
                           cause->category,
                           cause->wait,
                           .time_ns = cause->cost_ns,
                           .direct_ns = cause->direct_ns};
    } else if (table->list == RL_LIST_WAITS) {
        const RlWaitRow *waits = &g_array_index(report->rows, RlWaitRow, number);
        row = (RlWaitsRow){row.run,     waits->lane,  waits->category,          waits->longest,
                           waits->kind, waits->count, .time_ns = waits->time_ns};
    } else {
        const RlPathRow *step = &g_array_index(report->path, RlPathRow, number);
        row = (RlWaitsRow){row.run,
                           step->lane,
                           step->category,
                           RL_NO_WAIT,
                           .time_ns = step->time_ns,
                           .at_ns = step->longest_at_ns};
    }
    row.share = (double)row.time_ns /
                (double)MAX(table->list == RL_LIST_PATH ? report->length_ns : report->waited_ns, 1);
    return row;
}

static guint get_run(gconstpointer table, guint number) { return get_row(table, number).run; }

static const char *get_name(const Table *table, const RlWaitsRow *row) {
    return rl_blame_get_name(table->lists->state->runs[row->run], row->category, TRUE);
}

static char *dup_text(gconstpointer data, guint number, guint column) {
    const Table *table = data;
    const RlWaitsRow row = get_row(table, number);
    switch (column) {
    case NAME:
        return rl_text_dup_short(get_name(table, &row), MAX_NAME_CHARS);
    case LANE:
        return rl_run_dup_lane_name(table->lists->state->runs[row.run], row.lane);
    case KIND:
        return g_strdup(rl_wait_kind_get_title(row.kind));
    case COUNT:
        return rl_text_dup_count((uint64_t)row.count);
    case SHARE:
        return rl_legend_dup_share(row.share);
    case BAR:
        return g_strdup(""); /* Another column has its number. */
    default:
        return rl_time_dup_duration(column == DIRECT ? row.direct_ns : row.time_ns);
    }
}

static int64_t get_key(gconstpointer data, guint number, guint column) {
    const Table *table = data;
    const RlWaitsRow row = get_row(table, number);
    const RlLane *lane = &table->lists->state->runs[row.run]->lanes[row.lane];
    switch (column) {
    case NAME:
        return 0;
    case LANE:
        return lane->rank * (INT64_C(1) << 32) + lane->thread;
    case KIND:
        return row.kind;
    case COUNT:
        return row.count;
    case SHARE:
        return rl_sort_key_of_double(row.share);
    default:
        return column == DIRECT ? row.direct_ns : row.time_ns;
    }
}

static gint compare(gconstpointer table, guint a, guint b, guint column G_GNUC_UNUSED) {
    const RlWaitsRow x = get_row(table, a), y = get_row(table, b);
    return g_ascii_strcasecmp(get_name(table, &x), get_name(table, &y));
}

static double draw(gconstpointer data, guint number, guint column, cairo_t *cr, GdkRGBA ink,
                   const cairo_rectangle_t *cell) {
    const Table *table = data;
    const RlViewState *state = table->lists->state;
    const RlWaitsRow row = get_row(table, number);
    const double y = round(cell->y + cell->height / 2);
    const GdkRGBA color =
        rl_color_to_rgba(row.category < state->runs[row.run]->n_categories
                             ? rl_palette_get_color(state->palette, row.run, row.category)
                             : RL_COLOR_OF_NO_STATE);
    if (column == BAR) {
        /* The rim shows a pale bar on the cursor's row. */
        const double length = ceil(cell->width * (double)row.time_ns / (double)table->largest_ns);
        rl_pane_fill(cr, ink, 0.3, cell->x - 1, y - 6, length + 2, 12);
        rl_pane_fill(cr, color, 1, cell->x, y - 5, length, 10);
    }
    if (column != NAME)
        return 0;
    rl_pane_fill(cr, color, 1, cell->x, y - 6, 12, 12);
    return 18;
}

void rl_waits_sheet_prepare(RlSheet *sheet) {
    static const RlSheetKind kind = {
        columns, G_N_ELEMENTS(columns), get_run, dup_text, get_key, compare, draw};
    rl_sheet_set_kind(sheet, &kind, _("Waits"));
    rl_sheet_activate_on_single_click(sheet);
    rl_sheet_sort_by(sheet, CAUSED);
}

static void free_table(gpointer table) {
    g_bytes_unref(((Table *)table)->owner);
    g_free(table);
}

void rl_waits_sheet_show(RlSheet *sheet, GBytes *lists, RlWaitList list) {
    enum {
        OF_CAUSES = 1 << CAUSED | 1 << DIRECT,
        OF_WAITS = 1 << KIND | 1 << COUNT | 1 << WAITED,
        OF_PATH = 1 << ON_PATH,
    };
    static const guint hidden[RL_N_WAIT_LISTS] = {OF_WAITS | OF_PATH, OF_CAUSES | OF_PATH,
                                                  OF_CAUSES | OF_WAITS};
    static const guint times[RL_N_WAIT_LISTS] = {CAUSED, WAITED, ON_PATH};
    Table *table = g_new(Table, 1);
    *table = (Table){g_bytes_ref(lists), g_bytes_get_data(lists, NULL), list, 1};
    const guint hidden_now = hidden[list] | (table->lists->state->n_runs == 1);
    if (hidden_now >> rl_sheet_get_sort_column(sheet) & 1)
        rl_sheet_sort_by(sheet, times[list]);
    const guint n_rows = rl_wait_lists_count(table->lists, list);
    const guint firsts[] = {0, count_of_run(table->lists->reports[0], list)};
    for (size_t r = 0; r < G_N_ELEMENTS(firsts); r++)
        if (firsts[r] < n_rows)
            table->largest_ns = MAX(table->largest_ns, get_row(table, firsts[r]).time_ns);
    g_autoptr(GBytes) data = g_bytes_new_with_free_func(table, sizeof *table, free_table, table);
    rl_sheet_set_rows(sheet, &(RlSheetRows){data, n_rows, 0, hidden_now});
}

const RlWaitLists *rl_waits_sheet_get_row(RlSheet *sheet, guint number, RlWaitsRow *row) {
    const Table *table = g_bytes_get_data(rl_sheet_get_data(sheet), NULL);
    *row = get_row(table, number);
    return table->lists;
}
