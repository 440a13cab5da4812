#include "render/rl-states.h"

#include "base/rl-parallel.h"
#include "base/rl-text.h"
#include "render/rl-cells.h"

enum { N_PARTS = 8, MIN_WIDE_PX = 8, MAX_NAME_CHARS = 160 };

typedef struct {
    RlBand band;
    RlColumn wide;    /* RlSegment. */
    size_t odd_track; /* The one least like the band's mean... */
    double oddness;   /* ...and the share of its time that is spent otherwise. */
    double usual_oddness;
} BandResult;

typedef struct {
    const RlTheme *theme;
    const RlLayout *layout;
    const RlRaster *raster;
    guint run;
    RlRange lifetime; /* The run's span, on its clock. */
    RlGrid grid;
    int *columns; /* The left pixel of each cell, and the right edge of the last. */
    BandResult *bands;
    size_t n_bands;
} Job;

static inline gboolean is_single(uint64_t slots) { return (slots & (slots - 1)) == 0; }

/* The one colour that fills a cell, or -1. */
static inline int get_pure_slot(const RlCell *cell, int64_t full_ns) {
    if (cell->slots == 0)
        return RL_SLOT_IDLE;
    const int slot = __builtin_ctzll(cell->slots);
    return is_single(cell->slots) && cell->times_ns[slot] == full_ns ? slot : -1;
}

/* A cell that only holds the step from one wide stretch to the next is drawn as that step. */
static gboolean paint_step(const Job *job, const RlCell *cell, int before, int after, int left,
                           int right, int top, int bottom) {
    const int64_t full_ns = INT64_C(1) << job->grid.shift;
    if (before < 0 || after < 0 || before == after ||
        cell->slots != (((UINT64_C(1) << before) | (UINT64_C(1) << after)) & ~UINT64_C(1)))
        return FALSE;
    const int64_t before_ns =
        before != RL_SLOT_IDLE ? cell->times_ns[before] : full_ns - cell->times_ns[after];
    const int middle = left + (int)((double)before_ns / (double)full_ns * (right - left) + 0.5);
    const RlColor *colors = job->layout->state->palette->colors;
    if (before != RL_SLOT_IDLE)
        rl_raster_fill(job->raster, left, top, middle, bottom, colors[before]);
    if (after != RL_SLOT_IDLE)
        rl_raster_fill(job->raster, middle, top, right, bottom, colors[after]);
    return TRUE;
}

/* The rounding of the stack follows the cell's number, so that shares hold on average and do not
 * shimmer while panning. A cell that holds any state gets at least min_height pixels. */
static void paint_stack(const Job *job, const RlCell *cell, size_t index, double full_ns, int top,
                        int bottom, int min_height) {
    const uint64_t number = (uint64_t)(job->grid.from_ns >> job->grid.shift) + index;
    const double dither = (double)((number * UINT64_C(0x9e3779b97f4a7c15)) >> 40) / (1 << 24);
    const RlColor *colors = job->layout->state->palette->colors;
    /* The first and last cells may show less than half a pixel of themselves. */
    const int left = MIN(job->columns[index], job->raster->width - 1),
              right = MAX(job->columns[index + 1], 1);
    const double px_per_ns = (bottom - top) / full_ns;
    double level = dither;
    int y = bottom, largest = __builtin_ctzll(cell->slots);
    for (uint64_t rest = cell->slots; rest != 0; rest &= rest - 1) {
        const int slot = __builtin_ctzll(rest);
        level += (double)cell->times_ns[slot] * px_per_ns;
        const int next_y = bottom - (int)CLAMP(level, 0, bottom - top);
        rl_raster_fill(job->raster, left, next_y, right, y, colors[slot]);
        y = next_y;
        largest = cell->times_ns[slot] > cell->times_ns[largest] ? slot : largest;
    }
    if (bottom - y < min_height)
        rl_raster_fill(job->raster, left, bottom - min_height, right, y, colors[largest]);
}

