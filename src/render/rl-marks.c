#include "render/rl-marks.h"

enum { MAX_HURRIED_MARKS = 60000 };

typedef struct {
    const RlTheme *theme;
    const RlLayout *layout;
    const RlRaster *raster;
    guint run;
    RlRange range; /* On the run's clock. */
    int top, bottom, size;
    int64_t spacing_ns; /* Of marks closer than this, only the first is drawn. */
} Pen;

static int get_column(const Pen *pen, int64_t time_ns) {
    return rl_raster_get_column(pen->raster, rl_layout_get_run_x(pen->layout, pen->run, time_ns));
}

/* A triangle with a rim, so that it shows on any state. */
static void paint_mark(const Pen *pen, int64_t time_ns, gboolean hangs, RlColor color) {
    const int x = CLAMP(get_column(pen, time_ns), 0, pen->raster->width - 1);
    const int rim = pen->size >= 4 ? MAX((int)pen->raster->scale / 2, 1) : 0;
    for (int row = 0; row < pen->size + rim; row++) {
        const int half = (pen->size - 1 - row) * 2 / 3,
                  y = hangs ? pen->top + row : pen->bottom - 1 - row;
        rl_raster_fill(pen->raster, x - half - rim, y, x + half + rim + 1, y + 1,
                       hangs ? pen->theme->ink : pen->theme->ground);
        if (row < pen->size)
            rl_raster_fill(pen->raster, x - half, y, x + half + 1, y + 1, rl_fill_get_color(color));
    }
}

static void paint_hatching(const Pen *pen, RlRange range, RlColor color) {
    const RlRaster *raster = pen->raster;
    const int start = get_column(pen, range.from_ns),
              right = MIN(get_column(pen, range.to_ns), raster->width);
    const int stripe = MAX((int)raster->scale, 1);
    for (int y = MAX(pen->top, 0); y < MIN(pen->bottom, raster->height); y++)
        for (int x = MAX(start, 0); x < right; x++)
            if ((x + y) / stripe % 8 < 2)
                raster->pixels[(size_t)y * raster->stride + (size_t)x] =
                    pen->theme->is_grey ? pen->theme->faint_ink : color;
}

/* Only the time after the lane's last whole state is hatched: before it, the states say more. */
static void paint_running(const Pen *pen, const RlLane *lane) {
    const RlRun *run = pen->layout->state->runs[pen->run];
    const int64_t from_ns =
        MAX(pen->range.from_ns, lane->n_edges > 0 ? lane->time_ns[lane->n_edges - 1] : INT64_MIN);
    for (int64_t to_ns = MIN(pen->range.to_ns, run->span.to_ns); to_ns > from_ns;
         to_ns -= pen->spacing_ns / 4) {
        const gssize at = rl_run_find_running(run, lane, to_ns - 1);
        if (at < 0)
            return;
        const RlLeftover *open = &lane->leftovers[at];
        if (open->category < run->n_categories)
            paint_hatching(
                pen, (RlRange){MAX(open->time_ns, from_ns), to_ns},
                rl_palette_get_color(pen->layout->state->palette, pen->run, open->category));
        to_ns = MIN(open->time_ns, to_ns - 1);
    }
}

/* Returns the number of marks. */
static size_t paint_lane(const Pen *pen, const RlLane *lane) {
    size_t n_marks = 0;
    paint_running(pen, lane);
    const RlViewState *state = pen->layout->state;
    for (size_t i = rl_lane_events_before(lane, pen->range.from_ns);
         i < lane->n_events && lane->events[i].time_ns <= pen->range.to_ns;) {
        const RlEvent *event = &lane->events[i++];
        if (event->category >= state->runs[pen->run]->n_categories ||
            !rl_palette_is_lit(state->palette, pen->run, event->category))
            continue;
        paint_mark(pen, event->time_ns, TRUE,
                   pen->size >= 4 ? rl_palette_get_color(state->palette, pen->run, event->category)
                                  : pen->theme->ink);
        const size_t next = rl_lane_events_before(lane, event->time_ns + pen->spacing_ns);
        i = MAX(i, next);
        n_marks++;
    }
    for (size_t i = rl_lane_leftovers_before(lane, pen->range.from_ns);
         i < lane->n_leftovers && lane->leftovers[i].time_ns <= pen->range.to_ns;
         i = MAX(i + 1,
                 rl_lane_leftovers_before(lane, lane->leftovers[i].time_ns + pen->spacing_ns))) {
        paint_mark(pen, lane->leftovers[i].time_ns, FALSE, pen->theme->leftover);
        n_marks++;
    }
    return n_marks;
}

gboolean rl_marks_draw(const RlTheme *theme, const RlLayout *layout, const RlPanelLayout *panel,
                       const RlRaster *raster, gboolean is_hurried) {
    const RlViewState *state = layout->state;
    size_t first;
    const size_t budget = MAX_HURRIED_MARKS / rl_layout_count_bands(panel, &first);
    size_t n_marks[RL_MAX_RUNS] = {0}; /* In the band. */
    gboolean is_whole = TRUE;
    const size_t last = rl_layout_get_track(panel, panel->lanes.y + panel->lanes.height);
    for (size_t i = rl_layout_get_track(panel, panel->lanes.y); i <= last; i++) {
        const RlTrack *track = &state->tracks->tracks[i];
        if ((i - first) % panel->per_band == 0)
            memset(n_marks, 0, sizeof n_marks);
        if (is_hurried && n_marks[track->run] > budget) {
            is_whole = FALSE;
            continue;
        }
        for (size_t k = 0; k < track->n_lanes && track->depth <= 0; k++) {
            const RlLane *lane =
                &state->runs[track->run]->lanes[state->tracks->lanes[track->first + k]];
            if (lane->n_events + lane->n_leftovers == 0)
                continue;
            const RlBand band = rl_layout_get_run_band(panel, i, track->run);
            const double size = rl_marks_get_size(&band);
            const RlRange range = rl_view_state_to_run(state, track->run, state->range);
            const Pen pen = {
                theme,
                layout,
                raster,
                track->run,
                range,
                rl_raster_get_row(raster, band.top),
                rl_raster_get_row(raster, band.bottom),
                (int)lround(size * raster->scale),
                (int64_t)(MAX(size, 4) * (double)(range.to_ns - range.from_ns) / layout->width) +
                    1};
            n_marks[track->run] += paint_lane(&pen, lane);
        }
    }
    return is_whole;
}
