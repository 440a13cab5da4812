#include "render/rl-figure-table.h"

#include "base/rl-text.h"

#include <glib/gi18n.h>
#include <math.h>

/* In font sizes. */
static const double line_height = 1.15, rule_room = 0.15, gap = 0.9;
static const double min_text_width = 5, fair_text_width = 10, min_bars_width = 4,
                    full_bars_width = 11;
static const RlTextStyle body = RL_TEXT_SMALL, head = RL_TEXT_SMALL | RL_TEXT_BOLD;

void rl_figure_table_free(RlFigureTable *table) {
    for (guint i = 0; i < table->n_rows; i++)
        for (guint c = 0; c < table->n_columns; c++)
            g_free(table->rows[i].cells[c]);
    g_free(table);
}

guint rl_figure_table_get_min_lines(const RlFigureTable *table) {
    return (guint)CLAMP(table->n_all, 1, 2);
}

guint rl_figure_table_get_max_lines(const RlFigureTable *table) {
    return MAX(table->n_rows + (table->n_all > table->n_rows), 1);
}

double rl_figure_table_get_height(const RlScene *scene, guint n_lines) {
    return ((n_lines + 1) * line_height + 4 * rule_room) * scene->font_size;
}

typedef struct {
    double widths[RL_FIGURE_TABLE_MAX_COLUMNS]; /* 0 for a column that is left out. */
    double title_widths[RL_FIGURE_TABLE_MAX_COLUMNS];
    double bars_width;
} Plan;

static Plan measure(const RlFigureTable *table, RlScene *scene, guint n_rows) {
    Plan plan = {.bars_width = table->bar_titles[0] ? full_bars_width * scene->font_size : 0};
    for (guint c = 0; c < table->n_columns; c++) {
        plan.widths[c] = plan.title_widths[c] =
            rl_scene_measure(scene, table->columns[c].title, head);
        for (guint i = 0; i < n_rows; i++)
            plan.widths[c] =
                MAX(plan.widths[c], rl_scene_measure(scene, table->rows[i].cells[c], body));
    }
    return plan;
}

/* Keeps the columns up to a spareness, and cuts those of text to a width or to their title. */
static Plan limit(const RlFigureTable *table, Plan plan, guint spare, double text_width,
                  double bars_width) {
    for (guint c = 0; c < table->n_columns; c++)
        if (table->columns[c].spare > spare)
            plan.widths[c] = 0;
        else if (!table->columns[c].is_number)
            plan.widths[c] = MIN(plan.widths[c], MAX(text_width, plan.title_widths[c]));
    plan.bars_width = MIN(plan.bars_width, bars_width);
    return plan;
}

static double get_width(Plan plan, double font) {
    double width = plan.bars_width > 0 ? plan.bars_width : -gap * font;
    for (size_t c = 0; c < G_N_ELEMENTS(plan.widths); c++)
        width += plan.widths[c] > 0 ? plan.widths[c] + gap * font : 0;
    return width;
}

static char *dup_last_line(const RlFigureTable *table, guint n_rows) {
    const size_t n_left = table->n_all - n_rows;
    g_autofree char *count = rl_text_dup_count(n_left);
    return table->n_all == 0
               ? g_strdup(table->if_empty)
               : g_strdup_printf(ngettext("and %s more", "and %s more", n_left), count);
}

double rl_figure_table_get_min_width(const RlFigureTable *table, RlScene *scene) {
    const double font = scene->font_size;
    g_autofree char *last = dup_last_line(table, 0);
    const Plan plan = limit(table, measure(table, scene, table->n_rows), 0, min_text_width * font,
                            min_bars_width * font);
    return MAX(get_width(plan, font), rl_scene_measure(scene, last, body));
}

double rl_figure_table_get_full_width(const RlFigureTable *table, RlScene *scene) {
    return MAX(get_width(measure(table, scene, table->n_rows), scene->font_size),
               rl_figure_table_get_min_width(table, scene));
}

/* Spare columns go before text is cut short, and the bars get what is left. */
static Plan fit(const RlFigureTable *table, RlScene *scene, guint n_rows, double width) {
    const double font = scene->font_size;
    const Plan full = measure(table, scene, n_rows);
    guint spare = RL_FIGURE_TABLE_MAX_COLUMNS;
    while (spare > 0 &&
           get_width(limit(table, full, spare, fair_text_width * font, 1.5 * min_bars_width * font),
                     font) > width)
        spare--;
    double text_width = MAX(width, min_text_width * font);
    while (text_width > min_text_width * font &&
           get_width(limit(table, full, spare, text_width, 1.5 * min_bars_width * font), font) >
               width)
        text_width = MAX(text_width - font / 4, min_text_width * font);
    Plan plan = limit(table, full, spare, text_width, min_bars_width * font);
    const double rest = width - get_width(plan, font);
    if (plan.bars_width > 0)
        plan.bars_width += rest;
    else
        for (guint c = 0; c < table->n_columns; c++)
            plan.widths[c] += rest / table->n_columns;
    return plan;
}

