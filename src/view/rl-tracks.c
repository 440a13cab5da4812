#include "view/rl-tracks.h"

#include "analysis/rl-stats.h"
#include "base/rl-column.h"
#include "base/rl-sort.h"

void rl_lane_choices_init(RlLaneChoices *choices) {
    *choices = (RlLaneChoices){.expanded = g_hash_table_new(rl_pair_hash, NULL),
                               .pinned = g_hash_table_new(rl_pair_hash, NULL)};
}

void rl_lane_choices_clear(RlLaneChoices *choices) {
    g_hash_table_unref(choices->expanded);
    g_hash_table_unref(choices->pinned);
    g_free(choices->sort_by);
}

static gpointer get_key(const RlLane *lane) {
    return rl_pair_key((uint32_t)lane->rank, (uint32_t)lane->thread);
}

gboolean rl_lane_set_contains(GHashTable *set, const RlLane *lane) {
    return set && g_hash_table_size(set) > 0 && g_hash_table_contains(set, get_key(lane));
}

void rl_lane_set_toggle(GHashTable *set, const RlLane *lane) {
    if (!g_hash_table_remove(set, get_key(lane)))
        g_hash_table_add(set, get_key(lane));
}

/* A rank and thread, and its lane in each run. */
typedef struct {
    const RlLane *lane;
    uint32_t numbers[RL_MAX_RUNS];
    int64_t weight_ns;
} Place;

typedef struct {
    RlRun *const *runs;
    guint n_runs;
    const RlLaneChoices *choices;
    RlTracks *result;
    RlColumn tracks, lanes;
} Maker;

static gint compare_lanes(const RlLane *a, const RlLane *b) {
    return a->rank != b->rank ? RL_COMPARE(a->rank, b->rank) : RL_COMPARE(a->thread, b->thread);
}

static GArray *list_places(const Maker *maker) {
    GArray *places = g_array_new(FALSE, FALSE, sizeof(Place));
    const size_t n_a = maker->runs[0]->n_lanes,
                 n_b = maker->n_runs > 1 ? maker->runs[1]->n_lanes : 0;
    for (uint32_t a = 0, b = 0; a < n_a || b < n_b;) {
        const gint order =
            a == n_a   ? 1
            : b == n_b ? -1
                       : compare_lanes(&maker->runs[0]->lanes[a], &maker->runs[1]->lanes[b]);
        const Place place = {order <= 0 ? &maker->runs[0]->lanes[a] : &maker->runs[1]->lanes[b],
                             {order <= 0 ? a : RL_NO_LANE, order >= 0 ? b : RL_NO_LANE},
                             0};
        g_array_append_val(places, place);
        a += order <= 0;
        b += order >= 0;
    }
    return places;
}

static int64_t get_lightness(gconstpointer place, gpointer data G_GNUC_UNUSED) {
    return ~((const Place *)place)->weight_ns;
}

/* Both runs take one order, by their time together, so that twins stay level. */
static void sort_places(const Maker *maker, GArray *array) {
    Place *places = (Place *)(gpointer)array->data;
    for (guint r = 0; r < maker->n_runs; r++) {
        const RlRun *run = maker->runs[r];
        g_autofree int64_t *times_ns =
            rl_stats_dup_inclusive(run, rl_run_find_category(run, maker->choices->sort_by));
        for (guint i = 0; i < array->len; i++)
            if (places[i].numbers[r] != RL_NO_LANE)
                places[i].weight_ns += times_ns[places[i].numbers[r]];
    }
    for (guint first = 0, end = 0; maker->choices->folds_threads && first < array->len;
         first = end) {
        int64_t sum_ns = 0;
        for (; end < array->len && places[end].lane->rank == places[first].lane->rank; end++)
            sum_ns = rl_time_add(sum_ns, places[end].weight_ns);
        for (guint i = first; i < end; i++)
            places[i].weight_ns = sum_ns;
    }
    rl_sort_array(array, get_lightness, NULL, NULL);
}

/* Adds one run's lanes at some places as one track, or as a track for each depth. */
static void add_tracks(Maker *maker, guint run, const Place *places, size_t n_places,
                       gboolean is_pinned) {
    RlTrack track = {run, RL_NO_LANE,   (uint32_t)maker->lanes.length,
                     0,   RL_INNERMOST, places->numbers[1 - run]};
    for (size_t i = 0; i < n_places; i++) {
        const uint32_t lane = places[i].numbers[run];
        if (lane == RL_NO_LANE)
            continue;
        track.lane = track.n_lanes++ == 0 ? lane : track.lane;
        *RL_COLUMN_PUSH(&maker->lanes, uint32_t) = lane;
        if (!is_pinned)
            maker->result->by_lane[run][lane] = (uint32_t)maker->tracks.length;
    }
    if (track.n_lanes == 0)
        return;
    const RlLane *lane = &maker->runs[run]->lanes[track.lane];
    const gboolean expands = !is_pinned && track.n_lanes == 1 && lane->n_rows > 0 &&
                             maker->result->arrangement != RL_DIFFERENCE &&
                             rl_lane_set_contains(maker->choices->expanded, lane);
    for (uint32_t row = 0; row < (expands ? lane->n_rows : 1); row++) {
        track.depth = expands ? (int32_t)row : RL_INNERMOST;
        *RL_COLUMN_PUSH(&maker->tracks, RlTrack) = track;
    }
}

