#include "formats/nsight/rl-nsight.h"

#include "base/rl-error.h"
#include "base/rl-text.h"
#include "formats/hdf5/rl-h5-guard.h"
#include "formats/nsight/rl-nsight-run.h"

#include <glib/gi18n.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    int fd;
    double to; /* The share of the load that is done with this file. */
} Errand;

static GPtrArray *new_parts(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)rl_nsight_part_free);
}

gboolean rl_nsight_send(hid_t file, int fd, RlJob *job, GError **error) {
    return rl_nsight_rows_send(file, fd, job, RL_NSIGHT_READ_SHARE, error);
}

RlRun *rl_nsight_receive(int fd, RlAttributes *settings, RlJob *job, GError **error) {
    RlNsightPart *part = rl_nsight_part_new(fd, settings, error);
    if (!part)
        return NULL;
    g_autoptr(GPtrArray) parts = new_parts();
    g_autoptr(RlBuilder) builder = rl_builder_new();
    g_ptr_array_add(parts, part);
    return rl_nsight_run_build(parts, builder, job, error);
}

static gboolean send_if_export(hid_t file, gpointer data, RlJob *job, GError **error) {
    const Errand *errand = data;
    if (rl_nsight_recognize(file))
        return rl_nsight_rows_send(file, errand->fd, job, errand->to, error);
    return !rl_h5_guard_is_file_cut() || rl_h5_fail_as_cut(error);
}

/* NULL without an error for a file that is no export. */
static RlNsightPart *read_part(const char *path, double to, gboolean *has_rows, RlJob *job,
                               GError **error) {
    Errand errand = {memfd_create("rankline-nsight", MFD_CLOEXEC), to};
    if (errand.fd < 0) {
        rl_error_from_errno(error);
        return NULL;
    }
    g_autoptr(RlAttributes) settings = rl_attributes_new();
    RlNsightPart *part = NULL;
    const gboolean ok = rl_h5_guard_read(path, settings, send_if_export, &errand, job, error);
    *has_rows = lseek(errand.fd, 0, SEEK_END) > 0;
    if (ok && *has_rows) {
        rl_attributes_seal(settings);
        part = rl_nsight_part_new(errand.fd, settings, error);
    }
    close(errand.fd);
    return part;
}

static gboolean read_parts(const GPtrArray *paths, GPtrArray *parts, RlBuilder *builder, RlJob *job,
                           GError **error) {
    g_autofree char *first_failure = NULL;
    guint n_failures = 0;
    for (guint i = 0; i < paths->len; i++) {
        const double to = RL_NSIGHT_READ_SHARE * (i + 1) / paths->len;
        g_autofree char *base = g_path_get_basename(paths->pdata[i]);
        g_autofree char *name = rl_text_dup_display(base);
        g_autoptr(GError) cause = NULL;
        gboolean has_rows = FALSE;
        RlNsightPart *part = read_part(paths->pdata[i], to, &has_rows, job, &cause);
        /* Too many lanes or names in one export are too many for the run. */
        if (has_rows && g_error_matches(cause, RL_ERROR, RL_ERROR_LIMIT)) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return FALSE;
        }
        if (part) {
            part->name = g_steal_pointer(&name);
            g_ptr_array_add(parts, part);
        } else if (cause) {
            rl_builder_warn(builder, _("%s is left out: %s"), name, cause->message);
            if (n_failures++ == 0)
                first_failure = g_strdup_printf("%s: %s", name, cause->message);
        }
        if (!rl_job_report(job, to, error))
            return FALSE;
    }
    if (parts->len == 0)
        g_set_error_literal(
            error, RL_ERROR, RL_ERROR_NO_RUN,
            first_failure && n_failures == paths->len
                ? first_failure
                : _("the folder holds whole traces, not per-rank files; open one of them"));
    return parts->len > 0;
}

static gboolean refuse_runs(const RlNsightPart *one, const RlNsightPart *other, GError **error) {
    g_set_error(error, RL_ERROR, RL_ERROR_FORMAT,
                _("the folder holds several runs (%s and %s); open one file, or give each run a "
                  "folder of its own"),
                one->name, other->name);
    return FALSE;
}

/* 0 if the file does not say. */
static int64_t get_world_size(const RlNsightPart *part) {
    int64_t size = 0;
    for (size_t i = 0; i < part->rows.n_rows[RL_NSIGHT_COMMS]; i++) {
        const RlNsightCommRow *row = rl_nsight_rows_get(&part->rows, RL_NSIGHT_COMMS, i);
        if (row->parent == 0)
            size = MAX(size, row->size);
    }
    return size;
}

static gboolean is_damaged(const RlNsightPart *part) {
    return part->rows.is_cut || part->rows.n_rows[RL_NSIGHT_PROBLEMS] > 0;
}