static void paint_band(const Job *job, RlCells *cells, const RlBand *band, int top, int bottom) {
    const RlRaster *raster = job->raster;
    const int64_t full_ns = (int64_t)((uint64_t)band->n_tracks << job->grid.shift);
    rl_raster_fill(raster,
                   rl_raster_get_column(
                       raster, rl_layout_get_run_x(job->layout, job->run, job->lifetime.from_ns)),
                   top,
                   rl_raster_get_column(
                       raster, rl_layout_get_run_x(job->layout, job->run, job->lifetime.to_ns)),
                   bottom, job->theme->lane);
    RlCell pair[2];
    rl_cells_take(cells, &pair[0]);
    int before = -1, own = get_pure_slot(&pair[0], full_ns);
    for (size_t i = 0, run_start = 0; i < job->grid.n_cells; i++) {
        const RlCell *cell = &pair[i % 2];
        int after = -1;
        if (i + 1 < job->grid.n_cells) {
            rl_cells_take(cells, &pair[(i + 1) % 2]);
            after = get_pure_slot(&pair[(i + 1) % 2], full_ns);
        }
        run_start = own == before ? run_start : i;
        if (own > RL_SLOT_IDLE && after != own) {
            rl_raster_fill(raster, job->columns[run_start], top, job->columns[i + 1], bottom,
                           job->layout->state->palette->colors[own]);
        } else if (own < 0 &&
                   (band->n_tracks > 1 || !paint_step(job, cell, before, after, job->columns[i],
                                                      job->columns[i + 1], top, bottom))) {
            const gboolean is_alone = before == RL_SLOT_IDLE && after == RL_SLOT_IDLE;
            paint_stack(job, cell, i, (double)full_ns, top, bottom,
                        is_alone ? MAX((bottom - top) / 2, 1) : 1);
        }
        before = own;
        own = after;
    }
}

/* Two wide states of one colour that meet would read as one. */
static void paint_joints(const Job *job, const BandResult *result, int top, int bottom) {
    const RlRaster *raster = job->raster;
    const RlSegment *segments = result->wide.data;
    const RlPalette *palette = job->layout->state->palette;
    for (size_t i = 1; i < result->wide.length; i++) {
        const RlColor color = rl_palette_get_color(palette, job->run, segments[i].category);
        const int x = rl_raster_get_column(
            raster, rl_layout_get_run_x(job->layout, job->run, segments[i].range.from_ns));
        const int before = rl_raster_get_column(
            raster, rl_layout_get_run_x(job->layout, job->run, segments[i - 1].range.to_ns));
        if (x - before <= 1 &&
            color == rl_palette_get_color(palette, job->run, segments[i - 1].category))
            rl_raster_fill(raster, x, top, x + MAX((int)(raster->scale / 2), 1), bottom,
                           rl_color_mix(color, job->theme->ground, 110));
    }
}

static gint compare_doubles(gconstpointer a, gconstpointer b) {
    return RL_COMPARE(*(const double *)a, *(const double *)b);
}

static double get_median(double *values, size_t n) {
    qsort(values, n, sizeof *values, compare_doubles);
    return values[n / 2];
}

/* Holds each lane's times against the mean of the band's other lanes. */
static void find_oddest(const Job *job, BandResult *result, const int64_t *totals_ns,
                        size_t n_slots) {
    const size_t n = result->band.n_tracks;
    double sums_ns[RL_MAX_SLOTS] = {0};
    for (size_t i = 0; i < n * n_slots; i++)
        sums_ns[i % n_slots] += (double)totals_ns[i];
    g_autofree double *distances = g_new0(double, n);
    for (size_t i = 0; i < n; i++) {
        for (size_t slot = 0; slot < n_slots; slot++) {
            const double own_ns = (double)totals_ns[i * n_slots + slot];
            distances[i] += fabs(own_ns - (sums_ns[slot] - own_ns) / (double)(n - 1));
        }
        distances[i] /= 2 * ldexp((double)job->grid.n_cells, job->grid.shift);
        if (distances[i] > result->oddness) {
            result->oddness = distances[i];
            result->odd_track = result->band.first_track + i;
        }
    }
    result->usual_oddness = get_median(distances, n);
}

static void draw_band(const Job *job, RlCells *cells, BandResult *result) {
    const RlViewState *state = job->layout->state;
    const RlBand *band = &result->band;
    const size_t n_slots = state->palette->n_slots;
    const double ns_per_px =
        (double)(state->range.to_ns - state->range.from_ns) / job->layout->width;
    g_autofree int64_t *totals_ns = g_new0(int64_t, band->n_tracks * n_slots);
    for (size_t i = 0; i < band->n_tracks; i++) {
        const RlTrack *track = &state->tracks->tracks[band->first_track + i];
        rl_cells_add_lane(cells,
                          &(RlCellsLane){&state->runs[track->run]->lanes[track->lane],
                                         state->palette->slots[track->run], totals_ns + i * n_slots,
                                         band->n_tracks == 1 ? &result->wide : NULL,
                                         (int64_t)ceil(MIN_WIDE_PX * ns_per_px)});
    }
    const int top = rl_raster_get_row(job->raster, band->top),
              bottom = rl_raster_get_row(job->raster, band->bottom);
    paint_band(job, cells, band, top, MAX(bottom, top));
    paint_joints(job, result, top, bottom);
    if (band->n_tracks > 1)
        find_oddest(job, result, totals_ns, n_slots);
}