double rl_figure_table_get_spare_width(const RlFigureTable *table, RlScene *scene, double width) {
    const Plan plan = fit(table, scene, table->n_rows, width);
    return MAX(plan.bars_width - 1.6 * min_bars_width * scene->font_size, 0);
}

static void add_cell(RlScene *scene, const RlFigureColumn *column, RlPoint at, double width,
                     const char *text, RlTextStyle style, RlColor color) {
    /* Paths and values are often alike at the start, so both ends are kept. */
    g_autofree char *fitted = rl_scene_dup_abridged(scene, text, style, width + 1e-6);
    rl_scene_add_text(scene, (RlPoint){at.x + (column->is_number ? width : 0), at.y},
                      fitted ? fitted : "…", style | (column->is_number ? RL_TEXT_END : 0), color);
}

static void add_bars(const RlFigureTable *table, RlScene *scene, const RlTheme *theme, guint n_rows,
                     RlRect rect, double head_y) {
    const double font = scene->font_size, hairline = rl_scene_get_hairline(scene);
    double low = 0, high = 0;
    for (guint i = 0; i < n_rows; i++) {
        low = MIN(low, table->rows[i].bar);
        high = MAX(high, table->rows[i].bar);
    }
    if (high == low)
        return;
    const double unit = (rect.width - hairline) / (high - low),
                 zero = rl_scene_snap(scene, rect.x - low * unit);
    for (guint i = 0; i < n_rows; i++) {
        const double length = MAX(rl_scene_snap(scene, fabs(table->rows[i].bar) * unit), hairline);
        rl_scene_add_fill(scene,
                          (RlRect){table->rows[i].bar < 0 ? zero - length : zero + hairline,
                                   rl_scene_snap(scene, rect.y + (i + 0.15) * line_height * font),
                                   length, rl_scene_snap(scene, 0.7 * line_height * font)},
                          table->rows[i].fill, theme->is_grey ? theme->faint_ink : 0);
    }
    rl_scene_add_rect(scene, (RlRect){zero, rect.y, hairline, n_rows * line_height * font},
                      theme->ink);
    const double rooms[] = {zero - rect.x, rect.x + rect.width - zero};
    for (guint side = 0; side < 2; side++)
        if (*table->bar_titles[side] &&
            rl_scene_measure(scene, table->bar_titles[side], body) + 0.3 * font <= rooms[side])
            rl_scene_add_text(scene, (RlPoint){zero + (side ? 0.3 : -0.3) * font, head_y},
                              table->bar_titles[side], body | (side ? 0 : RL_TEXT_END),
                              theme->faint_ink);
}

static void add_rule(RlScene *scene, RlPoint at, double width, RlColor color) {
    rl_scene_add_rect(
        scene, (RlRect){at.x, rl_scene_snap(scene, at.y), width, rl_scene_get_hairline(scene)},
        color);
}

void rl_figure_table_draw(const RlFigureTable *table, RlScene *scene, const RlTheme *theme,
                          RlPoint corner, double width, guint n_lines) {
    n_lines = MIN(n_lines, rl_figure_table_get_max_lines(table));
    const guint n_rows = table->n_all <= MIN(n_lines, table->n_rows) ? table->n_rows : n_lines - 1;
    const double font = scene->font_size, line = line_height * font;
    const double head_y = corner.y + rule_room * font + 0.55 * line,
                 top = corner.y + line + 3 * rule_room * font;
    const Plan plan = fit(table, scene, n_rows, width);
    rl_scene_begin_group(scene, table->name, NULL);
    add_rule(scene, corner, width, theme->ink);
    add_rule(scene, (RlPoint){corner.x, top - rule_room * font}, width, theme->rule);
    add_rule(scene, (RlPoint){corner.x, corner.y + rl_figure_table_get_height(scene, n_lines)},
             width, theme->ink);
    double x = corner.x;
    for (guint c = 0; c < table->n_columns; c++) {
        const RlFigureColumn *column = &table->columns[c];
        if (plan.widths[c] == 0)
            continue;
        add_cell(scene, column, (RlPoint){x, head_y}, plan.widths[c], column->title, head,
                 theme->ink);
        for (guint i = 0; i < n_rows; i++)
            add_cell(scene, column, (RlPoint){x, top + (i + 0.5) * line}, plan.widths[c],
                     table->rows[i].cells[c], body, theme->ink);
        x += plan.widths[c] + gap * font;
    }
    if (plan.bars_width > 0)
        add_bars(table, scene, theme, n_rows, (RlRect){x, top, plan.bars_width, 0}, head_y);
    g_autofree char *last = dup_last_line(table, n_rows);
    if (n_rows < n_lines)
        rl_scene_add_text(scene, (RlPoint){corner.x, top + (n_rows + 0.5) * line}, last, body,
                          theme->faint_ink);
    rl_scene_end_group(scene);
}
