#include "base/rl-error.h"
#include "base/rl-text.h"
#include "cli/rl-cli.h"
#include "render/rl-figure-file.h"
#include "view/rl-request.h"

#include <glib/gi18n.h>

static RlView *load_view(const RlCliArgs *args, GArray *notes, GError **error) {
    const RlSelection lanes = {args->selection.filter, RL_RANGE_ALL};
    g_autoptr(RlRun) a = rl_cli_load(args->operands[0], &lanes, error);
    g_autoptr(RlRun) b =
        a && args->n_operands > 1 ? rl_cli_load(args->operands[1], &lanes, error) : NULL;
    if (!a || (args->n_operands > 1 && !b))
        return NULL;
    g_autoptr(RlView) view = rl_view_new();
    rl_view_set_runs(view, a, b);
    if (!rl_view_state_has_timeline(rl_view_get_state(view))) {
        g_set_error_literal(error, RL_ERROR, RL_ERROR_FORMAT, _("has no timeline to draw"));
        rl_error_prefix_path(error, args->operands[0]);
        return NULL;
    }
    const RlRequest request = {{NULL}, args->selection.filter, args->selection.range, notes};
    return rl_request_apply(&request, view, error) ? g_steal_pointer(&view) : NULL;
}

static RlExit run_export(GStrv argv, GError **error) {
    g_autofree char *output = NULL, *size = NULL, *dpi = NULL, *title = NULL, *theme = NULL;
    g_auto(GStrv) note_specs = NULL;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
         N_("The figure to write: a .png or .svg file"), N_("FILE")},
        {"size", 0, 0, G_OPTION_ARG_FILENAME, &size,
         N_("In pixels (1600x900), or such as 89x60mm or 3.5x2.5in"), N_("WxH")},
        {"dpi", 0, 0, G_OPTION_ARG_FILENAME, &dpi,
         N_("Pixels per inch (300 for a size in mm or in)"), N_("NUMBER")},
        {"title", 0, 0, G_OPTION_ARG_FILENAME, &title, N_("The title; an empty one leaves it out"),
         N_("TEXT")},
        {"theme", 0, 0, G_OPTION_ARG_FILENAME, &theme, N_("The colour of the ground"),
         "light|dark"},
        RL_CLI_NOTE_OPTION(&note_specs),
        G_OPTION_ENTRY_NULL};
    g_auto(RlCliArgs) args = {0};
    if (!rl_cli_parse(&rl_command_export, options, NULL, argv, &args, error))
        return RL_EXIT_ERROR;
    if (!output) {
        g_set_error_literal(error, RL_ERROR, RL_ERROR_SYNTAX,
                            _("name the figure with -o, such as “-o figure.png”"));
        return RL_EXIT_ERROR;
    }
    RlFigure figure;
    RlFigureFormat format;
    guint scheme;
    if (!rl_figure_find_format(output, &format, error) ||
        !rl_cli_parse_choice("--theme", theme, rl_scheme_names, &scheme, error) ||
        !rl_figure_init(&figure, &(RlFigureOptions){size, dpi, title, scheme, RL_PARTS_USUAL},
                        error))
        return RL_EXIT_ERROR;
    g_autoptr(GArray) notes = rl_cli_parse_notes(note_specs, error);
    g_autoptr(RlView) view = notes ? load_view(&args, notes, error) : NULL;
    if (!view)
        return RL_EXIT_ERROR;
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    const gboolean ok = rl_figure_export(&figure, rl_view_get_state(view), output, warnings, error);
    for (guint i = 0; i < warnings->len; i++)
        rl_cli_warn("%s", (const char *)warnings->pdata[i]);
    return ok ? RL_EXIT_OK : RL_EXIT_ERROR;
}

const RlCommand rl_command_export = {
    "export",         "RUN [RUN] -o FILE", N_("Write a figure of one or two runs"), 1, RL_MAX_RUNS,
    RL_CLI_SELECTION, run_export};
