#include "formats/chrome/rl-chrome-build.h"

#include "base/rl-error.h"

#include <glib/gi18n.h>

enum { REPORT_INTERVAL = 1 << 14, RELEASE_SIZE = 1 << 21 };

typedef struct {
    RlBuilder *builder;
    RlJob *job;
    double fraction, fraction_per_step;
    size_t n_steps;
    int64_t zero_ns;
} Build;

typedef struct {
    const RlChromeFile *file;
    RlChromeLane *lane;
    const char *pid, *tid;
} Place;

/* Declared ranks come first, since RL_CHROME_NO_RANK is the highest as unsigned. */
static int compare_ranks(const Place *x, const Place *y) {
    if (x->file->rank != RL_CHROME_NO_RANK || y->file->rank != RL_CHROME_NO_RANK)
        return RL_COMPARE((uint32_t)x->file->rank, (uint32_t)y->file->rank);
    const int order = rl_chrome_id_compare(x->pid, y->pid);
    return order != 0 ? order : strcmp(x->file->name, y->file->name);
}

static gint compare_places(gconstpointer a, gconstpointer b) {
    const Place *x = a, *y = b;
    int order = compare_ranks(x, y);
    order = order != 0 ? order : rl_chrome_id_compare(x->pid, y->pid);
    return order != 0 ? order : rl_chrome_id_compare(x->tid, y->tid);
}

static gboolean number_lanes(const GPtrArray *files, RlBuilder *builder, GError **error) {
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(Place));
    int32_t highest_rank = RL_CHROME_NO_RANK, rank = 0, thread = 0;
    for (guint i = 0; i < files->len; i++) {
        const RlChromeFile *file = files->pdata[i];
        highest_rank = MAX(highest_rank, file->rank);
        for (size_t number = 0; number < file->lanes.length; number++) {
            RlChromeLane *lane = rl_chrome_file_get_lane(file, number);
            const Place place = {file, lane, rl_chrome_file_get_string(file, lane->pid),
                                 rl_chrome_file_get_string(file, lane->tid)};
            if (lane->has_rows)
                g_array_append_val(places, place);
        }
    }
    g_array_sort(places, compare_places);
    for (guint i = 0; i < places->len && rl_builder_check(builder, NULL); i++) {
        const Place *place = &g_array_index(places, Place, i);
        if (i == 0 || compare_ranks(place - 1, place) != 0) {
            rank = place->file->rank != RL_CHROME_NO_RANK ? place->file->rank : ++highest_rank;
            thread = 0;
        } else if (compare_places(place - 1, place) != 0) {
            thread++;
        }
        place->lane->handle = rl_builder_lane(builder, rank, thread);
        g_autofree char *label = rl_chrome_file_dup_label(place->file, place->lane);
        rl_builder_set_label(builder, place->lane->handle, label);
    }
    return rl_builder_check(builder, error);
}

static gboolean find_zero(const GPtrArray *files, int64_t *zero_ns, GError **error) {
    RlRange span = {INT64_MAX, INT64_MIN};
    for (guint i = 0; i < files->len; i++) {
        const RlChromeFile *file = files->pdata[i];
        if (file->span.from_ns <= file->span.to_ns)
            span = (RlRange){MIN(span.from_ns, file->base_ns + file->span.from_ns),
                             MAX(span.to_ns, file->base_ns + file->span.to_ns)};
    }
    *zero_ns = span.from_ns <= span.to_ns ? span.from_ns : 0;
    if (span.to_ns <= *zero_ns + RL_TIME_LIMIT_NS)
        return TRUE;
    g_set_error_literal(error, RL_ERROR, RL_ERROR_LIMIT,
                        _("has events that are more than 73 years apart"));
    return FALSE;
}

static inline gboolean step(Build *build, GError **error) {
    return ++build->n_steps % REPORT_INTERVAL != 0 ||
           (rl_builder_check(build->builder, error) &&
            rl_job_report(build->job,
                          build->fraction + (double)build->n_steps * build->fraction_per_step,
                          error));
}

static inline uint32_t get_handle(const RlChromeFile *file, uint32_t lane) {
    return rl_chrome_file_get_lane(file, lane)->handle;
}

/* From the last to the first, so that our copy shrinks as the builder's grows. */
static gboolean move_details(Build *build, RlChromeFile *file, GError **error) {
    RlColumn *details = &file->details;
    for (size_t i = file->records.length; i-- > 0;) {
        RlChromeRecord *record = (RlChromeRecord *)file->records.data + i;
        details->length -= record->text;
        if (record->text > 0)
            record->text = rl_builder_add_text(build->builder, get_handle(file, record->lane),
                                               (const char *)details->data + details->length);
        if (details->capacity - details->length > RELEASE_SIZE) {
            details->data = g_realloc(details->data, details->length);
            details->capacity = details->n_ready = details->length;
        }
        if (!step(build, error))
            return FALSE;
    }
    g_clear_pointer(&details->data, g_free);
    return TRUE;
}

