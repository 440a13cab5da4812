#pragma once

#include "view/rl-view.h"

#include <gtk/gtk.h>

/* Ties a scrollbar to a view: a horizontal one to its time, a vertical one to its lanes. It shows
 * only while there is something to scroll, but keeps its room so that the picture holds still. */
void rl_scrollbar_bind(GtkScrollbar *scrollbar, RlView *view);
