#include "base/rl-text.h"
#include "cli/rl-cli.h"
#include "cli/rl-progress.h"
#include "formats/rl-load.h"
#include "formats/rl-metadata.h"
#include "formats/rl-output.h"
#include "formats/rl-save.h"

#include <glib/gi18n.h>

static RlAttributes *gather(GStrv files, GStrv settings, const char *output, GError **error) {
    g_autoptr(RlAttributes) attributes = rl_attributes_new();
    for (; files && *files; files++) {
        const size_t n_before = rl_attributes_get_count(attributes);
        if (!rl_output_check_input(output, *files, error) ||
            !rl_metadata_add_file(attributes, *files, NULL, error))
            return NULL;
        g_autofree char *name = rl_text_dup_display(*files);
        if (rl_attributes_get_count(attributes) == n_before)
            rl_cli_warn(_("%s: has no attributes"), name);
    }
    for (; settings && *settings; settings++)
        if (!rl_metadata_add_setting(attributes, *settings, error))
            return NULL;
    rl_attributes_seal(attributes);
    return g_steal_pointer(&attributes);
}

static gboolean store(const RlRun *run, const char *path, GError **error) {
    g_autoptr(GPtrArray) left_out = g_ptr_array_new_with_free_func(g_free);
    RlProgress *progress = rl_progress_start(path);
    const gboolean ok = rl_run_save(run, path, left_out, rl_progress_get_job(progress), error);
    rl_progress_stop(progress);
    for (guint i = 0; ok && i < left_out->len; i++)
        rl_cli_warn("%s", (const char *)left_out->pdata[i]);
    return ok;
}

static RlExit run_convert(GStrv argv, GError **error) {
    g_auto(GStrv) settings = NULL, files = NULL;
    double memory_mb = RL_USUAL_HELD_MB;
    const GOptionEntry options[] = {
        {"attr", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &settings, N_("Store a setting with the run"),
         N_("NAME=VALUE")},
        {"metadata", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &files,
         N_("Store the attributes of an HDF5 file with the run"), N_("FILE")},
        {"memory", 0, 0, G_OPTION_ARG_DOUBLE, &memory_mb,
         N_("Keep records beyond this size in temporary files (default: 64)"), N_("MB")},
        G_OPTION_ENTRY_NULL};
    g_auto(RlCliArgs) args = {0};
    if (!rl_cli_parse(&rl_command_convert, options, NULL, argv, &args, error))
        return RL_EXIT_ERROR;
    const char *input = args.operands[0], *output = args.operands[1];
    if (!rl_output_check_input(output, input, error) || !rl_run_check_save_path(output, error))
        return RL_EXIT_ERROR;
    rl_cli_drop_locale();
    g_autoptr(RlAttributes) attributes = gather(files, settings, output, error);
    g_autoptr(RlRun) plain =
        attributes ? rl_cli_load_spilling(input, output, memory_mb, error) : NULL;
    if (!plain)
        return RL_EXIT_ERROR;
    g_autoptr(RlRun) run = rl_metadata_attach(plain, attributes);
    return store(run, output, error) ? RL_EXIT_OK : RL_EXIT_ERROR;
}

const RlCommand rl_command_convert = {
    "convert",
    "RUN OUT.h5|OUT.json",
    N_("Store a run as indexed HDF5 or as Chrome JSON, with its settings"),
    2,
    2,
    0,
    run_convert};
