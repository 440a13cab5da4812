#include "render/rl-frame.h"

#include "base/rl-text.h"
#include "render/rl-chain-layer.h"
#include "render/rl-difference.h"
#include "render/rl-heading.h"
#include "render/rl-last-states.h"
#include "render/rl-note-layer.h"
#include "render/rl-outliers.h"
#include "render/rl-path-layer.h"
#include "render/rl-ruler.h"
#include "render/rl-states.h"
#include "render/rl-wait-shade.h"

#include <glib/gi18n.h>

static void add_lane_name(RlScene *scene, const RlLayout *layout, const RlTrack *track, double y,
                          RlColor color) {
    const char *name = rl_run_get_lane_label(layout->state->runs[track->run], track->lane);
    if (!name || track->n_lanes > 1 || layout->names_width == 0)
        return;
    g_autofree char *shown = rl_text_dup_short(name, 400);
    g_autofree char *fitted = rl_scene_dup_abridged(scene, shown, RL_TEXT_SMALL,
                                                    layout->names_width - 0.4 * scene->font_size);
    if (fitted)
        rl_scene_add_text(scene, (RlPoint){layout->names_left, y}, fitted, RL_TEXT_SMALL, color);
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
    add_lane_name(scene, layout, &layout->state->tracks->tracks[track], y, color);
    return TRUE;
}

static RlColor get_label_color(const RlTheme *theme, const RlTracks *tracks, size_t track) {
    return tracks->arrangement == RL_INTERLEAVED
               ? rl_color_mix(rl_theme_get_run_tint(theme, tracks->tracks[track].run), theme->ink,
                              70)
               : theme->ink;
}

static void add_callout_lane_labels(RlScene *scene, const RlTheme *theme, const RlFrame *frame,
                                    const RlPanelLayout *panel, GArray *taken) {
    const RlViewState *state = frame->state;
    for (guint i = 0; i < state->notes->len; i++) {
        const RlNote *note = &g_array_index(state->notes, RlNote, i);
        if (note->kind != RL_NOTE_CALLOUT || rl_view_state_check_note(state, note))
            continue;
        const uint32_t lane = rl_run_find_lane(state->runs[note->run], note->rank, note->thread),
                       track = state->tracks->by_lane[note->run][lane];
        gboolean is_outlier = FALSE;
        for (guint k = 0; k < frame->outliers->len; k++)
            is_outlier |= g_array_index(frame->outliers, uint32_t, k) == track;
        if (rl_layout_find_track(&frame->layout, track) == panel)
            add_lane_label(
                scene, &frame->layout, panel, track,
                is_outlier || panel->panel.is_pinned ? RL_TEXT_BOLD : 0,
                is_outlier ? theme->leftover : get_label_color(theme, state->tracks, track), taken);
    }
}

