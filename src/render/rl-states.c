#include "render/rl-states.h"

#include "base/rl-parallel.h"
#include "render/rl-band.h"

#include <stdatomic.h>

enum {
    MIN_WIDE_PX = 8,
    MAX_HURRIED_EDGES = 24000000, /* Some tens of milliseconds of scanning. */
    PROJECTION_COST = 4,
};

/* One run's part of a band. */
typedef struct {
    RlBand band;
    RlStrip strip;
    const RlPyramid *pyramid;
    gboolean is_pyramid_to_come;
    RlColumn wide; /* RlSegment. */
} Row;

typedef struct {
    const RlTheme *theme;
    const RlLayout *layout;
    guint run;
    RlBandPen pen;
    int64_t min_wide_ns;
    gboolean is_rough; /* Rows whose pyramids are yet to come are sampled. */
    Row *rows;
    size_t n_rows;
    atomic_size_t next_row;
} Job;

/* One thread's scratch space. */
typedef struct {
    RlScanner scanner;
    RlBlock block;
    RlColumn stretches;
    char *own_tiles;
    size_t tile_size; /* With room for every slot. */
    const RlTile **tiles;
} Desk;

static int get_column(const Job *job, int64_t time_ns) {
    return rl_raster_get_column(job->pen.raster,
                                rl_layout_get_run_x(job->layout, job->run, time_ns));
}

static RlColor get_color(const Job *job, const RlSegment *segment) {
    return job->pen.colors[job->layout->state->palette->slots[job->run][segment->category]];
}

/* Two wide states of one colour that meet would read as one. */
static void paint_joints(const Job *job, const Row *row, int top, int bottom) {
    const RlSegment *segments = row->wide.data;
    const double scale = job->pen.raster->scale;
    const int width = job->layout->is_figure ? (int)ceil(scale * 2 / 3) : MAX((int)(scale / 2), 1);
    for (size_t i = 1; i < row->wide.length; i++) {
        const RlColor color = get_color(job, &segments[i]);
        const int x = get_column(job, segments[i].range.from_ns);
        if (x - get_column(job, segments[i - 1].range.to_ns) <= 1 &&
            color == get_color(job, &segments[i - 1]))
            rl_raster_fill(job->pen.raster, x, top, x + width, bottom,
                           job->theme->is_grey ? job->theme->ground
                                               : rl_color_mix(color, job->theme->ground, 110));
    }
}

static void add_tile(const Job *job, const Row *row, Desk *desk, size_t block) {
    RlTile *tile = (gpointer)(desk->own_tiles + block * desk->tile_size);
    rl_tile_fill(tile, &desk->block, job->pen.grid.shift, row->strip.n_lanes);
    desk->tiles[block] = tile;
}

/* Makes the tiles of the blocks from one up to, not including, another. */
static void fill_gap(const Job *job, Row *row, Desk *desk, size_t from, size_t end) {
    const RlGrid gap = {job->pen.grid.shift, job->pen.grid.first + (int64_t)from, end - from};
    const gboolean is_sampled = job->is_rough && row->is_pyramid_to_come;
    if (from < end && !is_sampled) {
        desk->stretches.length = 0;
        RlStretch *stretches =
            rl_column_grow(&desk->stretches, row->strip.n_lanes, sizeof *stretches);
        rl_strip_cut(&row->strip, gap, stretches);
        rl_strip_scan(&row->strip, stretches, gap, &desk->scanner, &row->wide);
    }
    for (size_t i = 0; i < gap.n_blocks; i++) {
        if (is_sampled)
            rl_strip_sample(&row->strip, (RlGrid){gap.shift, gap.first + (int64_t)i, 1},
                            &desk->scanner, &desk->block);
        else
            rl_cells_take(desk->scanner.cells, &desk->block);
        add_tile(job, row, desk, from + i);
    }
}

static void draw_row(const Job *job, Row *row, Desk *desk) {
    const RlGrid grid = job->pen.grid;
    size_t n_kept = 0, n_done = 0;
    const RlKeptTile *kept = row->pyramid ? rl_pyramid_find(row->pyramid, grid, &n_kept) : NULL;
    for (size_t i = 0; i < n_kept; i++) {
        const size_t block = (size_t)(kept[i].block - grid.first);
        fill_gap(job, row, desk, n_done, block);
        desk->tiles[block] = kept[i].tile;
        for (size_t k = 0; k < kept[i].n_segments; k++)
            rl_segments_append(&row->wide, kept[i].segments[k], grid.shift);
        n_done = block + 1;
    }
    fill_gap(job, row, desk, n_done, grid.n_blocks);

    RlSegment *segments = row->wide.data;
    size_t n_wide = 0;
    for (size_t i = 0; i < row->wide.length && row->band.n_tracks == 1; i++)
        if (segments[i].range.to_ns - segments[i].range.from_ns >= job->min_wide_ns)
            segments[n_wide++] = segments[i];
    row->wide.length = n_wide;
    const int top = rl_raster_get_row(job->pen.raster, row->band.top),
              bottom = MAX(rl_raster_get_row(job->pen.raster, row->band.bottom), top);
    rl_band_paint(&job->pen, desk->tiles, row->strip.n_lanes == 1, top, bottom);
    paint_joints(job, row, top, bottom);
}