static void add_panel(Maker *maker, RlPanel panel, const GArray *array) {
    const Place *places = (const Place *)(gpointer)array->data;
    const gboolean is_map = maker->result->arrangement == RL_DIFFERENCE;
    const gboolean folds = maker->choices->folds_threads && !is_map && !panel.is_pinned;
    panel.first_track = maker->tracks.length;
    for (guint first = 0, end; first < array->len; first = end) {
        for (end = first + 1;
             folds && end < array->len && places[end].lane->rank == places[first].lane->rank;)
            end++;
        const uint32_t *numbers = places[first].numbers;
        for (guint r = panel.run; r < panel.run + panel.n_runs; r++)
            if (!is_map || r == 0 || numbers[0] == RL_NO_LANE)
                add_tracks(maker, r, places + first, end - first, panel.is_pinned);
            else if (!panel.is_pinned && numbers[1] != RL_NO_LANE)
                maker->result->by_lane[1][numbers[1]] = maker->result->by_lane[0][numbers[0]];
    }
    panel.n_tracks = maker->tracks.length - panel.first_track;
    if (panel.n_tracks > 0 || !panel.is_pinned)
        maker->result->panels[maker->result->n_panels++] = panel;
}

RlTracks *rl_tracks_new(RlRun *const *runs, guint n_runs, const RlFilter *filter,
                        const RlLaneChoices *choices) {
    RlTracks *tracks = g_atomic_rc_box_new0(RlTracks);
    if (n_runs == 0)
        return tracks;
    Maker maker = {runs, n_runs, choices ? choices : &(const RlLaneChoices){0}, tracks, {0}, {0}};
    tracks->arrangement = n_runs > 1 ? maker.choices->arrangement : RL_STACKED;
    for (guint r = 0; r < n_runs; r++)
        tracks->by_lane[r] = memset(g_new(uint32_t, runs[r]->n_lanes + 1), 0xff,
                                    runs[r]->n_lanes * sizeof(uint32_t));

    g_autoptr(GArray) all = list_places(&maker), shown = g_array_new(FALSE, FALSE, sizeof(Place)),
                      pinned = g_array_new(FALSE, FALSE, sizeof(Place));
    for (guint i = 0; i < all->len; i++) {
        const Place *place = &g_array_index(all, Place, i);
        if (rl_lane_set_contains(maker.choices->pinned, place->lane))
            g_array_append_vals(pinned, place, 1);
        if (!rl_filter_matches(filter, place->lane->rank, place->lane->thread))
            continue;
        g_array_append_vals(shown, place, 1);
        for (guint r = 0; r < n_runs; r++) {
            tracks->n_shown_lanes[r] += place->numbers[r] != RL_NO_LANE;
            tracks->n_lone_lanes[r] += n_runs > 1 && place->numbers[1 - r] == RL_NO_LANE;
        }
    }
    if (maker.choices->sort_by)
        sort_places(&maker, shown);
    const guint runs_per_panel = tracks->arrangement == RL_STACKED ? 1 : n_runs;
    for (guint r = 0; r < n_runs; r += runs_per_panel) {
        add_panel(&maker, (RlPanel){.run = r, .n_runs = runs_per_panel, .is_pinned = TRUE}, pinned);
        add_panel(&maker, (RlPanel){.run = r, .n_runs = runs_per_panel}, shown);
    }
    tracks->tracks = maker.tracks.data;
    tracks->n_tracks = maker.tracks.length;
    tracks->lanes = maker.lanes.data;
    return tracks;
}

RlTracks *rl_tracks_ref(RlTracks *tracks) { return g_atomic_rc_box_acquire(tracks); }

static void clear_tracks(gpointer data) {
    RlTracks *tracks = data;
    g_free(tracks->tracks);
    g_free(tracks->lanes);
    for (size_t r = 0; r < RL_MAX_RUNS; r++)
        g_free(tracks->by_lane[r]);
}

void rl_tracks_unref(RlTracks *tracks) { g_atomic_rc_box_release_full(tracks, clear_tracks); }

uint32_t rl_tracks_find(const RlTracks *tracks, guint run, uint32_t lane, int32_t row) {
    uint32_t track = tracks->by_lane[run][lane];
    while (track != RL_NO_TRACK && track + 1 < tracks->n_tracks &&
           tracks->tracks[track + 1].depth > 0 && tracks->tracks[track].depth != row)
        track++;
    return track;
}

const RlPanel *rl_tracks_get_panel(const RlTracks *tracks, size_t track) {
    const RlPanel *panel = tracks->panels;
    while (track >= panel->first_track + panel->n_tracks)
        panel++;
    return panel;
}
