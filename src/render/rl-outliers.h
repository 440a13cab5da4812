/* Where tracks are merged into bands, one lane that behaves otherwise would be averaged away. */
#pragma once

#include "render/rl-layout.h"

/* As uint32_t: each track in view that is merged into a band of tracks unlike itself. */
GArray *rl_outliers_find(const RlLayout *layout);
