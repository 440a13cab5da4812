#include "render/rl-difference.h"

#include "base/rl-column.h"
#include "base/rl-parallel.h"

#include <glib/gi18n.h>

enum { MIN_ITERATION_PX = 5, STRETCH_PX = 24 };
static const double least_change = 0.04,
                    full_change = 0.6; /* As shares of a stretch's length in A. */

/* B less A. Work is time outside MPI. */
typedef struct {
    int64_t work_ns, mpi_ns;
    size_t track;
} Change;

typedef struct {
    const RlTheme *theme;
    const RlLayout *layout;
    const RlPanelLayout *panel;
    const RlRaster *raster;
    GArray *bounds[RL_MAX_RUNS]; /* Of the stretches, on each run's clock. */
    size_t first_track;
} Map;

RlColor rl_difference_get_color(RlDifferenceKind kind) {
    static const RlColor colors[] = {0xffc4281c, 0xfff2c879, 0xff1f62b0, 0xffa5cfe8, 0xff8d8883};
    return colors[kind];
}

const char *rl_difference_get_title(RlDifferenceKind kind) {
    static const char *const titles[] = {N_("B works longer"), N_("B is longer in MPI"),
                                         N_("B works less"), N_("B is less in MPI"),
                                         N_("only in one run")};
    return _(titles[kind]);
}

/* Both kinds of stretch are tied to time and not to the view, so they hold still while panning. */
static void find_bounds(Map *map) {
    const RlViewState *state = map->layout->state;
    const RlAlignment *alignment = state->alignment;
    const double ns_per_px =
        (double)(state->range.to_ns - state->range.from_ns) / map->layout->width;
    GArray *bounds = map->bounds[0] = g_array_new(FALSE, FALSE, sizeof(int64_t));
    if (alignment->n_times > 1) {
        const RlRange whole = rl_view_state_get_whole(state);
        const int64_t *times_ns = alignment->times_ns[0];
        const double mean_ns = (double)(times_ns[alignment->n_times - 1] - times_ns[0]) /
                               (double)(alignment->n_times - 1);
        const size_t stride = (size_t)ceil(MIN_ITERATION_PX * ns_per_px / mean_ns);
        size_t i =
            rl_times_before(times_ns, alignment->n_times, sizeof *times_ns, state->range.from_ns);
        if (i == 0 && whole.from_ns < times_ns[0])
            g_array_append_val(bounds, whole.from_ns);
        for (i = (i - (i > 0)) / stride * stride;
             i < alignment->n_times &&
             (bounds->len == 0 ||
              g_array_index(bounds, int64_t, bounds->len - 1) < state->range.to_ns);
             i += stride)
            g_array_append_val(bounds, times_ns[i]);
        if (g_array_index(bounds, int64_t, bounds->len - 1) < MIN(state->range.to_ns, whole.to_ns))
            g_array_append_val(bounds, whole.to_ns);
    } else {
        const int shift = (int)CLAMP(round(log2(STRETCH_PX * ns_per_px)), 0, 60);
        for (int64_t i = state->range.from_ns >> shift; i <= (state->range.to_ns >> shift) + 1; i++)
            g_array_append_vals(bounds, &(int64_t){(int64_t)((uint64_t)i << shift)}, 1);
    }
    map->bounds[1] = g_array_copy(bounds);
    for (guint i = 0; i < bounds->len; i++)
        g_array_index(map->bounds[1], int64_t, i) =
            rl_view_state_to_clock(state, 1, g_array_index(bounds, int64_t, i));
}

static void add_lane(Change *changes, const int64_t *bounds_ns, size_t n, const RlRun *run,
                     const RlLane *lane, int64_t sign) {
    size_t edge = rl_lane_edges_before(lane, bounds_ns[0]);
    for (size_t i = 0; i < n; i++) {
        const int64_t from_ns = CLAMP(bounds_ns[i], run->span.from_ns, run->span.to_ns),
                      to_ns = CLAMP(bounds_ns[i + 1], run->span.from_ns, run->span.to_ns);
        int64_t mpi_ns = 0;
        for (int64_t at_ns = from_ns;; edge++) {
            const uint32_t top = edge > 0 ? rl_lane_get_top(lane, edge - 1) : 0;
            const int64_t next_ns =
                edge < lane->n_edges ? CLAMP(lane->time_ns[edge], at_ns, to_ns) : to_ns;
            mpi_ns += top > 0 && run->categories[lane->categories[top - 1]].family != RL_FAMILY_USER
                          ? next_ns - at_ns
                          : 0;
            at_ns = next_ns;
            if (at_ns == to_ns)
                break;
        }
        changes[i].mpi_ns += sign * mpi_ns;
        changes[i].work_ns += sign * (to_ns - from_ns - mpi_ns);
    }
}

/* For n stretches from the first, the change on the band's lane whose work changed most, so that
 * one slow lane is not averaged away. NULL if no lane of the band has a counterpart. */
