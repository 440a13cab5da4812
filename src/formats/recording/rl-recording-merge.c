#include "formats/recording/rl-recording-merge.h"

#include "formats/recording/rl-recording-clocks.h"
#include "formats/recording/rl-recording-ending.h"
#include "formats/recording/rl-recording-events.h"
#include "formats/recording/rl-recording-settings.h"

#include <glib/gi18n.h>

#define SURVEY_END 0.2
#define READING_END 0.8

enum { ALL_WINDOWS_SIZE = 16 << 20, MAX_WINDOW_SIZE = 256 << 10 };

typedef struct {
    RlJob *job;
    double from, to;
    double n_done, n_bytes;
} Progress;

static gboolean advance(Progress *progress, const RlRecording *recording,
                        const RlRecordingPart *part, GError **error) {
    progress->n_done += (double)part->n_used;
    const double share = MIN(progress->n_done / progress->n_bytes, 1);
    return rl_job_report(progress->job, progress->from + (progress->to - progress->from) * share,
                         error) &&
           rl_builder_check(recording->builder, error);
}

static void free_rank(gpointer data) {
    RlRecordingRank *rank = data;
    g_hash_table_unref(rank->categories);
    g_hash_table_unref(rank->unsent);
    rl_column_clear(&rank->threads);
    rl_receives_free(rank->receives);
    g_free(rank);
}

static void survey_texts(RlRecording *recording, RlRecordingRank *rank, const RlPartHead *head,
                         RlRecordingSettings *settings, RlJob *job) {
    const int32_t *numbers = ((const RlPartTexts *)head)->numbers;
    const char *texts[3];
    rl_recording_get_texts(head, texts);
    g_autofree char *name = g_strstrip(g_strdup(texts[0]));
    const RlClogLook look = {name, texts[1], texts[2]};
    if (head->kind == RL_PART_SETTING)
        rl_recording_settings_add(settings, rank->rank, texts, job);
    else if (head->kind == RL_PART_USER_STATE)
        rl_clog_events_define_state(recording->user_events, numbers[0], numbers[1], look);
    else if (head->kind == RL_PART_USER_INSTANT)
        rl_clog_events_define_instant(recording->user_events, numbers[0], look);
    else if (head->call != 0)
        g_hash_table_insert(
            rank->categories, GUINT_TO_POINTER(head->call),
            GUINT_TO_POINTER(rl_builder_category(recording->builder, texts[0]) + 1));
}

/* Gathers what a later record, or another rank's, may say of an earlier one. */
static gboolean survey(RlRecording *recording, Progress progress, GError **error) {
    g_autoptr(RlRecordingSettings) settings =
        rl_recording_settings_new(rl_builder_get_attributes(recording->builder));
    for (guint i = 0; i < recording->ranks->len; i++) {
        RlRecordingRank *rank = recording->ranks->pdata[i];
        rl_recording_part_rewind(rank->part, MAX_WINDOW_SIZE);
        while (rl_recording_part_fill(rank->part)) {
            for (const RlPartHead *head; (head = rl_recording_part_next(rank->part));) {
                if (head->kind == RL_PART_UNSEND)
                    g_hash_table_add(rank->unsent,
                                     GSIZE_TO_POINTER(((const RlPartOutcome *)head)->number));
                else if (head->kind == RL_PART_CLOCK && rank->n_readings < 2)
                    rank->readings[rank->n_readings++] = *(const RlPartClock *)head;
                else if (head->kind >= RL_PART_NAME)
                    survey_texts(recording, rank, head, settings, progress.job);
            }
            if (!advance(&progress, recording, rank->part, error))
                return FALSE;
        }
        rl_recording_part_rewind(rank->part, 0);
    }
    rl_recording_settings_finish(settings,
                                 &((RlRecordingRank *)recording->ranks->pdata[0])->part->header);
    rl_clog_events_seal(recording->user_events, RL_CLOG_GUESS_PAIRS);
    rl_clog_events_list(recording->user_events);
    return TRUE;
}

static gint compare_latest(gconstpointer a, gconstpointer b, gpointer data G_GNUC_UNUSED) {
    const RlRecordingRank *x = a, *y = b;
    return x->latest_ns != y->latest_ns ? RL_COMPARE(x->latest_ns, y->latest_ns)
                                        : RL_COMPARE(x->rank, y->rank);
}

