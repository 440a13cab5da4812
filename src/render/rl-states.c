#include "render/rl-states.h"

#include "base/rl-parallel.h"
#include "base/rl-text.h"
#include "render/rl-band.h"
#include "render/rl-projection.h"

enum { N_PARTS = 8, MIN_WIDE_PX = 8, MAX_NAME_CHARS = 160 };

/* One run's part of a band. */
typedef struct {
    RlBand band;
    RlColumn wide;    /* RlSegment. */
    size_t odd_track; /* The one least like the band's mean... */
    double oddness;   /* ...and the share of its time that is spent otherwise. */
    double usual_oddness;
    gboolean is_merged;
    /* Two lanes are equally unlike each other, so the other strips must tell which is the odd one.
     */
    size_t second_track;
    int64_t *pair_ns; /* Both lanes' times by slot; NULL unless there are just two. */
} Strip;

typedef struct {
    const RlTheme *theme;
    const RlLayout *layout;
    guint run;
    RlBandPen pen;
    int64_t min_wide_ns;
    Strip *strips;
    size_t n_strips;
} Job;

static int get_column(const Job *job, int64_t time_ns) {
    return rl_raster_get_column(job->pen.raster,
                                rl_layout_get_run_x(job->layout, job->run, time_ns));
}

static RlColor get_color(const Job *job, const RlSegment *segment) {
    return job->pen.colors[job->layout->state->palette->slots[job->run][segment->category]];
}

/* Two wide states of one colour that meet would read as one. */
static void paint_joints(const Job *job, const Strip *strip, int top, int bottom) {
    const RlSegment *segments = strip->wide.data;
    const double scale = job->pen.raster->scale;
    const int width = job->layout->is_figure ? (int)ceil(scale * 2 / 3) : MAX((int)(scale / 2), 1);
    for (size_t i = 1; i < strip->wide.length; i++) {
        const RlColor color = get_color(job, &segments[i]);
        const int x = get_column(job, segments[i].range.from_ns);
        if (x - get_column(job, segments[i - 1].range.to_ns) <= 1 &&
            color == get_color(job, &segments[i - 1]))
            rl_raster_fill(job->pen.raster, x, top, x + width, bottom,
                           job->theme->is_grey ? job->theme->ground
                                               : rl_color_mix(color, job->theme->ground, 110));
    }
}

static gint compare_doubles(gconstpointer a, gconstpointer b) {
    return RL_COMPARE(*(const double *)a, *(const double *)b);
}

static double get_median(double *values, size_t n) {
    qsort(values, n, sizeof *values, compare_doubles);
    return values[n / 2];
}

/* Holds each lane's times against the mean of the strip's other lanes. */
static void find_oddest(const Job *job, Strip *strip, const int64_t *totals_ns,
                        const uint32_t *tracks, size_t n) {
    const size_t n_slots = job->layout->state->palette->n_slots;
    double sums_ns[RL_MAX_SLOTS] = {0};
    for (size_t i = 0; i < n * n_slots; i++)
        sums_ns[i % n_slots] += (double)totals_ns[i];
    g_autofree double *distances = g_new0(double, n);
    for (size_t i = 0; i < n; i++) {
        for (size_t slot = 0; slot < n_slots; slot++) {
            const double own_ns = (double)totals_ns[i * n_slots + slot];
            distances[i] += fabs(own_ns - (sums_ns[slot] - own_ns) / (double)(n - 1));
        }
        distances[i] /= 2 * ldexp((double)job->pen.grid.n_cells, job->pen.grid.shift);
        if (distances[i] > strip->oddness) {
            strip->oddness = distances[i];
            strip->odd_track = tracks[i];
        }
    }
    if (n == 2) {
        strip->odd_track = tracks[0];
        strip->second_track = tracks[1];
        strip->pair_ns = g_memdup2(totals_ns, 2 * n_slots * sizeof *totals_ns);
    }
    strip->is_merged = TRUE;
    strip->usual_oddness = get_median(distances, n);
}