static void add_lane_labels(RlScene *scene, const RlTheme *theme, const RlFrame *frame,
                            const RlPanelLayout *panel) {
    const RlLayout *layout = &frame->layout;
    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(double));
    rl_scene_begin_group(scene, "lane-labels", NULL);
    add_callout_lane_labels(scene, theme, frame, panel, taken);
    for (guint i = 0; i < frame->outliers->len; i++) {
        const size_t track = g_array_index(frame->outliers, uint32_t, i);
        if (rl_layout_find_track(layout, track) != panel)
            continue;
        const double y = CLAMP(rl_layout_get_y(panel, track) + panel->pitch / 2, panel->lanes.y,
                               panel->lanes.y + panel->lanes.height);
        rl_scene_add_triangle(scene, (RlPoint){layout->left - 0.5, y},
                              (RlPoint){layout->left - 6, y - 3},
                              (RlPoint){layout->left - 6, y + 3}, theme->leftover);
        add_lane_label(scene, layout, panel, track, RL_TEXT_BOLD, theme->leftover, taken);
    }
    const RlTrack *tracks = frame->state->tracks->tracks;
    const gboolean is_interleaved = frame->state->tracks->arrangement == RL_INTERLEAVED;
    size_t stride = 1;
    while ((double)stride * panel->pitch <
           (stride == 1 || (layout->is_figure && panel->panel.n_tracks <= 2 * stride) ? 1.1 : 1.6) *
               scene->font_size)
        stride *= 2;
    const size_t first = rl_layout_get_track(panel, panel->lanes.y),
                 last = rl_layout_get_track(panel, panel->lanes.y + panel->lanes.height);
    for (size_t track = first; track <= last && panel->per_band == 1; track++)
        if (tracks[track].depth >= 0) {
            /* A bracket holds an expanded lane's rows together. */
            const RlBand band = rl_layout_get_band(panel, track);
            const double top =
                MAX(tracks[track].depth == 0 ? band.top : rl_layout_get_y(panel, track),
                    panel->lanes.y);
            rl_scene_add_rect(
                scene,
                (RlRect){
                    layout->left - 5, rl_scene_snap(scene, top), 2,
                    rl_scene_snap(scene, MIN(band.bottom, panel->lanes.y + panel->lanes.height)) -
                        rl_scene_snap(scene, top)},
                theme->faint_ink);
            if (tracks[track].depth == 0 && stride > 1)
                add_lane_label(scene, layout, panel, track, 0, theme->ink, taken);
        }
    for (size_t track = first; is_interleaved && stride > 1 && track <= last;
         track = rl_layout_get_band(panel, track).first_track + panel->per_band)
        for (guint r = 0; r < RL_MAX_RUNS; r++) {
            /* Where labels are thinned, a tint still tells the runs apart. */
            const RlBand band = rl_layout_get_run_band(panel, track, r);
            const double top = rl_scene_snap(scene, MAX(band.top, panel->lanes.y)),
                         bottom = rl_scene_snap(
                             scene, MIN(band.bottom, panel->lanes.y + panel->lanes.height));
            if (bottom > top && (band.n_tracks > 1 || tracks[track].run == r))
                rl_scene_add_rect(scene,
                                  (RlRect){layout->left - (r == 0 ? 7 : 4), top, 3, bottom - top},
                                  rl_theme_get_run_tint(theme, r));
        }
    for (size_t track = first - (first - panel->panel.first_track) % stride; track <= last;
         track += stride)
        if (tracks[track].depth <= 0)
            add_lane_label(scene, layout, panel, track, panel->panel.is_pinned ? RL_TEXT_BOLD : 0,
                           get_label_color(theme, frame->state->tracks, track), taken);
    rl_scene_end_group(scene);
}

/* A sample has patterns of its own, which nobody should take for the run's. */
static void add_veil(RlScene *scene, const RlTheme *theme, RlRect rect) {
    const char *text = _("Sharpening…");
    const RlPoint middle = {rect.x + rect.width / 2, rect.y + rect.height / 2};
    const double height = 2 * scene->font_size, width = rl_scene_measure(scene, text, 0) + height;
    rl_scene_add_rect(scene, rect, rl_color_with_alpha(theme->ground, 0.45));
    if (rect.height < height)
        return;
    rl_scene_add_rect(scene, (RlRect){middle.x - width / 2, middle.y - height / 2, width, height},
                      theme->ground)
        ->size = height / 2;
    rl_scene_add_text(scene, middle, text, RL_TEXT_CENTER, theme->ink);
}