static void draw_part(size_t part, gpointer data) {
    const Job *job = data;
    g_autoptr(RlCells) cells = rl_cells_new(job->grid, job->layout->state->palette->n_slots);
    for (size_t i = part; i < job->n_bands; i += N_PARTS)
        draw_band(job, cells, &job->bands[i]);
}

static void add_wide(const Job *job, const BandResult *result, const RlPanelLayout *panel,
                     GArray *wide) {
    const RlViewState *state = job->layout->state;
    const double top = MAX(result->band.top, panel->lanes.y),
                 bottom = MIN(result->band.bottom, panel->lanes.y + panel->lanes.height);
    for (size_t i = 0; i < result->wide.length; i++) {
        const RlSegment *segment = (const RlSegment *)result->wide.data + i;
        const double left =
            MAX(rl_layout_get_run_x(job->layout, job->run, segment->range.from_ns), panel->lanes.x);
        const double right = MIN(rl_layout_get_run_x(job->layout, job->run, segment->range.to_ns),
                                 panel->lanes.x + panel->lanes.width);
        const RlWideState item = {
            {left, top, right - left, bottom - top},
            state->runs[job->run]->categories[segment->category].name,
            rl_palette_get_color(state->palette, job->run, segment->category)};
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
        const double width = rl_scene_measure(scene, fitted, 0) + 2;
        rl_scene_add_rect(scene, (RlRect){at.x - width / 2, at.y - font / 2, width, font},
                          item->color);
        rl_scene_add_text(scene, at, fitted, RL_TEXT_CENTER, rl_color_get_ink(item->color));
    }
    rl_scene_end_group(scene);
}

static void add_outliers(const Job *job, GArray *outliers) {
    g_autofree double *usual = g_new(double, job->n_bands);
    for (size_t i = 0; i < job->n_bands; i++)
        usual[i] = job->bands[i].usual_oddness;
    const double threshold = MAX(0.05, 5 * get_median(usual, job->n_bands));
    for (size_t i = 0; i < job->n_bands; i++)
        if (job->bands[i].oddness > threshold)
            g_array_append_vals(outliers, &(uint32_t){(uint32_t)job->bands[i].odd_track}, 1);
}

void rl_states_draw(const RlTheme *theme, const RlLayout *layout, const RlPanelLayout *panel,
                    const RlRaster *raster, GArray *wide, GArray *outliers) {
    const RlViewState *state = layout->state;
    const guint run = panel->panel.run;
    const RlGrid grid =
        rl_grid_cover(rl_view_state_to_run(state, run, state->range), (size_t)raster->width);
    g_autofree int *columns = g_new(int, grid.n_cells + 1);
    for (size_t i = 0; i <= grid.n_cells; i++)
        columns[i] = rl_raster_get_column(
            raster, rl_layout_get_run_x(layout, run, grid.from_ns + (int64_t)(i << grid.shift)));

    const size_t first =
        rl_layout_get_band(panel, rl_layout_get_track(panel, panel->lanes.y)).first_track;
    const size_t n_bands =
        (rl_layout_get_track(panel, panel->lanes.y + panel->lanes.height) - first) /
            panel->per_band +
        1;
    g_autofree BandResult *bands = g_new0(BandResult, n_bands);
    for (size_t i = 0; i < n_bands; i++)
        bands[i].band = rl_layout_get_band(panel, first + i * panel->per_band);
    Job job = {theme, layout, raster, run, state->runs[run]->span, grid, columns, bands, n_bands};
    rl_parallel_for(MIN(n_bands, N_PARTS), draw_part, &job);

    for (size_t i = 0; i < n_bands; i++) {
        add_wide(&job, &bands[i], panel, wide);
        g_free(bands[i].wide.data);
    }
    add_outliers(&job, outliers);
}
