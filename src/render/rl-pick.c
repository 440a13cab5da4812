#include "render/rl-pick.h"

#include "analysis/rl-stats.h"
#include "base/rl-column.h"
#include "base/rl-text.h"
#include "render/rl-difference.h"
#include "render/rl-projection.h"
#include "view/rl-legend.h"

#include <glib/gi18n.h>

enum { REACH_PX = 3, MAX_SHARES = 5 };

static double get_distance(const RlPlacedArrow *placed, double x, double y) {
    const double dx = placed->to.x - placed->from.x, dy = placed->to.y - placed->from.y;
    const double share =
        ((x - placed->from.x) * dx + (y - placed->from.y) * dy) / MAX(dx * dx + dy * dy, 1e-9);
    return hypot(placed->from.x + CLAMP(share, 0, 1) * dx - x,
                 placed->from.y + CLAMP(share, 0, 1) * dy - y);
}

static RlItem pick_arrow(const RlFrame *frame, double x, double y) {
    RlItem item = {0};
    double least = REACH_PX;
    for (guint i = 0; i < frame->arrows->len; i++) {
        const RlPlacedArrow *placed = &g_array_index(frame->arrows, RlPlacedArrow, i);
        const double distance = get_distance(placed, x, y);
        if (distance <= least) {
            least = distance;
            item = (RlItem){RL_ITEM_ARROW, placed->run, placed->arrow.send_lane, 0, placed->arrow};
        }
    }
    return item;
}

/* Among records that start with their time; -1 if none is within reach. */
static gssize find_nearest(gconstpointer records, size_t n, size_t size, int64_t time_ns,
                           int64_t reach_ns) {
    const size_t after = rl_times_before(records, n, size, time_ns);
    gssize nearest = -1;
    for (size_t i = after - (after > 0); i < MIN(after + 1, n); i++) {
        const int64_t distance_ns =
            ABS(((const int64_t *)records)[i * size / sizeof(int64_t)] - time_ns);
        if (distance_ns <= reach_ns) {
            reach_ns = distance_ns;
            nearest = (gssize)i;
        }
    }
    return nearest;
}

/* The state shown at a time or, where there is none, the one too thin to hit beside it. */
static gssize find_state(const RlLane *lane, int32_t depth, const uint8_t *slots, int64_t time_ns,
                         int64_t reach_ns) {
    g_auto(RlCursor) cursor = {0};
    rl_cursor_seek(&cursor, lane, rl_lane_edges_before(lane, time_ns + 1));
    uint32_t found = rl_projection_pick(&cursor, depth, slots);
    const gssize edge =
        find_nearest(lane->time_ns, lane->n_edges, sizeof(int64_t), time_ns, reach_ns);
    if (found == RL_NO_EDGE && edge >= 0) {
        rl_cursor_seek(&cursor, lane, (size_t)edge + (size_t)rl_lane_is_begin(lane, (size_t)edge));
        found = rl_projection_pick(&cursor, depth, slots);
    }
    return found == RL_NO_EDGE ? -1 : (gssize)found;
}

static int64_t get_reach(const RlLayout *layout, double n_pixels) {
    return (int64_t)(n_pixels *
                     (double)(layout->state->range.to_ns - layout->state->range.from_ns) /
                     layout->width);
}

static gboolean is_merged(const RlViewState *state, const RlBand *band) {
    return band->n_tracks > 1 || state->tracks->tracks[band->first_track].n_lanes > 1;
}

RlItem rl_pick_item(const RlFrame *frame, double x, double y) {
    const RlLayout *layout = &frame->layout;
    const RlPanelLayout *panel = rl_layout_find_y(layout, y);
    if (!panel || panel->panel.n_tracks == 0 || !rl_rect_contains(panel->lanes, x, y) ||
        frame->state->tracks->arrangement == RL_DIFFERENCE)
        return (RlItem){0};
    const RlItem arrow = pick_arrow(frame, x, y);
    const RlBand band = rl_layout_get_band(panel, rl_layout_get_track(panel, y));
    if (arrow.kind != RL_ITEM_NONE || is_merged(frame->state, &band))
        return arrow;

    const RlTrack *track = &frame->state->tracks->tracks[band.first_track];
    const RlRun *run = frame->state->runs[track->run];
    const RlLane *lane = &run->lanes[track->lane];
    const int64_t time_ns =
        rl_view_state_to_clock(frame->state, track->run, rl_layout_get_time(layout, x));
    const double size = rl_marks_get_size(&band);
    const int64_t mark_reach_ns = get_reach(layout, size * 2 / 3 + 1);
    const gssize event =
        find_nearest(lane->events, lane->n_events, sizeof(RlEvent), time_ns, mark_reach_ns);
    const gssize leftover = find_nearest(lane->leftovers, lane->n_leftovers, sizeof(RlLeftover),
                                         time_ns, mark_reach_ns);
    const gssize state = find_state(lane, track->depth, frame->state->palette->slots[track->run],
                                    time_ns, get_reach(layout, REACH_PX));
    const gssize running = rl_run_find_running(run, lane, time_ns);
    RlItem item = {.run = track->run, .lane = track->lane};
    if (event >= 0 && track->depth <= 0 && lane->events[event].category < run->n_categories &&
        rl_palette_is_lit(frame->state->palette, track->run, lane->events[event].category) &&
        (y <= band.top + size + 2 || (state < 0 && leftover < 0))) {
        item.kind = RL_ITEM_EVENT;
        item.index = (uint32_t)event;
    } else if (state >= 0 && (leftover < 0 || y < band.bottom - size - 2)) {
        item.kind = RL_ITEM_STATE;
        item.index = (uint32_t)state;
    } else if (track->depth <= 0 && (leftover >= 0 || running >= 0)) {
        item.kind = RL_ITEM_LEFTOVER;
        item.index = (uint32_t)(leftover >= 0 ? leftover : running);
    }
    return item;
}

