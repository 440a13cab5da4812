/* The commands as a script sees them. */
#include "rl-test-clog.h"
#include "rl-test-program.h"
#include "rl-test-run.h"

#include <cairo.h>
#include <glib/gstdio.h>
#include <yajl/yajl_tree.h>

#define MS(n) ((n)*INT64_C(1000000))
#define DUMP_HEADER "kind\tname\trank\tthread\tstart\tend\tpeer_rank\tpeer_thread\ttag\tbytes"
#define WORK_0 "state\twork\t0\t0\t0.000000000\t1.000000000\t\t\t\t"
#define WAIT_0 "state\tMPI_Wait\t0\t0\t0.250000000\t0.500000000\t\t\t\t"
#define WORK_1 "state\twork\t1\t2\t0.500000000\t1.500000000\t\t\t\t"
#define ARROW "arrow\tmessage\t0\t0\t0.125000000\t0.750000000\t1\t2\t7\t4096"
#define EVENT "event\ta\\tb\\\\\\xe9\t1\t0\t-0.500000000\t-0.500000000\t\t\t\t"
#define OPEN "open-state\twork\t1\t0\t1.250000000\t\t\t\t\t"

typedef struct {
    RlTestFolder *folder;
    const char *trace;
} Fixture;

static void set_up(Fixture *f, gconstpointer data G_GNUC_UNUSED) {
    g_autoptr(RlTestClog) log = rl_test_clog_new((RlTestClogOptions){.block_size = 2048});
    rl_test_clog_define_state(log, 600, 601, "work", "red", "");
    rl_test_clog_define_state(log, 602, 603, "MPI_Wait", "red", "");
    rl_test_clog_define_event(log, 5000, "a\tb\\\xe9", "");
    rl_test_clog_event(log, 0, 600);
    rl_test_clog_message(log, MS(125), RL_TEST_SEND, 0, 1, 7, 4096);
    rl_test_clog_event(log, MS(250), 602);
    rl_test_clog_event(log, MS(500), 603);
    rl_test_clog_event(log, MS(1000), 601);
    log->rank = 1;
    rl_test_clog_event(log, MS(-500), 5000);
    rl_test_clog_event(log, MS(1250), 600);
    log->thread = 2;
    rl_test_clog_event(log, MS(500), 600);
    rl_test_clog_message(log, MS(750), RL_TEST_RECV, 0, 0, 7, 4096);
    rl_test_clog_event(log, MS(1500), 601);
    rl_test_clog_end(log);
    f->folder = rl_test_folder_new();
    /* A trace is known by its content, and this name lets an export aim at it. */
    f->trace = rl_test_clog_save(log, f->folder, "trace.svg");
}

static void tear_down(Fixture *f, gconstpointer data G_GNUC_UNUSED) {
    rl_test_folder_free(f->folder);
}

/* The word RUN stands for the trace, and a word after @ for that name in the folder. */
static RlTestResult *run_with(Fixture *f, const char *const *settings, const char *line) {
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    g_autofree const char **args = g_new0(const char *, g_strv_length(words) + 1);
    for (size_t i = 0; words[i]; i++)
        args[i] = g_str_equal(words[i], "RUN") ? f->trace
                  : *words[i] == '@'           ? rl_test_folder_get(f->folder, words[i] + 1)
                                               : words[i];
    return rl_test_spawn(g_getenv("RANKLINE"), settings, args);
}

static char *dup_output(Fixture *f, const char *const *settings, const char *line) {
    g_autoptr(RlTestResult) result = run_with(f, settings, line);
    g_assert_cmpstr(result->err, ==, "");
    g_assert_cmpint(result->status, ==, 0);
    return g_steal_pointer(&result->out);
}

static void assert_refused(Fixture *f, const char *line, const char *subject, const char *cause) {
    g_autoptr(RlTestResult) result = run_with(f, NULL, line);
    g_assert_cmpint(result->status, ==, 2);
    g_assert_cmpstr(result->out, ==, "");
    g_assert_cmpstr(strchr(result->err, '\n'), ==, "\n");
    rl_test_assert_contains(result->err, subject);
    rl_test_assert_contains(result->err, cause);
}

