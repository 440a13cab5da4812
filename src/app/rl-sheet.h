/* A sortable table that draws only the rows in sight. Its rows are replaced many times a second and
 * may be millions, so it has no widget for a cell. The order, the scroll position and the cursor
 * outlast the rows. The signal "activate-row" carries a row's number, as a guint. */
#pragma once

#include <gtk/gtk.h>
#include <stdint.h>

enum { RL_SHEET_MAX_COLUMNS = 16 };

typedef enum {
    RL_SHEET_NUMBER = 1 << 0,        /* Set to the right. */
    RL_SHEET_LARGEST_FIRST = 1 << 1, /* On the first click. */
    RL_SHEET_EXPANDS = 1 << 2,
    RL_SHEET_GRAPHIC = 1 << 3, /* Its text is only for the tooltip and for screen readers. */
    RL_SHEET_BY_TEXT = 1 << 4, /* Rows with equal keys go through `compare`. */
    RL_SHEET_AMOUNT = RL_SHEET_NUMBER | RL_SHEET_LARGEST_FIRST,
} RlSheetFlags;

typedef struct {
    const char *title, *hint; /* Untranslated. The hint may be NULL. */
    int width_chars;
    guint flags;
} RlSheetColumn;

/* Rows go by their numbers in the data, whatever the order shown. Column 0 is the run's letter,
 * which the sheet draws and sorts by itself. */
typedef struct {
    const RlSheetColumn *columns;
    guint n_columns;
    guint (*get_run)(gconstpointer data, guint row);
    char *(*dup_text)(gconstpointer data, guint row, guint column);
    /* What rows are sorted by; both may run on a worker. `compare` is for RL_SHEET_BY_TEXT. */
    int64_t (*get_key)(gconstpointer data, guint row, guint column);
    gint (*compare)(gconstpointer data, guint a, guint b, guint column);
    /* May be NULL. Draws before the text, and returns the width that it took. */
    double (*draw)(gconstpointer data, guint row, guint column, cairo_t *cr, GdkRGBA ink,
                   const cairo_rectangle_t *cell);
} RlSheetKind;

typedef struct {
    GBytes *data; /* Never changes. */
    guint n_rows;
    guint n_leading; /* These stay on top in any order. */
    guint hidden;    /* Bits by column. */
} RlSheetRows;

#define RL_TYPE_SHEET (rl_sheet_get_type())
G_DECLARE_FINAL_TYPE(RlSheet, rl_sheet, RL, SHEET, GtkBox)

/* Once. The kind must be static; the name is for screen readers. */
void rl_sheet_set_kind(RlSheet *self, const RlSheetKind *kind, const char *name);

/* Otherwise it takes a double click. */
void rl_sheet_activate_on_single_click(RlSheet *self);

/* Refs the data. Many rows are sorted on a worker, and the old ones show until then. */
void rl_sheet_set_rows(RlSheet *self, const RlSheetRows *rows);
void rl_sheet_clear(RlSheet *self);

/* In the column's own first direction. */
void rl_sheet_sort_by(RlSheet *self, guint column);
guint rl_sheet_get_sort_column(RlSheet *self);

/* Both lend what is shown, or NULL. The order has a uint32_t row number for each place. */
GBytes *rl_sheet_get_data(RlSheet *self);
GArray *rl_sheet_get_order(RlSheet *self);

/* The text at a place in the order shown; NULL past the end. */
char *rl_sheet_dup_cell(RlSheet *self, guint place, guint column);
