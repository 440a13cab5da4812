/* Chrome trace-event JSON, as one file or a folder of them: see docs/chrome-json.md. */
#include "base/rl-error.h"
#include "base/rl-parallel.h"
#include "formats/chrome/rl-chrome-build.h"
#include "formats/chrome/rl-chrome-pair.h"
#include "formats/chrome/rl-chrome-parse.h"
#include "formats/chrome/rl-chrome-write.h"
#include "formats/rl-format.h"
#include "formats/rl-output.h"
#include "formats/rl-view-marker.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <stdatomic.h>

enum { MAX_FOLDER_ATTRIBUTES = 200000, MAX_LISTED_GAPS = 8 };

#define PARSED_FRACTION 0.85
#define BUILT_FRACTION 0.93

typedef struct {
    RlJob *job;
    int64_t n_bytes;
    _Atomic int64_t n_bytes_done;
} Progress;

typedef struct {
    const char *path;
    Progress *progress;
    RlChromeFile *file;
    GError *error;
} Part;

/* A saved view that has lost its marker is JSON too, and has a better message elsewhere. */
static gboolean recognize(const RlSource *source) {
    return rl_chrome_looks_like_json(source) &&
           (!rl_output_has_suffix(source->path, RL_VIEW_SUFFIX) ||
            strstr((const char *)source->head, "\"traceEvents\"") ||
            strstr((const char *)source->head, "\"ph\""));
}

static gboolean report(int64_t n_bytes, gpointer data, GError **error) {
    Progress *progress = data;
    const double done = (double)(atomic_fetch_add(&progress->n_bytes_done, n_bytes) + n_bytes);
    return rl_job_report(progress->job,
                         PARSED_FRACTION * MIN(done / (double)MAX(progress->n_bytes, 1), 1), error);
}

static RlChromeFile *load(const RlSource *source, Progress *progress, GError **error) {
    RlChromeFile *file = rl_chrome_parse(source, report, progress, error);
    if (file)
        rl_chrome_pair(file);
    return file;
}

static gboolean are_equal(const RlAttribute *a, const RlAttribute *b) {
    return a->shape.rank == b->shape.rank && rl_datatype_equal(a->type, b->type) &&
           a->block_size == b->block_size && memcmp(a->block, b->block, a->block_size) == 0;
}

/* Those of the first file, and under "/rank N" or "/file N" whatever another has differently. */
static void add_attributes(const GPtrArray *files, RlBuilder *builder) {
    RlAttributes *all = rl_builder_get_attributes(builder);
    const RlChromeFile *first = files->pdata[0];
    for (guint i = 0; i < files->len; i++) {
        if (rl_attributes_get_count(all) > MAX_FOLDER_ATTRIBUTES) {
            rl_builder_warn(builder, _("only the attributes of the first %u files are kept"), i);
            return;
        }
        const RlChromeFile *file = files->pdata[i];
        g_autofree char *group = i == 0 ? g_strdup("/")
                                 : file->rank != RL_CHROME_NO_RANK
                                     ? g_strdup_printf("/rank %d", file->rank)
                                     : g_strdup_printf("/file %u", i + 1);
        for (size_t at = 0; at < rl_attributes_get_count(file->attributes); at++) {
            const RlAttribute *item = rl_attributes_get(file->attributes, at);
            const RlAttribute *usual =
                rl_attributes_find(first->attributes, item->object, item->name);
            if (i > 0 && usual && are_equal(item, usual))
                continue;
            g_autofree char *object = g_build_path("/", group, item->object + 1, NULL);
            rl_attributes_add(all, object, item->name, item->type, item->shape, item->block,
                              item->block_size);
        }
    }
}

static RlRun *finish(const GPtrArray *files, RlBuilder *builder, RlJob *job, GError **error) {
    add_attributes(files, builder);
    RlRun *run = rl_chrome_build(files, builder, job, BUILT_FRACTION, error)
                     ? rl_builder_finish(builder, job, error)
                     : NULL;
    if (run)
        run->format = "chrome-json";
    return run;
}

