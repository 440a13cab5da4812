/* Runs every `rankline` command of the manual, each page in a scratch folder of its own.
 *
 * - A command must exit with 0, or with N if its line ends in "# exits with N".
 * - One that opens the window must pass the checks of its options and files, and stop only for
 *   want of a display.
 * - One with [optional parts] is run with them and without.
 * - Prose may name a command without operands, as in `rankline diff --attributes`. That is run with
 *   --help at its end.
 * - `record` really records, with MPICH's mpiexec. A build without MPI only checks its options.
 *
 * A page's own commands make a file, or the table below says what its name stands for. */
#include "config.h"
#include "rl-test-files.h"
#include "rl-test-manual.h"
#include "rl-test-program.h"
#include "rl-test-run.h"

#if RL_HAVE_OTF2
#include "rl-test-otf2.h"
#endif

#include <glib/gstdio.h>

typedef enum { COPY, COPY_BUILT, PROGRAM, VIEW, ARCHIVE } Making;

static const struct {
    const char *names; /* A regular expression for a whole word of the command. */
    Making making;
    const char *source;
} stand_ins[] = {
    {"RUN|A|B|(before|good|run|solver)\\.clog2", COPY, "../data/samples/heat-good.clog2"},
    {"(after|slow)\\.clog2", COPY, "../data/samples/heat-slow.clog2"},
    {"before\\.h5|heat-good\\.h5", COPY_BUILT, "../data/samples/heat-good.h5"},
    {"after\\.h5|heat-slow\\.h5", COPY_BUILT, "../data/samples/heat-slow.h5"},
    {"(simulation-)?output\\.h5", COPY, "data/hdf5/runs-a.h5"},
    {"trace\\.h5", COPY, "data/run-v1.h5"},
    {"trace\\.json\\.gz", COPY, "data/chrome/ranks/worker1.json.gz"},
    {"traces/", COPY, "data/chrome/ranks/."},
    {"report\\.h5", COPY, "data/nsight/nsys-ring.h5"},
    {"reports/", COPY, "data/nsight/nsys-ring.h5"},
    {"ranks", COPY, "data/recording-v1/forms/."},
    {"build/heat|\\./solver", PROGRAM, "../heat"},
    {"VIEW|figure\\.rankline", VIEW, NULL},
    {"scorep-(before|after|run/traces\\.otf2)|solver_trace", ARCHIVE, NULL},
#if !RL_HAVE_MPI
    /* What `record` would have made. */
    {"(run|solver)\\.h5", COPY_BUILT, "../data/samples/heat-good.h5"},
#endif
};

static void run_or_fail(const char *program, const char *const *args) {
    g_autoptr(RlTestResult) result = rl_test_spawn(program, NULL, args);
    if (result->status != 0)
        g_error("%s: %s", program, result->err);
}

static void make_archive(const char *name) {
#if RL_HAVE_OTF2
    g_autofree char *folder = g_strndup(name, strcspn(name, "/"));
    rl_test_otf2_write_ring(folder, OTF2_CHUNK_SIZE_MIN, 4, 10);
#else
    /* Formats go by content, so any run can bear the name. */
    run_or_fail("cp", RL_TEST_ARGS(rl_test_get_recorded("chain.clog2"), name));
#endif
}

static void make_stand_in(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(stand_ins); i++) {
        g_autofree char *pattern = g_strdup_printf("^(%s)$", stand_ins[i].names);
        if (!g_regex_match_simple(pattern, name, 0, 0) || g_file_test(name, G_FILE_TEST_EXISTS))
            continue;
        g_autofree char *folder = g_path_get_dirname(name);
        g_assert_no_errno(g_mkdir_with_parents(folder, 0777));
        if (stand_ins[i].making == ARCHIVE) {
            make_archive(name);
        } else if (stand_ins[i].making == PROGRAM) {
            /* A copy would not find its libraries. */
            const char *program = g_test_get_filename(G_TEST_BUILT, stand_ins[i].source, NULL);
            run_or_fail("ln", RL_TEST_ARGS("-sf", program, name));
        } else if (stand_ins[i].making == VIEW) {
            run_or_fail(g_getenv("RANKLINE"),
                        RL_TEST_ARGS("export", rl_test_get_recorded("heat-good.clog2"),
                                     rl_test_get_recorded("heat-slow.clog2"), "--save-view", name));
        } else {
            const char *source =
                g_test_get_filename(stand_ins[i].making == COPY ? G_TEST_DIST : G_TEST_BUILT,
                                    stand_ins[i].source, NULL);
            run_or_fail("cp", RL_TEST_ARGS("-r", "--no-preserve=mode", source, name));
        }
    }
}

static char *dup_replaced(const char *text, const char *pattern, const char *replacement) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    return g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
}

static gboolean is_subcommand(const char *word) {
    g_autoptr(RlTestResult) help = RL_TEST_RANKLINE("--help");
    g_autofree char *row = g_strdup_printf("\n  rankline %s ", word);
    return strstr(help->out, row) != NULL;
}

static gboolean lacks_only_a_window(const RlTestResult *result) {
    return result->status == 2 &&
           strstr(result->err, RL_HAVE_GUI ? "there is no display" : "this build has no window");
}

static gboolean lacks_only_the_recorder(const RlTestResult *result) {
    return !RL_HAVE_MPI && result->status == 2 && strstr(result->err, "the recorder is missing");
}

