/* Draws the critical path over a panel's lanes, if the view shows it and the run's waits are known.
 */
#pragma once

#include "render/rl-layout.h"
#include "render/rl-theme.h"

/* Appends each RlRect that it fills to `lines`. */
void rl_path_layer_draw(RlScene *scene, const RlTheme *theme, const RlLayout *layout,
                        const RlPanelLayout *panel, gboolean has_names, GArray *lines);

/* A level piece of it, for a legend. */
void rl_path_layer_add_sample(RlScene *scene, const RlTheme *theme, RlPoint from, double length);
