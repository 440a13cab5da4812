/* A line of the attribute tree. Its values stand beside the name where there is room, and under it
 * where there is not. A row that has been given no line shows the columns' titles. */
#pragma once

#include "app/rl-attribute-list.h"

#include <gtk/gtk.h>

#define RL_TYPE_ATTRIBUTE_ROW (rl_attribute_row_get_type())
G_DECLARE_FINAL_TYPE(RlAttributeRow, rl_attribute_row, RL, ATTRIBUTE_ROW, GtkWidget)

/* Makes the rows for a view of the list. */
GtkListItemFactory *rl_attribute_row_new_factory(RlAttributeList *list);
