#include "render/rl-arrow-layer.h"

#include "base/rl-parallel.h"

enum {
    ALWAYS_DRAWN = 120,
    MAX_SINGLES = 400,
    MAX_DRAWN = 4000,
    RARE_CLASS = 16,  /* An even sample would drop a run's few very long arrows. */
    PALE_GREEN = 160, /* A state with more green than this is too pale for a white line. */
};
static const double max_ink = 0.05; /* The share of a panel's pixels that lines may touch. */

/* Cuts a line to a rectangle along one axis, narrowing the share of it that is kept. */
static void clip_axis(double from, double to, double low, double high, double *first,
                      double *last) {
    if (from == to) {
        *last = from < low || from > high ? -1 : *last;
        return;
    }
    const double a = (low - from) / (to - from), b = (high - from) / (to - from);
    *first = MAX(*first, MIN(a, b));
    *last = MIN(*last, MAX(a, b));
}

static RlPoint along(RlPoint from, RlPoint to, double share) {
    return (RlPoint){from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share};
}

/* On an expanded lane, an end lies on the row of the call that it was logged in. */
static size_t find_track(const RlViewState *state, guint run, uint32_t number, int64_t time_ns,
                         gboolean is_send) {
    const uint32_t track = state->tracks->by_lane[run][number];
    if (track == RL_NO_TRACK || state->tracks->tracks[track].depth == RL_INNERMOST)
        return track;
    const RlLane *lane = &state->runs[run]->lanes[number];
    const size_t n_applied = rl_lane_edges_before(lane, time_ns + is_send);
    if (n_applied == 0)
        return track;
    const uint32_t row = rl_lane_get_row(lane, n_applied - 1);
    return track + row - (row > 0 && !rl_lane_is_begin(lane, n_applied - 1));
}

gboolean rl_arrow_layer_place(const RlLayout *layout, const RlPanelLayout *panel, guint run,
                              const RlArrow *arrow, RlPlacedArrow *placed) {
    if (!rl_run_has_arrow_lanes(layout->state->runs[run], arrow))
        return FALSE;
    const size_t sender = find_track(layout->state, run, arrow->send_lane, arrow->send_ns, TRUE);
    const size_t receiver = find_track(layout->state, run, arrow->recv_lane, arrow->recv_ns, FALSE);
    const gboolean has_sender = sender - panel->panel.first_track < panel->panel.n_tracks;
    const gboolean has_receiver = receiver - panel->panel.first_track < panel->panel.n_tracks;
    if (!has_sender && !has_receiver)
        return FALSE;
    RlPoint from = {rl_layout_get_run_x(layout, run, arrow->send_ns),
                    rl_layout_get_y(panel, has_sender ? sender : receiver) + panel->pitch / 2};
    RlPoint to = {rl_layout_get_run_x(layout, run, arrow->recv_ns),
                  rl_layout_get_y(panel, has_receiver ? receiver : sender) + panel->pitch / 2};
    const double stub = CLAMP(panel->pitch * 0.42, 3, 22),
                 stub_y = arrow->recv_lane > arrow->send_lane ? stub : -stub;
    const double stub_x = CLAMP(to.x - from.x, -stub / 2, stub / 2);
    if (!has_receiver)
        to = (RlPoint){from.x + stub_x, from.y + stub_y};
    else if (!has_sender)
        from = (RlPoint){to.x - stub_x, to.y - stub_y};

    double first = 0, last = 1;
    clip_axis(from.x, to.x, panel->lanes.x, panel->lanes.x + panel->lanes.width, &first, &last);
    clip_axis(from.y, to.y, panel->lanes.y, panel->lanes.y + panel->lanes.height, &first, &last);
    *placed = (RlPlacedArrow){*arrow,
                              run,
                              along(from, to, first),
                              along(from, to, last),
                              last == 1,
                              !has_sender || !has_receiver};
    return first <= last;
}

static double get_length(const RlPlacedArrow *placed) {
    return hypot(placed->to.x - placed->from.x, placed->to.y - placed->from.y);
}

void rl_arrow_layer_add(RlScene *scene, const RlPlacedArrow *placed, double width, RlColor color) {
    const double length = get_length(placed),
                 head = CLAMP(length / 2, 3, 0.42 * scene->font_size + 1.5 * width);
    const RlPoint unit = length > 0 ? (RlPoint){(placed->to.x - placed->from.x) / length,
                                                (placed->to.y - placed->from.y) / length}
                                    : (RlPoint){1, 0};
    const RlPoint neck = {placed->to.x - unit.x * head, placed->to.y - unit.y * head};
    if (!placed->has_head || length > head)
        rl_scene_add_line(scene, placed->from, placed->has_head ? neck : placed->to, width, color)
            ->is_dashed = placed->is_stub;
    if (placed->has_head)
        rl_scene_add_triangle(
            scene, placed->to,
            (RlPoint){neck.x - unit.y * head * 0.38, neck.y + unit.x * head * 0.38},
            (RlPoint){neck.x + unit.y * head * 0.38, neck.y - unit.x * head * 0.38}, color);
}