static void add_warnings(const RlChromeFile *file, gboolean is_named, RlBuilder *builder) {
    if (file->is_cut)
        rl_builder_set_cut(builder);
    for (guint i = 0; i < file->warnings->len; i++)
        rl_builder_warn(builder, "%s%s%s", is_named ? file->name : "", is_named ? ": " : "",
                        (const char *)file->warnings->pdata[i]);
}

static RlRun *read_file(const RlSource *source, RlJob *job, GError **error) {
    Progress progress = {.job = job, .n_bytes = source->size};
    RlChromeFile *file = load(source, &progress, error);
    if (!file)
        return NULL;
    g_autoptr(GPtrArray) files =
        g_ptr_array_new_with_free_func((GDestroyNotify)rl_chrome_file_free);
    g_ptr_array_add(files, file);
    g_autoptr(RlBuilder) builder = rl_builder_new();
    add_warnings(file, FALSE, builder);
    return finish(files, builder, job, error);
}

static void load_part(size_t index, gpointer parts) {
    Part *part = &g_array_index((GArray *)parts, Part, index);
    g_autoptr(RlSource) source =
        report(0, part->progress, &part->error) ? rl_source_open(part->path, &part->error) : NULL;
    part->file = source ? load(source, part->progress, &part->error) : NULL;
}

static void clear_part(gpointer data) {
    Part *part = data;
    g_clear_pointer(&part->file, rl_chrome_file_free);
    g_clear_error(&part->error);
}

/* The files named as JSON, empty and broken ones too, but not an editor's backups. Where the
 * recognised files all have other names, those. */
static GPtrArray *dup_chosen_paths(const GPtrArray *recognized, GError **error) {
    gboolean goes_by_name = FALSE;
    for (guint i = 0; i < recognized->len; i++)
        goes_by_name |= rl_chrome_has_suffix(recognized->pdata[i]);
    if (!goes_by_name)
        return g_ptr_array_ref((GPtrArray *)recognized);
    g_autofree char *folder = g_path_get_dirname(recognized->pdata[0]);
    GPtrArray *paths = rl_source_list_folder(folder, error);
    for (guint i = paths ? paths->len : 0; i-- > 0;)
        if (!rl_chrome_has_suffix(paths->pdata[i]))
            g_ptr_array_remove_index(paths, i);
    return paths;
}

/* Declared ranks first. */
static gint compare_files(gconstpointer a, gconstpointer b) {
    return RL_COMPARE((uint32_t)(*(RlChromeFile *const *)a)->rank,
                      (uint32_t)(*(RlChromeFile *const *)b)->rank);
}

