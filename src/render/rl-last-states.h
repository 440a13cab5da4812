/* In a run that was cut short, says at the end of each lane what was still open there, with its
 * text: "MPI_Recv, waiting for rank 2". */
#pragma once

#include "render/rl-layout.h"
#include "render/rl-theme.h"

/* Each RlWideState of `wide` is narrowed to what the labels leave of it. */
void rl_last_states_draw(RlScene *scene, const RlTheme *theme, const RlLayout *layout,
                         const RlPanelLayout *panel, GArray *wide);
