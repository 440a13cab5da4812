/* Reads the definitions and then the locations, and says what was damaged. */
#include "formats/otf2/rl-otf2-archive.h"

#include "base/rl-error.h"
#include "base/rl-text.h"
#include "formats/otf2/rl-otf2-attributes.h"
#include "formats/otf2/rl-otf2-decode.h"
#include "formats/otf2/rl-otf2-events.h"

#include <glib/gi18n.h>
#include <string.h>
#include <sys/stat.h>

enum {
    LIBRARY_BYTES = 512 << 20, /* And some for each byte of the global definitions. */
    BYTES_PER_BYTE = 64,
    MAX_CRASHES = 16,
};
static const double READING_SHARE = 0.8;

typedef struct {
    RlOtf2Task task;
    const char *name; /* The stem's last part, for people. */
    uint64_t max_bytes;
    RlJob *job;
    RlBuilder *builder;
    RlOtf2Definitions *definitions;
    RlOtf2Outcome outcome; /* Of the definitions. */
    RlOtf2Events *events;
    guint n_done; /* Locations. */
    guint n_lost;
    GPtrArray *unmapped; /* The locations with no file of definitions. */
    gboolean has_events, has_mappings;
} Archive;

static gboolean receive_definition(const RlOtf2Record *record, gpointer data) {
    Archive *archive = data;
    if (record->kind == RL_OTF2_DEFINITIONS_END) {
        archive->outcome = record->id;
        return FALSE;
    }
    archive->outcome = RL_OTF2_DAMAGED; /* Unless the end comes. */
    rl_otf2_definitions_add(archive->definitions, record);
    return TRUE;
}

static gboolean check_definitions(const Archive *archive, GError **error) {
    const RlOtf2Definitions *definitions = archive->definitions;
    const gboolean is_usable = definitions->ticks_per_second > 0 && definitions->locations->len > 0;
    if (archive->outcome == RL_OTF2_BAD_ANCHOR)
        g_set_error_literal(error, RL_ERROR, RL_ERROR_DAMAGED,
                            _("the OTF2 anchor is damaged, or of a kind that libotf2 cannot open"));
    else if (archive->outcome == RL_OTF2_PACKED)
        g_set_error_literal(error, RL_ERROR, RL_ERROR_FORMAT,
                            _("the archive is compressed or packed with SIONlib; only plain OTF2 "
                              "files can be read"));
    else if (archive->outcome == RL_OTF2_TOO_WIDE)
        g_set_error(error, RL_ERROR, RL_ERROR_LIMIT,
                    _("the anchor counts more than %d locations, which is the limit for OTF2"),
                    RL_OTF2_MAX_LOCATIONS);
    else if (archive->outcome == RL_OTF2_MISSING)
        g_set_error(error, RL_ERROR, RL_ERROR_DAMAGED,
                    _("%s.def is missing; it belongs beside the anchor"), archive->name);
    else if (archive->outcome == RL_OTF2_DAMAGED)
        g_set_error(error, RL_ERROR, RL_ERROR_DAMAGED,
                    _("the definitions in %s.def are damaged or unreadable"), archive->name);
    else if (is_usable)
        return TRUE;
    else if (archive->outcome == RL_OTF2_CUT)
        g_set_error(error, RL_ERROR, RL_ERROR_DAMAGED,
                    _("%s.def is cut short before it defines the clock and a location"),
                    archive->name);
    else if (definitions->ticks_per_second == 0)
        g_set_error(error, RL_ERROR, RL_ERROR_DAMAGED, _("%s.def gives no timer resolution"),
                    archive->name);
    else
        g_set_error(error, RL_ERROR, RL_ERROR_DAMAGED, _("%s.def defines no locations"),
                    archive->name);
    return FALSE;
}

static const RlOtf2Location *get_location(const Archive *archive) {
    return &g_array_index(archive->definitions->locations, RlOtf2Location, archive->n_done);
}

