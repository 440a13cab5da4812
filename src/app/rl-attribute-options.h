/* A popover for the tolerances and the names to ignore. It emits "changed" when they do.
 * A tolerance that does not parse is marked, and the last good one stays in force. */
#pragma once

#include "analysis/rl-attribute-number.h"

#include <gtk/gtk.h>

#define RL_TYPE_ATTRIBUTE_OPTIONS (rl_attribute_options_get_type())
G_DECLARE_FINAL_TYPE(RlAttributeOptions, rl_attribute_options, RL, ATTRIBUTE_OPTIONS, GtkPopover)

RlTolerance rl_attribute_options_get_tolerance(RlAttributeOptions *self);
GStrv rl_attribute_options_dup_ignore(RlAttributeOptions *self);
