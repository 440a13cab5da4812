#include "render/rl-outliers.h"

#include "analysis/rl-stats.h"
#include "base/rl-column.h"
#include "base/rl-parallel.h"

/* One run's part of a band. */
typedef struct {
    RlBand band;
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
    const RlLayout *layout;
    guint run;
    RlRange range; /* On the run's clock. */
    Strip *strips;
    size_t n_strips;
} Job;

static double get_median(double *values, size_t n) {
    qsort(values, n, sizeof *values, rl_compare_doubles);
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
        distances[i] /= 2 * (double)MAX(job->range.to_ns - job->range.from_ns, 1);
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

static void measure_strip(size_t index, gpointer data) {
    const Job *job = data;
    Strip *strip = &job->strips[index];
    const RlViewState *state = job->layout->state;
    const size_t n_slots = state->palette->n_slots;
    g_auto(RlColumn) totals = {0}, owners = {0};
    g_auto(RlCursor) cursor = {0};
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(RlStatsRow));
    for (size_t t = strip->band.first_track; t < strip->band.first_track + strip->band.n_tracks;
         t++) {
        const RlTrack *track = &state->tracks->tracks[t];
        for (size_t i = 0; track->run == job->run && track->depth <= 0 && i < track->n_lanes; i++) {
            *RL_COLUMN_PUSH(&owners, uint32_t) = (uint32_t)t;
            int64_t *times_ns = memset(rl_column_grow(&totals, n_slots, sizeof *times_ns), 0,
                                       n_slots * sizeof *times_ns);
            times_ns[RL_SLOT_IDLE] = job->range.to_ns - job->range.from_ns;
            rl_stats_append_lane(g_array_set_size(rows, 0), &cursor, state->runs[job->run],
                                 state->tracks->lanes[track->first + i], job->range);
            for (guint k = 0; k < rows->len; k++) {
                const RlStatsRow *row = &g_array_index(rows, RlStatsRow, k);
                times_ns[state->palette->slots[job->run][row->category]] += row->exclusive_ns;
                times_ns[RL_SLOT_IDLE] -= row->exclusive_ns;
            }
        }
    }
    if (strip->band.n_tracks > 1 && owners.length > 1)
        find_oddest(job, strip, totals.data, owners.data, owners.length);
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

static void find_in_panel(const RlLayout *layout, const RlPanelLayout *panel, guint run,
                          GArray *outliers) {
    size_t first;
    const size_t n_strips = rl_layout_count_bands(panel, &first);
    g_autofree Strip *strips = g_new0(Strip, n_strips);
    for (size_t i = 0; i < n_strips; i++)
        strips[i].band = rl_layout_get_run_band(panel, first + i * panel->per_band, run);
    Job job = {layout, run, rl_view_state_to_run(layout->state, run, layout->state->range), strips,
               n_strips};
    rl_parallel_for(n_strips, measure_strip, &job);
    add_outliers(&job, outliers);
    for (size_t i = 0; i < n_strips; i++)
        g_free(strips[i].pair_ns);
}

GArray *rl_outliers_find(const RlLayout *layout) {
    GArray *outliers = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (const RlPanelLayout *panel = layout->panels; panel < layout->panels + layout->n_panels;
         panel++)
        if (panel->panel.n_tracks > 0 && panel->per_band > 1 &&
            layout->state->tracks->arrangement != RL_DIFFERENCE)
            for (guint i = 0; i < panel->panel.n_runs; i++)
                find_in_panel(layout, panel, panel->panel.run + i, outliers);
    return outliers;
}
