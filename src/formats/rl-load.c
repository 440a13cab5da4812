#include "formats/rl-load.h"

#include "base/rl-error.h"
#include "formats/hdf5/rl-stored.h"
#include "formats/rl-format.h"
#include "formats/rl-output.h"
#include "formats/rl-view-marker.h"

#include <glib/gi18n.h>
#include <string.h>

/* CLOG 1 has no signature, so it is tried last. In a folder of several formats, the first wins. */
static const RlFormat *const formats[] = {&rl_format_recording, &rl_format_clog2,
                                          &rl_format_otf2,      &rl_format_hdf5,
                                          &rl_format_chrome,    &rl_format_clog1};

static const RlFormat *recognize(const RlSource *source) {
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (formats[i]->recognize(source))
            return formats[i];
    return NULL;
}

static const char *explain_unknown(const RlSource *source) {
    const char *head = (const char *)source->head;
    if (source->size == 0)
        return _("the file is empty");
    if (g_str_has_prefix(head + 2, "SLOG 2."))
        return _("is a SLOG2 file, Jumpshot’s converted form; open the .clog2 file that it was "
                 "made from");
    if (g_str_has_prefix(head, "\x1f\x8b"))
        return _("is compressed with gzip, and is damaged or holds no JSON; to read a trace of "
                 "another format, unpack it first");
    if (strlen(head) == source->n_head)
        return _("is a text file, not a trace");
    return _("is not a trace in any format that Rankline reads");
}

static const RlFormat *identify_file(const RlSource *source, GError **error) {
    const gboolean is_marked = rl_view_marker_find(source);
    const RlFormat *format = is_marked ? NULL : recognize(source);
    if (!format && (is_marked || rl_output_has_suffix(source->path, RL_VIEW_SUFFIX)))
        g_set_error_literal(error, RL_ERROR, RL_ERROR_VIEW,
                            _("is a saved view, not a run; open it by itself, or draw it with "
                              "“rankline export VIEW -o FILE”"));
    else if (!format)
        g_set_error_literal(error, RL_ERROR, RL_ERROR_FORMAT, explain_unknown(source));
    return format;
}

static GPtrArray *dup_files_of_format(const GPtrArray *entries, const GPtrArray *entry_formats,
                                      const RlFormat *format) {
    GPtrArray *paths = g_ptr_array_new();
    for (guint i = 0; i < entries->len; i++)
        if (entry_formats->pdata[i] == format)
            g_ptr_array_add(paths, entries->pdata[i]);
    return paths;
}

static gboolean load_folder(const char *folder, RlRun **run, RlJob *job, GError **error) {
    g_autoptr(GPtrArray) entries = rl_source_list_folder(folder, error);
    if (!entries)
        return FALSE;
    g_autoptr(GPtrArray) entry_formats = g_ptr_array_new();
    g_autoptr(GError) denial = NULL;
    for (guint i = 0; i < entries->len; i++) {
        g_autoptr(GError) cause = NULL;
        g_autoptr(RlSource) source = rl_source_open(entries->pdata[i], &cause);
        if (!denial && g_error_matches(cause, G_FILE_ERROR, G_FILE_ERROR_ACCES)) {
            g_autofree char *name = g_path_get_basename(entries->pdata[i]);
            denial = g_steal_pointer(&cause);
            rl_error_prefix_path(&denial, name);
        }
        g_ptr_array_add(entry_formats, source ? (gpointer)recognize(source) : NULL);
    }
    g_autoptr(GError) first_error = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_autoptr(GPtrArray) paths = dup_files_of_format(entries, entry_formats, formats[i]);
        g_autoptr(GError) cause = NULL;
        if (paths->len == 0)
            continue;
        if (!formats[i]->read_files)
            g_set_error_literal(
                &cause, RL_ERROR, RL_ERROR_NO_RUN,
                _("the folder holds whole traces, not per-rank files; open one of them"));
        else if (!run || (*run = formats[i]->read_files(paths, job, &cause)))
            return TRUE;
        if (!g_error_matches(cause, RL_ERROR, RL_ERROR_NO_RUN)) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return FALSE;
        }
        if (!first_error)
            first_error = g_steal_pointer(&cause);
    }
    g_set_error_literal(error, RL_ERROR, RL_ERROR_FORMAT,
                        first_error ? first_error->message
                        : denial    ? denial->message
                                    : _("the folder holds no trace"));
    return FALSE;
}

static gboolean load_file(const char *path, RlRun **run, RlJob *job, GError **error) {
    g_autoptr(RlSource) source = rl_source_open(path, error);
    const RlFormat *format = source ? identify_file(source, error) : NULL;
    return format && (!run || (*run = format->read_file(source, job, error)));
}

/* With a NULL run, stops once the format is known. */
static gboolean load(const char *path, RlRun **run, RlJob *job, GError **error) {
    if ((g_file_test(path, G_FILE_TEST_IS_DIR) ? load_folder : load_file)(path, run, job, error))
        return TRUE;
    rl_error_prefix_path(error, path);
    return FALSE;
}

RlRun *rl_run_load(const char *path, RlJob *job, GError **error) {
    RlRun *run = NULL;
    if (load(path, &run, job, error) && run)
        run->path = g_strdup(path);
    return run;
}

RlRun *rl_run_load_spilling(const char *path, const char *output, size_t max_held_bytes, RlJob *job,
                            GError **error) {
    if (!rl_output_try(output, error))
        return NULL;
    g_autofree char *folder = rl_output_dup_folder(output);
    const RlSpill spill = {folder, max_held_bytes, job};
    rl_spill_set_thread_default(rl_stored_check_path(output, NULL) ? &spill : NULL);
    RlRun *run = rl_run_load(path, job, error);
    rl_spill_set_thread_default(NULL);
    return run;
}

gboolean rl_run_probe(const char *path, GError **error) { return load(path, NULL, NULL, error); }
