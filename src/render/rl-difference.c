#include "render/rl-difference.h"

#include "base/rl-column.h"
#include "base/rl-parallel.h"
#include "model/rl-cursor.h"

#include <glib/gi18n.h>

enum {
    MIN_ITERATION_PX = 5,
    STRETCH_PX = 24,
    SEEK_COST = 400,            /* In edges scanned, on a lane with few categories. */
    MAX_HURRIED_EDGES = 3000000 /* A few milliseconds. */
};

/* B less A. Work is time outside MPI. */
typedef struct {
    int64_t work_ns, mpi_ns;
    size_t track;
} Change;

/* Where one stretch ends and the next begins. */
typedef struct {
    int64_t time_ns; /* The view's. */
    int64_t number;  /* The iteration that begins there, or -1. */
} Bound;

typedef struct {
    const RlTheme *theme;
    const RlLayout *layout;
    const RlPanelLayout *panel;
    const RlRaster *raster;
    RlColumn bounds;
    uint32_t categories[RL_MAX_RUNS]; /* Of the iterations' state. */
    size_t first_track;
    size_t track_stride; /* Above 1, a band is judged by some of its lanes. */
} Map;

RlColor rl_difference_get_color(RlDifferenceKind kind) {
    static const RlColor colors[] = {0xffc4281c, 0xfff2c879, 0xff1f62b0, 0xffa5cfe8, 0xff8d8883};
    return colors[kind];
}

RlColor rl_difference_get_fill(const RlTheme *theme, RlDifferenceKind kind, double share) {
    static const struct {
        RlColor color;
        RlPattern pattern;
    } greys[] = {{0xff101010, RL_PATTERN_NONE},
                 {0xff808080, RL_PATTERN_RISING},
                 {0xffb8b8b8, RL_PATTERN_DOTS},
                 {0xffd0d0d0, RL_PATTERN_LEVEL},
                 {0xfff0f0f0, RL_PATTERN_CROSSED}};
    const double strength =
        CLAMP((share - RL_DIFFERENCE_LEAST) / (RL_DIFFERENCE_FULL - RL_DIFFERENCE_LEAST), 0, 1);
    if (!theme->is_grey)
        return rl_color_mix(theme->lane, rl_difference_get_color(kind), (uint32_t)(256 * strength));
    /* Print holds few greys apart, and a pattern on every ripple would drown the real changes. */
    const uint32_t step = (uint32_t)lround(4 * strength);
    return rl_fill_make(rl_color_mix(theme->lane, greys[kind].color, 64 * step),
                        step > 0 ? greys[kind].pattern : RL_PATTERN_NONE);
}

const char *rl_difference_get_title(RlDifferenceKind kind) {
    static const char *const titles[] = {N_("B works longer"), N_("B is longer in MPI"),
                                         N_("B works less"), N_("B is less in MPI"),
                                         N_("only in one run")};
    return _(titles[kind]);
}

static int64_t add_bound(Map *map, int64_t time_ns, int64_t number) {
    *RL_COLUMN_PUSH(&map->bounds, Bound) = (Bound){time_ns, number};
    return time_ns;
}