static Change *measure_band(const Map *map, const RlBand *band,
                            const int64_t *const bounds_ns[RL_MAX_RUNS], size_t n) {
    const RlViewState *state = map->layout->state;
    g_autofree Change *own = g_new(Change, n);
    Change *largest = NULL;
    for (size_t t = band->first_track; t < band->first_track + band->n_tracks; t++) {
        const RlTrack *track = &state->tracks->tracks[t];
        if (track->twin == RL_NO_LANE)
            continue;
        for (size_t i = 0; i < n; i++)
            own[i] = (Change){0, 0, t};
        add_lane(own, bounds_ns[0], n, state->runs[0], &state->runs[0]->lanes[track->lane], -1);
        add_lane(own, bounds_ns[1], n, state->runs[1], &state->runs[1]->lanes[track->twin], 1);
        largest = largest ? largest : g_memdup2(own, n * sizeof *own);
        for (size_t i = 0; i < n; i++)
            largest[i] = ABS(own[i].work_ns) > ABS(largest[i].work_ns) ? own[i] : largest[i];
    }
    return largest;
}

static RlColor get_color(const Map *map, const Change *change, int64_t length_ns) {
    const gboolean is_work = 2 * ABS(change->work_ns) >= ABS(change->mpi_ns);
    const int64_t change_ns = is_work ? change->work_ns : change->mpi_ns;
    const double strength = (fabs((double)change_ns) / (double)MAX(length_ns, 1) - least_change) /
                            (full_change - least_change);
    const RlDifferenceKind kind = (change_ns > 0 ? RL_MORE_WORK : RL_LESS_WORK) + !is_work;
    return rl_color_mix(map->theme->lane, rl_difference_get_color(kind),
                        (uint32_t)(256 * CLAMP(strength, 0, 1)));
}

static void draw_band(size_t index, gpointer data) {
    const Map *map = data;
    const RlRaster *raster = map->raster;
    const RlBand band =
        rl_layout_get_band(map->panel, map->first_track + index * map->panel->per_band);
    const int top = rl_raster_get_row(raster, band.top),
              bottom = rl_raster_get_row(raster, band.bottom);
    const int64_t *bounds_ns[] = {(gconstpointer)map->bounds[0]->data,
                                  (gconstpointer)map->bounds[1]->data};
    const size_t n = map->bounds[0]->len - 1;
    g_autofree Change *changes = measure_band(map, &band, bounds_ns, n);
    for (size_t i = 0; i < n; i++)
        rl_raster_fill(
            raster, rl_raster_get_column(raster, rl_layout_get_x(map->layout, bounds_ns[0][i])),
            top, rl_raster_get_column(raster, rl_layout_get_x(map->layout, bounds_ns[0][i + 1])),
            bottom,
            changes ? get_color(map, &changes[i], bounds_ns[0][i + 1] - bounds_ns[0][i])
                    : rl_difference_get_color(RL_NO_COUNTERPART));
}

void rl_difference_draw(const RlTheme *theme, const RlLayout *layout, const RlPanelLayout *panel,
                        const RlRaster *raster) {
    Map map = {
        theme,  layout,
        panel,  raster,
        {NULL}, rl_layout_get_band(panel, rl_layout_get_track(panel, panel->lanes.y)).first_track};
    find_bounds(&map);
    rl_parallel_for(
        (rl_layout_get_track(panel, panel->lanes.y + panel->lanes.height) - map.first_track) /
                panel->per_band +
            1,
        draw_band, &map);
    g_array_unref(map.bounds[0]);
    g_array_unref(map.bounds[1]);
}

static void add_change(GStrvBuilder *lines, const char *label, int64_t change_ns) {
    g_autofree char *length = rl_time_dup_duration(ABS(change_ns));
    g_autofree char *text =
        g_strdup_printf(change_ns < 0 ? _("%s less in B") : _("%s more in B"), length);
    g_strv_builder_add_many(lines, label, text, NULL);
}

void rl_difference_describe(GStrvBuilder *lines, const RlLayout *layout, const RlBand *band,
                            double x) {
    const RlViewState *state = layout->state;
    Map map = {.layout = layout};
    find_bounds(&map);
    g_autoptr(GArray) bounds = map.bounds[0], unused = map.bounds[1];
    const size_t after = rl_times_before(bounds->data, bounds->len, sizeof(int64_t),
                                         rl_layout_get_time(layout, x) + 1);
    const RlRange in_a = x < layout->left || after == 0 || after == bounds->len
                             ? state->range
                             : (RlRange){g_array_index(bounds, int64_t, after - 1),
                                         g_array_index(bounds, int64_t, after)};
    const RlRange in_b = rl_view_state_to_run(state, 1, in_a);
    const int64_t *bounds_ns[] = {(const int64_t[]){in_a.from_ns, in_a.to_ns},
                                  (const int64_t[]){in_b.from_ns, in_b.to_ns}};
    g_autofree Change *change = measure_band(&map, band, bounds_ns, 1);
    if (!change) {
        g_strv_builder_add_many(lines, _("Only in"),
                                state->tracks->tracks[band->first_track].run == 0 ? "A" : "B",
                                NULL);
        return;
    }
    g_autofree char *name =
        rl_run_dup_lane_name(state->runs[0], state->tracks->tracks[change->track].lane);
    g_autofree char *length = rl_time_dup_duration(in_a.to_ns - in_a.from_ns);
    if (band->n_tracks > 1)
        g_strv_builder_add_many(lines, _("Largest change"), name, NULL);
    g_strv_builder_add_many(lines, _("Stretch of A"), length, NULL);
    add_change(lines, _("Work"), change->work_ns);
    add_change(lines, _("In MPI"), change->mpi_ns);
}
