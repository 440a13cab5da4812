/* Which lanes are shown, and how. A track is one row of the timeline, and a panel is tracks that
 * lie and scroll together. RlTracks never changes once made. */
#pragma once

#include "analysis/rl-filter.h"
#include "view/rl-palette.h"

#define RL_NO_TRACK UINT32_MAX
enum { RL_MAX_PANELS = 2 * RL_MAX_RUNS, RL_INNERMOST = -1, RL_MAX_PINNED = 8 };

typedef enum { RL_STACKED, RL_INTERLEAVED, RL_DIFFERENCE } RlArrangement;

/* The user's choices. Lanes go by rank and thread, so a choice holds for both runs. */
typedef struct {
    RlArrangement arrangement;
    GHashTable *expanded; /* Sets of rl_pair_key(rank, thread). */
    GHashTable *pinned;
    gboolean folds_threads;
    char
        *sort_by; /* A state's name: the lane with most time in it comes first. NULL for by rank. */
} RlLaneChoices;

void rl_lane_choices_init(RlLaneChoices *choices);
void rl_lane_choices_clear(RlLaneChoices *choices);
gboolean rl_lane_set_contains(GHashTable *set, const RlLane *lane);
void rl_lane_set_toggle(GHashTable *set, const RlLane *lane);

typedef struct {
    guint run;
    uint32_t lane;    /* The first. */
    uint32_t first;   /* Where its lanes start in RlTracks.lanes. */
    uint32_t n_lanes; /* More than one for a rank's threads folded together. */
    int32_t depth;    /* One row of an expanded lane, or RL_INNERMOST. */
    uint32_t twin;    /* In a difference map, the other run's lane, or RL_NO_LANE. */
} RlTrack;

typedef struct {
    guint run; /* The first of n_runs that it shows. */
    guint n_runs;
    gboolean is_pinned; /* It repeats some lanes above the next panel, and does not scroll. */
    size_t first_track;
    size_t n_tracks;
} RlPanel;

typedef struct {
    RlArrangement arrangement; /* Always stacked for one run. */
    RlTrack *tracks;
    size_t n_tracks;
    uint32_t *lanes;
    RlPanel panels[RL_MAX_PANELS];
    guint n_panels;
    uint32_t
        *by_lane[RL_MAX_RUNS]; /* A lane's first track outside the pinned panels, or RL_NO_TRACK. */
    size_t n_shown_lanes[RL_MAX_RUNS];
    size_t n_lone_lanes[RL_MAX_RUNS]; /* Shown lanes that the other run lacks. */
} RlTracks;

/* The filter and the choices may be NULL. */
RlTracks *rl_tracks_new(RlRun *const *runs, guint n_runs, const RlFilter *filter,
                        const RlLaneChoices *choices);
RlTracks *rl_tracks_ref(RlTracks *tracks);
void rl_tracks_unref(RlTracks *tracks);

/* The track that shows a depth row of a lane, or its deepest if the row is RL_INNERMOST. */
uint32_t rl_tracks_find(const RlTracks *tracks, guint run, uint32_t lane, int32_t row);

const RlPanel *rl_tracks_get_panel(const RlTracks *tracks, size_t track);
