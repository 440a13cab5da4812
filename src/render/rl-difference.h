/* The difference map: each lane is coloured by the time that B loses or gains on it against A.
 * It goes by iteration if the runs are aligned so, and otherwise by stretches of a few pixels. */
#pragma once

#include "render/rl-layout.h"
#include "render/rl-raster.h"
#include "render/rl-theme.h"

typedef enum {
    RL_MORE_WORK,
    RL_MORE_MPI,
    RL_LESS_WORK,
    RL_LESS_MPI,
    RL_NO_COUNTERPART,
    RL_N_DIFFERENCE_KINDS
} RlDifferenceKind;

/* The changes that begin to show and that get the full colour, as shares of a stretch of A. */
#define RL_DIFFERENCE_LEAST 0.04
#define RL_DIFFERENCE_FULL 0.6

RlColor rl_difference_get_color(RlDifferenceKind kind);
RlColor rl_difference_get_fill(const RlTheme *theme, RlDifferenceKind kind, double share);
const char *rl_difference_get_title(RlDifferenceKind kind);

/* FALSE if, in a hurry, some of the lanes that are merged into bands were passed over. */
gboolean rl_difference_draw(const RlTheme *theme, const RlLayout *layout,
                            const RlPanelLayout *panel, const RlRaster *raster,
                            gboolean is_hurried);

/* Adds labels and values for the stretch at x, or over the lane labels for all that is in view. */
void rl_difference_describe(GStrvBuilder *lines, const RlLayout *layout, const RlBand *band,
                            double x);
