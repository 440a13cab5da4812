#include "render/rl-frame.h"

#include "base/rl-text.h"
#include "render/rl-note-layer.h"
#include "render/rl-ruler.h"
#include "render/rl-states.h"

#include <glib/gi18n.h>

static char *dup_tally(const RlArrowTally *tally) {
    if (tally->rarity == 0)
        return NULL;
    g_autofree char *n_drawn = rl_text_dup_count(tally->n_in_view > 0 ? tally->n_drawn : 1);
    g_autofree char *n_all =
        rl_text_dup_count(tally->n_in_view > 0 ? tally->n_in_view : UINT64_C(1) << tally->rarity);
    return g_strdup_printf(tally->n_in_view > 0 ? _("%s of %s messages drawn")
                                                : _("%s in %s messages drawn"),
                           n_drawn, n_all);
}

/* The name gives way to the length, and the line about arrows to both. */
static void add_heading(RlScene *scene, const RlTheme *theme, const RlLayout *layout,
                        const RlPanelLayout *panel, const RlArrowTally *tally) {
    const RlViewState *state = layout->state;
    const guint run = panel->panel.run;
    const double font = scene->font_size,
                 y = panel->heading.y + panel->heading.height - 0.85 * font;
    double x = panel->heading.x, right = x + panel->heading.width;
    rl_scene_begin_group(scene, "heading", NULL);
    if (state->n_runs > 1) {
        rl_scene_add_rect(scene,
                          (RlRect){x, rl_scene_snap(scene, y - 0.65 * font),
                                   rl_scene_snap(scene, 1.3 * font),
                                   rl_scene_snap(scene, 1.3 * font)},
                          rl_color_get_run_tint(run))
            ->size = 3;
        rl_scene_add_text(scene, (RlPoint){x + 0.65 * font, y}, run == 0 ? "A" : "B",
                          RL_TEXT_CENTER | RL_TEXT_BOLD, 0xffffffff);
        x += 1.8 * font;
    }
    g_autofree char *length = rl_time_dup_duration(rl_run_get_duration(state->runs[run]));
    g_autofree char *name = rl_view_state_dup_run_name(state, run);
    const double length_width = rl_scene_measure(scene, length, 0);
    g_autofree char *fitted =
        rl_scene_dup_fitted(scene, name, RL_TEXT_BOLD, right - x - length_width - font);
    if (fitted) {
        rl_scene_add_text(scene, (RlPoint){x, y}, fitted, RL_TEXT_BOLD, theme->ink);
        x += rl_scene_measure(scene, fitted, RL_TEXT_BOLD) + 0.7 * font;
    }
    rl_scene_add_text(scene, (RlPoint){x, y}, length, 0, theme->faint_ink);
    g_autofree char *remark = dup_tally(tally);
    if (remark && rl_scene_measure(scene, remark, 0) <= right - x - length_width - font)
        rl_scene_add_text(scene, (RlPoint){right, y}, remark, RL_TEXT_END, theme->faint_ink);
    rl_scene_end_group(scene);
}

/* FALSE if the label would leave the panel or touch one of those at the given heights. */
static gboolean add_lane_label(RlScene *scene, const RlLayout *layout, const RlPanelLayout *panel,
                               size_t track, RlTextStyle style, RlColor color, GArray *taken) {
    const double y = rl_layout_get_y(panel, track) + panel->pitch / 2, font = scene->font_size;
    if (y < panel->lanes.y ||
        y > panel->lanes.y + panel->lanes.height - (layout->is_figure ? 0 : 0.3 * font))
        return FALSE;
    for (guint i = 0; i < taken->len; i++)
        if (fabs(g_array_index(taken, double, i) - y) < 1.05 * font)
            return FALSE;
    g_array_append_val(taken, y);
    g_autofree char *label = rl_layout_dup_track_label(layout->state, track);
    rl_scene_add_text(scene, (RlPoint){layout->left - 8, y}, label, RL_TEXT_END | style, color);
    return TRUE;
}

static void add_lane_labels(RlScene *scene, const RlTheme *theme, const RlFrame *frame,
                            const RlPanelLayout *panel, guint first_outlier) {
    const RlLayout *layout = &frame->layout;
    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(double));
    rl_scene_begin_group(scene, "lane-labels", NULL);
    for (guint i = first_outlier; i < frame->outliers->len; i++) {
        const size_t track = g_array_index(frame->outliers, uint32_t, i);
        const double y = CLAMP(rl_layout_get_y(panel, track) + panel->pitch / 2, panel->lanes.y,
                               panel->lanes.y + panel->lanes.height);
        rl_scene_add_triangle(scene, (RlPoint){layout->left - 0.5, y},
                              (RlPoint){layout->left - 6, y - 3},
                              (RlPoint){layout->left - 6, y + 3}, theme->leftover);
        add_lane_label(scene, layout, panel, track, RL_TEXT_BOLD, theme->leftover, taken);
    }
    size_t stride = 1;
    while ((double)stride * panel->pitch < (stride == 1 ? 1.1 : 1.6) * scene->font_size)
        stride *= 2;
    const size_t first = rl_layout_get_track(panel, panel->lanes.y),
                 last = rl_layout_get_track(panel, panel->lanes.y + panel->lanes.height);
    for (size_t track = first - (first - panel->panel.first_track) % stride; track <= last;
         track += stride)
        add_lane_label(scene, layout, panel, track, 0, theme->ink, taken);
    rl_scene_end_group(scene);
}

