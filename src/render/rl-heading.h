#pragma once

#include "render/rl-arrow-layer.h"

/* Names a panel's runs, and says as fully as there is room how they are aligned, what has no
 * counterpart and how many arrows are left out. The tallies go by run. */
void rl_heading_draw(RlScene *scene, const RlTheme *theme, const RlLayout *layout,
                     const RlPanelLayout *panel, const RlArrowTally *tallies);

/* Adds a new sentence for each thing that the heading has no room to say in any form. */
void rl_heading_warn(RlScene *scene, const RlLayout *layout, const RlPanelLayout *panel,
                     const RlArrowTally *tallies, GPtrArray *warnings);
