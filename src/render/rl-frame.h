/* The timeline of a view, as the window and a figure both show it. */
#pragma once

#include "render/rl-arrow-layer.h"
#include "render/rl-marks.h"
#include "render/rl-pyramid-store.h"

/* What was drawn and where, for pointing at it afterwards. Any thread may hold it. */
typedef struct {
    RlViewState *state; /* A copy. */
    RlLayout layout;
    RlArrowTally tallies[RL_MAX_RUNS]; /* By run. */
    GArray *arrows;                    /* RlPlacedArrow: those drawn singly. */
    GArray *outliers;                  /* uint32_t: the tracks marked in the margin. */
    GArray *labels;                    /* RlNoteLabel, for each note of the state. */
    GArray *tick_labels;               /* RlRect: the texts on the rulers. */
    gboolean is_rough;   /* Some states are a likeness, until the pyramids are built. */
    gboolean is_partial; /* In a hurry, marks or a difference map left out some lanes. */
} RlFrame;

/* What a window carries from one frame to the next. */
typedef struct {
    RlArrowTally tallies[RL_MAX_RUNS]; /* With these, a sample of arrows holds still in a pan. */
    RlPyramidStore *pyramids;
    GArray *outliers; /* Unless NULL, they are shown instead of being looked for. */
    gboolean is_hurried;
    /* Unless NULL, the image that the scene will be painted over, filled with the ground's colour.
     * The lanes then go straight into it, and not into the scene. */
    cairo_surface_t *image;
} RlFrameAids;

/* Adds the timeline of at least one run to a scene. The aids may be NULL. */
RlFrame *rl_frame_draw(RlScene *scene, const RlTheme *theme, const RlViewState *state, RlRect area,
                       gboolean is_figure, const RlFrameAids *aids);

void rl_frame_free(RlFrame *frame);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlFrame, rl_frame_free)
