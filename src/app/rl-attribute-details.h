/* All there is to say about one row: values, types, shapes, differing elements and layout. */
#pragma once

#include "app/rl-attribute-list.h"

#include <gtk/gtk.h>

#define RL_TYPE_ATTRIBUTE_DETAILS (rl_attribute_details_get_type())
G_DECLARE_FINAL_TYPE(RlAttributeDetails, rl_attribute_details, RL, ATTRIBUTE_DETAILS, GtkBox)

/* Takes an attribute's line, or NULL to let go of it. */
void rl_attribute_details_set_line(RlAttributeDetails *self, RlAttributeLine *line);
RlAttributeLine *rl_attribute_details_get_line(RlAttributeDetails *self);
