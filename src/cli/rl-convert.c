#include "cli/rl-cli.h"
#include "cli/rl-store.h"
#include "formats/rl-load.h"
#include "formats/rl-metadata.h"
#include "formats/rl-output.h"
#include "formats/rl-save.h"

#include <glib/gi18n.h>

static RlExit run_convert(GStrv argv, GError **error) {
    g_auto(GStrv) settings = NULL, files = NULL;
    double memory_mb = RL_USUAL_HELD_MB;
    const GOptionEntry options[] = {
        RL_STORE_ATTR_OPTION(&settings),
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
    g_autoptr(RlAttributes) attributes = rl_store_gather(files, settings, output, error);
    g_autoptr(RlRun) plain =
        attributes ? rl_cli_load_spilling(input, input, output, memory_mb, error) : NULL;
    if (!plain)
        return RL_EXIT_ERROR;
    g_autoptr(RlRun) run = rl_metadata_attach(plain, attributes);
    return rl_store_run(run, output, error) ? RL_EXIT_OK : RL_EXIT_ERROR;
}

const RlCommand rl_command_convert = {
    "convert",
    N_("RUN OUT.h5|OUT.json"),
    N_("Store a run as indexed HDF5 or as Chrome JSON, with its settings"),
    2,
    2,
    0,
    run_convert};
