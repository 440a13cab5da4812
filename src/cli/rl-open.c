#include "cli/rl-open.h"

#include "base/rl-error.h"
#include "base/rl-paths.h"
#include "config.h"
#include "formats/rl-load.h"
#include "view/rl-saved-view.h"

#include <glib/gi18n.h>

static const RlCommand command = {
    NULL,
    N_("[RUN [RUN] | VIEW]"),
    N_("Show one run of a parallel program on a timeline, or compare two"),
    0,
    RL_MAX_RUNS,
    RL_CLI_SELECTION,
    NULL};

static char *dup_command_list(const RlCommand *const *commands) {
    GString *list = g_string_new(_("Commands, each with its own --help:"));
    for (; *commands; commands++)
        g_string_append_printf(list, "\n  rankline %-8s  %s", (*commands)->name,
                               _((*commands)->summary));
    return g_string_free(g_string_append_c(list, '\n'), FALSE);
}

/* A mistake is told on the terminal. A view's missing run is not one: the window asks for it. */
static gboolean check_path(const char *path, gboolean is_alone, GError **error) {
    if (!is_alone || !rl_saved_view_recognize(path))
        return rl_run_probe(path, error);
    g_autoptr(RlSavedView) saved = rl_saved_view_read(path, error);
    return saved != NULL;
}

RlExit rl_open_run(GStrv argv, const RlCommand *const *commands, RlWindowFunc show_window,
                   GError **error) {
    gboolean wants_sample = FALSE, wants_version = FALSE, is_launched = FALSE;
    g_auto(GStrv) note_specs = NULL;
    const GOptionEntry options[] = {
        {"sample", 0, 0, G_OPTION_ARG_NONE, &wants_sample, N_("Open the two sample runs"), NULL},
        {"version", 0, 0, G_OPTION_ARG_NONE, &wants_version, N_("Print the version"), NULL},
        {"from-desktop", 0, 0, G_OPTION_ARG_NONE, &is_launched,
         N_("Say in the window why a file cannot be opened"), NULL},
        RL_CLI_NOTE_OPTION(&note_specs),
        G_OPTION_ENTRY_NULL};
    g_autofree char *list = dup_command_list(commands);
    g_auto(RlCliArgs) args = {0};
    if (!rl_cli_parse(&command, options, list, argv, &args, error)) {
        if (!is_launched || !show_window || args.n_operands <= RL_MAX_RUNS)
            return RL_EXIT_ERROR;
        g_clear_error(error);
        return show_window(NULL, error) ? RL_EXIT_OK : RL_EXIT_ERROR;
    }
    if (wants_version) {
        g_print("rankline %s\n", RL_VERSION);
        return RL_EXIT_OK;
    }
    g_autoptr(GArray) notes = rl_cli_parse_notes(note_specs, error);
    if (!notes)
        return RL_EXIT_ERROR;
    RlRequest request = {{NULL}, args.selection.filter, args.selection.range, notes};
    g_auto(GStrv) samples = wants_sample && args.n_operands == 0 ? rl_paths_dup_samples() : NULL;
    GStrv paths = samples ? samples : args.operands;
    for (size_t i = 0; paths && paths[i]; i++) {
        if (!is_launched && !check_path(paths[i], !paths[1], error))
            return RL_EXIT_ERROR;
        request.paths[i] = paths[i];
    }
    if (!show_window)
        g_set_error_literal(error, RL_ERROR, RL_ERROR_SYNTAX,
                            _("this build has no window; “rankline --help” lists the commands"));
    return show_window && show_window(&request, error) ? RL_EXIT_OK : RL_EXIT_ERROR;
}
