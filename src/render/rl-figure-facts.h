/* What a figure says beside its timeline. Like the window's headline, a comparison is about the
 * whole runs and the lanes that pass the filter. */
#pragma once

#include "render/rl-figure-table.h"
#include "view/rl-view-state.h"

/* Each is NULL unless it was asked for. */
typedef struct {
    char *headline;
    RlFigureTable *attributes; /* Also NULL if neither run has any. */
    RlFigureTable *changes;
    char *efficiency; /* These two are also NULL without MPI. */
    RlFigureTable *causes;
} RlFigureFacts;

/* Takes RlFigurePart flags. */
RlFigureFacts rl_figure_facts_gather(const RlViewState *state, guint parts);
void rl_figure_facts_clear(RlFigureFacts *facts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlFigureFacts, rl_figure_facts_clear)
