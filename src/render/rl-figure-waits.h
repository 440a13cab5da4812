/* What a figure says of the wait analysis: about its range, and the lanes that pass the filter. */
#pragma once

#include "render/rl-figure-table.h"
#include "view/rl-view-state.h"

/* Works out the waits that the timeline is to show. To `warnings`, unless it is NULL, is added a
 * sentence for each mark that there is nothing to draw for. */
void rl_figure_waits_prepare(const RlViewState *state, GPtrArray *warnings);

/* Both are NULL where no run has MPI calls. */
char *rl_figure_waits_dup_efficiency(const RlViewState *state);
RlFigureTable *rl_figure_waits_new_causes(const RlViewState *state);