static gint compare_categories(gconstpointer a, gconstpointer b) {
    return RL_COMPARE(((const RlStatsRow *)a)->category, ((const RlStatsRow *)b)->category);
}

static gint compare_times(gconstpointer a, gconstpointer b) {
    return RL_COMPARE(((const RlStatsRow *)b)->exclusive_ns, ((const RlStatsRow *)a)->exclusive_ns);
}

/* The largest shares of a band's time within a range of the view, while its run lasts. */
static void add_shares(GStrvBuilder *lines, const RlViewState *state, const RlBand *band, guint r,
                       RlRange range) {
    const RlRange span = rl_view_state_from_run(state, r, state->runs[r]->span);
    range = (RlRange){MAX(range.from_ns, span.from_ns), MIN(range.to_ns, span.to_ns)};
    if (range.from_ns >= range.to_ns)
        return;
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(RlStatsRow));
    g_auto(RlCursor) cursor = {0};
    range = rl_view_state_to_run(state, r, range);
    size_t n_lanes = 0;
    for (const RlTrack *track = state->tracks->tracks + band->first_track;
         track < state->tracks->tracks + band->first_track + band->n_tracks; track++)
        for (size_t i = 0; track->run == r && i < track->n_lanes; i++, n_lanes++)
            rl_stats_append_lane(rows, &cursor, state->runs[r],
                                 state->tracks->lanes[track->first + i], range);
    g_array_sort(rows, compare_categories);
    RlStatsRow *sums = (RlStatsRow *)(gpointer)rows->data;
    guint n_sums = 0;
    for (guint i = 0; i < rows->len; i++)
        if (n_sums > 0 && sums[n_sums - 1].category == sums[i].category)
            sums[n_sums - 1].exclusive_ns =
                rl_time_add(sums[n_sums - 1].exclusive_ns, sums[i].exclusive_ns);
        else
            sums[n_sums++] = sums[i];
    g_array_sort(g_array_set_size(rows, n_sums), compare_times);
    for (guint i = 0; i < MIN(n_sums, MAX_SHARES) && sums[i].exclusive_ns > 0; i++) {
        g_autofree char *name =
            rl_text_dup_short(state->runs[r]->categories[sums[i].category].name, 60);
        g_autofree char *share = rl_legend_dup_share(
            (double)sums[i].exclusive_ns / (double)n_lanes / (double)(range.to_ns - range.from_ns));
        g_strv_builder_add_many(lines, name, share, NULL);
    }
}

static char *dup_track_name(const RlViewState *state, size_t track) {
    const RlTrack *at = &state->tracks->tracks[track];
    if (at->n_lanes > 1)
        return g_strdup_printf(ngettext("rank %d, %u thread", "rank %d, %u threads", at->n_lanes),
                               state->runs[at->run]->lanes[at->lane].rank, at->n_lanes);
    return rl_run_dup_lane_name(state->runs[at->run], at->lane);
}

/* Over the labels it sums up the whole visible range, and over the lanes the pixels at the pointer.
 */
