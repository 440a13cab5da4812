#include "render/rl-layout.h"

#include <math.h>

enum { MIN_BAND_PX = 4, MARGIN_MARK_PX = 12 };

char *rl_layout_dup_track_label(const RlViewState *state, size_t track) {
    const RlTrack *at = &state->tracks->tracks[track];
    const RlRun *run = state->runs[at->run];
    const RlLane *lane = &run->lanes[at->lane];
    return run->has_threads ? g_strdup_printf("%d.%d", lane->rank, lane->thread)
                            : g_strdup_printf("%d", lane->rank);
}

/* It follows the runs and not the filter, so the picture holds still while one types. */
static double measure_gutter(RlScene *scene, const RlViewState *state) {
    int32_t rank = 10, thread = 0;
    for (guint r = 0; r < state->n_runs; r++)
        for (size_t i = 0; i < state->runs[r]->n_lanes; i++) {
            rank = MAX(rank, state->runs[r]->lanes[i].rank);
            thread = MAX(thread, state->runs[r]->lanes[i].thread);
        }
    g_autofree char *widest =
        thread > 0 ? g_strdup_printf("%d.%d", rank, thread) : g_strdup_printf("%d", rank);
    return rl_scene_measure(scene, widest, RL_TEXT_BOLD) + MARGIN_MARK_PX;
}

/* The share of the height that a panel's lanes get: equal pitch, unless that would squash one. */
static double get_share(const RlTracks *tracks, guint panel) {
    if (tracks->n_panels == 1 || tracks->n_tracks == 0)
        return 1.0 / tracks->n_panels;
    return CLAMP((double)tracks->panels[panel].n_tracks / (double)tracks->n_tracks, 0.35, 0.65);
}

static void place_tracks(RlPanelLayout *panel, const RlLayout *layout) {
    const double whole = panel->lanes.height * layout->state->lane_zoom;
    /* Print has finer pixels, but a band must still be seen. */
    const double min_band = layout->is_figure ? MAX(MIN_BAND_PX / layout->scale, 2) : MIN_BAND_PX;
    panel->pitch = whole / (double)MAX(panel->panel.n_tracks, 1);
    panel->first_y = panel->lanes.y - layout->state->lane_scroll * whole;
    panel->per_band = (size_t)ceil(min_band / panel->pitch);
}

RlLayout rl_layout_compute(RlScene *scene, const RlViewState *state, RlRect area,
                           gboolean is_figure) {
    const double font = scene->font_size;
    RlLayout layout = {.state = state,
                       .is_figure = is_figure,
                       .scale = scene->scale,
                       .area = area,
                       .n_panels = state->tracks->n_panels};
    layout.left =
        rl_scene_snap(scene, area.x + measure_gutter(scene, state) + (is_figure ? 1.1 * font : 12));
    layout.width =
        MAX(rl_scene_snap(scene, area.x + area.width) - layout.left, rl_scene_snap(scene, 16));

    const double heading = (is_figure ? 1.9 : 2.3) * font, ruler = 1.6 * font;
    const gboolean shares_ruler =
        is_figure && fabs(rl_layout_get_run_x(&layout, 1, 0) - rl_layout_get_x(&layout, 0)) < 0.5;
    const guint n_rulers = shares_ruler ? 1 : layout.n_panels;
    const double room =
        area.height - layout.n_panels * heading - n_rulers * ruler - (is_figure ? 1.4 * font : 0);
    double y = area.y;
    for (guint i = 0; i < layout.n_panels; i++) {
        RlPanelLayout *panel = &layout.panels[i];
        const double own_ruler = shares_ruler && i + 1 < layout.n_panels ? 0 : ruler;
        const double top = rl_scene_snap(scene, y + heading + (is_figure ? 0 : own_ruler));
        const double height = rl_scene_snap(scene, MAX(room * get_share(state->tracks, i), 8));
        panel->panel = state->tracks->panels[i];
        panel->heading = (RlRect){layout.left, y, layout.width, heading};
        panel->lanes = (RlRect){layout.left, top, layout.width, height};
        panel->ruler = (RlRect){layout.left, is_figure ? top + height : top - own_ruler,
                                layout.width, own_ruler};
        place_tracks(panel, &layout);
        y = top + height + (is_figure ? own_ruler : 0);
    }
    return layout;
}

int64_t rl_layout_get_time(const RlLayout *layout, double x) {
    const RlRange range = layout->state->range;
    const double share = CLAMP((x - layout->left) / layout->width, 0, 1);
    return MIN(range.from_ns + (int64_t)(share * (double)(range.to_ns - range.from_ns)),
               range.to_ns);
}

RlBand rl_layout_get_band(const RlPanelLayout *panel, size_t track) {
    const size_t first = track - (track - panel->panel.first_track) % panel->per_band;
    const size_t n_tracks =
        MIN(panel->per_band, panel->panel.first_track + panel->panel.n_tracks - first);
    const double gap = panel->pitch >= 7 ? CLAMP(round(panel->pitch * 0.08), 1, 4) : 0;
    return (RlBand){first, n_tracks, rl_layout_get_y(panel, first) + gap,
                    rl_layout_get_y(panel, first + n_tracks)};
}

size_t rl_layout_get_track(const RlPanelLayout *panel, double y) {
    return panel->panel.first_track +
           (size_t)CLAMP((y - panel->first_y) / panel->pitch, 0, (double)panel->panel.n_tracks - 1);
}

const RlPanelLayout *rl_layout_find_track(const RlLayout *layout, size_t track) {
    for (guint i = 0; i < layout->n_panels; i++)
        if (track - layout->panels[i].panel.first_track < layout->panels[i].panel.n_tracks)
            return &layout->panels[i];
    return NULL;
}

const RlPanelLayout *rl_layout_find_y(const RlLayout *layout, double y) {
    for (guint i = 0; i < layout->n_panels; i++)
        if (rl_rect_contains(layout->panels[i].lanes, layout->left, y))
            return &layout->panels[i];
    return NULL;
}
