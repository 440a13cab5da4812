#include "render/rl-screen.h"

#include "render/rl-legend-strip.h"
#include "render/rl-paint.h"

enum { MARGIN_PX = 8, MAX_HURRIED_US = 500 };

struct RlScreen {
    RlFrameAids aids;
    /* The last view whose statistics were taken, and what came of them. */
    RlViewState *surveyed;
    RlLegendContents legend;
    GArray *outliers;
    gint64 survey_us;
};

RlScreen *rl_screen_new(RlPyramidStore *pyramids) {
    RlScreen *screen = g_new0(RlScreen, 1);
    screen->aids.pyramids = pyramids;
    return screen;
}

static void forget_survey(RlScreen *screen) {
    rl_legend_contents_clear(&screen->legend);
    g_clear_pointer(&screen->outliers, g_array_unref);
    g_clear_pointer(&screen->surveyed, rl_view_state_free);
}

void rl_screen_free(RlScreen *screen) {
    forget_survey(screen);
    g_free(screen);
}

static gboolean can_skip_survey(const RlScreen *screen, const RlViewState *state) {
    const RlViewState *old = screen->surveyed;
    return old && screen->survey_us > MAX_HURRIED_US && old->palette == state->palette &&
           old->tracks->arrangement == state->tracks->arrangement;
}

/* Marks in the margin would point at the wrong lanes once those have moved. */
static GArray *ref_old_outliers(const RlScreen *screen, const RlViewState *state) {
    const RlViewState *old = screen->surveyed;
    return old->tracks == state->tracks && old->lane_zoom == state->lane_zoom &&
                   old->lane_scroll == state->lane_scroll
               ? g_array_ref(screen->outliers)
               : g_array_new(FALSE, FALSE, sizeof(uint32_t));
}

/* Returns the area that is left. In a low window, the lanes need the room more. */
static RlRect add_legend(const RlScreen *screen, RlScene *scene, const RlTheme *theme,
                         const RlViewState *state, const RlCanvas *canvas) {
    enum { MIN_LINES_FOR_LANES = 5 };
    const double legend_y = canvas->height - 1.7 * canvas->font_size;
    const RlRect area = {0, 0, canvas->width - MARGIN_PX, legend_y - 2};
    const RlLayout trial = rl_layout_compute(scene, state, area, FALSE);
    if (rl_layout_sum_lanes(&trial) < MIN_LINES_FOR_LANES * canvas->font_size)
        return (RlRect){0, 0, area.width, canvas->height - 2};
    g_autoptr(RlLegendStrip) legend =
        rl_legend_strip_new(scene, state, &screen->legend, canvas->width - 2 * MARGIN_PX, 0);
    rl_legend_strip_draw(legend, theme, (RlPoint){MARGIN_PX, legend_y});
    return area;
}

RlPicture rl_screen_draw(RlScreen *screen, const RlViewState *state, const RlCanvas *canvas,
                         gboolean is_hurried) {
    RlPicture picture = {.is_stale = is_hurried && can_skip_survey(screen, state)};
    g_autoptr(GArray) old_outliers = picture.is_stale ? ref_old_outliers(screen, state) : NULL;
    screen->aids.outliers = old_outliers;
    screen->aids.is_hurried = is_hurried;
    if (!picture.is_stale) {
        const gint64 start_us = g_get_monotonic_time();
        forget_survey(screen);
        screen->surveyed = rl_view_state_copy(state);
        screen->legend = rl_legend_contents_find(state);
        screen->survey_us = g_get_monotonic_time() - start_us;
    }

    const RlTheme theme = rl_theme_get(canvas->is_dark);
    g_autoptr(RlScene) scene = rl_scene_new(canvas->width, canvas->height, canvas->scale,
                                            canvas->font_family, canvas->font_size);
    screen->aids.image = picture.image = rl_raster_new_image(
        CAIRO_FORMAT_ARGB32, canvas->width * canvas->scale, canvas->height * canvas->scale);
    const RlRaster all = rl_raster_wrap(picture.image, (RlRect){0}, 1);
    rl_raster_fill(&all, 0, 0, all.width, all.height, theme.ground);
    const RlRect area = add_legend(screen, scene, &theme, state, canvas);
    picture.frame = rl_frame_draw(scene, &theme, state, area, FALSE, &screen->aids);
    rl_paint_over(scene, picture.image);

    memcpy(screen->aids.tallies, picture.frame->tallies, sizeof screen->aids.tallies);
    if (!picture.is_stale)
        screen->outliers = g_array_ref(picture.frame->outliers);
    picture.is_stale |= picture.frame->is_partial;
    if (screen->aids.pyramids)
        rl_pyramid_store_end_frame(screen->aids.pyramids, state);
    return picture;
}

void rl_picture_clear(RlPicture *picture) {
    g_clear_pointer(&picture->frame, rl_frame_free);
    g_clear_pointer(&picture->image, cairo_surface_destroy);
}
