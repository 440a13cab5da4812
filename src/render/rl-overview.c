#include "render/rl-overview.h"

#include "render/rl-states.h"

cairo_surface_t *rl_overview_draw(const RlViewState *view_state, const RlTheme *theme, int width,
                                  int height) {
    RlViewState state = *view_state;
    state.range = rl_view_state_get_whole(view_state);
    state.tracks = rl_tracks_new(state.runs, state.n_runs, state.filter, NULL);
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width, height);
    const RlRect whole = {0, 0, width, height};
    const RlRaster raster = rl_raster_wrap(surface, whole, 1);
    rl_raster_fill(&raster, 0, 0, width, height, theme->ground);
    const RlLayout layout = {.state = &state, .scale = 1, .area = whole, .width = width};
    const double gap = MAX(2, round(height / 32.0));
    for (guint r = 0; r < state.n_runs; r++) {
        const RlPanel panel = state.tracks->panels[r];
        const RlRect lanes = {0, (height + gap) * r / state.n_runs, width,
                              (height + gap) / state.n_runs - gap};
        if (panel.n_tracks > 0)
            rl_states_draw(theme, &layout,
                           &(RlPanelLayout){.panel = panel,
                                            .lanes = lanes,
                                            .pitch = lanes.height / (double)panel.n_tracks,
                                            .first_y = lanes.y,
                                            .per_band = panel.n_tracks},
                           r, &raster, NULL, NULL);
    }
    cairo_surface_mark_dirty(surface);
    rl_tracks_unref(state.tracks);
    return surface;
}