static const struct Table {
    const char *path, *line, *header;
    const char *rows[7];
} tables[] = {
    {"/dump/all", "dump RUN", DUMP_HEADER, {WORK_0, WAIT_0, WORK_1, ARROW, EVENT, OPEN}},
    {"/dump/filter-drops-half-hidden-arrows", "dump RUN --filter 0", DUMP_HEADER, {WORK_0, WAIT_0}},
    {"/dump/threads", "dump RUN --filter 0;,2", DUMP_HEADER, {WORK_0, WAIT_0, WORK_1, ARROW}},
    {"/dump/range-is-unclipped",
     "dump RUN --from 600ms --to 0,7",
     DUMP_HEADER,
     {WORK_0, WORK_1, ARROW}},
    {"/dump/range-includes-its-ends",
     "dump RUN --from 1 --to 1.25",
     DUMP_HEADER,
     {WORK_0, WORK_1, OPEN}},
    {"/dump/before-zero", "dump RUN --to -1ms", DUMP_HEADER, {EVENT}},
    {"/stats/all",
     "stats RUN --format tsv",
     "name\tcount\tinclusive\texclusive",
     {"work\t2\t2.000000000\t1.750000000", "MPI_Wait\t1\t0.250000000\t0.250000000"}},
    {"/stats/clipped",
     "stats RUN --format tsv --filter 0 --from 0.4 --to 0.7",
     "name\tcount\tinclusive\texclusive",
     {"work\t1\t0.300000000\t0.200000000", "MPI_Wait\t1\t0.100000000\t0.100000000"}},
    {"/stats/by-lane",
     "stats RUN --format tsv --by lane --from 0.75",
     "rank\tthread\tname\tcount\tinclusive\texclusive",
     {"0\t0\twork\t1\t0.250000000\t0.250000000", "1\t2\twork\t1\t0.750000000\t0.750000000"}},
};

static void test_table(Fixture *f, gconstpointer data) {
    const struct Table *table = data;
    g_autofree char *out = dup_output(f, NULL, table->line);
    g_auto(GStrv) lines = g_strsplit(out, "\n", -1);
    g_assert_cmpstr(lines[0], ==, table->header);
    guint n_rows = 0;
    for (; table->rows[n_rows]; n_rows++) {
        g_autofree char *row = g_strdup_printf("\n%s\n", table->rows[n_rows]);
        rl_test_assert_contains(out, row);
    }
    g_assert_cmpuint(g_strv_length(lines), ==, n_rows + 2);
}

static yajl_val get_member(yajl_val object, const char *key, yajl_type type) {
    yajl_val member = yajl_tree_get(object, (const char *[]){key, NULL}, type);
    if (!member)
        g_error("no key \"%s\" of the right type", key);
    return member;
}

static void assert_number(yajl_val object, const char *key, double expected) {
    g_assert_cmpfloat(get_member(object, key, yajl_t_number)->u.number.d, ==, expected);
}

static void test_info(Fixture *f, gconstpointer data G_GNUC_UNUSED) {
    g_autofree char *out = dup_output(f, NULL, "info RUN --format json");
    yajl_val info = yajl_tree_parse(out, NULL, 0);
    g_assert_cmpstr(get_member(info, "format", yajl_t_string)->u.string, ==, "clog2");
    static const char *const keys[] = {"ranks",  "lanes",  "start",  "end",
                                       "states", "events", "arrows", "unmatched"};
    static const double values[] = {2, 3, -0.5, 1.5, 3, 1, 1, 1};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        assert_number(info, keys[i], values[i]);
    g_assert_cmpuint(get_member(info, "warnings", yajl_t_array)->u.array.len, ==, 0);
    yajl_tree_free(info);
}

static void test_stats_json(Fixture *f, gconstpointer data G_GNUC_UNUSED) {
    g_autofree char *out = dup_output(f, NULL, "stats RUN --format json --by lane --filter 0");
    yajl_val rows = yajl_tree_parse(out, NULL, 0);
    g_assert_true(YAJL_IS_ARRAY(rows) && rows->u.array.len == 2);
    yajl_val row = rows->u.array.values[0];
    g_assert_cmpstr(get_member(row, "name", yajl_t_string)->u.string, ==, "work");
    static const char *const keys[] = {"rank", "thread", "count", "inclusive", "exclusive"};
    static const double values[] = {0, 0, 1, 1, 0.75};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        assert_number(row, keys[i], values[i]);
    yajl_tree_free(rows);
}

