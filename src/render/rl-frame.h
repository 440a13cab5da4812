/* The timeline of a view, as the window and a figure both show it. */
#pragma once

#include "render/rl-arrow-layer.h"
#include "render/rl-marks.h"

/* What was drawn and where, for pointing at it afterwards. Any thread may hold it. */
typedef struct {
    RlViewState *state; /* A copy. */
    RlLayout layout;
    RlArrowTally tallies[RL_MAX_RUNS]; /* By run. */
    GArray *arrows;                    /* RlPlacedArrow: those drawn singly. */
    GArray *outliers;                  /* uint32_t: the tracks marked in the margin. */
    GArray *labels;                    /* RlNoteLabel, for each note of the state. */
} RlFrame;

/* Adds the timeline of at least one run to a scene. With the tallies of the frame before, which
 * may be NULL, a sample of arrows stays the same while panning. */
RlFrame *rl_frame_draw(RlScene *scene, const RlTheme *theme, const RlViewState *state, RlRect area,
                       gboolean is_figure, const RlArrowTally *tallies_before);

void rl_frame_free(RlFrame *frame);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlFrame, rl_frame_free)
