/* The pane that compares the attributes of two runs, or browses those of one.
 * Its actions are attributes.copy (the listed rows, or the open one) and attributes.back. */
#pragma once

#include "model/rl-attributes.h"

#include <gtk/gtk.h>

#define RL_TYPE_ATTRIBUTES_PANE (rl_attributes_pane_get_type())
G_DECLARE_FINAL_TYPE(RlAttributesPane, rl_attributes_pane, RL, ATTRIBUTES_PANE, GtkWidget)

/* Takes references to sealed sets. Either or both may be NULL. The rows appear once a worker has
 * compared the sets; giving the same ones again changes nothing. */
void rl_attributes_pane_set_attributes(RlAttributesPane *self, RlAttributes *a, RlAttributes *b);