/* Both kinds of stretch are tied to time and not to the view, so they hold still while panning. */
static void find_bounds(Map *map) {
    const RlViewState *state = map->layout->state;
    const RlAlignment *alignment = state->alignment;
    const double ns_per_px =
        (double)(state->range.to_ns - state->range.from_ns) / map->layout->width;
    for (guint r = 0; r < RL_MAX_RUNS; r++)
        map->categories[r] = alignment->n_times > 1
                                 ? rl_run_find_category(state->runs[r], alignment->name)
                                 : RL_NO_CATEGORY;
    if (alignment->n_times == 1) {
        const int shift = (int)CLAMP(round(log2(STRETCH_PX * ns_per_px)), 0, 60);
        for (int64_t i = state->range.from_ns >> shift; i <= (state->range.to_ns >> shift) + 1; i++)
            add_bound(map, (int64_t)((uint64_t)i << shift), -1);
        return;
    }
    const RlRange whole = rl_view_state_get_whole(state);
    const int64_t *times_ns = alignment->times_ns[0];
    const double mean_ns =
        (double)(times_ns[alignment->n_times - 1] - times_ns[0]) / (double)(alignment->n_times - 1);
    const size_t stride = (size_t)ceil(MIN_ITERATION_PX * ns_per_px / mean_ns);
    size_t i =
        rl_times_before(times_ns, alignment->n_times, sizeof *times_ns, state->range.from_ns);
    int64_t last_ns =
        i == 0 && whole.from_ns < times_ns[0] ? add_bound(map, whole.from_ns, -1) : INT64_MIN;
    for (i = (i - (i > 0)) / stride * stride;
         i < alignment->n_times && last_ns < state->range.to_ns; i += stride)
        last_ns = add_bound(map, times_ns[i], alignment->numbers[i]);
    if (last_ns < state->range.to_ns)
        add_bound(map, MAX(whole.to_ns, last_ns), -1);
}

/* A lane that has every iteration is cut where it begins them itself. Ranks run ahead of each
 * other, so cuts common to all would move work from one iteration into the next. */
static void cut_lane(const Map *map, guint run, const RlLane *lane, const Bound *bounds,
                     size_t n_bounds, RlCursor *cursor, int64_t *times_ns) {
    const RlViewState *state = map->layout->state;
    const int64_t n_iterations = (int64_t)state->alignment->n_iterations[run];
    uint32_t own = (uint32_t)lane->n_categories;
    while (own > 0 && lane->categories[own - 1] != map->categories[run])
        own--;
    if (own > 0)
        rl_cursor_seek(cursor, lane, lane->n_edges);
    const gboolean has_all = own > 0 && cursor->sums[own].n_begins == n_iterations;
    size_t edge = 0, point = 0;
    int64_t n_passed = 0;
    for (size_t i = 0; i < n_bounds; i++) {
        const int64_t number = bounds[i].number;
        times_ns[i] = rl_view_state_to_clock(state, run, bounds[i].time_ns);
        if (has_all && number >= 0 && number < n_iterations) {
            for (; point < lane->n_checkpoints; point++) {
                const RlCheckpoint *at = &lane->checkpoints[point];
                const int64_t n_begins =
                    own <= at->n_sums ? lane->sums[at->first_sum + own - 1].n_begins : 0;
                if (n_begins > number)
                    break;
                edge = at->edge;
                n_passed = n_begins;
            }
            for (; edge < lane->n_edges && n_passed <= number; edge++)
                n_passed += lane->top[edge] == own && rl_lane_is_begin(lane, edge);
            times_ns[i] = lane->time_ns[edge - (edge > 0)];
        }
        times_ns[i] = i > 0 ? MAX(times_ns[i], times_ns[i - 1]) : times_ns[i];
    }
}

static gboolean is_mpi(const RlRun *run, const RlLane *lane, uint32_t top) {
    return top > 0 && run->categories[lane->categories[top - 1]].family != RL_FAMILY_USER;
}

static size_t get_seek_cost(const RlLane *lane) { return SEEK_COST + 16 * lane->n_categories; }

static int64_t sum_mpi_before(const RlRun *run, const RlLane *lane, int64_t time_ns,
                              RlCursor *cursor) {
    rl_cursor_seek(cursor, lane, rl_lane_edges_before(lane, time_ns));
    uint64_t sum_ns = 0;
    for (uint32_t top = 1; top <= cursor->n_met; top++)
        sum_ns += is_mpi(run, lane, top)
                      ? (uint64_t)rl_cursor_get_sum(cursor, top, time_ns).exclusive_ns
                      : 0;
    return (int64_t)sum_ns;
}

