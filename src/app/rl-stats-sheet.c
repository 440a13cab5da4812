#include "app/rl-stats-sheet.h"

#include "app/rl-pane-parts.h"
#include "app/rl-swatch.h"
#include "base/rl-column.h"
#include "base/rl-sort.h"
#include "base/rl-text.h"
#include "view/rl-legend.h"

#include <glib/gi18n.h>

enum { MAX_NAME_CHARS = 300, MAX_NAMED_PARTS = 8 };

static const RlSheetColumn columns[] = {
    {N_("Run"), NULL, 0, 0},
    {N_("Lane"), NULL, 15, 0},
    {N_("Name"), NULL, 17, RL_SHEET_EXPANDS | RL_SHEET_BY_TEXT},
    {N_("Mostly"), N_("The state with most exclusive time"), 15, RL_SHEET_BY_TEXT},
    {N_("Count"), N_("States that touch the range"), 8, RL_SHEET_AMOUNT},
    {N_("Inclusive"), N_("Time with the states inside it"), 8, RL_SHEET_AMOUNT},
    {N_("Exclusive"), N_("Time without the states inside it"), 8, RL_SHEET_AMOUNT},
    {N_("Share"), N_("Exclusive time as a share of the range"), 7, RL_SHEET_AMOUNT},
    {N_("Rank Max"), N_("The most exclusive time of a rank"), 8, RL_SHEET_AMOUNT},
    {N_("On Rank"), N_("The rank with the most"), 0, RL_SHEET_NUMBER},
    {N_("Spread"), N_("From the least to the most, with a tick at the mean"), 7,
     RL_SHEET_GRAPHIC | RL_SHEET_LARGEST_FIRST},
    {N_("Rank Mean"), N_("The mean exclusive time of the ranks"), 9, RL_SHEET_AMOUNT},
    {N_("Rank Min"), N_("The least exclusive time of a rank"), 8, RL_SHEET_AMOUNT},
    {N_("Time by State"), N_("Sorts by the time in MPI calls"), 14,
     RL_SHEET_GRAPHIC | RL_SHEET_EXPANDS | RL_SHEET_LARGEST_FIRST},
};

static guint get_run(gconstpointer table, guint row) {
    return rl_stats_table_get_row(table, row)->run;
}

static const RlCategory *get_category(const RlStatsTable *table, const RlSpreadRow *row) {
    return rl_run_get_category(table->state->runs[row->run], row->sum.category);
}

static const RlSpreadRow *get_part(const RlStatsTable *table, const RlSpreadRow *lane, guint i) {
    return &g_array_index(table->spread->rows[RL_SPREAD_PARTS], RlSpreadRow, lane->first_part + i);
}

static int64_t get_mpi_time(const RlStatsTable *table, const RlSpreadRow *lane) {
    int64_t sum_ns = 0;
    for (guint i = 0; i < lane->n_parts; i++)
        if (get_category(table, get_part(table, lane, i))->family != RL_FAMILY_USER)
            sum_ns += get_part(table, lane, i)->sum.exclusive_ns;
    return sum_ns;
}

static int64_t get_number(const RlStatsTable *table, const RlSpreadRow *row, guint column) {
    switch (column) {
    case RL_STATS_LANE: {
        const RlLane *lane = &table->state->runs[row->run]->lanes[row->sum.lane];
        return lane->rank * (INT64_C(1) << 32) + lane->thread;
    }
    case RL_STATS_COUNT:
        return row->sum.count;
    case RL_STATS_INCLUSIVE:
        return row->sum.inclusive_ns;
    case RL_STATS_MIN:
        return row->min_ns;
    case RL_STATS_MEAN:
        return row->mean_ns;
    case RL_STATS_MAX:
        return row->max_ns;
    case RL_STATS_MAX_RANK:
        return row->max_rank;
    case RL_STATS_SPREAD:
        return row->max_ns - row->min_ns;
    case RL_STATS_BAR:
        return get_mpi_time(table, row);
    default:
        return row->sum.exclusive_ns;
    }
}

static char *dup_parts(const RlStatsTable *table, const RlSpreadRow *lane) {
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < MIN(lane->n_parts, MAX_NAMED_PARTS); i++) {
        const RlSpreadRow *part = get_part(table, lane, i);
        g_autofree char *name = rl_text_dup_short(get_category(table, part)->name, 40);
        g_autofree char *share = rl_legend_dup_share(part->share);
        g_string_append_printf(text, "\n    %s  %s", name, share);
    }
    if (lane->n_parts > MAX_NAMED_PARTS)
        g_string_append(text, "\n    …");
    return g_string_free(text, FALSE);
}