/* The rank that is furthest behind goes next, which keeps few messages waiting for their partners.
 */
static gboolean read_records(RlRecording *recording, Progress progress, GError **error) {
    const size_t window_size = CLAMP(ALL_WINDOWS_SIZE / recording->ranks->len,
                                     2 * RL_PART_MAX_RECORD_SIZE, MAX_WINDOW_SIZE);
    g_autoptr(GSequence) queue = g_sequence_new(NULL);
    for (guint i = 0; i < recording->ranks->len; i++)
        g_sequence_append(queue, recording->ranks->pdata[i]);
    for (guint i = 0; i < recording->ranks->len; i++)
        rl_recording_part_rewind(((RlRecordingRank *)recording->ranks->pdata[i])->part,
                                 window_size);
    while (!g_sequence_is_empty(queue)) {
        GSequenceIter *first = g_sequence_get_begin_iter(queue);
        RlRecordingRank *rank = g_sequence_get(first);
        g_sequence_remove(first);
        if (!rl_recording_part_fill(rank->part)) {
            rl_recording_part_rewind(rank->part, 0);
            continue;
        }
        for (const RlPartHead *head; (head = rl_recording_part_next(rank->part));)
            rl_recording_add_record(recording, rank, head);
        if (!advance(&progress, recording, rank->part, error))
            return FALSE;
        g_sequence_insert_sorted(queue, rank, compare_latest, NULL);
    }
    return TRUE;
}

static gboolean fill_builder(const GPtrArray *parts, RlBuilder *builder, RlJob *job,
                             GError **error) {
    g_autoptr(RlMatcher) matcher = rl_matcher_new(builder);
    g_autoptr(RlClogEvents) user_events = rl_clog_events_new(builder, matcher);
    g_autoptr(GPtrArray) ranks = g_ptr_array_new_with_free_func(free_rank);
    g_autoptr(GHashTable) comms = g_hash_table_new(rl_pair_hash, NULL);
    g_autoptr(GHashTable) members =
        g_hash_table_new_full(rl_pair_hash, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    RlRecording recording = {ranks, builder, matcher, user_events, comms, members, 0};
    double n_bytes = 1;
    for (guint i = 0; i < parts->len; i++) {
        RlRecordingPart *part = parts->pdata[i];
        const RlRecordingRank rank = {.part = part,
                                      .rank = part->header.rank,
                                      .categories = g_hash_table_new(rl_pair_hash, NULL),
                                      .unsent = g_hash_table_new(rl_pair_hash, NULL),
                                      .receives = rl_receives_new(matcher, part->header.rank)};
        g_ptr_array_add(ranks, g_memdup2(&rank, sizeof rank));
        n_bytes += (double)part->length;
    }
    if (!survey(&recording, (Progress){job, 0, SURVEY_END, 0, n_bytes}, error))
        return FALSE;
    const char *clock_warning = rl_recording_set_clocks(&recording);
    if (!read_records(&recording, (Progress){job, SURVEY_END, READING_END, 0, n_bytes}, error))
        return FALSE;
    /* The window shows the first warning of a run that died, which should say so. */
    rl_recording_end(&recording);
    if (clock_warning)
        rl_builder_warn(builder, "%s", clock_warning);
    if (recording.n_bad_records > 0)
        rl_builder_warn(builder,
                        ngettext("%zu record makes no sense and is left out",
                                 "%zu records make no sense and are left out",
                                 recording.n_bad_records),
                        recording.n_bad_records);
    return rl_matcher_finish(matcher, job, error);
}

RlRun *rl_recording_merge(const GPtrArray *parts, const GPtrArray *warnings, RlJob *job,
                          GError **error) {
    g_autoptr(RlBuilder) builder = rl_builder_new();
    for (guint i = 0; i < warnings->len; i++)
        rl_builder_warn(builder, "%s", (const char *)warnings->pdata[i]);
    RlRun *run =
        fill_builder(parts, builder, job, error) ? rl_builder_finish(builder, job, error) : NULL;
    if (run)
        run->format = "recording";
    return run;
}
