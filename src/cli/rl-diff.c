#include "cli/rl-diff.h"

#include "base/rl-error.h"
#include "cli/rl-diff-attributes.h"

#include <glib/gi18n.h>

static gboolean parse_tolerance(const char *option, const char *text, double *tolerance,
                                GError **error) {
    if (!text || rl_tolerance_parse(text, tolerance, error))
        return TRUE;
    g_prefix_error(error, "%s: ", option);
    return FALSE;
}

static RlExit run_diff(GStrv argv, GError **error) {
    gboolean of_attributes = FALSE;
    g_autofree char *delta = NULL, *relative = NULL;
    g_auto(GStrv) ignore = NULL;
    const GOptionEntry own_options[] = {
        {"attributes", 0, 0, G_OPTION_ARG_NONE, &of_attributes,
         N_("Compare the metadata of two runs, or the attributes of any two HDF5 files"), NULL},
        {"delta", 0, 0, G_OPTION_ARG_FILENAME, &delta, N_("Count numbers this close as the same"),
         "D"},
        {"relative", 0, 0, G_OPTION_ARG_FILENAME, &relative,
         N_("Count numbers within this share of A as the same: 0.01 is one percent"), "R"},
        {"ignore", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &ignore,
         N_("Leave out the attributes whose name or path/name matches; may be repeated"),
         N_("GLOB")},
        G_OPTION_ENTRY_NULL};
    g_auto(RlCliArgs) args = {0};
    if (!rl_cli_parse(
            &rl_command_diff, own_options,
            _("The exit status is 0 if no attribute differs, 1 if some do, and 2 on an error."),
            argv, &args, error))
        return RL_EXIT_ERROR;
    if (!of_attributes) {
        g_set_error_literal(error, RL_ERROR, RL_ERROR_SYNTAX,
                            _("diff compares only metadata; add --attributes"));
        return RL_EXIT_ERROR;
    }
    RlDiffOptions options = {.ignore = (const char *const *)ignore};
    if (!parse_tolerance("--delta", delta, &options.tolerance.delta, error) ||
        !parse_tolerance("--relative", relative, &options.tolerance.relative, error))
        return RL_EXIT_ERROR;
    return rl_diff_attributes_run(args.operands[0], args.operands[1], &options, args.format, error);
}

const RlCommand rl_command_diff = {
    "diff", "A B", N_("Tell what differs between two runs"), 2, 2, RL_CLI_FORMAT, run_diff};