static void warn_of_location(Archive *archive, const RlOtf2Location *location,
                             RlOtf2Outcome outcome) {
    RlBuilder *builder = archive->builder;
    g_autofree char *owner = location->is_metric ? g_strdup(_("metrics"))
                                                 : g_strdup_printf(_("rank %d"), location->rank);
    g_autofree char *file = g_strdup_printf("%s/%" G_GUINT64_FORMAT, archive->name, location->id);
    archive->n_lost++;
    if (outcome == RL_OTF2_MISSING) {
        rl_builder_warn(builder, _("%s.evt (%s) is missing"), file, owner);
    } else if (outcome == RL_OTF2_NO_MAPPING) {
        rl_builder_warn(builder, _("%s.def (%s) is missing, so names and times may be wrong"), file,
                        owner);
    } else if (outcome == RL_OTF2_BAD_MAPPING) {
        rl_builder_warn(builder, _("%s.def (%s) is damaged, so its events are left out"), file,
                        owner);
    } else {
        rl_builder_set_cut(builder);
        rl_builder_warn(
            builder,
            outcome == RL_OTF2_CUT
                ? _("%s.evt (%s) is cut short; what comes before is shown")
                : _("%s.evt (%s) is damaged or unreadable; what could be read is shown"),
            file, owner);
    }
}

/* A location needs no definitions of its own, so their absence tells only if others have some, or
 * if the writer always gives them. */
static void warn_of_unmapped(Archive *archive) {
    if (!archive->has_mappings && !rl_otf2_is_from_scorep(archive->definitions))
        return;
    for (guint i = 0; i < archive->unmapped->len; i++)
        warn_of_location(archive, archive->unmapped->pdata[i], RL_OTF2_NO_MAPPING);
}

/* Returns whether another follows. */
static gboolean end_location(Archive *archive, RlOtf2Outcome outcome) {
    const RlOtf2Location *location = get_location(archive);
    if (outcome == RL_OTF2_MAPPED)
        archive->has_mappings = TRUE;
    else if (outcome == RL_OTF2_NO_MAPPING)
        g_ptr_array_add(archive->unmapped, (gpointer)location);
    else if (outcome != RL_OTF2_WHOLE && !(outcome == RL_OTF2_MISSING && location->is_empty))
        warn_of_location(archive, location, outcome);
    if (++archive->n_done == archive->definitions->locations->len)
        return FALSE;
    rl_otf2_events_start(archive->events, get_location(archive));
    return TRUE;
}

static gboolean receive_event(const RlOtf2Record *record, gpointer data) {
    Archive *archive = data;
    if (G_LIKELY(record->kind < RL_OTF2_N_EVENT_KINDS)) {
        archive->has_events = TRUE;
        rl_otf2_events_add(archive->events, record);
        return TRUE;
    }
    if (record->kind == RL_OTF2_LOCATION_END)
        return end_location(archive, record->id);
    const double done = (archive->n_done + record->id / 1e3) / archive->definitions->locations->len;
    return rl_job_report(archive->job, READING_SHARE * done, NULL) &&
           rl_builder_check(archive->builder, NULL);
}

typedef struct {
    const Archive *archive;
    RlCensus *census;
    size_t n_left; /* Locations. */
} Count;

static gboolean count_event(const RlOtf2Record *record, gpointer data) {
    Count *count = data;
    if (record->kind == RL_OTF2_LOCATION_END)
        return --count->n_left > 0;
    if (record->kind >= RL_OTF2_N_EVENT_KINDS)
        return rl_job_check(count->archive->job, NULL) && rl_census_check(count->census, NULL);
    rl_otf2_count_event(count->archive->definitions, record, count->census);
    return TRUE;
}

/* Only the regions that are entered count, and the ids are those of all locations. */
static gboolean count_names(const Archive *archive, const uint64_t *ids, GError **error) {
    g_autoptr(RlCensus) census = rl_census_new();
    Count count = {archive, census, archive->definitions->n_lanes};
    const RlOtf2Task task = {archive->task.anchor, archive->task.stem, ids, count.n_left};
    return count.n_left == 0 || (rl_otf2_stream(rl_otf2_send_events, &task, archive->max_bytes,
                                                count_event, &count, archive->job, error) &&
                                 rl_census_check(census, error));
}

