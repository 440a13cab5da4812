/* A table in a figure, ruled as journals do it: above, below and under the head. */
#pragma once

#include "render/rl-scene.h"
#include "render/rl-theme.h"

enum { RL_FIGURE_TABLE_MAX_COLUMNS = 5, RL_FIGURE_TABLE_MAX_ROWS = 10 };

typedef struct {
    const char *title;
    gboolean is_number; /* It is set right and never cut. */
    guint spare;        /* Where width is short, the columns with the highest go first; 0 stays. */
} RlFigureColumn;

typedef struct {
    char *cells[RL_FIGURE_TABLE_MAX_COLUMNS]; /* Owned, and fit to show. */
    RlColor fill;                             /* Of the bar. */
    double bar;                               /* Signed, in any unit. */
} RlFigureRow;

typedef struct {
    const char *name; /* Of its group; static. */
    RlFigureColumn columns[RL_FIGURE_TABLE_MAX_COLUMNS];
    guint n_columns;
    const char *bar_titles[2]; /* Of the bars to the left and the right; NULL for no bars. */
    const char *if_empty;
    RlFigureRow rows[RL_FIGURE_TABLE_MAX_ROWS];
    guint n_rows;
    size_t n_all; /* With the rows that are not held. */
} RlFigureTable;

void rl_figure_table_free(RlFigureTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlFigureTable, rl_figure_table_free)

/* The lines under the head: a line is a row, or says how many are left out. */
guint rl_figure_table_get_min_lines(const RlFigureTable *table);
guint rl_figure_table_get_max_lines(const RlFigureTable *table);
double rl_figure_table_get_height(const RlScene *scene, guint n_lines);

/* The least width at which it says something, and the width at which nothing is cut. */
double rl_figure_table_get_min_width(const RlFigureTable *table, RlScene *scene);
double rl_figure_table_get_full_width(const RlFigureTable *table, RlScene *scene);

/* How much of a width only makes the bars longer than they need to be. */
double rl_figure_table_get_spare_width(const RlFigureTable *table, RlScene *scene, double width);

/* Takes at least the least width and lines. */
void rl_figure_table_draw(const RlFigureTable *table, RlScene *scene, const RlTheme *theme,
                          RlPoint corner, double width, guint n_lines);