/* The lines of a sample, painted in slices of rows, one for each thread. */
typedef struct {
    const RlRaster *raster;
    const GArray *placed;
    RlColor color, on_pale;
    uint32_t weight; /* Out of 256. */
    gboolean is_figure;
    size_t n_slices;
} Crowd;

/* Lines go through a mask, so that where they cross or bunch they get no darker. */
static void mark_line(const Crowd *crowd, const RlPlacedArrow *placed, int top, int bottom,
                      uint64_t *mask) {
    const RlRaster *raster = crowd->raster;
    const double x = (placed->from.x - raster->rect.x) * raster->scale,
                 dx = (placed->to.x - placed->from.x) * raster->scale;
    const double y = (placed->from.y - raster->rect.y) * raster->scale,
                 dy = (placed->to.y - placed->from.y) * raster->scale;
    const gboolean is_steep = fabs(dy) > fabs(dx);
    const int n_steps = (int)MAX(fabs(dx), fabs(dy)) + 1;
    /* In a figure it is 0.5 pt, measured square to the line. */
    const int thickness = crowd->is_figure
                              ? (int)ceil(raster->scale * 2 / 3 * MAX(hypot(dx, dy) / n_steps, 1))
                              : MAX((int)(raster->scale * 0.7), 1);
    if (MAX(y, y + dy) + thickness < top || MIN(y, y + dy) > bottom)
        return;
    /* In 32.32 fixed point. The line is already cut to the panel. */
    const double one = 0x1p32;
    const int64_t step_x = (int64_t)(dx / n_steps * one), step_y = (int64_t)(dy / n_steps * one);
    const uint64_t width = (uint64_t)raster->width, height = (uint64_t)(bottom - top),
                   stride = raster->stride;
    for (int across = 0; across < thickness; across++) {
        int64_t at_x = (int64_t)((x + (is_steep ? across : 0)) * one),
                at_y = (int64_t)((y + (is_steep ? 0 : across)) * one) - top * (INT64_C(1) << 32);
        for (int step = 0; step <= n_steps; step++, at_x += step_x, at_y += step_y) {
            const uint64_t column = (uint64_t)at_x >> 32, row = (uint64_t)at_y >> 32,
                           at = row * stride + column;
            if (column < width && row < height)
                mask[at / 64] |= UINT64_C(1) << at % 64;
        }
    }
}

static void paint_slice(size_t slice, gpointer data) {
    const Crowd *crowd = data;
    const RlRaster *raster = crowd->raster;
    const size_t top = (size_t)raster->height * slice / crowd->n_slices,
                 bottom = (size_t)raster->height * (slice + 1) / crowd->n_slices,
                 n_words = raster->stride * (bottom - top) / 64 + 1;
    g_autofree uint64_t *mask = g_new0(uint64_t, n_words);
    for (guint i = 0; i < crowd->placed->len; i++)
        mark_line(crowd, &g_array_index(crowd->placed, RlPlacedArrow, i), (int)top, (int)bottom,
                  mask);
    for (size_t word = 0; word < n_words; word++)
        for (uint64_t rest = mask[word]; rest != 0; rest &= rest - 1) {
            RlColor *pixel =
                raster->pixels + top * raster->stride + 64 * word + __builtin_ctzll(rest);
            const gboolean is_pale = (*pixel >> 8 & 0xff) > PALE_GREEN;
            *pixel = rl_color_mix(*pixel, is_pale ? crowd->on_pale : crowd->color, crowd->weight);
        }
}

typedef struct {
    const RlLayout *layout;
    const RlPanelLayout *panel;
    guint run;
    RlRange range;
    GArray *placed;
    double ink;
} Sample;

/* Gives up once the sample is hopelessly large. */
static void add_bin(Sample *sample, const RlArrowBin *bin) {
    size_t first, end;
    rl_arrow_bin_find(bin, sample->range, &first, &end);
    for (size_t i = first; i < end && sample->placed->len <= 4 * MAX_DRAWN; i++) {
        RlPlacedArrow placed;
        if (rl_arrow_touches(&bin->arrows[i], sample->range) &&
            rl_arrow_is_within(&bin->arrows[i], &sample->layout->state->arrow_limits) &&
            rl_arrow_layer_place(sample->layout, sample->panel, sample->run, &bin->arrows[i],
                                 &placed)) {
            g_array_append_val(sample->placed, placed);
            sample->ink += get_length(&placed) + 4;
        }
    }
}