/* Damage can make a file claim another's rank, and then the folder is not two runs. */
static void drop_contradictions(GPtrArray *parts, RlBuilder *builder) {
    g_autoptr(GHashTable) taken = g_hash_table_new(rl_pair_hash, NULL);
    int64_t world_size = 0;
    for (guint p = 0; p < parts->len; p++) {
        const RlNsightPart *part = parts->pdata[p];
        if (is_damaged(part))
            continue;
        world_size = MAX(world_size, get_world_size(part));
        for (guint i = 0; i < part->ranks->len; i++)
            g_hash_table_add(taken, GINT_TO_POINTER(rl_nsight_part_get_rank(part, i)));
    }
    for (guint p = parts->len; p-- > 0;) {
        const RlNsightPart *part = parts->pdata[p];
        if (!is_damaged(part))
            continue;
        const int64_t size = get_world_size(part);
        gboolean contradicts = size > 0 && world_size > 0 && size != world_size;
        for (guint i = 0; i < part->ranks->len; i++)
            contradicts |=
                g_hash_table_contains(taken, GINT_TO_POINTER(rl_nsight_part_get_rank(part, i)));
        if (contradicts) {
            rl_builder_warn(builder, _("%s is left out: %s"), part->name,
                            _("the file is damaged, and its ranks do not fit the other files’"));
            g_ptr_array_remove_index(parts, p);
        }
    }
}

static gboolean check_ranks(const GPtrArray *parts, GError **error) {
    g_autoptr(GHashTable) owners = g_hash_table_new(rl_pair_hash, NULL);
    const RlNsightPart *sized = NULL;
    int64_t world_size = 0;
    for (guint p = 0; p < parts->len; p++) {
        RlNsightPart *part = parts->pdata[p];
        const int64_t size = get_world_size(part);
        if (size > 0 && sized && size != world_size)
            return refuse_runs(sized, part, error);
        if (size > 0 && !sized) {
            sized = part;
            world_size = size;
        }
        for (guint i = 0; i < part->ranks->len; i++) {
            const int32_t rank = rl_nsight_part_get_rank(part, i);
            const RlNsightPart *owner = g_hash_table_lookup(owners, GINT_TO_POINTER(rank));
            if (owner && (owner->ranks->len > 1 || part->ranks->len > 1))
                return refuse_runs(owner, part, error);
            if (owner) {
                g_set_error(error, RL_ERROR, RL_ERROR_FORMAT,
                            _("the folder holds rank %d twice (%s and %s); give each run a folder "
                              "of its own"),
                            rank, owner->name, part->name);
                return FALSE;
            }
            g_hash_table_insert(owners, GINT_TO_POINTER(rank), part);
        }
    }
    return TRUE;
}

static gboolean share_clock(const GPtrArray *parts, RlBuilder *builder, GError **error) {
    int64_t least_ns = INT64_MAX;
    for (guint p = 0; p < parts->len; p++) {
        const RlNsightPart *part = parts->pdata[p];
        if (part->epoch_ns > 0)
            least_ns = MIN(least_ns, part->epoch_ns);
    }
    const RlNsightPart *last_to_start = NULL, *first_to_end = NULL;
    RlRange common = {INT64_MIN, INT64_MAX};
    for (guint p = 0; parts->len > 1 && p < parts->len; p++) {
        RlNsightPart *part = parts->pdata[p];
        if (part->epoch_ns == 0) {
            rl_nsight_part_warn(part, builder,
                                _("does not say when it starts, so its times may be shifted"));
            continue;
        }
        part->offset_ns = part->epoch_ns - least_ns;
        const RlRange span = rl_nsight_part_measure(part);
        if (span.from_ns > common.from_ns) {
            common.from_ns = span.from_ns;
            last_to_start = part;
        }
        if (span.to_ns > span.from_ns && span.to_ns < common.to_ns) {
            common.to_ns = span.to_ns;
            first_to_end = part;
        }
    }
    if (!first_to_end || !last_to_start || common.from_ns <= common.to_ns)
        return TRUE;
    /* Without ranks, only the time says that files belong together. */
    if (first_to_end->ranks->len == 0 || last_to_start->ranks->len == 0)
        return refuse_runs(first_to_end, last_to_start, error);
    rl_builder_warn(
        builder, _("%s ends before %s starts: they are of different runs, or their clocks differ"),
        first_to_end->name, last_to_start->name);
    return TRUE;
}

static int64_t get_first_rank(const RlNsightPart *part) {
    return part->ranks->len > 0 ? rl_nsight_part_get_rank(part, 0) : INT64_MAX;
}

/* Files without ranks go by name, with 2 before 10. */
static gint compare_parts(gconstpointer a, gconstpointer b) {
    const RlNsightPart *x = *(RlNsightPart *const *)a, *y = *(RlNsightPart *const *)b;
    const gint order = RL_COMPARE(get_first_rank(x), get_first_rank(y));
    return order != 0 ? order : strverscmp(x->name, y->name);
}

RlRun *rl_nsight_read_files(const GPtrArray *paths, RlJob *job, GError **error) {
    g_autoptr(GPtrArray) parts = new_parts();
    g_autoptr(RlBuilder) builder = rl_builder_new();
    if (!read_parts(paths, parts, builder, job, error))
        return NULL;
    drop_contradictions(parts, builder);
    g_ptr_array_sort(parts, compare_parts);
    return check_ranks(parts, error) && share_clock(parts, builder, error)
               ? rl_nsight_run_build(parts, builder, job, error)
               : NULL;
}
