/* What the commands share: options, loading, and output that is checked. */
#pragma once

#include "analysis/rl-stats.h"

typedef enum { RL_EXIT_OK = 0, RL_EXIT_DIFFERENT = 1, RL_EXIT_ERROR = 2 } RlExit;

typedef enum { RL_OUTPUT_TEXT, RL_OUTPUT_TSV, RL_OUTPUT_JSON } RlOutputFormat;

typedef enum {
    RL_CLI_SELECTION = 1 << 0, /* --filter, --from and --to. */
    RL_CLI_FORMAT = 1 << 1,
    RL_CLI_BY_LANE = 1 << 2,
    RL_CLI_COMMAND = 1 << 3, /* The operands are another program's command line. */
} RlCliOptions;

typedef struct {
    GStrv operands;
    guint n_operands;
    RlSelection selection; /* Owns its filter. */
    RlOutputFormat format;
    gboolean by_lane;
} RlCliArgs;

void rl_cli_args_clear(RlCliArgs *args);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlCliArgs, rl_cli_args_clear)

typedef struct {
    const char *name;               /* NULL for the window. */
    const char *operands, *summary; /* Untranslated, like the options' help. */
    guint min_operands, max_operands;
    RlCliOptions options;
    /* Returns RL_EXIT_ERROR with the error set, or with it unset once it has said why itself. */
    RlExit (*run)(GStrv argv, GError **error);
} RlCommand;

extern const RlCommand rl_command_analyze, rl_command_convert, rl_command_dump, rl_command_export,
    rl_command_info, rl_command_record, rl_command_stats;

/* Parses a command's arguments; argv[0] is skipped. Its own options may be NULL. Text options are
 * best taken as G_OPTION_ARG_FILENAME, which passes the bytes whatever the locale. */
gboolean rl_cli_parse(const RlCommand *command, const GOptionEntry *own_options,
                      const char *epilogue, GStrv argv, RlCliArgs *args, GError **error);

/* Returns FALSE. */
gboolean rl_cli_fail_usage(const RlCommand *command, GError **error);

/* Leaves the user's language and numbers for the rest of the command. Readers put words into a run,
 * such as its warnings, so call this before loading one for output that programs read. Parsing
 * “--format tsv” or “json” calls it. */
void rl_cli_drop_locale(void);

/* Gives the position of an option's text among the choices; NULL picks the first. */
gboolean rl_cli_parse_choice(const char *option, const char *text, const char *const *choices,
                             guint *choice, GError **error);

#define RL_CLI_NOTE_OPTION(specs)                                                                  \
    {                                                                                              \
        "note", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (specs),                                        \
            N_("Add a note: 0.3s@5:TEXT, 0.3s:TEXT or 0.3s..0.5s:TEXT; b: before it for the "      \
               "second run"),                                                                      \
            N_("NOTE")                                                                             \
    }

/* An array of RlNote. The specs may be NULL. */
GArray *rl_cli_parse_notes(GStrv specs, GError **error);

/* Loads a run, with progress on a terminal, and prints its warnings. The selection may be NULL. */
RlRun *rl_cli_load(const char *path, const RlSelection *selection, GError **error);

/* The same through rl_run_load_spilling(), with a name for the progress and the warnings. */
RlRun *rl_cli_load_spilling(const char *path, const char *label, const char *output,
                            double memory_mb, GError **error);

void rl_cli_warn(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Writes to standard output and empties the string. main() reports a failure at the end. */
gboolean rl_cli_write(GString *text);
void rl_cli_write_line(const char *text);

/* Says how many rows of a list are left out, if any are. */
void rl_cli_write_rest(size_t n);
