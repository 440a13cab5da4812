/* Which lanes are shown, and in what order. A track is one row of the timeline, and a panel is the
 * tracks under one heading. It never changes once made. */
#pragma once

#include "analysis/rl-filter.h"
#include "view/rl-palette.h"

#define RL_NO_TRACK UINT32_MAX

typedef struct {
    guint run;
    uint32_t lane;
} RlTrack;

typedef struct {
    guint run;
    size_t first_track;
    size_t n_tracks;
} RlPanel;

typedef struct {
    RlTrack *tracks;
    size_t n_tracks;
    RlPanel panels[RL_MAX_RUNS];
    guint n_panels;
    uint32_t *by_lane[RL_MAX_RUNS]; /* A lane's track, or RL_NO_TRACK if it is hidden. */
    size_t n_shown_lanes[RL_MAX_RUNS];
} RlTracks;

RlTracks *rl_tracks_new(RlRun *const *runs, guint n_runs, const RlFilter *filter);
RlTracks *rl_tracks_ref(RlTracks *tracks);
void rl_tracks_unref(RlTracks *tracks);
