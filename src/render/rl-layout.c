#include "render/rl-layout.h"

#include "base/rl-text.h"
#include "render/rl-note-strip.h"

#include <math.h>

enum { MIN_BAND_PX = 4, MARGIN_MARK_PX = 12, MAX_NAME_CHARS = 64 };

char *rl_layout_dup_track_label(const RlViewState *state, size_t track) {
    const RlTrack *at = &state->tracks->tracks[track];
    const RlLane *lane = &state->runs[at->run]->lanes[at->lane];
    const char *letter = state->tracks->arrangement != RL_INTERLEAVED ? ""
                         : at->run == 0                               ? " A"
                                                                      : " B";
    if (at->n_lanes > 1)
        return g_strdup_printf("%d.*%s", lane->rank, letter);
    return state->runs[at->run]->has_threads
               ? g_strdup_printf("%d.%d%s", lane->rank, lane->thread, letter)
               : g_strdup_printf("%d%s", lane->rank, letter);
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
    return rl_scene_measure(scene, widest, RL_TEXT_BOLD) +
           (state->tracks->arrangement == RL_INTERLEAVED
                ? rl_scene_measure(scene, " A", RL_TEXT_BOLD)
                : 0) +
           MARGIN_MARK_PX;
}

/* The room for the names that the trace gives its lanes. The longest in bytes sets it. */
static double measure_names(RlScene *scene, const RlViewState *state, double area_width) {
    const char *longest = "";
    size_t length = 0;
    for (guint r = 0; r < state->n_runs; r++)
        for (uint32_t i = 0; i < state->runs[r]->n_lanes; i++) {
            const char *label = rl_run_get_lane_label(state->runs[r], i);
            if (label && strnlen(label, MAX_NAME_CHARS) > length) {
                longest = label;
                length = strnlen(label, MAX_NAME_CHARS);
            }
        }
    const double font = scene->font_size, room = MIN(14 * font, area_width / 5);
    if (length == 0 || room < 5 * font)
        return 0;
    g_autofree char *shown = rl_text_dup_short(longest, MAX_NAME_CHARS);
    return MIN(rl_scene_measure(scene, shown, RL_TEXT_SMALL) + font, room);
}

/* The share of the height that a scrolling panel gets: equal pitch, unless that would squash one.
 */
static double get_share(const RlTracks *tracks, const RlPanel *panel) {
    size_t n_tracks = 0, n_panels = 0;
    for (guint i = 0; i < tracks->n_panels; i++) {
        n_tracks += tracks->panels[i].is_pinned ? 0 : tracks->panels[i].n_tracks;
        n_panels += !tracks->panels[i].is_pinned;
    }
    return n_panels == 1 || n_tracks == 0
               ? 1.0 / (double)n_panels
               : CLAMP((double)panel->n_tracks / (double)n_tracks, 0.35, 0.65);
}

static void place_tracks(RlPanelLayout *panel, const RlLayout *layout) {
    const gboolean scrolls = !panel->panel.is_pinned;
    const double whole = panel->lanes.height * (scrolls ? layout->state->lane_zoom : 1);
    /* Print has finer pixels, but a band must still be seen. */
    const double min_band = layout->is_figure ? MAX(MIN_BAND_PX / layout->scale, 2) : MIN_BAND_PX;
    panel->pitch = whole / (double)MAX(panel->panel.n_tracks, 1);
    panel->first_y = panel->lanes.y - (scrolls ? layout->state->lane_scroll * whole : 0);
    panel->per_band = (size_t)ceil(min_band / panel->pitch);
    if (panel->per_band > 1 && layout->state->tracks->arrangement == RL_INTERLEAVED)
        panel->per_band *= 2;
}

/* Returns the height below them. A figure shows one ruler where both clocks read the same. */
static double place_rulers(RlPanelLayout *panel, const RlLayout *layout, double y, double height) {
    const RlViewState *state = layout->state;
    const gboolean is_shared =
        layout->is_figure && state->n_runs > 1 && state->alignment->n_times == 1 &&
        fabs(rl_layout_get_run_x(layout, 1, 0) - rl_layout_get_x(layout, 0)) < 0.5;
    for (guint r = panel->panel.run + is_shared * (panel->panel.run == 0);
         r < panel->panel.run + panel->panel.n_runs; r++) {
        panel->rulers[r] = (RlRect){layout->left, y, layout->width, height};
        y += height;
    }
    return y;
}