static void draw_strip(const Job *job, RlCells *cells, RlProjection *projection, Strip *strip) {
    const RlViewState *state = job->layout->state;
    const RlRun *run = state->runs[job->run];
    const RlGrid grid = job->pen.grid;
    const RlRange covered = {grid.from_ns, grid.from_ns + (int64_t)(grid.n_cells << grid.shift)};
    const uint8_t *slots = state->palette->slots[job->run];
    const size_t n_slots = state->palette->n_slots;
    g_auto(RlColumn) totals = {0}, owners = {0};
    for (size_t t = strip->band.first_track; t < strip->band.first_track + strip->band.n_tracks;
         t++) {
        const RlTrack *track = &state->tracks->tracks[t];
        for (size_t i = 0; track->run == job->run && i < track->n_lanes; i++) {
            const RlLane *lane = &run->lanes[state->tracks->lanes[track->first + i]];
            const gboolean is_plain = track->depth == RL_INNERMOST && !state->palette->is_partial;
            const gboolean is_alone = strip->band.n_tracks == 1 && track->n_lanes == 1;
            *RL_COLUMN_PUSH(&owners, uint32_t) = (uint32_t)t;
            rl_cells_add_lane(
                cells, &(RlCellsLane){is_plain ? lane
                                               : rl_projection_make(projection, lane, covered,
                                                                    track->depth, slots),
                                      slots,
                                      memset(rl_column_grow(&totals, n_slots, sizeof(int64_t)), 0,
                                             n_slots * sizeof(int64_t)),
                                      is_alone ? &strip->wide : NULL, job->min_wide_ns});
        }
    }
    if (owners.length == 0)
        return;
    const RlRaster *raster = job->pen.raster;
    const int top = rl_raster_get_row(raster, strip->band.top),
              bottom = MAX(rl_raster_get_row(raster, strip->band.bottom), top);
    rl_raster_fill(raster, get_column(job, run->span.from_ns), top,
                   get_column(job, run->span.to_ns), bottom, job->theme->lane);
    rl_band_paint(&job->pen, cells, owners.length, top, bottom);
    paint_joints(job, strip, top, bottom);
    if (strip->band.n_tracks > 1 && owners.length > 1)
        find_oddest(job, strip, totals.data, owners.data, owners.length);
}

static void draw_part(size_t part, gpointer data) {
    const Job *job = data;
    g_autoptr(RlCells) cells = rl_cells_new(job->pen.grid, job->layout->state->palette->n_slots);
    g_auto(RlProjection) projection = {0};
    for (size_t i = part; i < job->n_strips; i += N_PARTS)
        draw_strip(job, cells, &projection, &job->strips[i]);
}

static void add_wide(const Job *job, const Strip *strip, const RlPanelLayout *panel, GArray *wide) {
    const double top = MAX(strip->band.top, panel->lanes.y),
                 bottom = MIN(strip->band.bottom, panel->lanes.y + panel->lanes.height);
    for (size_t i = 0; i < strip->wide.length; i++) {
        const RlSegment *segment = (const RlSegment *)strip->wide.data + i;
        const double left =
            MAX(rl_layout_get_run_x(job->layout, job->run, segment->range.from_ns), panel->lanes.x);
        const double right = MIN(rl_layout_get_run_x(job->layout, job->run, segment->range.to_ns),
                                 panel->lanes.x + panel->lanes.width);
        const RlWideState item = {
            {left, top, right - left, bottom - top},
            job->layout->state->runs[job->run]->categories[segment->category].name,
            get_color(job, segment)};
        if (item.color != job->theme->dim)
            g_array_append_val(wide, item);
    }
}

