/* Where the marks of one run's wait analysis lie in a panel. */
#pragma once

#include "render/rl-layout.h"
#include "render/rl-theme.h"

typedef struct {
    RlScene *scene;
    const RlTheme *theme;
    const RlLayout *layout;
    const RlPanelLayout *panel;
    guint run;
    const RlWaits *waits;
    gboolean has_names; /* Some state in the panel has its name on it. */
} RlWaitPen;

/* Both keep near the panel, since a place far outside is too large for cairo. */
double rl_wait_pen_get_x(const RlWaitPen *pen, int64_t time_ns);
double rl_wait_pen_keep_near(const RlWaitPen *pen, double y);

/* FALSE for a lane that the panel does not show. An expanded one is all its rows. */
gboolean rl_wait_pen_find_band(const RlWaitPen *pen, uint32_t lane, RlBand *band);

/* Where a line runs along a band: near its middle, and clear of the panel's names. */
double rl_wait_pen_get_line_y(const RlWaitPen *pen, RlBand band);

double rl_wait_pen_get_thickness(const RlScene *scene);