/* Gives the pixels for some lanes, in the ground's colour. FALSE if there are none. */
static gboolean add_raster(RlScene *scene, const RlTheme *theme, RlRect rect,
                           cairo_surface_t *image, RlRaster *raster) {
    const int width = (int)lround(rect.width * scene->scale),
              height = (int)lround(rect.height * scene->scale);
    if (image) {
        const int left = (int)lround(rect.x * scene->scale),
                  top = (int)lround(rect.y * scene->scale);
        *raster = rl_raster_wrap(image, rect, scene->scale);
        raster->width = MIN(width, raster->width - left);
        raster->height = MIN(height, raster->height - top);
        if (raster->width <= 0 || raster->height <= 0 || left < 0 || top < 0)
            return FALSE;
        raster->pixels += (size_t)top * raster->stride + (size_t)left;
        return TRUE;
    }
    cairo_surface_t *surface = rl_raster_new_image(CAIRO_FORMAT_RGB24, width, height);
    if (cairo_surface_status(surface) != CAIRO_STATUS_SUCCESS || width == 0 || height == 0) {
        cairo_surface_destroy(surface);
        return FALSE;
    }
    *raster = rl_raster_wrap(surface, rect, scene->scale);
    rl_scene_begin_group(scene, "states", NULL);
    rl_scene_add_raster(scene, rect, surface);
    rl_scene_end_group(scene);
    rl_raster_fill(raster, 0, 0, width, height, theme->ground);
    return TRUE;
}

/* What text must keep off, gathered over the panels. */
typedef struct {
    const RlFrame *frame;
    GArray *lit;   /* RlRect of a chain, for the labels of notes. */
    GArray *lines; /* RlRect of the path and the links, for the names of states. */
} Crowding;

static gboolean strikes(RlRect text, gconstpointer data) {
    const Crowding *crowding = data;
    for (guint i = 0; i < crowding->lines->len; i++)
        if (rl_rects_meet(g_array_index(crowding->lines, RlRect, i), text, 0))
            return TRUE;
    return rl_note_layer_strikes(crowding->frame->labels, crowding->frame->state, text);
}

static void add_over_states(RlScene *scene, const RlTheme *theme, const RlLayout *layout,
                            const RlPanelLayout *panel, GArray *wide, const Crowding *crowding) {
    g_autoptr(RlChainLayer) chain = rl_chain_layer_new(scene, theme, layout, panel);
    if (chain)
        rl_chain_layer_add_veil(chain, wide);
    const gboolean has_names = rl_state_names_add(scene, wide, &layout->state->wait_marks);
    rl_path_layer_draw(scene, theme, layout, panel, has_names, crowding->lines);
    if (chain)
        rl_chain_layer_add_links(chain, has_names, crowding->lit, crowding->lines);
}

/* A panel of two runs says it in its heading. */
static void add_absence(RlScene *scene, const RlTheme *theme, const RlLayout *layout,
                        const RlPanelLayout *panel) {
    if (panel->panel.n_runs > 1 || panel->panel.is_pinned)
        return;
    g_autofree char *absence = rl_view_state_dup_absence(layout->state, panel->panel.run);
    g_autofree char *fitted =
        absence ? rl_scene_dup_fitted(scene, absence, 0, layout->width) : NULL;
    if (fitted)
        rl_scene_add_text(
            scene,
            (RlPoint){layout->left + layout->width / 2, panel->lanes.y + panel->lanes.height / 2},
            fitted, RL_TEXT_CENTER, theme->faint_ink);
}