/* Takes in one rarity after another while the budget lasts, and returns the last. */
static uint32_t take_sample(Sample *sample, const RlRun *run, uint32_t last_rarity) {
    size_t class_sizes[RL_N_DURATION_CLASSES] = {0};
    const RlArrowBin *const end = run->arrow_bins + run->n_arrow_bins;
    for (const RlArrowBin *bin = run->arrow_bins; bin < end; bin++)
        class_sizes[bin->duration_class] += bin->n_arrows;
    for (const RlArrowBin *bin = run->arrow_bins; bin < end; bin++)
        if (class_sizes[bin->duration_class] <= RARE_CLASS)
            add_bin(sample, bin);

    const double area =
        sample->panel->lanes.width * sample->panel->lanes.height / sample->panel->panel.n_runs;
    for (const RlArrowBin *bin = run->arrow_bins; bin < end;) {
        const uint32_t rarity = bin->rarity;
        const guint n_before = sample->placed->len;
        for (; bin < end && bin->rarity == rarity; bin++)
            if (class_sizes[bin->duration_class] > RARE_CLASS)
                add_bin(sample, bin);
        /* A level that was drawn stays until well over the budget; a new one must fit within it. */
        const double slack = rarity >= last_rarity ? 1.6 : 1;
        const double load =
            MAX(sample->ink / (max_ink * area), (double)sample->placed->len / MAX_DRAWN);
        if (load > slack && sample->placed->len > ALWAYS_DRAWN * slack) {
            g_array_set_size(sample->placed, n_before);
            return rarity + 1;
        }
    }
    return 0;
}

static gboolean has_white_arrows(const RlTheme *theme) {
    return rl_color_get_luma(theme->arrow) > 0.5;
}

void rl_arrow_layer_draw(RlScene *scene, const RlTheme *theme, const RlLayout *layout,
                         const RlPanelLayout *panel, guint r, const RlRaster *raster,
                         RlArrowTally *tally, GArray *singles) {
    const RlViewState *state = layout->state;

    const RlRun *run = state->runs[r];
    g_autoptr(GArray) placed = g_array_new(FALSE, FALSE, sizeof(RlPlacedArrow));
    Sample sample = {layout, panel, r, rl_view_state_to_run(state, r, state->range), placed, 0};

    tally->rarity = take_sample(&sample, run, tally->rarity);
    tally->n_drawn = placed->len;
    tally->n_in_view = tally->rarity == 0 ? placed->len : 0;
    if (tally->rarity > 0 && state->tracks->n_shown_lanes[r] == run->n_lanes &&
        rl_arrow_limits_are_none(&state->arrow_limits) && state->lane_zoom == 1) {

        for (size_t i = 0; i < run->n_arrow_bins; i++)
            tally->n_in_view += rl_arrow_bin_count(&run->arrow_bins[i], sample.range);
    }

    if (tally->rarity == 0 && placed->len <= MAX_SINGLES) {
        const RlColor color =
            rl_color_with_alpha(theme->arrow, (state->palette->is_partial ? 0.55 : 0.85) -
                                                  0.4 * placed->len / MAX_SINGLES);
        rl_scene_begin_group(scene, "messages", &panel->lanes);
        /* Only a rim shows a white arrow on a pale state, or without colour, one on a wait. */
        const gboolean has_rims = theme->is_grey || has_white_arrows(theme);
        for (guint i = 0; i < placed->len && has_rims; i++)
            rl_arrow_layer_add(scene, &g_array_index(placed, RlPlacedArrow, i),
                               theme->is_grey ? 1.5 : 2.5,
                               rl_color_with_alpha(theme->ground, theme->is_grey ? 0.6 : 0.45));
        for (guint i = 0; i < placed->len; i++)
            rl_arrow_layer_add(scene, &g_array_index(placed, RlPlacedArrow, i),
                               layout->is_figure ? 0.75 : 1, color);
        rl_scene_end_group(scene);
        g_array_append_vals(singles, placed->data, placed->len);
        return;
    }
    Crowd crowd = {raster,
                   placed,
                   theme->arrow,
                   has_white_arrows(theme) ? theme->ground : theme->arrow,
                   (uint32_t)(256 * MAX(0.36 - 0.04 * tally->rarity, 0.18)),
                   layout->is_figure,
                   rl_parallel_count_threads()};
    rl_parallel_for(crowd.n_slices, paint_slice, &crowd);
}
