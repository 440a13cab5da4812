#include "cli/rl-cli.h"

#include "base/rl-error.h"
#include "base/rl-text.h"
#include "cli/rl-progress.h"
#include "formats/rl-load.h"
#include "view/rl-saved-view.h"

#include <glib/gi18n.h>
#include <locale.h>
#include <malloc.h>
#include <stdio.h>

void rl_cli_args_clear(RlCliArgs *args) {
    g_strfreev(args->operands);
    g_clear_pointer(&args->selection.filter, rl_filter_unref);
}

gboolean rl_cli_parse_choice(const char *option, const char *text, const char *const *choices,
                             guint *choice, GError **error) {
    for (*choice = 0; choices[*choice]; ++*choice)
        if (!text || g_ascii_strcasecmp(text, choices[*choice]) == 0)
            return TRUE;
    g_autofree char *shown = rl_text_dup_display(text);
    g_autofree char *list = g_strjoinv(", ", (GStrv)choices);
    g_set_error(error, RL_ERROR, RL_ERROR_SYNTAX, _("%s: “%s” is not one of: %s"), option, shown,
                list);
    return FALSE;
}

static gboolean parse_time(const char *option, const char *text, int64_t *time_ns, GError **error) {
    if (!text || rl_time_parse(text, time_ns, error))
        return TRUE;
    g_prefix_error(error, "%s: ", option);
    return FALSE;
}

static gboolean parse_selection(const char *filter, const char *from, const char *to,
                                RlCliArgs *args, GError **error) {
    RlRange *range = &args->selection.range;
    *range = RL_RANGE_ALL;
    if (!parse_time("--from", from, &range->from_ns, error) ||
        !parse_time("--to", to, &range->to_ns, error))
        return FALSE;
    if (range->from_ns > range->to_ns) {
        g_set_error_literal(error, RL_ERROR, RL_ERROR_SYNTAX, _("--from is later than --to"));
        return FALSE;
    }
    if (!filter)
        return TRUE;
    RlFilterPlace place;
    args->selection.filter = rl_filter_parse(filter, &place, error);
    if (!args->selection.filter) {
        g_autofree char *before = g_utf8_make_valid(filter, (gssize)place.start);
        g_prefix_error(error, _("--filter, at character %ld: "), g_utf8_strlen(before, -1) + 1);
    }
    return args->selection.filter != NULL;
}

gboolean rl_cli_fail_usage(const RlCommand *command, GError **error) {
    g_set_error(error, RL_ERROR, RL_ERROR_SYNTAX, _("usage: %s %s; see “%s --help”"),
                g_get_prgname(), _(command->operands), g_get_prgname());
    return FALSE;
}

static gboolean fail_option(GStrv argv, const GError *cause, GError **error) {
    for (; *argv; argv++)
        if (**argv == '-' && g_str_has_suffix(cause->message, *argv) &&
            g_file_test(*argv, G_FILE_TEST_EXISTS)) {
            g_set_error_literal(error, RL_ERROR, RL_ERROR_SYNTAX,
                                _("reads as an option; to name the file, put ./ before it"));
            rl_error_prefix_path(error, *argv);
            return FALSE;
        }
    g_propagate_error(error, g_error_copy(cause));
    return FALSE;
}

gboolean rl_cli_parse(const RlCommand *command, const GOptionEntry *own_options,
                      const char *epilogue, GStrv argv, RlCliArgs *args, GError **error) {
    g_autofree char *filter = NULL, *from = NULL, *to = NULL, *format = NULL, *by = NULL;
    const GOptionEntry selection_options[] = {
        {"filter", 0, 0, G_OPTION_ARG_FILENAME, &filter,
         N_("Only these ranks and threads, such as “0:7 !3”"), N_("EXPRESSION")},
        {"from", 0, 0, G_OPTION_ARG_FILENAME, &from, N_("Start at this time, such as 1.5s or 20ms"),
         N_("TIME")},
        {"to", 0, 0, G_OPTION_ARG_FILENAME, &to, N_("End at this time"), N_("TIME")},
        G_OPTION_ENTRY_NULL};
    const GOptionEntry format_options[] = {{"format", 0, 0, G_OPTION_ARG_FILENAME, &format,
                                            N_("Write for people (the default) or for programs"),
                                            "text|tsv|json"},
                                           G_OPTION_ENTRY_NULL};
    const GOptionEntry by_options[] = {{"by", 0, 0, G_OPTION_ARG_FILENAME, &by,
                                        N_("Sum over all lanes (the default), or list each lane"),
                                        "name|lane"},
                                       G_OPTION_ENTRY_NULL};
    const GOptionEntry operands[] = {{G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY,
                                      &args->operands, NULL, command->operands},
                                     G_OPTION_ENTRY_NULL};
    const GOptionEntry *const groups[] = {
        own_options, command->options & RL_CLI_SELECTION ? selection_options : NULL,
        command->options & RL_CLI_FORMAT ? format_options : NULL,
        command->options & RL_CLI_BY_LANE ? by_options : NULL, operands};

    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_strict_posix(context, (command->options & RL_CLI_COMMAND) != 0);
    g_option_context_set_summary(context, _(command->summary));
    g_option_context_set_description(context, epilogue);
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
        if (groups[i])
            g_option_context_add_main_entries(context, groups[i], textdomain(NULL));
    g_auto(GStrv) rest = g_strdupv(argv);
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse_strv(context, &rest, &cause))
        return fail_option(argv, cause, error);
    args->n_operands = args->operands ? g_strv_length(args->operands) : 0;
    if (args->n_operands < command->min_operands || args->n_operands > command->max_operands)
        return rl_cli_fail_usage(command, error);
    if (!(command->options & RL_CLI_COMMAND) && args->operands &&
        g_strv_contains((const char *const *)args->operands, "")) {
        g_set_error_literal(error, RL_ERROR, RL_ERROR_SYNTAX, _("a file name is empty"));
        return FALSE;
    }
    guint format_choice, by_choice;
    if (!rl_cli_parse_choice("--format", format, (const char *const[]){"text", "tsv", "json", NULL},
                             &format_choice, error) ||
        !rl_cli_parse_choice("--by", by, (const char *const[]){"name", "lane", NULL}, &by_choice,
                             error))
        return FALSE;
    args->format = format_choice;
    args->by_lane = by_choice == 1;
    if (!parse_selection(filter, from, to, args, error))
        return FALSE;
    if (args->format != RL_OUTPUT_TEXT)
        rl_cli_drop_locale();
    return TRUE;
}

