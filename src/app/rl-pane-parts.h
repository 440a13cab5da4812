/* What the panes and bars have in common. */
#pragma once

#include "view/rl-view.h"

#include <gtk/gtk.h>

/* Says which range the figures are for, and whether lanes are left out. */
char *rl_pane_dup_scope(const RlViewState *state);

/* Whether an answer worked out for the state may still point into the view's runs. */
gboolean rl_pane_has_same_runs(RlView *view, const RlViewState *state);

/* After setting a wrapping label's text: no line ends between a number and its word. */
void rl_pane_tie_numbers(GtkLabel *label);

GdkRGBA rl_pane_get_ink(GtkWidget *widget);
void rl_pane_fill(cairo_t *cr, GdkRGBA color, double alpha, double x, double y, double width,
                  double height);

/* Draws one line of plain text, centred on y and cut to the width. */
void rl_pane_draw_text(cairo_t *cr, PangoLayout *layout, const char *text, PangoAlignment alignment,
                       double x, double y, double width);

/* Draws a run's letter on its tint, centred on a point. */
void rl_pane_draw_badge(cairo_t *cr, PangoLayout *layout, guint run, double x, double y);
