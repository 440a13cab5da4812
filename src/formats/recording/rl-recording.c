/* Which of the recorder's files make up a run. */
#include "formats/recording/rl-recording.h"

#include "base/rl-column.h"
#include "base/rl-error.h"
#include "base/rl-text.h"
#include "formats/recording/rl-recording-merge.h"
#include "formats/recording/rl-recording-part.h"
#include "formats/rl-format.h"

#include <fcntl.h>
#include <glib/gi18n.h>

static gboolean recognize(const RlSource *source) {
    return memcmp(source->head, RL_PART_MAGIC, strlen(RL_PART_MAGIC)) == 0;
}

static gint compare_parts(gconstpointer a, gconstpointer b) {
    const RlPartHeader *x = &(*(RlRecordingPart *const *)a)->header;
    const RlPartHeader *y = &(*(RlRecordingPart *const *)b)->header;
    return x->job != y->job ? RL_COMPARE(x->job, y->job) : RL_COMPARE(x->rank, y->rank);
}

static const RlPartHeader *get_header(const GPtrArray *parts, guint index) {
    return &((const RlRecordingPart *)parts->pdata[index])->header;
}

static char *dup_name(const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    return rl_text_dup_display(name);
}

/* By job and rank. With a job, only its files. Adds a line to `warnings` for each that is left out.
 */
static GPtrArray *open_parts(const GPtrArray *paths, const uint64_t *job, GPtrArray *warnings) {
    GPtrArray *parts = g_ptr_array_new_with_free_func((GDestroyNotify)rl_recording_part_free);
    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(GError) cause = NULL;
        g_autoptr(RlRecordingPart) part = rl_recording_part_open(paths->pdata[i], &cause);
        g_autofree char *name = part ? NULL : dup_name(paths->pdata[i]);
        if (!part)
            g_ptr_array_add(warnings,
                            g_strdup_printf(_("%s is left out: %s"), name, cause->message));
        else if (!job || part->header.job == *job)
            g_ptr_array_add(parts, g_steal_pointer(&part));
    }
    g_ptr_array_sort(parts, compare_parts);
    return parts;
}

static GPtrArray *list_parts(const char *folder) {
    g_autoptr(GPtrArray) entries = rl_source_list_folder(folder, NULL);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; entries && i < entries->len; i++) {
        g_autoptr(RlSource) source = rl_source_open(entries->pdata[i], NULL);
        if (source && recognize(source))
            g_ptr_array_add(paths, g_strdup(source->path));
    }
    return paths;
}

static void check_ranks(GPtrArray *parts, GPtrArray *warnings) {
    const int32_t n_ranks = get_header(parts, 0)->n_ranks;
    /* A copy of a file is no other rank. */
    for (guint i = parts->len; i-- > 1;)
        if (get_header(parts, i)->rank == get_header(parts, i - 1)->rank)
            g_ptr_array_remove_index(parts, i);
    guint first = 0;
    while (first < parts->len && get_header(parts, first)->rank == (int32_t)first)
        first++;
    const guint n_missing = (guint)n_ranks - MIN(parts->len, (guint)n_ranks);
    if (n_missing > 0)
        g_ptr_array_add(warnings, rl_source_dup_missing_ranks(n_missing, n_ranks, (int32_t)first));
}

static RlRun *read_job(const GPtrArray *paths, const uint64_t *wanted, RlJob *job, GError **error) {
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) parts = open_parts(paths, wanted, warnings);
    if (parts->len == 0) {
        g_set_error_literal(error, RL_ERROR, RL_ERROR_DAMAGED,
                            warnings->len > 0 ? warnings->pdata[0]
                                              : _("the folder holds no trace"));
        return NULL;
    }
    if (get_header(parts, 0)->job != get_header(parts, parts->len - 1)->job) {
        g_autofree char *one = dup_name(((RlRecordingPart *)parts->pdata[0])->path);
        g_autofree char *other = dup_name(((RlRecordingPart *)parts->pdata[parts->len - 1])->path);
        g_set_error(
            error, RL_ERROR, RL_ERROR_FORMAT,
            _("the folder holds several runs (%s and %s); open one file, or give each run a "
              "folder of its own"),
            one, other);
        return NULL;
    }
    check_ranks(parts, warnings);
    return rl_recording_merge(parts, warnings, job, error);
}

static RlRun *read_files(const GPtrArray *paths, RlJob *job, GError **error) {
    return read_job(paths, NULL, job, error);
}

static RlRun *read_file(const RlSource *source, RlJob *job, GError **error) {
    g_autoptr(RlRecordingPart) part = rl_recording_part_open(source->path, error);
    if (!part)
        return NULL;
    g_autofree char *folder = g_path_get_dirname(source->path);
    g_autoptr(GPtrArray) paths = list_parts(folder);
    g_ptr_array_add(paths, g_strdup(source->path)); /* The folder may not be readable. */
    return read_job(paths, &part->header.job, job, error);
}

const RlFormat rl_format_recording = {recognize, read_file, read_files};

static gint compare_dates(gconstpointer a, gconstpointer b) {
    return RL_COMPARE((*(RlRecordingPart *const *)a)->header.start_date_ns,
                      (*(RlRecordingPart *const *)b)->header.start_date_ns);
}

GPtrArray *rl_recording_list_jobs(const char *folder) {
    g_autoptr(GPtrArray) paths = list_parts(folder);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) parts = open_parts(paths, NULL, warnings);
    g_autoptr(GPtrArray) lowest = g_ptr_array_new();
    for (guint i = 0; i < parts->len; i++)
        if (i == 0 || get_header(parts, i)->job != get_header(parts, i - 1)->job)
            g_ptr_array_add(lowest, parts->pdata[i]);
    g_ptr_array_sort(lowest, compare_dates);
    GPtrArray *jobs = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < lowest->len; i++)
        g_ptr_array_add(jobs, g_strdup(((RlRecordingPart *)lowest->pdata[i])->path));
    return jobs;
}

void rl_recording_note_stop(const char *path) {
    const int64_t date_ns = g_get_real_time() * 1000;
    const int fd = open(path, O_WRONLY | O_CLOEXEC);
    if (fd < 0)
        return;
    G_GNUC_UNUSED const ssize_t n_written =
        pwrite(fd, &date_ns, sizeof date_ns, offsetof(RlPartHeader, stop_date_ns));
    close(fd);
}
