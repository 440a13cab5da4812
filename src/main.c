#include "base/rl-paths.h"
#include "cli/rl-cli.h"
#include "cli/rl-diff.h"
#include "cli/rl-open.h"
#include "cli/rl-signals.h"
#include "cli/rl-streams.h"
#include "config.h"

#if RL_HAVE_GUI
#include "app/rl-application.h"
#endif

#include <glib/gi18n.h>
#include <langinfo.h>
#include <locale.h>

static const RlCommand *const commands[] = {
    &rl_command_info,    &rl_command_dump,   &rl_command_stats,
    &rl_command_convert, &rl_command_diff,   &rl_command_analyze,
    &rl_command_export,  &rl_command_record, NULL};

/* All our text is UTF-8. Batch jobs run in the C locale, where GLib would print it as "?". */
static void set_up_locale(void) {
    (void)setlocale(LC_ALL, "");
    if (g_str_equal(nl_langinfo(CODESET), "ANSI_X3.4-1968"))
        (void)setlocale(LC_CTYPE, "C.UTF-8");
    g_autofree char *folder = rl_paths_dup_locale_folder();
    bindtextdomain(GETTEXT_PACKAGE, folder);
    bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
    textdomain(GETTEXT_PACKAGE);
}

static RlExit run(GStrv argv, GError **error) {
    for (size_t i = 0; commands[i]; i++)
        if (argv[0] && g_strcmp0(argv[1], commands[i]->name) == 0) {
            g_autofree char *name = g_strconcat("rankline ", commands[i]->name, NULL);
            g_set_prgname(name);
            return commands[i]->run(argv + 1, error);
        }
    g_set_prgname("rankline");
#if RL_HAVE_GUI
    return rl_open_run(argv, commands, rl_application_run, error);
#else
    return rl_open_run(argv, commands, NULL, error);
#endif
}

int main(int argc G_GNUC_UNUSED, char **argv) {
    rl_streams_set_up();
    set_up_locale();
    rl_signals_install();
    g_autoptr(GError) error = NULL;
    RlExit status = run(argv, &error);
    if (!rl_streams_finish(error ? NULL : &error))
        status = RL_EXIT_ERROR;
    if (error)
        rl_streams_print_error(error);
    return (int)status;
}