static void describe_band(GStrvBuilder *lines, const RlFrame *frame, const RlBand *band, double x,
                          double y) {
    const RlViewState *state = frame->state;
    g_autofree char *first = dup_track_name(state, band->first_track),
                    *last = dup_track_name(state, band->first_track + band->n_tracks - 1);
    g_autofree char *title =
        band->n_tracks == 1 ? g_strdup(first) : g_strdup_printf(_("%s to %s"), first, last);
    g_strv_builder_add(lines, title);
    for (guint i = 0; i < frame->outliers->len; i++)
        if (g_array_index(frame->outliers, uint32_t, i) - band->first_track < band->n_tracks) {
            g_autofree char *odd =
                dup_track_name(state, g_array_index(frame->outliers, uint32_t, i));
            g_strv_builder_add_many(lines, _("Unlike its neighbours"), odd, NULL);
        }
    const RlRange near = {rl_layout_get_time(&frame->layout, x - 1),
                          rl_layout_get_time(&frame->layout, x + 1) + 1};
    const gboolean is_halved = state->tracks->arrangement == RL_INTERLEAVED && band->n_tracks > 1;
    if (state->tracks->arrangement == RL_DIFFERENCE)
        rl_difference_describe(lines, &frame->layout, band, x);
    else
        add_shares(lines, state, band,
                   is_halved ? y > (band->top + band->bottom) / 2
                             : state->tracks->tracks[band->first_track].run,
                   x < frame->layout.left ? state->range : near);
}

GStrv rl_pick_dup_description(const RlFrame *frame, double x, double y) {
    const RlPanelLayout *panel = rl_layout_find_y(&frame->layout, y);
    if (!panel || panel->panel.n_tracks == 0 || x >= frame->layout.left + frame->layout.width)
        return NULL;
    const RlBand band = rl_layout_get_band(panel, rl_layout_get_track(panel, y));
    const RlItem item = rl_pick_item(frame, x, y);
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    if (item.kind != RL_ITEM_NONE) {
        g_autofree char *title = rl_item_dup_title(&item, frame->state->runs[item.run]);
        g_auto(GStrv) facts = rl_item_dup_facts(&item, frame->state->runs[item.run]);
        g_strv_builder_add(lines, title);
        g_strv_builder_addv(lines, (const char **)facts);
    } else if (is_merged(frame->state, &band) || x < frame->layout.left ||
               frame->state->tracks->arrangement == RL_DIFFERENCE) {
        describe_band(lines, frame, &band, x, y);
    } else {
        return NULL;
    }
    return g_strv_builder_end(lines);
}

static void add_outline(RlScene *scene, RlRect rect, double width, RlColor color) {
    rl_scene_add_rect(
        scene, (RlRect){rect.x - width, rect.y - width, rect.width + 2 * width, width}, color);
    rl_scene_add_rect(scene,
                      (RlRect){rect.x - width, rect.y + rect.height, rect.width + 2 * width, width},
                      color);
    rl_scene_add_rect(scene, (RlRect){rect.x - width, rect.y, width, rect.height}, color);
    rl_scene_add_rect(scene, (RlRect){rect.x + rect.width, rect.y, width, rect.height}, color);
}

void rl_pick_add_highlight(RlScene *scene, const RlTheme *theme, const RlLayout *layout,
                           const RlItem *item) {
    if (item->kind == RL_ITEM_NONE)
        return;
    const uint32_t *by_lane = layout->state->tracks->by_lane[item->run];
    const int32_t row = item->kind == RL_ITEM_STATE
                            ? (int32_t)rl_lane_get_row(
                                  &layout->state->runs[item->run]->lanes[item->lane], item->index)
                            : 0;
    const size_t track = item->kind == RL_ITEM_ARROW
                             ? MIN(by_lane[item->lane], by_lane[item->arrow.recv_lane])
                             : rl_tracks_find(layout->state->tracks, item->run, item->lane, row);
    const RlPanelLayout *panel = rl_layout_find_track(layout, track);
    if (!panel)
        return;
    rl_scene_begin_group(scene, "selection", &panel->lanes);
    RlPlacedArrow placed;
    if (item->kind != RL_ITEM_ARROW) {
        const RlRange range = rl_item_get_range(item, layout->state->runs[item->run]);
        const RlBand band = rl_layout_get_band(panel, track);
        const double low = layout->left - 8, high = layout->left + layout->width + 8;
        const double left = rl_scene_snap(
            scene, CLAMP(rl_layout_get_run_x(layout, item->run, range.from_ns), low, high));
        const double right = rl_scene_snap(
            scene, CLAMP(rl_layout_get_run_x(layout, item->run, range.to_ns), low, high));
        const double top = rl_scene_snap(
            scene, CLAMP(band.top, panel->lanes.y - 8, panel->lanes.y + panel->lanes.height + 8));
        const RlRect rect = {left, top + 2, MAX(right - left, 1),
                             MAX(rl_scene_snap(scene, band.bottom) - top - 4, 1)};
        add_outline(scene, rect, 3, theme->ground);
        add_outline(scene, rect, 2, theme->ink);
    } else if (rl_arrow_layer_place(layout, panel, item->run, &item->arrow, &placed)) {
        rl_scene_add_line(scene, placed.from, placed.to, 4.5, theme->ground);
        rl_arrow_layer_add(scene, &placed, 2.5, theme->ink);
    }
    rl_scene_end_group(scene);
}