/* Moves `edge` on to the first at or after the range's end. */
static int64_t scan_mpi(const RlRun *run, const RlLane *lane, RlRange range, size_t *edge) {
    int64_t mpi_ns = 0;
    for (int64_t at_ns = range.from_ns;; ++*edge) {
        const uint32_t top = *edge > 0 ? rl_lane_get_top(lane, *edge - 1) : 0;
        const int64_t next_ns =
            *edge < lane->n_edges ? CLAMP(lane->time_ns[*edge], at_ns, range.to_ns) : range.to_ns;
        mpi_ns += is_mpi(run, lane, top) ? next_ns - at_ns : 0;
        at_ns = next_ns;
        if (at_ns == range.to_ns)
            return mpi_ns;
    }
}

/* A stretch with many edges is the difference of two sums from the checkpoints. */
static void add_lane(Change *changes, const int64_t *bounds_ns, size_t n, const RlRun *run,
                     const RlLane *lane, int64_t sign, RlCursor *cursor) {
    size_t edge = rl_lane_edges_before(lane, bounds_ns[0]);
    int64_t sum_ns = -1; /* Up to the stretch's start, if known. */
    for (size_t i = 0; i < n; i++) {
        const RlRange range = {CLAMP(bounds_ns[i], run->span.from_ns, run->span.to_ns),
                               CLAMP(bounds_ns[i + 1], run->span.from_ns, run->span.to_ns)};
        const size_t far = edge + get_seek_cost(lane);
        int64_t mpi_ns;
        if (far < lane->n_edges && lane->time_ns[far] < range.to_ns) {
            const int64_t before_ns =
                sum_ns >= 0 ? sum_ns : sum_mpi_before(run, lane, range.from_ns, cursor);
            sum_ns = sum_mpi_before(run, lane, range.to_ns, cursor);
            mpi_ns = (int64_t)MIN((uint64_t)sum_ns - (uint64_t)before_ns,
                                  (uint64_t)(range.to_ns - range.from_ns));
            edge = cursor->edge;
        } else {
            mpi_ns = scan_mpi(run, lane, range, &edge);
            sum_ns = -1;
        }
        changes[i].mpi_ns += sign * mpi_ns;
        changes[i].work_ns += sign * (range.to_ns - range.from_ns - mpi_ns);
    }
}

/* For the stretches between some bounds, the change on the band's lane whose work changed most, so
 * that one slow lane is not averaged away. NULL if no lane of the band has a counterpart. */
static Change *measure_band(const Map *map, const RlBand *band, const Bound *bounds, size_t n) {
    const RlViewState *state = map->layout->state;
    g_autofree Change *own = g_new(Change, n);
    g_autofree int64_t *times_ns = g_new(int64_t, n + 1);
    g_auto(RlCursor) cursor = {0};
    Change *largest = NULL;
    for (size_t t = band->first_track; t < band->first_track + band->n_tracks; t++) {
        const RlTrack *track = &state->tracks->tracks[t];
        if (track->twin == RL_NO_LANE ||
            (largest && (t - band->first_track) % map->track_stride != 0))
            continue;
        for (size_t i = 0; i < n; i++)
            own[i] = (Change){0, 0, t};
        for (guint r = 0; r < RL_MAX_RUNS; r++) {
            const RlLane *lane = &state->runs[r]->lanes[r == 0 ? track->lane : track->twin];
            cut_lane(map, r, lane, bounds, n + 1, &cursor, times_ns);
            add_lane(own, times_ns, n, state->runs[r], lane, r == 0 ? -1 : 1, &cursor);
        }
        largest = largest ? largest : g_memdup2(own, n * sizeof *own);
        for (size_t i = 0; i < n; i++)
            largest[i] = ABS(own[i].work_ns) > ABS(largest[i].work_ns) ? own[i] : largest[i];
    }
    return largest;
}

static RlColor get_color(const Map *map, const Change *change, int64_t length_ns) {
    const gboolean is_work = 2 * ABS(change->work_ns) >= ABS(change->mpi_ns);
    const int64_t change_ns = is_work ? change->work_ns : change->mpi_ns;
    const RlDifferenceKind kind = (change_ns > 0 ? RL_MORE_WORK : RL_LESS_WORK) + !is_work;
    return rl_difference_get_fill(map->theme, kind,
                                  fabs((double)change_ns) / (double)MAX(length_ns, 1));
}