static void test_warnings(Fixture *f, gconstpointer data G_GNUC_UNUSED) {
    g_autoptr(RlTestResult) cut =
        RL_TEST_RANKLINE("info", rl_test_get_recorded("truncated.clog2"), "--format", "json");
    g_assert_cmpint(cut->status, ==, 0);
    yajl_val info = yajl_tree_parse(cut->out, NULL, 0);
    yajl_val warnings = get_member(info, "warnings", yajl_t_array);
    g_assert_cmpuint(warnings->u.array.len, >, 0);
    rl_test_assert_contains(cut->err, warnings->u.array.values[0]->u.string);
    yajl_tree_free(info);

    g_autoptr(RlTestResult) none = run_with(f, NULL, "dump RUN --filter 99");
    g_assert_cmpint(none->status, ==, 0);
    g_assert_cmpstr(none->out, ==, DUMP_HEADER "\n");
    rl_test_assert_contains(none->err, "no lane");
}

static const struct Misuse {
    const char *path, *line, *subject;
} misuses[] = {
    {"/misuse/no-run", "info", ""},
    {"/misuse/two-runs", "stats RUN RUN", ""},
    {"/misuse/option", "dump RUN --nonsense", "--nonsense"},
    {"/misuse/format", "stats RUN --format xml", "xml"},
    {"/misuse/grouping", "stats RUN --by colour", "colour"},
    {"/misuse/filter", "dump RUN --filter 0,1,2", "0 1 2"},
    {"/misuse/ambiguous-time", "dump RUN --from 1,500", "1,500"},
    {"/misuse/backward-range", "stats RUN --from 2 --to 1", "--from"},
    {"/misuse/no-output", "export RUN", "-o"},
    {"/misuse/suffix", "export RUN -o @figure.bmp", "figure.bmp"},
    {"/misuse/no-folder", "export RUN -o @nowhere/figure.png", "nowhere/figure.png"},
};

static void test_misuse(Fixture *f, gconstpointer data) {
    const struct Misuse *row = data;
    assert_refused(f, row->line, row->subject, "");
}

static void test_bad_input(Fixture *f, gconstpointer data G_GNUC_UNUSED) {
    static const char future[2048] = "CLOG-03.10", slog2[64] = "\0\nSLOG 2.0.6", zeros[4096];
    rl_test_folder_write(f->folder, "a.clog2", "", 0);
    g_assert_no_errno(g_mkdir(rl_test_folder_get(f->folder, "b.clog2"), 0700));
    rl_test_folder_write(f->folder, "c.clog2", "CLOG-02.44\nts=0.1 icomm=0 rank=0\n", -1);
    rl_test_folder_write(f->folder, "d.clog2", slog2, sizeof slog2);
    rl_test_folder_write(f->folder, "e.clog2", future, sizeof future);
    rl_test_folder_write(f->folder, "f.clog2", zeros, sizeof zeros);
    /* Unlike a file without permissions, a link to itself cannot be read by root either. */
    g_assert_no_errno(symlink("g.clog2", rl_test_folder_get(f->folder, "g.clog2")));
    static const char *const causes[] = {"empty", "no trace",    "text",           "SLOG2",
                                         "03.10", "not a trace", "symbolic links", "No such file"};
    static const char *const commands[] = {"info", "dump", "stats", "export -o @out.png RUN"};
    for (size_t i = 0; i < G_N_ELEMENTS(causes); i++)
        for (size_t j = 0; j < G_N_ELEMENTS(commands); j++) {
            g_autofree char *name = g_strdup_printf("%c.clog2", (int)('a' + i));
            g_autofree char *line = g_strdup_printf("%s @%s", commands[j], name);
            assert_refused(f, line, name, causes[i]);
        }
    assert_refused(f, "info @two\nlines", "lines", "No such file");
    g_assert_false(g_file_test(rl_test_folder_get(f->folder, "out.png"), G_FILE_TEST_EXISTS));
}

static void test_export_png(Fixture *f, gconstpointer data G_GNUC_UNUSED) {
    static const char *const lines[] = {
        "export RUN -o @out.png --size 600x300",
        "export RUN RUN -o @out.png --size 4x2in --dpi 150 --theme dark"};
    for (size_t is_dark = 0; is_dark < 2; is_dark++) {
        g_free(dup_output(f, NULL, lines[is_dark]));
        cairo_surface_t *image =
            cairo_image_surface_create_from_png(rl_test_folder_get(f->folder, "out.png"));
        g_assert_cmpint(cairo_image_surface_get_width(image), ==, 600);
        g_assert_cmpint(cairo_image_surface_get_height(image), ==, 300);
        g_assert_cmpint(cairo_image_surface_get_data(image)[1] < 128, ==, is_dark);
        cairo_surface_destroy(image);
    }
}

