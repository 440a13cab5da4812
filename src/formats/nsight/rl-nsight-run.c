#include "formats/nsight/rl-nsight-run.h"

#include "formats/nsight/rl-nsight-mpi.h"
#include "formats/nsight/rl-nsight-settings.h"
#include "formats/nsight/rl-nsight-states.h"
#include "formats/rl-source.h"

#include <glib/gi18n.h>

#define STATES_END 0.8
#define MESSAGES_END 0.9

typedef struct {
    RlNsightTraffic traffic;
    RlNsightProgress progress;
    RlColumn colored;
    int32_t next_rank; /* For processes that have none. */
} Build;

static void build_clear(Build *build) {
    rl_nsight_comms_free(build->traffic.comms);
    rl_column_clear(&build->traffic.sends);
    rl_column_clear(&build->traffic.receives);
    rl_column_clear(&build->colored);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Build, build_clear)

static void warn_of_cut(const RlNsightPart *part, RlBuilder *builder) {
    const RlNsightRows *rows = &part->rows;
    rl_builder_set_cut(builder);
    rl_nsight_part_warn(part, builder, _("the file is cut short; what is left of it is shown"));
    if (!part->has_strings)
        rl_nsight_part_warn(part, builder,
                            _("the names of the calls are lost, and with them the messages; "
                              "export the report again"));
    g_autoptr(GString) tables = g_string_new(NULL);
    for (size_t i = 0; i < rows->n_rows[RL_NSIGHT_PROBLEMS]; i++) {
        const RlNsightPair *row = rl_nsight_rows_get(rows, RL_NSIGHT_PROBLEMS, i);
        const char *table = rl_nsight_rows_get_text(rows, row->key);
        if (!g_str_equal(table, "/"))
            g_string_append_printf(tables, "%s%s", tables->len > 0 ? ", " : "", table);
    }
    if (tables->len > 0)
        rl_nsight_part_warn(part, builder, _("tables that may be lost, whole or in part: %s"),
                            tables->str);
}

static void warn_of_tables(const RlNsightPart *part, RlBuilder *builder) {
    const RlNsightRows *rows = &part->rows;
    for (size_t i = 0; i < rows->n_rows[RL_NSIGHT_PROBLEMS]; i++) {
        const RlNsightPair *row = rl_nsight_rows_get(rows, RL_NSIGHT_PROBLEMS, i);
        rl_nsight_part_warn(part, builder, "%s: %s", rl_nsight_rows_get_text(rows, row->key),
                            rl_nsight_rows_get_text(rows, row->value));
    }
    for (size_t i = 0; i < rl_attributes_get_count(part->settings); i++) {
        const RlAttribute *setting = rl_attributes_get(part->settings, i);
        if (setting->problem && (g_str_has_prefix(setting->object, "/META_DATA_") ||
                                 g_str_equal(setting->object, "/TARGET_INFO_SYSTEM_ENV")))
            rl_nsight_part_warn(part, builder, "%s: %s", setting->object + 1, setting->problem);
    }
}

static void warn_of_damage(const RlNsightPart *part, RlBuilder *builder) {
    if (part->rows.is_cut)
        warn_of_cut(part, builder);
    else
        warn_of_tables(part, builder);
    if (part->n_bad_times > 0)
        rl_nsight_part_warn(part, builder,
                            ngettext("%zu row has impossible times and is left out",
                                     "%zu rows have impossible times and are left out",
                                     part->n_bad_times),
                            part->n_bad_times);
    if (part->n_repeated_ranks > 0)
        rl_nsight_part_warn(part, builder,
                            _("holds more than one MPI job; the processes that repeat a rank are "
                              "numbered after the others, and their messages are left unmatched"));
}

/* Returns the number after the highest rank. */
static int32_t check_ranks(const GPtrArray *parts, int32_t world_size, RlBuilder *builder) {
    g_autoptr(GHashTable) present = g_hash_table_new(rl_pair_hash, NULL);
    for (guint p = 0; p < parts->len; p++) {
        const RlNsightPart *part = parts->pdata[p];
        for (guint i = 0; i < part->ranks->len; i++) {
            const int32_t rank = rl_nsight_part_get_rank(part, i);
            g_hash_table_add(present, GINT_TO_POINTER(rank));
            world_size = MAX(world_size, rank + 1);
        }
    }
    const guint n_missing = (guint)world_size - g_hash_table_size(present);
    int32_t first = 0;
    while (g_hash_table_contains(present, GINT_TO_POINTER(first)))
        first++;
    if (n_missing > 0) {
        g_autofree char *warning = rl_source_dup_missing_ranks(n_missing, world_size, first);
        rl_builder_warn(builder, "%s", warning);
    }
    if (n_missing > 0 && !((const RlNsightPart *)parts->pdata[0])->name)
        rl_builder_warn(builder, _("if each rank has a file, open the folder that holds them"));
    return world_size;
}

