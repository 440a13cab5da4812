/* Draws the critical path, and the chain that answers "Why?", over a panel's lanes. Nothing is
 * drawn before the run's waits are known. */
#pragma once

#include "render/rl-layout.h"
#include "render/rl-theme.h"

void rl_wait_lines_draw(RlScene *scene, const RlTheme *theme, const RlLayout *layout,
                        const RlPanelLayout *panel);

/* A level piece of the critical path, for a legend. */
void rl_wait_lines_add_sample(RlScene *scene, const RlTheme *theme, RlPoint from, double length);