/* A child that dies costs the rest of one location, and another goes on with the next. */
static gboolean read_locations(Archive *archive, GError **error) {
    const guint n = archive->definitions->locations->len;
    g_autofree uint64_t *ids = g_new(uint64_t, n);
    for (guint i = 0; i < n; i++)
        ids[i] = g_array_index(archive->definitions->locations, RlOtf2Location, i).id;
    if (g_hash_table_size(archive->definitions->regions) > RL_MAX_CATEGORIES &&
        !count_names(archive, ids, error))
        return FALSE;
    rl_otf2_events_start(archive->events, get_location(archive));
    for (int n_crashes = 0; archive->n_done < n && n_crashes < MAX_CRASHES; n_crashes++) {
        const RlOtf2Task task = {archive->task.anchor, archive->task.stem, ids + archive->n_done,
                                 n - archive->n_done};
        if (!rl_otf2_stream(rl_otf2_send_events, &task, archive->max_bytes, receive_event, archive,
                            archive->job, error) ||
            !rl_job_report(archive->job, READING_SHARE * archive->n_done / n, error) ||
            !rl_builder_check(archive->builder, error))
            return FALSE;
        if (archive->n_done < n)
            end_location(archive, RL_OTF2_DAMAGED);
    }
    if (archive->n_done < n)
        g_set_error(error, RL_ERROR, RL_ERROR_DAMAGED,
                    _("the archive is damaged: libotf2 fails on %d of its locations"), MAX_CRASHES);
    else if (!archive->has_events && archive->n_lost > 0)
        g_set_error(
            error, RL_ERROR, RL_ERROR_DAMAGED,
            _("the event files in the folder “%s” beside the anchor are missing or damaged"),
            archive->name);
    else
        return TRUE;
    return FALSE;
}

static uint64_t find_max_bytes(const char *stem) {
    g_autofree char *path = g_strconcat(stem, ".def", NULL);
    struct stat status;
    return LIBRARY_BYTES +
           (stat(path, &status) == 0 ? BYTES_PER_BYTE * (uint64_t)status.st_size : 0);
}

static gboolean read_into(RlBuilder *builder, const char *anchor, RlJob *job, GError **error) {
    g_autofree char *stem = g_strndup(anchor, strlen(anchor) - strlen(RL_OTF2_SUFFIX));
    g_autofree char *base = g_path_get_basename(stem);
    g_autofree char *name = rl_text_dup_display(base);
    g_autoptr(RlOtf2Definitions) definitions = rl_otf2_definitions_new();
    g_autoptr(GPtrArray) unmapped = g_ptr_array_new();
    Archive archive = {.task = {.anchor = anchor, .stem = stem},
                       .name = name,
                       .max_bytes = find_max_bytes(stem),
                       .job = job,
                       .builder = builder,
                       .definitions = definitions,
                       .outcome = RL_OTF2_BAD_ANCHOR,
                       .unmapped = unmapped};
    if (!rl_otf2_stream(rl_otf2_send_definitions, &archive.task, archive.max_bytes,
                        receive_definition, &archive, job, error) ||
        !check_definitions(&archive, error))
        return FALSE;
    if (archive.outcome != RL_OTF2_WHOLE)
        rl_builder_warn(
            builder, _("%s.def is cut short, so ranks, names and messages may be missing"), name);
    rl_otf2_definitions_place(definitions, builder);
    rl_otf2_add_attributes(definitions, anchor, builder);
    g_autoptr(RlOtf2Events) events = rl_otf2_events_new(definitions, builder);
    archive.events = events;
    if (!rl_builder_check(builder, error) || !read_locations(&archive, error))
        return FALSE;
    warn_of_unmapped(&archive);
    return rl_otf2_events_finish(events, job, error);
}

RlRun *rl_otf2_archive_read(const char *anchor, RlJob *job, GError **error) {
    g_autoptr(RlBuilder) builder = rl_builder_new();
    RlRun *run =
        read_into(builder, anchor, job, error) ? rl_builder_finish(builder, job, error) : NULL;
    if (run)
        run->format = "otf2";
    return run;
}
