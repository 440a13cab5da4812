/* The durations of one kind in one or two runs, with one of them marked. */
#pragma once

#include "view/rl-details.h"

#include <gtk/gtk.h>

#define RL_TYPE_HISTOGRAM (rl_histogram_get_type())
G_DECLARE_FINAL_TYPE(RlHistogram, rl_histogram, RL, HISTOGRAM, GtkWidget)

void rl_histogram_set_data(RlHistogram *self, const RlRanking *data);
