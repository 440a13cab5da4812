#include "base/rl-error.h"
#include "base/rl-paths.h"
#include "base/rl-text.h"
#include "cli/rl-cli.h"
#include "cli/rl-launch.h"
#include "cli/rl-store.h"
#include "formats/recording/rl-recording.h"
#include "formats/rl-load.h"
#include "formats/rl-metadata.h"
#include "formats/rl-output.h"
#include "formats/rl-save.h"
#include "formats/rl-source.h"
#include "record/rl-record-layout.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

static char *dup_recorder(GError **error) {
    g_autofree char *path = rl_paths_dup_recorder();
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&path);
    g_set_error_literal(error, RL_ERROR, RL_ERROR_FORMAT,
                        _("the recorder is missing; build Rankline where MPICH is installed"));
    rl_error_prefix_path(error, path);
    return NULL;
}

/* Before the program runs, so that no run is wasted. */
static gboolean check_output(const char *output, GStrv command, GError **error) {
    if (!rl_run_check_save_path(output, error))
        return FALSE;
    for (; *command; command++)
        if (g_file_test(*command, G_FILE_TEST_IS_REGULAR) &&
            !rl_output_check_input(output, *command, error))
            return FALSE;
    g_autoptr(RlOutput) trial = rl_output_begin(output, error);
    return trial != NULL;
}

/* Beside the output, since that is likely on a disk that all hosts share. */
static char *make_folder(const char *output, GError **error) {
    g_autofree char *parent = rl_paths_dup_real_folder(output);
    g_autofree char *name = g_path_get_basename(output);
    g_autofree char *folder = g_strdup_printf("%s/%.200s.ranks-XXXXXX", parent, name);
    if (g_mkdtemp_full(folder, 0777))
        return g_steal_pointer(&folder);
    rl_error_from_errno(error);
    rl_error_prefix_path(error, parent);
    return NULL;
}

static void remove_folder(const char *folder) {
    g_autoptr(GPtrArray) entries = rl_source_list_folder(folder, NULL);
    for (guint i = 0; entries && i < entries->len; i++)
        g_unlink(entries->pdata[i]);
    g_rmdir(folder);
}

static void explain_nothing(const char *folder, const char *output) {
    g_autofree char *marker = g_build_filename(folder, RL_RECORD_OTHER_MPI, NULL);
    g_autofree char *name = rl_text_dup_display(output);
    if (g_file_test(marker, G_FILE_TEST_EXISTS))
        rl_cli_warn(_("%s is not written: only programs that use MPICH can be recorded"), name);
    else
        rl_cli_warn(_("%s is not written: the program made no MPI call that could be recorded; it "
                      "must get through MPI_Init, be linked to MPICH as a shared library, and be "
                      "able to write to the output’s folder"),
                    name);
}

static gboolean merge(const char *part, const char *output, const RlAttributes *attributes,
                      GError **error) {
    g_autoptr(RlRun) plain = rl_cli_load_spilling(part, output, output, RL_USUAL_HELD_MB, error);
    g_autoptr(RlRun) run = plain ? rl_metadata_attach(plain, attributes) : NULL;
    return run && rl_store_run(run, output, error);
}

/* Returns whether the output was written. */
static gboolean store(const char *folder, const char *output, const RlAttributes *attributes,
                      GError **error) {
    g_autoptr(GPtrArray) jobs = rl_recording_list_jobs(folder);
    g_autofree char *shown = rl_text_dup_display(folder);
    if (jobs->len == 0) {
        explain_nothing(folder, output);
        remove_folder(folder);
        return FALSE;
    }
    rl_recording_note_stop(jobs->pdata[jobs->len - 1]);
    rl_cli_drop_locale();
    const gboolean ok = merge(jobs->pdata[0], output, attributes, error);
    if (!ok)
        rl_cli_warn(_("the ranks’ files are kept in %s; “rankline convert” can merge them"), shown);
    else if (jobs->len > 1)
        rl_cli_warn(
            _("the command ran more than one MPI job, and the first is stored; all are kept "
              "in %s, where any file opens as its job"),
            shown);
    else
        remove_folder(folder);
    return ok;
}

static RlExit record(RlLaunch launch, const char *output, GStrv settings, GError **error) {
    g_autoptr(RlAttributes) trial = rl_store_gather(NULL, settings, output, error);
    g_autofree char *folder =
        trial && check_output(output, launch.command, error) ? make_folder(output, error) : NULL;
    if (!folder)
        return RL_EXIT_ERROR;
    launch.folder = folder;
    int status;
    if (!rl_launch_run(&launch, &status, error)) {
        g_rmdir(folder);
        return RL_EXIT_ERROR;
    }
    g_autoptr(RlAttributes) attributes = rl_attributes_new();
    g_autofree char *line = rl_launch_dup_command_line(&launch);
    rl_attributes_add_text(attributes, "/", "command", line);
    rl_attributes_add_int(attributes, "/", "exit_status", status);
    for (; settings && *settings; settings++)
        rl_metadata_add_setting(attributes, *settings, NULL);
    rl_attributes_seal(attributes);
    return store(folder, output, attributes, error) || status != 0 ? (RlExit)status : RL_EXIT_ERROR;
}

static RlExit run_record(GStrv argv, GError **error) {
    g_autofree char *output = NULL;
    g_auto(GStrv) settings = NULL, patterns = NULL;
    gboolean prints_library = FALSE;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_("Write the run to this file"),
         "OUT.h5"},
        RL_STORE_ATTR_OPTION(&settings),
        {"env", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &patterns,
         N_("Also store the variables with this name, such as “SOLVER_*”"), N_("PATTERN")},
        {"library", 0, 0, G_OPTION_ARG_NONE, &prints_library,
         N_("Print the path of the recorder, to preload it by hand"), NULL},
        G_OPTION_ENTRY_NULL};
    g_auto(RlCliArgs) args = {0};
    if (!rl_cli_parse(&rl_command_record, options, NULL, argv, &args, error))
        return RL_EXIT_ERROR;
    if (!prints_library && (!output || args.n_operands == 0)) {
        rl_cli_fail_usage(&rl_command_record, error);
        return RL_EXIT_ERROR;
    }
    g_autofree char *recorder = dup_recorder(error);
    if (!recorder)
        return RL_EXIT_ERROR;
    if (prints_library) {
        g_autoptr(GString) line = g_string_new(recorder);
        rl_cli_write(g_string_append_c(line, '\n'));
        return RL_EXIT_OK;
    }
    g_autoptr(GString) allowed = g_string_new(g_getenv(RL_RECORD_ALLOW_VARIABLE));
    for (GStrv pattern = patterns; pattern && *pattern; pattern++)
        g_string_append_printf(allowed, " %s", *pattern);
    return record((RlLaunch){args.operands, recorder, NULL, allowed->str}, output, settings, error);
}

const RlCommand rl_command_record = {"record",
                                     N_("-o OUT.h5 -- mpiexec -n 4 ./PROGRAM"),
                                     N_("Run an MPICH program and record its trace"),
                                     0,
                                     G_MAXUINT,
                                     RL_CLI_COMMAND,
                                     run_record};