static void test_export_svg(Fixture *f, gconstpointer data G_GNUC_UNUSED) {
    g_free(dup_output(
        f, NULL, "export RUN RUN -o @out.svg --title Before --note 0.3s@0:here --note b:1s:there"));
    g_autofree char *svg = rl_test_dup_contents(rl_test_folder_get(f->folder, "out.svg"), NULL);
    for (const char *const *part =
             RL_TEST_ARGS("<svg", ">Before<", ">here<", ">there<", "MPI_Wait");
         *part; part++)
        rl_test_assert_contains(svg, *part);
    for (const char *const *line =
             RL_TEST_ARGS("export RUN -o @out.svg --filter 1", "export RUN -o @out.svg --from 0.6");
         *line; line++) {
        g_free(dup_output(f, NULL, *line));
        g_autofree char *part =
            rl_test_dup_contents(rl_test_folder_get(f->folder, "out.svg"), NULL);
        rl_test_assert_contains(part, ">work");
        g_assert_null(strstr(part, "MPI_Wait"));
    }
}

static void test_input_is_kept(Fixture *f, gconstpointer data G_GNUC_UNUSED) {
    gsize size, size_after;
    g_autofree char *before = rl_test_dup_contents(f->trace, &size);
    rl_test_folder_write(f->folder, "other", before, (gssize)size);
    g_assert_no_errno(symlink(f->trace, rl_test_folder_get(f->folder, "link.svg")));
    assert_refused(f, "export RUN -o RUN", "trace.svg", "input");
    assert_refused(f, "export @other RUN -o @./trace.svg", "trace.svg", "input");
    assert_refused(f, "export RUN -o @link.svg", "link.svg", "input");
    g_autofree char *after = rl_test_dup_contents(f->trace, &size_after);
    g_assert_cmpmem(after, (int)size_after, before, (int)size);
}

static void test_old_figure_is_kept(Fixture *f, gconstpointer data G_GNUC_UNUSED) {
    const char *path = rl_test_folder_write(f->folder, "old.png", "old", -1);
    assert_refused(f, "export @absent -o @old.png", "absent", "");
    assert_refused(f, "export RUN -o @old.png --size 99999x99999", "", "large");
    assert_refused(f, "export RUN -o @old.png --note soon:x", "soon", "");
    assert_refused(f, "export RUN -o @old.png --from 5", "", "");
    /* A limit on the size of files makes the write itself fail, as a full disk would. */
    g_autoptr(RlTestResult) full = rl_test_spawn(
        "sh", NULL,
        RL_TEST_ARGS("-c", "trap '' XFSZ; ulimit -f 1; exec \"$RANKLINE\" export \"$0\" -o \"$1\"",
                     f->trace, path));
    g_assert_cmpint(full->status, ==, 2);
    rl_test_assert_contains(full->err, "old.png");
    g_autofree char *contents = rl_test_dup_contents(path, NULL);
    g_assert_cmpstr(contents, ==, "old");
    g_autoptr(GDir) entries = g_dir_open(f->folder->path, 0, NULL);
    for (const char *name; (name = g_dir_read_name(entries));)
        g_assert_true(g_strv_contains(RL_TEST_ARGS("old.png", "trace.svg"), name));
}

static void add(const char *path, gconstpointer data, void (*func)(Fixture *, gconstpointer)) {
    g_test_add(path, Fixture, data, set_up, func, tear_down);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        add(tables[i].path, &tables[i], test_table);
    add("/stats/json", NULL, test_stats_json);
    for (size_t i = 0; i < G_N_ELEMENTS(misuses); i++)
        add(misuses[i].path, &misuses[i], test_misuse);
    add("/info/json", NULL, test_info);
    add("/input/warnings", NULL, test_warnings);
    add("/input/bad", NULL, test_bad_input);
    add("/export/png", NULL, test_export_png);
    add("/export/svg", NULL, test_export_svg);
    add("/export/input-is-kept", NULL, test_input_is_kept);
    add("/export/old-figure-is-kept", NULL, test_old_figure_is_kept);
    return g_test_run();
}