static void draw_rows(size_t thread G_GNUC_UNUSED, gpointer data) {
    Job *job = data;
    const size_t n_blocks = job->pen.grid.n_blocks, n_slots = job->layout->state->palette->n_slots;
    g_autofree Desk *desk = g_new0(Desk, 1);
    desk->scanner.cells = rl_cells_new(n_blocks, n_slots);
    desk->tile_size = rl_tile_get_size(UINT64_MAX >> (RL_MAX_SLOTS - n_slots));
    desk->own_tiles = g_malloc_n(n_blocks, desk->tile_size);
    desk->tiles = g_new(const RlTile *, n_blocks);
    for (size_t i = job->next_row++; i < job->n_rows; i = job->next_row++)
        if (job->rows[i].strip.n_lanes > 0)
            draw_row(job, &job->rows[i], desk);
    rl_scanner_clear(&desk->scanner);
    rl_column_clear(&desk->stretches);
    g_free(desk->own_tiles);
    g_free(desk->tiles);
}

static void add_wide(const Job *job, const Row *row, const RlPanelLayout *panel, GArray *wide) {
    const double top = MAX(row->band.top, panel->lanes.y),
                 bottom = MIN(row->band.bottom, panel->lanes.y + panel->lanes.height);
    for (size_t i = 0; i < row->wide.length; i++) {
        const RlSegment *segment = (const RlSegment *)row->wide.data + i;
        const double left =
            MAX(rl_layout_get_run_x(job->layout, job->run, segment->range.from_ns), panel->lanes.x);
        const double right = MIN(rl_layout_get_run_x(job->layout, job->run, segment->range.to_ns),
                                 panel->lanes.x + panel->lanes.width);
        const RlWideState item = {
            {left, top, right - left, bottom - top},
            job->layout->state->runs[job->run]->categories[segment->category].name,
            get_color(job, segment),
            rl_color_get_ink(get_color(job, segment))};
        if (item.color != job->theme->dim && right > left)
            g_array_append_val(wide, item);
    }
}

static RlStrip list_lanes(const RlViewState *state, guint run, const RlBand *band) {
    RlColumn lanes = {0};
    for (size_t t = band->first_track; t < band->first_track + band->n_tracks; t++) {
        const RlTrack *track = &state->tracks->tracks[t];
        for (size_t i = 0; track->run == run && i < track->n_lanes; i++)
            *RL_COLUMN_PUSH(&lanes, RlStripLane) =
                (RlStripLane){state->tracks->lanes[track->first + i], track->depth};
    }
    return (RlStrip){state->runs[run], state->palette, state->palette->slots[run], lanes.data,
                     lanes.length};
}

/* Whether what has no pyramid yet would take long to scan. */
static gboolean is_slow(const Job *job) {
    size_t n_edges = 0;
    for (const Row *row = job->rows; row < job->rows + job->n_rows; row++) {
        if (!row->is_pyramid_to_come)
            continue;
        g_autofree RlStretch *stretches = g_new(RlStretch, row->strip.n_lanes);
        n_edges += rl_strip_cut(&row->strip, job->pen.grid, stretches) *
                   (rl_strip_needs_projection(&row->strip, 0) ? PROJECTION_COST : 1);
        if (n_edges > MAX_HURRIED_EDGES)
            return TRUE;
    }
    return FALSE;
}

static void prepare_pen(Job *job, RlRange range, const RlRaster *raster) {
    const RlViewState *state = job->layout->state;
    RlBandPen *pen = &job->pen;
    pen->raster = raster;
    pen->grid = rl_grid_cover(range, (size_t)raster->width);
    const size_t n_cells = pen->grid.n_blocks * RL_BLOCK_CELLS;
    pen->columns = g_new(int, n_cells + 1);
    for (size_t i = 0; i <= n_cells; i++)
        pen->columns[i] = get_column(job, rl_grid_get_time(pen->grid, i));
    memcpy(pen->colors, state->palette->colors, sizeof state->palette->colors);
    pen->colors[RL_SLOT_DIM] = job->theme->dim;
    pen->colors[RL_MAX_SLOTS] = job->theme->lane;
    pen->ground = job->theme->ground;
    pen->span_left = get_column(job, state->runs[job->run]->span.from_ns);
    pen->span_right = get_column(job, state->runs[job->run]->span.to_ns);
    rl_band_pen_prepare(pen);
}

gboolean rl_states_draw(const RlTheme *theme, const RlLayout *layout, const RlPanelLayout *panel,
                        guint run, const RlRaster *raster, RlPyramidStore *store, GArray *wide) {
    RlRange range = rl_view_state_to_run(layout->state, run, layout->state->range);
    range.to_ns = MAX(range.to_ns, range.from_ns + 1);
    size_t first;
    const size_t n_rows = rl_layout_count_bands(panel, &first);
    g_autofree Row *rows = g_new0(Row, n_rows);
    for (size_t i = 0; i < n_rows; i++) {
        rows[i].band = rl_layout_get_run_band(panel, first + i * panel->per_band, run);
        rows[i].strip = list_lanes(layout->state, run, &rows[i].band);
        if (store && rows[i].strip.n_lanes > 0)
            rows[i].pyramid =
                rl_pyramid_store_find(store, &rows[i].strip, &rows[i].is_pyramid_to_come);
    }
    Job job = {.theme = theme, .layout = layout, .run = run, .rows = rows, .n_rows = n_rows};
    prepare_pen(&job, range, raster);
    job.min_wide_ns =
        MAX((int64_t)ceil(MIN_WIDE_PX * (double)(range.to_ns - range.from_ns) / layout->width),
            rl_segment_get_min_length(job.pen.grid.shift));
    job.is_rough = is_slow(&job);
    rl_parallel_for(MIN(n_rows, rl_parallel_count_threads()), draw_rows, &job);

    for (size_t i = 0; i < n_rows; i++) {
        if (wide)
            add_wide(&job, &rows[i], panel, wide);
        g_free(rows[i].wide.data);
        g_free((gpointer)rows[i].strip.lanes);
    }
    rl_band_pen_clear(&job.pen);
    return !job.is_rough;
}
