/* Names for screen readers, on the parts that GTK builds by itself and leaves without one. */
#pragma once

#include <gtk/gtk.h>

/* Names the scrollbars, menus, drop-downs and split buttons below a widget, and those of its
 * popovers as they open. A split button's arrow takes its "dropdown-tooltip". Call once. */
void rl_names_complete(GtkWidget *root);

/* Names the row or cell that a list has put around an item's widget. It is what gets the focus. */
void rl_names_set_on_holder(GtkWidget *child, const char *name);