static void draw_band(size_t index, gpointer data) {
    const Map *map = data;
    const RlRaster *raster = map->raster;
    const RlBand band =
        rl_layout_get_band(map->panel, map->first_track + index * map->panel->per_band);
    const int top = rl_raster_get_row(raster, band.top),
              bottom = rl_raster_get_row(raster, band.bottom);
    const Bound *bounds = map->bounds.data;
    g_autofree Change *changes = measure_band(map, &band, bounds, map->bounds.length - 1);
    for (size_t i = 0; i + 1 < map->bounds.length; i++)
        rl_raster_fill(
            raster, rl_raster_get_column(raster, rl_layout_get_x(map->layout, bounds[i].time_ns)),
            top, rl_raster_get_column(raster, rl_layout_get_x(map->layout, bounds[i + 1].time_ns)),
            bottom,
            changes ? get_color(map, &changes[i], bounds[i + 1].time_ns - bounds[i].time_ns)
                    : rl_difference_get_fill(map->theme, RL_NO_COUNTERPART, 1));
}

/* Going by the first lane of each band, so that this takes little time itself. */
static size_t find_hurried_stride(const Map *map, size_t n_bands) {
    const RlViewState *state = map->layout->state;
    size_t cost = 0;
    for (size_t i = 0; i < n_bands; i++) {
        const RlTrack *track = &state->tracks->tracks[map->first_track + i * map->panel->per_band];
        const RlLane *lane = &state->runs[track->run]->lanes[track->lane];
        const RlRange range = rl_view_state_to_run(state, track->run, state->range);
        const size_t n_edges =
            rl_lane_edges_before(lane, range.to_ns) - rl_lane_edges_before(lane, range.from_ns);
        cost += MIN(n_edges, map->bounds.length * get_seek_cost(lane)) + 2 * map->bounds.length;
    }
    return MIN(RL_MAX_RUNS * cost * map->panel->per_band / MAX_HURRIED_EDGES + 1,
               map->panel->per_band);
}

gboolean rl_difference_draw(const RlTheme *theme, const RlLayout *layout,
                            const RlPanelLayout *panel, const RlRaster *raster,
                            gboolean is_hurried) {
    Map map = {.theme = theme, .layout = layout, .panel = panel, .raster = raster};
    const size_t n_bands = rl_layout_count_bands(panel, &map.first_track);
    find_bounds(&map);
    map.track_stride = is_hurried ? find_hurried_stride(&map, n_bands) : 1;
    if (map.bounds.length > 1)
        rl_parallel_for(n_bands, draw_band, &map);
    rl_column_clear(&map.bounds);
    return map.track_stride == 1;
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
    Map map = {.layout = layout, .track_stride = 1};
    find_bounds(&map);
    g_autofree Bound *all = map.bounds.data;
    const size_t after =
        rl_times_before(all, map.bounds.length, sizeof *all, rl_layout_get_time(layout, x) + 1);
    const Bound in_view[] = {{state->range.from_ns, -1}, {state->range.to_ns, -1}};
    const Bound *bounds = !all || x < layout->left || after == 0 || after == map.bounds.length
                              ? in_view
                              : all + after - 1;
    g_autofree Change *change = measure_band(&map, band, bounds, 1);
    if (!change) {
        g_strv_builder_add_many(lines, _("Only in"),
                                state->tracks->tracks[band->first_track].run == 0 ? "A" : "B",
                                NULL);
        return;
    }
    g_autofree char *name =
        rl_run_dup_lane_name(state->runs[0], state->tracks->tracks[change->track].lane);
    g_autofree char *length = rl_time_dup_duration(bounds[1].time_ns - bounds[0].time_ns);
    if (band->n_tracks > 1)
        g_strv_builder_add_many(lines, _("Largest change"), name, NULL);
    g_strv_builder_add_many(lines, _("Stretch of A"), length, NULL);
    add_change(lines, _("Work"), change->work_ns);
    add_change(lines, _("In MPI"), change->mpi_ns);
}