static void add_lanes(RlScene *scene, const RlTheme *theme, RlFrame *frame, guint index,
                      const RlFrameAids *aids, const Crowding *crowding) {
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
    RlRaster raster;
    if (!add_raster(scene, theme, rect, aids->image, &raster))
        return;
    gboolean is_rough = FALSE;
    g_autoptr(GArray) wide = g_array_new(FALSE, FALSE, sizeof(RlWideState));
    if (frame->state->tracks->arrangement == RL_DIFFERENCE) {
        frame->is_partial |= !rl_difference_draw(theme, layout, panel, &raster, aids->is_hurried);
    } else {
        const guint end = panel->panel.run + panel->panel.n_runs;
        for (guint r = panel->panel.run; r < end; r++)
            is_rough |= !rl_states_draw(theme, layout, panel, r, &raster, aids->pyramids, wide);
        for (guint r = panel->panel.run; r < end; r++)
            frame->is_partial |=
                !rl_wait_shade_draw(theme, layout, panel, r, &raster, aids->is_hurried);
        const gboolean has_arrows = !panel->panel.is_pinned && !frame->state->hides_arrows;
        for (guint r = panel->panel.run; r < end && has_arrows; r++)
            rl_arrow_layer_draw(scene, theme, layout, panel, r, &raster, &frame->tallies[r],
                                frame->arrows);
        frame->is_partial |= !rl_marks_draw(theme, layout, panel, &raster, aids->is_hurried);
        rl_last_states_draw(scene, theme, layout, panel, wide);
    }
    cairo_surface_mark_dirty(raster.surface);
    if (frame->state->tracks->arrangement != RL_DIFFERENCE)
        add_over_states(scene, theme, layout, panel, wide, crowding);
    add_absence(scene, theme, layout, panel);
    if (is_rough)
        add_veil(scene, theme, rect);
    frame->is_rough |= is_rough;
    add_lane_labels(scene, theme, frame, panel);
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
    rl_scene_add_text(
        scene,
        (RlPoint){layout->left + layout->width / 2, last->rulers[state->n_runs - 1].y +
                                                        last->rulers[state->n_runs - 1].height +
                                                        0.7 * scene->font_size},
        _("Time"), RL_TEXT_CENTER, theme->ink);
    rl_scene_end_group(scene);
}

RlFrame *rl_frame_draw(RlScene *scene, const RlTheme *theme, const RlViewState *state, RlRect area,
                       gboolean is_figure, const RlFrameAids *aids) {
    static const RlFrameAids no_aids;
    aids = aids ? aids : &no_aids;
    RlFrame *frame = g_new0(RlFrame, 1);
    frame->state = rl_view_state_copy(state);
    frame->layout = rl_layout_compute(scene, frame->state, area, is_figure);
    frame->arrows = g_array_new(FALSE, FALSE, sizeof(RlPlacedArrow));
    frame->tick_labels = g_array_new(FALSE, FALSE, sizeof(RlRect));
    g_autoptr(GArray) lit = g_array_new(FALSE, FALSE, sizeof(RlRect)),
                      lines = g_array_new(FALSE, FALSE, sizeof(RlRect));
    const Crowding crowding = {frame, lit, lines};
    const RlLayout *layout = &frame->layout;
    frame->outliers = aids->outliers ? g_array_ref(aids->outliers) : rl_outliers_find(layout);
    for (guint r = 0; r < state->n_runs && state->tracks->arrangement != RL_DIFFERENCE; r++)
        frame->tallies[r].rarity =
            state->tracks->n_shown_lanes[r] > 0 ? aids->tallies[r].rarity : 0;
    for (guint i = 0; i < layout->n_panels; i++) {
        const RlPanel *panel = &layout->panels[i].panel;
        rl_scene_begin_group(scene,
                             panel->is_pinned    ? "pinned"
                             : panel->n_runs > 1 ? "runs"
                             : panel->run == 0   ? "run-a"
                                                 : "run-b",
                             NULL);
        add_lanes(scene, theme, frame, i, aids, &crowding);
        rl_scene_end_group(scene);
    }
    for (const RlPanelLayout *panel = layout->panels; panel < layout->panels + layout->n_panels;
         panel++) {
        if (panel->heading.height > 0)
            rl_heading_draw(scene, theme, layout, panel, frame->tallies);
        for (guint r = 0; r < state->n_runs; r++)
            if (panel->rulers[r].height > 0)
                rl_ruler_draw(scene, theme, layout, r, panel->rulers[r], frame->tick_labels);
    }
    if (is_figure)
        add_axis_titles(scene, theme, layout);
    frame->labels = rl_note_layer_draw(scene, theme, layout, lit);
    if (frame->labels->len > 0 || lines->len > 0)
        rl_state_names_dodge(scene, strikes, &crowding);
    return frame;
}

void rl_frame_free(RlFrame *frame) {
    rl_view_state_free(frame->state);
    g_array_unref(frame->arrows);
    g_array_unref(frame->outliers);
    g_array_unref(frame->labels);
    g_array_unref(frame->tick_labels);
    g_free(frame);
}
