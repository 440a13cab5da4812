/* A view as a figure: the timeline and the parts around it, laid out at its final size. */
#pragma once

#include "render/rl-scene.h"
#include "view/rl-figure-options.h"
#include "view/rl-view-state.h"

typedef struct {
    RlFigureSize size;
    RlScheme scheme;
    guint parts;             /* RlFigurePart flags. */
    const char *title;       /* NULL for a plain one; empty for none. */
    gboolean ignores_locale; /* English with decimal points, the warnings too. */
} RlFigure;

/* Fails on an impossible size. The figure borrows the options' title. */
gboolean rl_figure_init(RlFigure *figure, const RlFigureOptions *options, GError **error);

/* To `warnings`, unless it is NULL, is added a new sentence for each thing that was asked for and
 * is not in the figure. */
RlScene *rl_figure_draw(const RlFigure *figure, const RlViewState *state, GPtrArray *warnings);
