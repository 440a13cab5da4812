/* Which CLOG2 files make up a run. MPE names per-rank files PREFIX_taskID=NNNNNN. */
#include "base/rl-error.h"
#include "base/rl-text.h"
#include "formats/clog/rl-clog2-layout.h"
#include "formats/clog/rl-clog2-records.h"
#include "formats/rl-format.h"

#include <glib/gi18n.h>
#include <string.h>

static gboolean recognize(const RlSource *source) {
    return g_str_has_prefix((const char *)source->head, "CLOG-") &&
           !strchr((const char *)source->head, '\n');
}

static gboolean is_per_rank_file(const char *path) {
    g_autoptr(RlSource) source = rl_source_open(path, NULL);
    RlClog2Preamble preamble;
    return source && recognize(source) && rl_clog2_read_preamble(source, &preamble, NULL, NULL) &&
           !preamble.is_finalized;
}

/* Empty for a file that was renamed. */
static char *dup_prefix(const char *path) {
    char *name = g_path_get_basename(path);
    const char *mark = strstr(name, "taskID=");
    name[mark ? (size_t)(mark - name) + strlen("taskID=") : 0] = '\0';
    return name;
}

static RlRun *read_files(const GPtrArray *paths, RlJob *job, GError **error) {
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    g_autofree char *run_prefix = NULL;
    for (guint i = 0; i < paths->len; i++) {
        if (!is_per_rank_file(paths->pdata[i]))
            continue;
        g_autofree char *prefix = dup_prefix(paths->pdata[i]);
        if (run_prefix && !g_str_equal(prefix, run_prefix)) {
            g_autofree char *one = rl_text_dup_display(run_prefix),
                            *other = rl_text_dup_display(prefix);
            g_set_error(error, RL_ERROR, RL_ERROR_FORMAT,
                        _("the folder holds the files of several runs (%s… and %s…); open one file "
                          "of the run you mean"),
                        one, other);
            return NULL;
        }
        if (!run_prefix)
            run_prefix = g_steal_pointer(&prefix);
        g_ptr_array_add(parts, paths->pdata[i]);
    }
    if (parts->len == 0) {
        g_set_error_literal(
            error, RL_ERROR, RL_ERROR_NO_RUN,
            _("the folder holds whole traces, not per-rank files; open one of them"));
        return NULL;
    }
    return rl_clog2_read_records((const char *const *)parts->pdata, parts->len, TRUE, job, error);
}

static RlRun *read_file(const RlSource *source, RlJob *job, GError **error) {
    const gboolean is_per_rank = is_per_rank_file(source->path);
    g_autofree char *prefix = dup_prefix(source->path);
    g_autofree char *folder = g_path_get_dirname(source->path);
    g_autoptr(GPtrArray) siblings =
        is_per_rank && *prefix ? rl_source_list_folder(folder, NULL) : NULL;
    if (!siblings)
        return rl_clog2_read_records((const char *const[]){source->path}, 1, is_per_rank, job,
                                     error);
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    for (guint i = 0; i < siblings->len; i++) {
        g_autofree char *other_prefix = dup_prefix(siblings->pdata[i]);
        if (g_str_equal(other_prefix, prefix))
            g_ptr_array_add(own, siblings->pdata[i]);
    }
    return read_files(own, job, error);
}

const RlFormat rl_format_clog2 = {recognize, read_file, read_files};
