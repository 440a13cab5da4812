/* The sender-by-receiver picture of one run, or of two side by side on one colour scale. Ranks too
 * many to see are merged into blocks, and activating a block zooms into it.
 *
 * The signal "activate-pair" carries a pair's index, as a guint; "zoomed" carries nothing. */
#pragma once

#include "analysis/rl-traffic.h"

#include <gtk/gtk.h>

#define RL_TYPE_MATRIX (rl_matrix_get_type())
G_DECLARE_FINAL_TYPE(RlMatrix, rl_matrix, RL, MATRIX, GtkDrawingArea)

/* Borrows the traffic, which may be NULL, until the next call. The zoom stays if the ranks do. */
void rl_matrix_set_traffic(RlMatrix *self, const RlTraffic *traffic, guint n_runs);
void rl_matrix_set_metric(RlMatrix *self, RlTrafficMetric metric);

gboolean rl_matrix_is_zoomed(RlMatrix *self);
void rl_matrix_zoom_out(RlMatrix *self);

/* A value from rl_traffic_get_value(), for people. */
char *rl_matrix_dup_value(int64_t value, RlTrafficMetric metric);
