#include "render/rl-wait-pen.h"

#include "render/rl-state-names.h"

double rl_wait_pen_get_x(const RlWaitPen *pen, int64_t time_ns) {
    return CLAMP(rl_layout_get_run_x(pen->layout, pen->run, time_ns), pen->layout->left - 20,
                 pen->layout->left + pen->layout->width + 20);
}

double rl_wait_pen_keep_near(const RlWaitPen *pen, double y) {
    return CLAMP(y, pen->panel->lanes.y - 20, pen->panel->lanes.y + pen->panel->lanes.height + 20);
}

static gboolean find_pinned_band(const RlWaitPen *pen, uint32_t lane, RlBand *band) {
    const RlPanel *panel = &pen->panel->panel;
    for (size_t i = panel->first_track; i < panel->first_track + panel->n_tracks; i++) {
        const RlTrack *track = &pen->layout->state->tracks->tracks[i];
        if (track->run == pen->run && track->lane == lane) {
            *band = rl_layout_get_run_band(pen->panel, i, pen->run);
            return TRUE;
        }
    }
    return FALSE;
}

gboolean rl_wait_pen_find_band(const RlWaitPen *pen, uint32_t lane, RlBand *band) {
    if (pen->panel->panel.is_pinned)
        return find_pinned_band(pen, lane, band);
    const RlTracks *tracks = pen->layout->state->tracks;
    const uint32_t first = tracks->by_lane[pen->run][lane];
    if (first == RL_NO_TRACK || rl_layout_find_track(pen->layout, first) != pen->panel)
        return FALSE;
    *band = rl_layout_get_run_band(pen->panel, first, pen->run);
    band->bottom = rl_layout_get_run_band(
                       pen->panel, rl_tracks_find(tracks, pen->run, lane, RL_INNERMOST), pen->run)
                       .bottom;
    return TRUE;
}

double rl_wait_pen_get_thickness(const RlScene *scene) {
    return MAX(rl_scene_snap(scene, 0.16 * scene->font_size), rl_scene_get_hairline(scene));
}

/* A little below the middle of a tall band, where the heads of messages lie. */
double rl_wait_pen_get_line_y(const RlWaitPen *pen, RlBand band) {
    const double height = band.bottom - band.top,
                 margin = 1.5 * rl_wait_pen_get_thickness(pen->scene),
                 names = pen->has_names ? rl_state_names_get_depth(pen->scene, height) : 0;
    return rl_wait_pen_keep_near(
        pen, band.top + (names > 0 ? MIN(MAX(0.6 * height,
                                             names + margin + rl_scene_get_hairline(pen->scene)),
                                         height - margin)
                                   : height / 2));
}