void rl_states_add_names(RlScene *scene, const GArray *wide) {
    const double font = scene->font_size;
    rl_scene_begin_group(scene, "state-names", NULL);
    for (guint i = 0; i < wide->len; i++) {
        const RlWideState *item = &g_array_index(wide, RlWideState, i);
        const double room = item->rect.width - 0.8 * font;
        if (room < font || item->rect.height < 1.15 * font)
            continue;
        g_autofree char *name = rl_text_dup_short(item->name, MAX_NAME_CHARS);
        /* A stump of a name says less than the colour does. */
        g_autofree char *fitted = room >= MIN(rl_scene_measure(scene, name, 0), 6 * font)
                                      ? rl_scene_dup_fitted(scene, name, 0, room)
                                      : NULL;
        if (!fitted)
            continue;
        /* Arrows meet a lane at its middle, so in a tall one the name stands above that. */
        const RlPoint at = {item->rect.x + item->rect.width / 2,
                            item->rect.y +
                                item->rect.height / (item->rect.height > 3 * font ? 4 : 2)};
        const double width = rl_scene_measure(scene, fitted, 0) + 0.3 * font, height = 1.1 * font;
        rl_scene_add_rect(scene, (RlRect){at.x - width / 2, at.y - height / 2, width, height},
                          rl_fill_get_color(item->color));
        rl_scene_add_text(scene, at, fitted, RL_TEXT_CENTER, rl_color_get_ink(item->color));
    }
    rl_scene_end_group(scene);
}

static size_t find_odd_track(const Job *job, const Strip *strip) {
    const size_t n_slots = job->layout->state->palette->n_slots;
    double lead = 0;
    for (const Strip *other = job->strips; strip->pair_ns && other < job->strips + job->n_strips;
         other++)
        for (size_t i = 0; other != strip && other->pair_ns && i < 2 * n_slots; i++)
            lead += fabs((double)(strip->pair_ns[n_slots + i % n_slots] - other->pair_ns[i])) -
                    fabs((double)(strip->pair_ns[i % n_slots] - other->pair_ns[i]));
    return lead > 0 ? strip->second_track : strip->odd_track;
}

static void add_outliers(const Job *job, GArray *outliers) {
    g_autofree double *usual = g_new(double, job->n_strips);
    size_t n_merged = 0;
    for (size_t i = 0; i < job->n_strips; i++)
        if (job->strips[i].is_merged)
            usual[n_merged++] = job->strips[i].usual_oddness;
    if (n_merged == 0)
        return;
    const double threshold = MAX(0.05, 5 * get_median(usual, n_merged));
    for (size_t i = 0; i < job->n_strips; i++)
        if (job->strips[i].oddness > threshold)
            g_array_append_vals(outliers,
                                &(uint32_t){(uint32_t)find_odd_track(job, &job->strips[i])}, 1);
}

void rl_states_draw(const RlTheme *theme, const RlLayout *layout, const RlPanelLayout *panel,
                    guint run, const RlRaster *raster, GArray *wide, GArray *outliers) {
    const RlViewState *state = layout->state;
    RlRange range = rl_view_state_to_run(state, run, state->range);
    range.to_ns = MAX(range.to_ns, range.from_ns + 1);
    const RlGrid grid = rl_grid_cover(range, (size_t)raster->width);
    g_autofree int *columns = g_new(int, grid.n_cells + 1);
    RlColor colors[RL_MAX_SLOTS];
    memcpy(colors, state->palette->colors, sizeof colors);
    colors[RL_SLOT_DIM] = theme->dim;

    const size_t first =
        rl_layout_get_band(panel, rl_layout_get_track(panel, panel->lanes.y)).first_track;
    const size_t n_strips =
        (rl_layout_get_track(panel, panel->lanes.y + panel->lanes.height) - first) /
            panel->per_band +
        1;
    g_autofree Strip *strips = g_new0(Strip, n_strips);
    for (size_t i = 0; i < n_strips; i++)
        strips[i].band = rl_layout_get_run_band(panel, first + i * panel->per_band, run);
    Job job = {theme,
               layout,
               run,
               {raster, grid, columns, colors},
               (int64_t)ceil(MIN_WIDE_PX * (double)(range.to_ns - range.from_ns) / layout->width),
               strips,
               n_strips};
    for (size_t i = 0; i <= grid.n_cells; i++)
        columns[i] = get_column(&job, grid.from_ns + (int64_t)(i << grid.shift));
    rl_parallel_for(MIN(n_strips, N_PARTS), draw_part, &job);
    if (outliers)
        add_outliers(&job, outliers);

    for (size_t i = 0; i < n_strips; i++) {
        if (wide)
            add_wide(&job, &strips[i], panel, wide);
        g_free(strips[i].wide.data);
        g_free(strips[i].pair_ns);
    }
}