static void add_row(const Build *build, const RlChromeFile *file, const RlChromeRecord *record,
                    uint32_t category) {
    RlBuilder *builder = build->builder;
    const uint32_t lane = get_handle(file, record->lane);
    const int64_t shift_ns = file->base_ns - build->zero_ns, time_ns = record->time_ns + shift_ns;
    if (record->role == RL_CHROME_STATE) {
        const RlChromeRecord *records = file->records.data;
        const RlStateExtra extra = {
            .begin_text = record->text,
            .end_text = record->partner > 0 ? records[record->partner - 1].text : 0};
        rl_builder_add_state(builder, lane, rl_builder_next_order(builder, lane), category, time_ns,
                             record->end_ns + shift_ns, &extra);
    } else if (record->role == RL_CHROME_INSTANT) {
        rl_builder_add_event(builder, lane, (RlEvent){time_ns, category, record->text});
    } else {
        const RlLeftoverKind kind =
            record->role == RL_CHROME_OPEN_STATE ? RL_LEFTOVER_OPEN_STATE : RL_LEFTOVER_STRAY_END;
        rl_builder_add_leftover(
            builder, lane,
            &(RlLeftover){
                .time_ns = time_ns, .kind = kind, .category = category, .text = record->text});
    }
}

static gboolean add_rows(Build *build, RlChromeFile *file, GError **error) {
    g_autofree uint32_t *categories = g_new0(uint32_t, file->strings->len); /* Handles plus one. */
    g_autofree RlChromeRecord *records = file->records.data;
    gboolean ok = TRUE;
    for (size_t i = 0; ok && i < file->records.length; i++) {
        const uint32_t name = records[i].name;
        ok = step(build, error);
        if (records[i].role == RL_CHROME_END)
            continue;
        if (categories[name] == 0)
            categories[name] =
                rl_builder_category(build->builder, rl_chrome_file_get_string(file, name)) + 1;
        add_row(build, file, &records[i], categories[name] - 1);
    }
    file->records = (RlColumn){0};
    return ok;
}

static gboolean add_arrows(Build *build, const RlChromeFile *file, GError **error) {
    const RlChromeArrow *arrows = file->arrows.data;
    const int64_t shift_ns = file->base_ns - build->zero_ns;
    for (size_t i = 0; i < file->arrows.length; i++) {
        rl_builder_add_arrow(build->builder,
                             &(RlArrow){.send_ns = arrows[i].send_ns + shift_ns,
                                        .recv_ns = arrows[i].recv_ns + shift_ns,
                                        .send_lane = get_handle(file, arrows[i].send_lane),
                                        .recv_lane = get_handle(file, arrows[i].recv_lane)});
        if (!step(build, error))
            return FALSE;
    }
    return TRUE;
}

/* The kinds are stored with the run and read by scripts, so they are not translated. */
static void add_undrawn(RlBuilder *builder, const RlChromeFile *file) {
    rl_builder_add_undrawn(builder, "no usable ts", file->n_untimed + file->n_past_limit);
    rl_builder_add_undrawn(builder, "no usable ph", file->n_undrawn[0]);
    for (int phase = 1; phase < (int)G_N_ELEMENTS(file->n_undrawn); phase++) {
        if (file->n_undrawn[phase] == 0)
            continue;
        g_autofree char *kind = g_strdup_printf("ph %c%s", phase,
                                                strchr("stf", phase) ? " (flow without a partner)"
                                                : phase == 'C'       ? " (counter)"
                                                : phase == 'M'       ? " (metadata)"
                                                                     : "");
        rl_builder_add_undrawn(builder, kind, file->n_undrawn[phase]);
    }
}

gboolean rl_chrome_build(const GPtrArray *files, RlBuilder *builder, RlJob *job,
                         double end_fraction, GError **error) {
    Build build = {.builder = builder, .job = job, .fraction = rl_job_get_fraction(job)};
    size_t n_steps = 1;
    for (guint i = 0; i < files->len; i++) {
        const RlChromeFile *file = files->pdata[i];
        n_steps += 2 * file->records.length + file->arrows.length;
    }
    build.fraction_per_step = (end_fraction - build.fraction) / (double)n_steps;
    if (!find_zero(files, &build.zero_ns, error) || !number_lanes(files, builder, error))
        return FALSE;
    for (guint i = 0; i < files->len; i++) {
        RlChromeFile *file = files->pdata[i];
        if (!move_details(&build, file, error) || !add_rows(&build, file, error) ||
            !add_arrows(&build, file, error))
            return FALSE;
        add_undrawn(builder, file);
    }
    return rl_job_report(job, end_fraction, error);
}