/* Adds a line to the report: "ok" or "FAILED", and the command. */
static void run_command(const char *command, int status, GString *report) {
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(command, NULL, &words, NULL))
        g_error("Not a command: %s", command);
    for (GStrv word = words + 1; *word; word++) {
        make_stand_in(*word);
        if (RL_HAVE_MPI && g_str_equal(*word, "mpiexec")) {
            g_free(*word);
            *word = g_strdup(g_getenv("MPIEXEC"));
        }
    }
    g_autoptr(RlTestResult) result =
        rl_test_spawn(g_getenv("RANKLINE"), NULL, (const char *const *)words + 1);
    if ((lacks_only_a_window(result) || lacks_only_the_recorder(result) ? 0 : result->status) ==
        status)
        g_string_append_printf(report, "ok %s\n", command);
    else
        g_string_append_printf(report, "FAILED %s: exits with %d, not %d. %s\n", command,
                               result->status, status, result->err);
}

static void run_line(const char *line, gboolean is_prose, GString *report) {
    g_auto(GStrv) stated = rl_test_manual_find(line, "# exits with (\\d)$");
    const int status = stated[0] ? g_ascii_digit_value(stated[0][0]) : 0;
    /* A command runs from the program's name to a comment or an operator of the shell. */
    g_auto(GStrv) commands = rl_test_manual_find(
        line, "(?:^|[\\s/(;|&])(rankline(?![^\\s;|&)])(?:'[^']*'|\"[^\"]*\"|[^#;|&<>)])*)");
    for (GStrv command = commands; *command; command++) {
        g_auto(GStrv) named =
            rl_test_manual_find(g_strchomp(*command), "^rankline (\\w+)(?: --[\\w-]+)*$");
        const gboolean is_mention = is_prose && named[0] && is_subcommand(named[0]);
        g_autofree char *whole = g_strconcat(*command, is_mention ? " --help" : "", NULL);
        g_autofree char *longest = dup_replaced(whole, "\\[|\\]…?", "");
        g_autofree char *shortest = dup_replaced(whole, " ?(\\[(?:[^][]|(?1))*\\])…?", "");
        run_command(longest, status, report);
        if (!g_str_equal(shortest, longest))
            run_command(shortest, status, report);
    }
}

static char *dup_report(const char *page) {
    g_autofree char *prose = NULL, *blocks = NULL, *before = g_get_current_dir();
    rl_test_manual_split(page, &prose, &blocks);
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    g_assert_no_errno(g_chdir(folder->path));
    GString *report = g_string_new(NULL);

    g_autofree char *joined = dup_replaced(blocks, " *\\\\\n *", " ");
    g_auto(GStrv) lines = rl_test_manual_find(joined, "^\\h*([^#\\s].*)$");
    for (GStrv line = lines; *line; line++)
        run_line(*line, FALSE, report);
    /* Code in prose stands between backticks, or is indented as a block. */
    g_auto(GStrv) spans =
        rl_test_manual_find(prose, "(?|`([^`]+)`|(?<=\n\n) {4}(.+(?:\n {4}.+)*))");
    for (GStrv span = spans; *span; span++) {
        g_auto(GStrv) parts = g_strsplit(*span, "\n    ", -1);
        for (GStrv part = parts; *part; part++)
            run_line(g_strdelimit(*part, "\n", ' '), TRUE, report);
    }

    g_assert_no_errno(g_chdir(before));
    return g_string_free(report, FALSE);
}

static void test_page(gconstpointer path) {
    g_autofree char *page = rl_test_dup_contents(path, NULL), *report = dup_report(page);
    g_test_message("%s", report);
    if (strstr(report, "FAILED"))
        g_test_fail();
}

static void test_finds_every_command(void) {
    g_autofree char *report = dup_report(
        "Try `rankline\ninfo A`, `rankline [RUN [RUN]]` or `rankline diff --attributes`,\n"
        "not `a.rankline` or `rankline-view`.\n\n"
        "    rankline dump A\n    rankline dump B\n\n"
        "```sh\n"
        "# rankline in a comment\n"
        "LANG=C build/rankline stats A \\\n  --filter '0; 1' | head\n"
        "cd x && rankline info A; rankline info B > out\n"
        "\trankline diff before.h5 after.h5 --attributes # exits with 1\n"
        "```\n");
    g_assert_cmpstr(report, ==,
                    "ok rankline stats A --filter '0; 1'\n"
                    "ok rankline info A\nok rankline info B\n"
                    "ok rankline diff before.h5 after.h5 --attributes\n"
                    "ok rankline info A\nok rankline RUN RUN\nok rankline\n"
                    "ok rankline diff --attributes --help\n"
                    "ok rankline dump A\nok rankline dump B\n");
}

static void test_finds_mistakes(void) {
    static const char *const pages[] = {
        "`rankline stats RUN --bye lane`",
        "`rankline stats RUN [--bye lane]`",
        "`rankline stats [RUN]`",
        "`rankline diff --atributes`",
        "`rankline dif`",
        "`rankline --sampel`",
        "`rankline record --ouput run.h5 -- mpiexec -n 1 ./solver`",
        "`rankline RUN --filter 7:3`",
        "`rankline unheard-of.clog2`",
        "```sh\nrankline diff\n```",
        "```sh\nrankline diff before.h5 after.h5 --attributes\n```",
        "```sh\nrankline info RUN # exits with 1\n```",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pages); i++) {
        g_autofree char *report = dup_report(pages[i]);
        rl_test_assert_contains(report, "FAILED");
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/manual-commands/finds-every-command", test_finds_every_command);
    g_test_add_func("/manual-commands/finds-mistakes", test_finds_mistakes);
    rl_test_manual_add("/manual-commands", test_page);
    return g_test_run();
}
