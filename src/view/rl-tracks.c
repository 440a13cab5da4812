#include "view/rl-tracks.h"

#include "base/rl-column.h"

RlTracks *rl_tracks_new(RlRun *const *runs, guint n_runs, const RlFilter *filter) {
    RlTracks *tracks = g_atomic_rc_box_new0(RlTracks);
    RlColumn list = {0};
    for (guint r = 0; r < n_runs; r++) {
        const size_t first = list.length;
        tracks->by_lane[r] = g_new(uint32_t, runs[r]->n_lanes);
        for (uint32_t i = 0; i < runs[r]->n_lanes; i++) {
            const gboolean is_shown =
                rl_filter_matches(filter, runs[r]->lanes[i].rank, runs[r]->lanes[i].thread);
            tracks->by_lane[r][i] = is_shown ? (uint32_t)list.length : RL_NO_TRACK;
            if (is_shown)
                *RL_COLUMN_PUSH(&list, RlTrack) = (RlTrack){r, i};
        }
        tracks->n_shown_lanes[r] = list.length - first;
        tracks->panels[tracks->n_panels++] = (RlPanel){r, first, list.length - first};
    }
    tracks->tracks = list.data;
    tracks->n_tracks = list.length;
    return tracks;
}

RlTracks *rl_tracks_ref(RlTracks *tracks) { return g_atomic_rc_box_acquire(tracks); }

static void clear_tracks(gpointer data) {
    RlTracks *tracks = data;
    g_free(tracks->tracks);
    for (size_t r = 0; r < RL_MAX_RUNS; r++)
        g_free(tracks->by_lane[r]);
}

void rl_tracks_unref(RlTracks *tracks) { g_atomic_rc_box_release_full(tracks, clear_tracks); }