static void add_lanes(RlScene *scene, const RlTheme *theme, RlFrame *frame, guint index) {
    const RlLayout *layout = &frame->layout;
    const RlPanelLayout *panel = &layout->panels[index];
    const RlRect rect = panel->lanes;
    if (panel->panel.n_tracks == 0) {
        rl_scene_add_rect(scene, rect, theme->lane);
        rl_scene_add_text(scene, (RlPoint){rect.x + rect.width / 2, rect.y + rect.height / 2},
                          frame->state->runs[panel->panel.run]->n_lanes > 0
                              ? _("The filter matches no lane")
                              : _("This file holds no timeline"),
                          RL_TEXT_CENTER, theme->faint_ink);
        return;
    }
    const int width = (int)lround(rect.width * scene->scale),
              height = (int)lround(rect.height * scene->scale);
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
    if (cairo_surface_status(surface) != CAIRO_STATUS_SUCCESS || width == 0 || height == 0) {
        cairo_surface_destroy(surface);
        return;
    }
    const RlRaster raster = {
        surface,     (RlColor *)(gpointer)cairo_image_surface_get_data(surface),        width,
        height,      (size_t)cairo_image_surface_get_stride(surface) / sizeof(RlColor), rect,
        scene->scale};
    rl_scene_begin_group(scene, "states", NULL);
    rl_scene_add_raster(scene, rect, surface);
    rl_scene_end_group(scene);
    rl_raster_fill(&raster, 0, 0, width, height, theme->ground);
    const guint first_outlier = frame->outliers->len;
    g_autoptr(GArray) wide = g_array_new(FALSE, FALSE, sizeof(RlWideState));
    rl_states_draw(theme, layout, panel, &raster, wide, frame->outliers);
    rl_arrow_layer_draw(scene, theme, layout, panel, &raster, &frame->tallies[index],
                        frame->arrows);
    rl_marks_draw(theme, layout, panel, &raster);
    cairo_surface_mark_dirty(surface);
    rl_states_add_names(scene, wide);
    add_lane_labels(scene, theme, frame, panel, first_outlier);
}

static void add_axis_titles(RlScene *scene, const RlTheme *theme, const RlLayout *layout) {
    const RlViewState *state = layout->state;
    const RlPanelLayout *last = &layout->panels[layout->n_panels - 1];
    const gboolean has_threads =
        state->runs[0]->has_threads || state->runs[state->n_runs - 1]->has_threads;
    rl_scene_begin_group(scene, "axis-titles", NULL);
    rl_scene_add_text(
        scene,
        (RlPoint){layout->area.x + 0.5 * scene->font_size,
                  (layout->panels[0].lanes.y + last->lanes.y + last->lanes.height) / 2},
        has_threads ? _("Rank.thread") : _("Rank"), RL_TEXT_CENTER | RL_TEXT_UPRIGHT, theme->ink);
    rl_scene_add_text(scene,
                      (RlPoint){layout->left + layout->width / 2,
                                last->ruler.y + last->ruler.height + 0.7 * scene->font_size},
                      _("Time"), RL_TEXT_CENTER, theme->ink);
    rl_scene_end_group(scene);
}

RlFrame *rl_frame_draw(RlScene *scene, const RlTheme *theme, const RlViewState *state, RlRect area,
                       gboolean is_figure, const RlArrowTally *tallies_before) {
    RlFrame *frame = g_new0(RlFrame, 1);
    frame->state = rl_view_state_copy(state);
    frame->layout = rl_layout_compute(scene, frame->state, area, is_figure);
    frame->arrows = g_array_new(FALSE, FALSE, sizeof(RlPlacedArrow));
    frame->outliers = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    const RlLayout *layout = &frame->layout;
    for (guint i = 0; i < layout->n_panels; i++) {
        const RlPanelLayout *panel = &layout->panels[i];
        frame->tallies[i].rarity =
            tallies_before && panel->panel.n_tracks > 0 ? tallies_before[i].rarity : 0;
        rl_scene_begin_group(scene, panel->panel.run == 0 ? "run-a" : "run-b", NULL);
        add_lanes(scene, theme, frame, i);
        add_heading(scene, theme, layout, panel, &frame->tallies[i]);
        if (panel->ruler.height > 0)
            rl_ruler_draw(scene, theme, panel->ruler,
                          rl_view_state_to_run(state, panel->panel.run, state->range), is_figure);
        rl_scene_end_group(scene);
    }
    if (is_figure)
        add_axis_titles(scene, theme, layout);
    rl_note_layer_draw(scene, theme, layout);
    return frame;
}

void rl_frame_free(RlFrame *frame) {
    rl_view_state_free(frame->state);
    g_array_unref(frame->arrows);
    g_array_unref(frame->outliers);
    g_free(frame);
}
