#include "cli/rl-diff.h"

#include "base/rl-error.h"
#include "base/rl-text.h"
#include "cli/rl-diff-attributes.h"
#include "cli/rl-diff-timing.h"

#include <glib/gi18n.h>

static gboolean parse_tolerance(const char *option, const char *text, double *tolerance,
                                GError **error) {
    if (!text || rl_tolerance_parse(text, tolerance, error))
        return TRUE;
    g_prefix_error(error, "%s: ", option);
    return FALSE;
}

/* Takes "5", "2.5", "2,5" and "5 %". */
static gboolean parse_percent(const char *text, double *percent, GError **error) {
    g_autofree char *number = rl_text_dup_folded(text);
    if (g_str_has_suffix(number, "%"))
        number[strlen(number) - 1] = '\0';
    if (*g_strchomp(number) && rl_tolerance_parse(number, percent, NULL))
        return TRUE;
    g_autofree char *shown = rl_text_dup_display(text);
    g_set_error(error, RL_ERROR, RL_ERROR_SYNTAX,
                _("--fail-above: “%s” is not a percentage of 0 or more, such as 5"), shown);
    return FALSE;
}

static gboolean has_timing_options(const RlCliArgs *args) {
    return args->by_lane || args->selection.filter ||
           args->selection.range.from_ns != RL_RANGE_ALL.from_ns ||
           args->selection.range.to_ns != RL_RANGE_ALL.to_ns;
}

static RlExit run_diff(GStrv argv, GError **error) {
    gboolean of_attributes = FALSE, needs_waits = FALSE;
    g_autofree char *delta = NULL, *relative = NULL, *fail_above = NULL;
    g_auto(GStrv) ignore = NULL;
    const GOptionEntry own_options[] = {
        {"fail-above", 0, 0, G_OPTION_ARG_FILENAME, &fail_above,
         N_("Exit with 1 if B is longer than A by more than this"), N_("PERCENT")},
        {"waits", 0, 0, G_OPTION_ARG_NONE, &needs_waits,
         N_("Weigh the suspects by their waits even in very large runs"), NULL},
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
            _("The exit status is 1 if B is longer than --fail-above allows or, with --attributes, "
              "if an attribute differs. It is 2 on an error, and otherwise 0."),
            argv, &args, error))
        return RL_EXIT_ERROR;
    if (of_attributes && (fail_above || needs_waits || has_timing_options(&args))) {
        g_set_error_literal(
            error, RL_ERROR, RL_ERROR_SYNTAX,
            _("--by, --fail-above, --filter, --from, --to and --waits are for timing "
              "and do not go with --attributes"));
        return RL_EXIT_ERROR;
    }
    RlDiffOptions options = {.ignore = (const char *const *)ignore};
    if (!parse_tolerance("--delta", delta, &options.tolerance.delta, error) ||
        !parse_tolerance("--relative", relative, &options.tolerance.relative, error))
        return RL_EXIT_ERROR;
    if (of_attributes)
        return rl_diff_attributes_run(args.operands[0], args.operands[1], &options, args.format,
                                      error);
    double max_percent = INFINITY;
    if (fail_above && !parse_percent(fail_above, &max_percent, error))
        return RL_EXIT_ERROR;
    return rl_diff_timing_run(&args, &options, max_percent, needs_waits, error);
}

const RlCommand rl_command_diff = {
    "diff",  "A B", N_("Tell what differs between two runs"),
    2,       2,     RL_CLI_SELECTION | RL_CLI_FORMAT | RL_CLI_BY_LANE,
    run_diff};
