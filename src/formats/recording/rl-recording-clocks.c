#include "formats/recording/rl-recording-clocks.h"

#include <glib/gi18n.h>

#define MAX_DRIFT 0.5 /* Keeps a rank's records in their order, whatever the file says. */

static RlRecordingClock fit(const RlRecordingRank *keeper) {
    const RlPartClock *first = &keeper->readings[0], *last = &keeper->readings[1];
    const int64_t span_ns = last->time_ns - first->time_ns;
    const double drift = keeper->n_readings == 2 && span_ns > 0
                             ? (double)(last->offset_ns - first->offset_ns) / (double)span_ns
                             : 0;
    return (RlRecordingClock){first->time_ns, first->offset_ns,
                              CLAMP(drift, -MAX_DRIFT, MAX_DRIFT)};
}

static int64_t get_date_offset(const RlRecordingRank *rank) {
    return rank->part->header.start_date_ns - rank->part->header.start_ns;
}

const char *rl_recording_set_clocks(RlRecording *recording) {
    g_autoptr(GHashTable) keepers = g_hash_table_new(rl_pair_hash, NULL); /* By clock rank. */
    const RlRecordingRank *known = NULL;
    gboolean lacks_drift = FALSE, goes_by_date = FALSE;
    for (guint i = 0; i < recording->ranks->len; i++) {
        RlRecordingRank *rank = recording->ranks->pdata[i];
        const int32_t clock_rank = rank->part->header.clock_rank;
        const RlRecordingRank *keeper = g_hash_table_lookup(keepers, GINT_TO_POINTER(clock_rank));
        if (keeper) {
            rank->clock = keeper->clock;
            continue;
        }
        g_hash_table_insert(keepers, GINT_TO_POINTER(clock_rank), rank);
        rank->clock = fit(rank);
        lacks_drift |= rank->n_readings == 1;
        if (!known && (clock_rank == 0 || rank->n_readings > 0))
            known = rank;
    }
    known = known ? known : recording->ranks->pdata[0];
    const int64_t date_to_run = known->clock.offset_ns - get_date_offset(known);
    int64_t zero_ns = INT64_MAX;
    for (guint i = 0; i < recording->ranks->len; i++) {
        RlRecordingRank *rank = recording->ranks->pdata[i];
        const int32_t clock_rank = rank->part->header.clock_rank;
        const RlRecordingRank *keeper = g_hash_table_lookup(keepers, GINT_TO_POINTER(clock_rank));
        if (keeper != known && clock_rank != 0 && keeper->n_readings == 0) {
            rank->clock.offset_ns = get_date_offset(keeper) + date_to_run;
            goes_by_date = TRUE;
        }
        zero_ns = MIN(zero_ns, rl_recording_clock_apply(&rank->clock, rank->part->header.start_ns));
    }
    for (guint i = 0; i < recording->ranks->len; i++)
        ((RlRecordingRank *)recording->ranks->pdata[i])->clock.offset_ns -= zero_ns;
    if (goes_by_date)
        return _("some hosts’ clocks were not measured, and are aligned by the time of day");
    return lacks_drift
               ? _("the hosts’ clocks were measured only at the start, so they may drift apart")
               : NULL;
}
