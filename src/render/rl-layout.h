/* Where the parts of a timeline lie, and the mapping between its pixels and times and tracks.
 * It is a plain value that lives as long as the view state it was made for. */
#pragma once

#include "render/rl-scene.h"
#include "view/rl-view-state.h"

typedef struct {
    RlPanel panel;
    RlRect heading; /* It and the rulers have no height where another panel has them. */
    RlRect rulers[RL_MAX_RUNS];
    RlRect strip; /* For the labels of lines and spans. */
    RlRect lanes;
    double pitch;   /* A track's height. */
    double first_y; /* Of the first track; above `lanes` once scrolled. */
    size_t
        per_band; /* Tracks that are merged into one band, so that none is thinner than 4 pixels. */
} RlPanelLayout;

typedef struct {
    const RlViewState *state;
    gboolean is_figure; /* Rulers lie below their lanes, and the axes have titles. */
    double scale;
    RlRect area;
    double left, width;             /* Of the time axis. The lane labels lie to its left. */
    double names_left, names_width; /* Left of the labels; no width unless lanes have names. */
    RlPanelLayout panels[RL_MAX_PANELS];
    guint n_panels;
} RlLayout;

RlLayout rl_layout_compute(RlScene *scene, const RlViewState *state, RlRect area,
                           gboolean is_figure);

/* The height of all lanes that are not pinned. */
double rl_layout_sum_lanes(const RlLayout *layout);

/* Times are the view's. The x of a time far outside is too large for cairo: clip it first. */
static inline double rl_layout_get_x(const RlLayout *layout, int64_t time_ns) {
    const RlRange range = layout->state->range;
    return layout->left + (double)(time_ns - range.from_ns) /
                              (double)(range.to_ns - range.from_ns) * layout->width;
}

static inline double rl_layout_get_run_x(const RlLayout *layout, guint run, int64_t time_ns) {
    return rl_layout_get_x(layout, rl_view_state_from_clock(layout->state, run, time_ns));
}

/* Keeps to the visible range. */
int64_t rl_layout_get_time(const RlLayout *layout, double x);

/* The top of a track, which is numbered among all panels' tracks. */
static inline double rl_layout_get_y(const RlPanelLayout *panel, size_t track) {
    return panel->first_y + (double)(track - panel->panel.first_track) * panel->pitch;
}

/* The tracks, one or merged, that are drawn as one row. */
typedef struct {
    size_t first_track;
    size_t n_tracks;
    double top, bottom; /* Without the gap to its neighbours; may pass the panel's edges. */
} RlBand;

RlBand rl_layout_get_band(const RlPanelLayout *panel, size_t track);

/* Where a band holds both runs, each gets half of its height. */
RlBand rl_layout_get_run_band(const RlPanelLayout *panel, size_t track, guint run);

/* The number of bands in view, and the first track of the first. The panel must have tracks. */
size_t rl_layout_count_bands(const RlPanelLayout *panel, size_t *first_track);

/* The track at a height, kept within the panel's tracks, of which there must be some. */
size_t rl_layout_get_track(const RlPanelLayout *panel, double y);

/* The panel that holds a track, or whose lanes hold a height; NULL for none. */
const RlPanelLayout *rl_layout_find_track(const RlLayout *layout, size_t track);
const RlPanelLayout *rl_layout_find_y(const RlLayout *layout, double y);

/* The panel in which a run's lanes scroll. */
const RlPanelLayout *rl_layout_find_run(const RlLayout *layout, guint run);

/* What stands beside a track: "5", or "5.1" for a thread. */
char *rl_layout_dup_track_label(const RlViewState *state, size_t track);