/* Of two states with equal times the later is the inner, so the callers' tables come first. */
static gboolean read_part(Build *build, RlNsightPart *part, GError **error) {
    RlNsightProgress *progress = &build->progress;
    g_autoptr(RlNsightLanes) lanes = rl_nsight_lanes_new(part, &build->next_rank, progress, error);
    if (!lanes ||
        !rl_nsight_states_read(part, RL_NSIGHT_NVTX, lanes, &build->colored, progress, error) ||
        !rl_nsight_mpi_read(part, lanes, &build->traffic, progress, error))
        return FALSE;
    for (RlNsightTable table = RL_NSIGHT_CUDA_CALLS; table < RL_NSIGHT_N_EVENT_TABLES; table++)
        if (!rl_nsight_states_read(part, table, lanes, &build->colored, progress, error))
            return FALSE;
    rl_nsight_states_count_undrawn(part, progress->builder);
    warn_of_damage(part, progress->builder);
    rl_nsight_rows_clear(&part->rows);
    return TRUE;
}

static gboolean match_messages(Build *build, GError **error) {
    RlNsightTraffic *traffic = &build->traffic;
    RlBuilder *builder = build->progress.builder;
    if (traffic->n_unplaced > 0)
        rl_builder_warn(
            builder,
            ngettext("%zu MPI call is on an unknown communicator and is left unmatched",
                     "%zu MPI calls are on unknown communicators and are left unmatched",
                     traffic->n_unplaced),
            traffic->n_unplaced);
    else if (rl_nsight_comms_is_empty(traffic->comms) &&
             traffic->sends.length + traffic->receives.length > 0)
        rl_builder_warn(builder, _("no communicator is described, so every message is taken to be "
                                   "on MPI_COMM_WORLD"));
    build->progress.step = (MESSAGES_END - STATES_END) / (double)(traffic->receives.length + 1);
    return rl_nsight_messages_match(&traffic->sends, &traffic->receives, traffic->comms,
                                    &build->progress, error);
}

static gboolean read_parts(const GPtrArray *parts, RlBuilder *builder, RlJob *job, GError **error) {
    size_t n_rows = 1;
    for (guint p = 0; p < parts->len; p++)
        for (RlNsightTable table = 0; table < RL_NSIGHT_N_EVENT_TABLES; table++)
            n_rows += ((const RlNsightPart *)parts->pdata[p])->rows.n_rows[table];
    /* Each row is visited once for its lane and once for its drawable. */
    const double step = (STATES_END - RL_NSIGHT_READ_SHARE) / (2 * (double)n_rows);
    g_auto(Build) build = {.traffic = {.comms = rl_nsight_comms_new(parts)},
                           .progress = {builder, job, RL_NSIGHT_READ_SHARE, step, 0}};
    build.next_rank =
        check_ranks(parts, rl_nsight_comms_get_world_size(build.traffic.comms), builder);
    const RlNsightPart *first = parts->pdata[0];
    for (guint p = 0; p < parts->len; p++) {
        RlNsightPart *part = parts->pdata[p];
        const int32_t rank =
            part->ranks->len > 0 ? rl_nsight_part_get_rank(part, 0) : build.next_rank;
        rl_nsight_settings_merge(rl_builder_get_attributes(builder), first->settings,
                                 part->settings, rank);
        if (!read_part(&build, part, error))
            return FALSE;
    }
    return match_messages(&build, error) && rl_job_report(job, MESSAGES_END, error);
}

RlRun *rl_nsight_run_build(const GPtrArray *parts, RlBuilder *builder, RlJob *job, GError **error) {
    RlRun *run =
        read_parts(parts, builder, job, error) ? rl_builder_finish(builder, job, error) : NULL;
    if (!run)
        return NULL;
    run->format = "nsight";
    if (run->n_lanes == 0)
        g_ptr_array_add(run->warnings, g_strdup(_("holds no timeline, only attributes")));
    return run;
}