void rl_cli_drop_locale(void) {
    (void)setlocale(LC_MESSAGES, "C");
    (void)setlocale(LC_NUMERIC, "C");
}

GArray *rl_cli_parse_notes(GStrv specs, GError **error) {
    g_autoptr(GArray) notes = rl_notes_new();
    for (; specs && *specs; specs++)
        if (!rl_notes_parse(notes, *specs, error))
            return NULL;
    return rl_saved_view_check_notes(notes, error) ? g_steal_pointer(&notes) : NULL;
}

static RlRun *end_load(RlRun *run, const char *name, RlProgress *progress) {
    rl_progress_stop(progress);
    for (guint i = 0; run && i < run->warnings->len; i++)
        rl_cli_warn("%s: %s", name, (const char *)run->warnings->pdata[i]);
    return run;
}

RlRun *rl_cli_load_spilling(const char *path, const char *label, const char *output,
                            double memory_mb, GError **error) {
    if (!(memory_mb > 0)) {
        g_set_error_literal(error, RL_ERROR, RL_ERROR_SYNTAX, _("--memory must be above 0"));
        return NULL;
    }
    /* Each thread's arena takes 64 MB of address space, and eight would use up a `ulimit -v`. */
    mallopt(M_ARENA_MAX, 2);
    g_autofree char *name = rl_text_dup_display(label);
    RlProgress *progress = rl_progress_start(label);
    return end_load(rl_run_load_spilling(path, output, (size_t)(MIN(memory_mb, 1e12) * 1e6),
                                         rl_progress_get_job(progress), error),
                    name, progress);
}

RlRun *rl_cli_load(const char *path, const RlSelection *selection, GError **error) {
    g_autofree char *name = rl_text_dup_display(path);
    RlProgress *progress = rl_progress_start(path);
    RlRun *run = end_load(rl_run_load(path, rl_progress_get_job(progress), error), name, progress);
    if (!run)
        return NULL;
    if (selection && selection->filter && rl_filter_count_lanes(selection->filter, run) == 0)
        rl_cli_warn(_("%s: the filter matches no lane"), name);
    if (selection && (selection->range.from_ns > run->span.to_ns ||
                      selection->range.to_ns < run->span.from_ns)) {
        g_autofree char *from =
            rl_time_dup_moment(run->span.from_ns, rl_run_get_duration(run) / 1000);
        g_autofree char *to = rl_time_dup_moment(run->span.to_ns, rl_run_get_duration(run) / 1000);
        rl_cli_warn(_("%s: the range lies outside the run, which goes from %s to %s"), name, from,
                    to);
    }
    return run;
}

void rl_cli_warn(const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    g_printerr(_("rankline: warning: %s\n"), text);
}

gboolean rl_cli_write(GString *text) {
    const gboolean ok = fwrite(text->str, 1, text->len, stdout) == text->len;
    g_string_truncate(text, 0);
    return ok;
}

void rl_cli_write_line(const char *text) {
    g_autoptr(GString) line = g_string_new(text);
    rl_cli_write(g_string_append_c(line, '\n'));
}

void rl_cli_write_rest(size_t n) {
    g_autofree char *count = rl_text_dup_count(n);
    g_autofree char *text = g_strdup_printf(ngettext("and %s more", "and %s more", n), count);
    if (n > 0)
        rl_cli_write_line(text);
}