static gboolean take_files(const GArray *parts, GPtrArray *files, RlBuilder *builder,
                           GError **error) {
    g_autoptr(GError) likeliest = NULL;
    for (guint i = 0; i < parts->len; i++) {
        Part *part = &g_array_index(parts, Part, i);
        if (part->file) {
            add_warnings(part->file, TRUE, builder);
            g_ptr_array_add(files, g_steal_pointer(&part->file));
            continue;
        }
        g_autofree char *name = g_path_get_basename(part->path);
        const gboolean is_cancelled =
            g_error_matches(part->error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
        rl_error_prefix_path(&part->error, name);
        if (is_cancelled || g_error_matches(part->error, RL_ERROR, RL_ERROR_LIMIT)) {
            g_propagate_error(error, g_steal_pointer(&part->error));
            return FALSE;
        }
        rl_builder_warn(builder, _("%s; the file is skipped"), part->error->message);
        if (!likeliest || g_error_matches(part->error, RL_ERROR, RL_ERROR_DAMAGED)) {
            g_clear_error(&likeliest);
            likeliest = g_steal_pointer(&part->error);
        }
    }
    if (files->len == 0)
        g_set_error(error, RL_ERROR, RL_ERROR_NO_RUN, _("the folder holds no trace; %s"),
                    likeliest ? likeliest->message : _("its files are gone"));
    g_ptr_array_sort(files, compare_files);
    return files->len > 0;
}

typedef struct {
    GString *list;
    size_t n_gaps;
    int32_t n_ranks;
} Missing;

static void add_gap(Missing *missing, int32_t first, int32_t end) {
    if (first >= end)
        return;
    missing->n_ranks += end - first;
    if (missing->n_gaps == MAX_LISTED_GAPS)
        g_string_append(missing->list, ", …");
    if (missing->n_gaps++ >= MAX_LISTED_GAPS)
        return;
    g_string_append_printf(missing->list, "%s%d", missing->n_gaps > 1 ? ", " : "", first);
    if (end - first > 1)
        g_string_append_printf(missing->list, "-%d", end - 1);
}

/* The files are sorted by rank. */
static void check_ranks(const GPtrArray *files, RlBuilder *builder) {
    g_autoptr(GString) list = g_string_new(NULL);
    Missing missing = {.list = list};
    int32_t next_rank = 0, world_size = 0, n_undeclared = 0;
    for (guint i = 0; i < files->len; i++) {
        const RlChromeFile *file = files->pdata[i];
        world_size = MAX(world_size, file->world_size);
        if (file->rank == RL_CHROME_NO_RANK) {
            n_undeclared++;
            continue;
        }
        if (file->rank < next_rank)
            rl_builder_warn(builder, _("%s and %s are both rank %d, and are shown together"),
                            ((const RlChromeFile *)files->pdata[i - 1])->name, file->name,
                            file->rank);
        add_gap(&missing, next_rank, file->rank);
        next_rank = file->rank + 1;
    }
    add_gap(&missing, next_rank + n_undeclared, world_size);
    if (missing.n_ranks > 0)
        rl_builder_warn(builder,
                        ngettext("the file of rank %s is missing",
                                 "the files of ranks %s are missing", (gulong)missing.n_ranks),
                        list->str);
}

/* PyTorch writes the base time last, so it is the first thing that a cut takes. Its ranks nearly
 * always share one, and without any the file's events would lie decades before the others. */
static void lend_base(const GPtrArray *files, RlBuilder *builder) {
    const RlChromeFile *lender = NULL;
    for (guint i = 0; !lender && i < files->len; i++)
        lender = ((const RlChromeFile *)files->pdata[i])->base_ns != 0 ? files->pdata[i] : NULL;
    for (guint i = 0; lender && i < files->len; i++) {
        RlChromeFile *file = files->pdata[i];
        if (file->has_base || !file->is_cut)
            continue;
        file->base_ns = lender->base_ns;
        rl_builder_warn(builder,
                        _("%s: has no baseTimeNanoseconds before the cut, so that of %s is used"),
                        file->name, lender->name);
    }
}

static RlRun *read_files(const GPtrArray *recognized, RlJob *job, GError **error) {
    g_autoptr(GPtrArray) paths = dup_chosen_paths(recognized, error);
    if (!paths)
        return NULL;
    Progress progress = {.job = job};
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(Part));
    g_array_set_clear_func(parts, clear_part);
    for (guint i = 0; i < paths->len; i++) {
        const Part part = {.path = paths->pdata[i], .progress = &progress};
        GStatBuf status;
        progress.n_bytes += g_stat(part.path, &status) == 0 ? status.st_size : 0;
        g_array_append_val(parts, part);
    }
    rl_parallel_for(parts->len, load_part, parts);
    g_autoptr(GPtrArray) files =
        g_ptr_array_new_with_free_func((GDestroyNotify)rl_chrome_file_free);
    g_autoptr(RlBuilder) builder = rl_builder_new();
    if (!take_files(parts, files, builder, error))
        return NULL;
    check_ranks(files, builder);
    lend_base(files, builder);
    return finish(files, builder, job, error);
}

const RlFormat rl_format_chrome = {recognize, read_file, read_files};
