#include "render/rl-wait-shade.h"

#include "base/rl-column.h"

enum { MAX_FILLS = 64, HURRIED_LANES_PER_BAND = 3 };

typedef struct {
    const RlTheme *theme;
    const RlWaits *waits;
    const RlRaster *raster;
    int64_t *times_ns;        /* Of the columns' edges, on the run's clock. */
    double *waited_ns;        /* By column, over the band's lanes. */
    RlColor fills[MAX_FILLS]; /* Of the calls that can wait. */
    size_t n_fills;
} Shader;

/* Stripes leave a call its hue. In grey they would be lost among the patterns, so it is black. */
static RlColor get_ink(const RlTheme *theme, RlColor fill) {
    return theme->is_grey
               ? 0xff000000
               : rl_color_mix(fill, rl_color_get_luma(fill) < 0.33 ? 0xffffffff : 0xff10041a, 185);
}

static gboolean is_inked(const RlTheme *theme, double scale, int x, int y) {
    const int period = MAX((int)lround(6 * scale), 3);
    return theme->is_grey || (x + y) % period < period / 3;
}

void rl_wait_shade_add_sample(RlScene *scene, const RlTheme *theme, RlRect rect) {
    const RlColor fill = 0xffd0d0d0;
    cairo_surface_t *image =
        rl_raster_new_image(CAIRO_FORMAT_RGB24, (int)MAX(lround(rect.width * scene->scale), 1),
                            (int)MAX(lround(rect.height * scene->scale), 1));
    const RlRaster raster = rl_raster_wrap(image, rect, scene->scale);
    for (int y = 0; y < raster.height; y++)
        for (int x = 0; x < raster.width; x++)
            raster.pixels[(size_t)y * raster.stride + (size_t)x] =
                is_inked(theme, scene->scale, x, y) ? get_ink(theme, fill) : fill;
    cairo_surface_mark_dirty(image);
    rl_scene_add_raster(scene, rect, image);
}

static gboolean has_fill(const Shader *shader, RlColor fill) {
    for (size_t i = 0; i < shader->n_fills; i++)
        if (shader->fills[i] == fill)
            return TRUE;
    return FALSE;
}

static void list_fills(Shader *shader, const RlViewState *state, guint run) {
    for (uint32_t i = 0; i < state->runs[run]->n_categories && shader->n_fills < MAX_FILLS; i++) {
        if (!rl_family_communicates(state->runs[run]->categories[i].family))
            continue;
        const RlColor fill = state->palette->colors[state->palette->slots[run][i]];
        if (rl_palette_is_lit(state->palette, run, i) && !has_fill(shader, fill))
            shader->fills[shader->n_fills++] = fill;
    }
}

/* Leaps over columns without a wait, and over the waits within a column. */
static void add_lane(const Shader *shader, uint32_t lane) {
    const RlWaits *waits = shader->waits;
    const int64_t *times_ns = shader->times_ns;
    const size_t width = (size_t)shader->raster->width;
    const uint32_t end = waits->firsts[lane + 1];
    uint32_t i = rl_waits_find_after(waits, lane, times_ns[0]);
    for (size_t x = 0; x < width && i < end; x++) {
        const RlWait *first = &waits->waits[i];
        if (first->from_ns >= times_ns[x + 1])
            x += rl_times_before(times_ns + x + 1, width - x, sizeof *times_ns, first->from_ns + 1);
        if (x >= width)
            return;
        i = rl_waits_find_near(waits, lane, times_ns[x + 1], i);
        shader->waited_ns[x] +=
            (double)(rl_wait_sum_until(&waits->waits[MIN(i, end - 1)], times_ns[x + 1]) -
                     rl_wait_sum_until(first, times_ns[x]));
    }
}

/* A column is divided among its states by their shares, so the shade takes its share from those
 * that can wait. */
static void paint_band(const Shader *shader, RlBand band, size_t n_lanes) {
    const RlRaster *raster = shader->raster;
    const int top = rl_raster_get_row(raster, band.top),
              bottom = rl_raster_get_row(raster, band.bottom);
    for (int x = 0; x < raster->width; x++) {
        if (shader->waited_ns[x] <= 0)
            continue;
        const double share = shader->waited_ns[x] / (double)n_lanes /
                             (double)MAX(shader->times_ns[x + 1] - shader->times_ns[x], 1);
        shader->waited_ns[x] = 0;
        long n_left = lround(MIN(share, 1) * (bottom - top));
        RlColor known = 0, shaded = 0;
        for (int y = MIN(bottom, raster->height) - 1; y >= MAX(top, 0) && n_left > 0; y--) {
            RlColor *pixel = &raster->pixels[(size_t)y * raster->stride + (size_t)x];
            if (*pixel != known) {
                known = *pixel;
                shaded = has_fill(shader, known) ? get_ink(shader->theme, known) : 0;
            }
            if (shaded && is_inked(shader->theme, raster->scale, x, y))
                *pixel = shaded;
            n_left -= shaded != 0;
        }
    }
}

gboolean rl_wait_shade_draw(const RlTheme *theme, const RlLayout *layout,
                            const RlPanelLayout *panel, guint run, const RlRaster *raster,
                            gboolean is_hurried) {
    const RlViewState *state = layout->state;
    const RlWaits *waits = state->wait_marks.shades_waits ? rl_waits_peek(state->runs[run]) : NULL;
    if (!waits || waits->n_waits == 0)
        return TRUE;
    g_autofree int64_t *times_ns = g_new0(int64_t, raster->width + 1);
    g_autofree double *waited_ns = g_new0(double, raster->width);
    for (int x = 0; x <= raster->width; x++)
        times_ns[x] = rl_view_state_to_clock(
            state, run, rl_layout_get_time(layout, raster->rect.x + x / raster->scale));
    Shader shader = {theme, waits, raster, times_ns, waited_ns, {0}, 0};
    list_fills(&shader, state, run);
    gboolean is_whole = TRUE;
    size_t first;
    for (size_t n_bands = rl_layout_count_bands(panel, &first); n_bands > 0; n_bands--) {
        const RlBand band = rl_layout_get_run_band(panel, first, run);
        size_t n_lanes = 0;
        for (size_t i = band.first_track; i < band.first_track + band.n_tracks; i++) {
            const RlTrack *track = &state->tracks->tracks[i];
            if (track->run == run && is_hurried && n_lanes >= HURRIED_LANES_PER_BAND)
                is_whole = FALSE;
            else
                for (size_t k = 0; k < track->n_lanes && track->run == run; k++, n_lanes++)
                    add_lane(&shader, state->tracks->lanes[track->first + k]);
        }
        if (n_lanes > 0)
            paint_band(&shader, band, n_lanes);
        first += panel->per_band;
    }
    return is_whole;
}
