#pragma once

#include "formats/otf2/rl-otf2-definitions.h"

/* Adds the anchor's settings, the clock, the system tree, and a scorep.cfg beside the anchor. */
void rl_otf2_add_attributes(const RlOtf2Definitions *definitions, const char *anchor,
                            RlBuilder *builder);

/* Whether the anchor names Score-P as its creator. */
gboolean rl_otf2_is_from_scorep(const RlOtf2Definitions *definitions);