static char *dup_text(gconstpointer data, guint number, guint column) {
    const RlStatsTable *table = data;
    const RlSpreadRow *row = rl_stats_table_get_row(table, number);
    switch (column) {
    case RL_STATS_LANE:
        return rl_run_dup_lane_name(table->state->runs[row->run], row->sum.lane);
    case RL_STATS_NAME:
    case RL_STATS_MOSTLY:
        return rl_text_dup_short(get_category(table, row)->name, MAX_NAME_CHARS);
    case RL_STATS_COUNT:
        return rl_text_dup_count((uint64_t)row->sum.count);
    case RL_STATS_SHARE:
        return rl_legend_dup_share(row->share);
    case RL_STATS_MAX_RANK:
        return g_strdup_printf("%d", row->max_rank);
    case RL_STATS_BAR:
        return dup_parts(table, row);
    default:
        return rl_time_dup_duration(get_number(table, row, column));
    }
}

static int64_t get_key(gconstpointer data, guint number, guint column) {
    const RlStatsTable *table = data;
    const RlSpreadRow *row = rl_stats_table_get_row(table, number);
    if (column == RL_STATS_SHARE)
        return rl_sort_key_of_double(row->share);
    if (column == RL_STATS_NAME || column == RL_STATS_MOSTLY)
        return 0;
    /* Old rows stay in the sheet for a moment while the form changes. */
    if (column == RL_STATS_LANE && table->form == RL_SPREAD_CATEGORIES)
        return 0;
    return get_number(table, row, column);
}

static gint compare(gconstpointer data, guint a, guint b, guint column G_GNUC_UNUSED) {
    const RlStatsTable *table = data;
    const RlSpreadRow *x = rl_stats_table_get_row(table, a), *y = rl_stats_table_get_row(table, b);
    const gint order =
        g_ascii_strcasecmp(get_category(table, x)->name, get_category(table, y)->name);
    return order != 0 || table->form == RL_SPREAD_CATEGORIES
               ? order
               : RL_COMPARE(y->sum.exclusive_ns, x->sum.exclusive_ns);
}

static GdkRGBA get_color(const RlStatsTable *table, const RlSpreadRow *row) {
    return rl_color_to_rgba(
        rl_palette_get_color(table->state->palette, row->run, row->sum.category));
}

static double draw(gconstpointer data, guint number, guint column, cairo_t *cr, GdkRGBA ink,
                   const cairo_rectangle_t *cell) {
    const RlStatsTable *table = data;
    const RlSpreadRow *row = rl_stats_table_get_row(table, number);
    const double y = round(cell->y + cell->height / 2);
    if (row->sum.category == RL_NO_CATEGORY)
        return 0;
    if (column == RL_STATS_NAME || column == RL_STATS_MOSTLY) {
        rl_pane_fill(cr, get_color(table, row), 1, cell->x, y - 6, 12, 12);
        return 18;
    }
    if (column == RL_STATS_SPREAD && row->max_ns > 0) {
        const double scale = (cell->width - 2) / (double)row->max_ns;
        const double from = round(scale * (double)row->min_ns);
        rl_pane_fill(cr, ink, 0.25, cell->x, y - 1, from, 2);
        rl_pane_fill(cr, get_color(table, row), 1, cell->x + from, y - 4, cell->width - from, 8);
        rl_pane_fill(cr, ink, 1, cell->x + round(scale * (double)row->mean_ns), y - 6, 2, 12);
    } else if (column == RL_STATS_BAR) {
        rl_pane_fill(cr, ink, 0.08, cell->x, y - 7, cell->width, 14);
        double share = 0, from = 0;
        for (guint i = 0; i < row->n_parts; i++) {
            const RlSpreadRow *part = get_part(table, row, i);
            share += part->share;
            const double to = round(CLAMP(share, 0, 1) * cell->width);
            if (to > from)
                rl_pane_fill(cr, get_color(table, part), 1, cell->x + from, y - 7, to - from, 14);
            from = to;
        }
    }
    return 0;
}

const RlSheetKind rl_stats_sheet_kind = {
    columns, G_N_ELEMENTS(columns), get_run, dup_text, get_key, compare, draw};

static void free_table(gpointer table) {
    g_bytes_unref(((RlStatsTable *)table)->owner);
    g_free(table);
}

void rl_stats_sheet_show(RlSheet *sheet, const RlStatsTable *table) {
    enum {
        OVER_RANKS = 1 << RL_STATS_MIN | 1 << RL_STATS_MEAN | 1 << RL_STATS_MAX |
                     1 << RL_STATS_MAX_RANK | 1 << RL_STATS_SPREAD,
        OVER_STATES = 1 << RL_STATS_MOSTLY | 1 << RL_STATS_BAR,
    };
    static const guint hidden[RL_N_SPREAD_FORMS] = {
        OVER_STATES | 1 << RL_STATS_LANE,
        OVER_RANKS | 1 << RL_STATS_NAME | 1 << RL_STATS_INCLUSIVE,
        OVER_RANKS | OVER_STATES,
    };
    RlStatsTable *own = g_memdup2(table, sizeof *table);
    g_bytes_ref(own->owner);
    g_autoptr(GBytes) data = g_bytes_new_with_free_func(own, sizeof *own, free_table, own);
    rl_sheet_set_rows(sheet, &(RlSheetRows){data, own->spread->rows[own->form]->len, 0,
                                            hidden[own->form] | (own->state->n_runs == 1)});
}
