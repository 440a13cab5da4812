/* One line of the legend. Its box activates "legend.toggle" and its button "legend.menu", each
 * with the line's position. */
#pragma once

#include "app/rl-legend-lines.h"

#include <gtk/gtk.h>

#define RL_TYPE_LEGEND_ROW (rl_legend_row_get_type())
G_DECLARE_FINAL_TYPE(RlLegendRow, rl_legend_row, RL, LEGEND_ROW, GtkBox)

void rl_legend_row_show(RlLegendRow *self, const RlLegendLine *line, guint position, guint n_runs,
                        const RlLook *look);
