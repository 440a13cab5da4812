/* A bar from the middle: rightwards for time lost, leftwards for time gained. */
#pragma once

#include <gtk/gtk.h>

#define RL_TYPE_CHANGE_BAR (rl_change_bar_get_type())
G_DECLARE_FINAL_TYPE(RlChangeBar, rl_change_bar, RL, CHANGE_BAR, GtkWidget)

/* From -1 to 1. */
void rl_change_bar_set_value(RlChangeBar *self, double value, gboolean is_suspect);

/* Grey near 0, turning to orange towards 1 and to blue towards -1. It suits both themes. */
GdkRGBA rl_change_bar_pick_color(double value);