/* Returns the height below the last. The scrolling panels share `room`. */
static double place_panels(RlLayout *layout, RlScene *scene, double room, double pinned_pitch) {
    const RlTracks *tracks = layout->state->tracks;
    const double font = scene->font_size, heading = (layout->is_figure ? 1.9 : 2.3) * font,
                 ruler = 1.6 * font;
    double y = layout->area.y;
    for (guint i = 0; i < layout->n_panels; i++) {
        RlPanelLayout *panel = &layout->panels[i];
        *panel = (RlPanelLayout){.panel = tracks->panels[i]};
        if (i > 0 && tracks->panels[i - 1].is_pinned) {
            y += 0.5 * font;
        } else {
            panel->heading = (RlRect){layout->left, y, layout->width, heading};
            y = layout->is_figure ? y + heading : place_rulers(panel, layout, y + heading, ruler);
            panel->strip = (RlRect){layout->left, y, layout->width,
                                    rl_note_strip_measure(scene, layout, &panel->panel)};
            y += panel->strip.height;
        }
        const double height = panel->panel.is_pinned ? (double)panel->panel.n_tracks * pinned_pitch
                                                     : room * get_share(tracks, &panel->panel);
        panel->lanes = (RlRect){layout->left, rl_scene_snap(scene, y), layout->width,
                                rl_scene_snap(scene, MAX(height, 8))};
        place_tracks(panel, layout);
        y = panel->lanes.y + panel->lanes.height;
        if (layout->is_figure && !panel->panel.is_pinned)
            y = place_rulers(panel, layout, y, ruler);
    }
    return y;
}

RlLayout rl_layout_compute(RlScene *scene, const RlViewState *state, RlRect area,
                           gboolean is_figure) {
    const double font = scene->font_size;
    RlLayout layout = {.state = state,
                       .is_figure = is_figure,
                       .scale = scene->scale,
                       .area = area,
                       .n_panels = state->tracks->n_panels};
    layout.names_left = area.x + (is_figure ? 1.4 * font : 8);
    layout.names_width = measure_names(scene, state, area.width);
    layout.left = rl_scene_snap(scene, area.x + layout.names_width + measure_gutter(scene, state) +
                                           (is_figure ? 1.1 * font : 12));
    layout.width =
        MAX(rl_scene_snap(scene, area.x + area.width) - layout.left, rl_scene_snap(scene, 16));
    size_t n_pinned = 1;
    for (guint i = 0; i < layout.n_panels; i++)
        n_pinned += state->tracks->panels[i].is_pinned ? state->tracks->panels[i].n_tracks : 0;
    const double pinned_pitch = MIN(2 * font, area.height / 4 / (double)n_pinned);
    /* A trial shows what the headings, rulers and pinned lanes take. */
    const double excess = place_panels(&layout, scene, area.height, pinned_pitch) -
                          (area.y + area.height) + (is_figure ? 1.4 * font : 0);
    place_panels(&layout, scene, area.height - excess, pinned_pitch);
    return layout;
}

double rl_layout_sum_lanes(const RlLayout *layout) {
    double height = 0;
    for (guint i = 0; i < layout->n_panels; i++)
        height += layout->panels[i].panel.is_pinned ? 0 : layout->panels[i].lanes.height;
    return height;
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

size_t rl_layout_count_bands(const RlPanelLayout *panel, size_t *first_track) {
    *first_track =
        rl_layout_get_band(panel, rl_layout_get_track(panel, panel->lanes.y)).first_track;
    return (rl_layout_get_track(panel, panel->lanes.y + panel->lanes.height) - *first_track) /
               panel->per_band +
           1;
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

RlBand rl_layout_get_run_band(const RlPanelLayout *panel, size_t track, guint run) {
    RlBand band = rl_layout_get_band(panel, track);
    if (panel->panel.n_runs > 1 && band.n_tracks > 1)
        *(run == 0 ? &band.bottom : &band.top) = (band.top + band.bottom) / 2;
    return band;
}

const RlPanelLayout *rl_layout_find_run(const RlLayout *layout, guint run) {
    const RlPanelLayout *panel = layout->panels;
    while (panel->panel.is_pinned || run >= panel->panel.run + panel->panel.n_runs)
        panel++;
    return panel;
}
