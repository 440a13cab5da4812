#include "base/rl-column.h"
#include "base/rl-paths.h"
#include "formats/rl-load.h"
#include "rl-test-files.h"
#include "rl-test-program.h"
#include "rl-test-run.h"
#include "view/rl-saved-view.h"

#include <glib/gstdio.h>
#include <locale.h>
#include <unistd.h>

#define HEAD "{\"format\": \"rankline-view\", \"version\": 1, "
#define VIEW(rest) HEAD "\"runs\": [\"a.clog2\", \"b.clog2\"]" rest "}"
#define IN(name) rl_test_folder_get(folder, name)

static const char *get_fixture(void) {
    return g_test_get_filename(G_TEST_DIST, "data", "view-v1.rankline", NULL);
}

static RlSavedView *read_view(const char *path) {
    g_autoptr(GError) error = NULL;
    g_assert_true(rl_saved_view_recognize(path));
    RlSavedView *saved = rl_saved_view_read(path, &error);
    g_assert_no_error(error);
    return saved;
}

static void copy_run(RlTestFolder *folder, const char *name) {
    gsize size;
    g_autofree char *bytes = rl_test_dup_contents(rl_test_get_recorded("heat-good.clog2"), &size);
    g_autofree char *parent = g_path_get_dirname(IN(name));
    g_assert_no_errno(g_mkdir_with_parents(parent, 0700));
    rl_test_folder_write(folder, name, bytes, (gssize)size);
}

static RlTestFolder *new_folder_with_runs(void) {
    RlTestFolder *folder = rl_test_folder_new();
    copy_run(folder, "a.clog2");
    copy_run(folder, "b.clog2");
    return folder;
}

static void assert_same_bytes(const char *a, const char *b) {
    gsize a_size, b_size;
    g_autofree char *x = rl_test_dup_contents(a, &a_size), *y = rl_test_dup_contents(b, &b_size);
    g_assert_cmpmem(x, (int)a_size, y, (int)b_size);
}

static void assert_fixture_notes(const GArray *notes) {
    const RlNote expected[] = {
        {RL_NOTE_CALLOUT,
         0,
         {300000000, 300000000},
         5,
         1,
         (char *)"Slow <here> & \"there\"",
         RL_NOTE_RED,
         TRUE,
         -3.5,
         0.1,
         2},
        {.kind = RL_NOTE_LINE, .run = 1, .range = {-2, -2}, .text = (char *)"遅い"},
        {.kind = RL_NOTE_SPAN,
         .range = {200000000, 250000000},
         .text = (char *)"",
         .color = RL_NOTE_PURPLE}};
    g_autoptr(GArray) all = rl_notes_new();
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        rl_notes_add(all, &expected[i]);
    g_assert_true(rl_notes_equal(notes, all));
}

static void assert_fixture_values(const RlSavedView *saved) {
    g_assert_cmpuint(saved->warnings->len, ==, 0);
    g_assert_true(
        rl_paths_are_same_file(saved->run_paths[0], rl_test_get_recorded("heat-good.clog2")));
    g_assert_true(rl_paths_are_same_file(saved->run_paths[1], rl_test_get_recorded("chain.clog2")));
    g_assert_cmpint(saved->range.from_ns, ==, 100000001);
    g_assert_cmpint(saved->range.to_ns, ==, 400000000);
    g_assert_cmpstr(rl_filter_get_text(saved->filter), ==, "0:6 !4");
    const RlLaneChoices *lanes = &saved->lane_choices;
    g_assert_cmpint(lanes->arrangement, ==, RL_INTERLEAVED);
    g_assert_cmpuint(g_hash_table_size(lanes->expanded), ==, 2);
    g_assert_true(g_hash_table_contains(lanes->expanded, rl_pair_key(1, 0)));
    g_assert_true(g_hash_table_contains(lanes->expanded, rl_pair_key(2, 3)));
    g_assert_cmpuint(g_hash_table_size(lanes->pinned), ==, 1);
    g_assert_true(g_hash_table_contains(lanes->pinned, rl_pair_key(5, 0)));
    g_assert_true(lanes->folds_threads);
    g_assert_cmpstr(lanes->sort_by, ==, "compute");
    g_assert_cmpfloat(saved->lane_zoom, ==, 2.5);
    g_assert_cmpfloat(saved->lane_scroll, ==, 0.25);
    g_assert_cmpint(saved->alignment_kind, ==, RL_ALIGN_ITEM);
    g_assert_cmpstr(saved->alignment_name, ==, "MPI_Barrier");
    g_assert_cmpint(saved->meet_ns[0], ==, 1700000000123456789);
    g_assert_cmpint(saved->meet_ns[1], ==, 1700000000000000001);
    const RlLook *look = &saved->look;
    g_assert_cmpint(look->coloring, ==, RL_COLOR_BY_FAMILY);
    g_assert_cmpuint(look->hidden_families, ==, 1 << RL_FAMILY_SEND | 1 << RL_FAMILY_BOOKKEEPING);
    g_assert_false(rl_look_is_hidden(look, "MPI_Isend"));
    g_assert_true(rl_look_is_hidden(look, "caf\xe9"));
    g_assert_cmphex(GPOINTER_TO_UINT(g_hash_table_lookup(look->colors, "caf\xe9")), ==, 0xff0072b2);
    g_assert_cmpstr(look->search, ==, "wait");
    const RlArrowLimits limits = {-1, 9, 1024, 9007199254740993};
    g_assert_cmpmem(&saved->arrow_limits, sizeof limits, &limits, sizeof limits);
    g_assert_true(saved->hides_arrows);
    assert_fixture_notes(saved->notes);
    g_assert_cmpstr(saved->figure.size, ==, "3.5x2.6in");
    g_assert_cmpstr(saved->figure.dpi, ==, "600");
    g_assert_cmpstr(saved->figure.title, ==, "Before and after");
    g_assert_cmpint(saved->figure.scheme, ==, RL_SCHEME_GREY);
    g_assert_cmpuint(saved->figure.parts, ==, RL_PART_LEGEND | RL_PART_OVERVIEW | RL_PART_CHANGES);
}

static void test_frozen(void) {
    g_autoptr(RlSavedView) saved = read_view(get_fixture());
    assert_fixture_values(saved);
    g_assert_true(g_str_has_suffix(saved->draft_of, "/data/original.rankline"));
}

/* Shows a view, and saves what is shown. */
static void save_again(const char *from, const char *to) {
    g_autoptr(RlSavedView) saved = read_view(from);
    g_autoptr(RlRun) a = rl_run_load(saved->run_paths[0], NULL, NULL),
                     b = rl_run_load(saved->run_paths[1], NULL, NULL);
    RlRun *const runs[] = {a, b};
    g_autoptr(RlAlignment) alignment = NULL;
    g_autoptr(RlView) view = rl_view_new();
    g_assert_true(rl_saved_view_align(saved, runs, &alignment, NULL));
    g_assert_true(rl_saved_view_apply(saved, view, runs, alignment, NULL));
    g_autoptr(RlSavedView) shown = rl_saved_view_new_from_view(view);
    g_assert_true(rl_saved_view_write(shown, to, NULL));
}

static void test_round_trip(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    save_again(get_fixture(), IN("one"));
    g_autoptr(RlSavedView) saved = read_view(IN("one"));
    assert_fixture_values(saved);

    g_autoptr(RlTestResult) made = rl_test_spawn(
        "localedef", NULL, RL_TEST_ARGS("-i", "de_DE", "-f", "ISO-8859-1", IN("de_DE")));
    g_setenv("LOCPATH", folder->path, TRUE);
    g_assert_nonnull(setlocale(LC_NUMERIC, "de_DE"));
    g_assert_cmpstr(localeconv()->decimal_point, ==, ",");
    save_again(IN("one"), IN("two"));
    g_assert_nonnull(setlocale(LC_NUMERIC, "C"));
    g_unsetenv("LOCPATH");
    assert_same_bytes(IN("one"), IN("two"));
}

static void test_alignments(void) {
    g_autoptr(RlTestFolder) folder = new_folder_with_runs();
    save_again(rl_test_folder_write(
                   folder, "v",
                   VIEW(", \"alignment\": {\"kind\": \"hand\", \"a\": \"3ms\", \"b\": 0}"), -1),
               IN("hand"));
    save_again(rl_test_folder_write(
                   folder, "v",
                   VIEW(", \"alignment\": {\"kind\": \"iteration\", \"name\": \"compute\"}"), -1),
               IN("loop"));
    g_autoptr(RlSavedView) hand = read_view(IN("hand")), loop = read_view(IN("loop"));
    g_assert_cmpint(hand->alignment_kind, ==, RL_ALIGN_HAND);
    g_assert_cmpint(hand->meet_ns[0] - hand->meet_ns[1], ==, 3000000);
    g_assert_cmpint(loop->alignment_kind, ==, RL_ALIGN_ITERATION);
    g_assert_cmpstr(loop->alignment_name, ==, "compute");
    g_assert_cmpint(loop->range.to_ns, ==, RL_RANGE_ALL.to_ns);
}

static void test_any_bytes(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    g_autoptr(GRand) rand = g_rand_new_with_seed(5);
    g_autoptr(RlSavedView) saved = rl_saved_view_new();
    copy_run(folder, "r\xe9%41 \"\\\n");
    saved->run_paths[0] = g_strdup(IN("r\xe9%41 \"\\\n"));
    for (int i = 0; i < RL_MAX_NOTES; i++) {
        char text[6] = {0};
        for (size_t k = 0; k + 1 < sizeof text; k++)
            text[k] = (char)g_rand_int_range(rand, 0, i % 2 ? 128 : 256);
        rl_notes_add(saved->notes, &(RlNote){.text = text,
                                             .is_placed = TRUE,
                                             .label_dx = g_rand_double_range(rand, -50, 50)});
    }
    g_assert_true(rl_saved_view_write(saved, IN("v"), NULL));
    g_autoptr(RlSavedView) back = read_view(IN("v"));
    g_assert_true(rl_notes_equal(saved->notes, back->notes));
    g_assert_true(rl_paths_are_same_file(saved->run_paths[0], back->run_paths[0]));
}

static void assert_way(RlTestFolder *folder, const char *view, const char *run, const char *way) {
    g_autoptr(RlSavedView) saved = rl_saved_view_new();
    saved->run_paths[0] = g_strdup(IN(run));
    g_assert_true(rl_saved_view_write(saved, IN(view), NULL));
    g_autofree char *text = rl_test_dup_contents(IN(view), NULL);
    rl_test_assert_contains(text, way);
    g_autoptr(RlSavedView) back = read_view(IN(view));
    g_assert_true(rl_paths_are_same_file(back->run_paths[0], IN(run)));
}

static void test_links(void) {
    g_autoptr(RlTestFolder) folder = new_folder_with_runs();
    copy_run(folder, "deep/down/c.clog2");
    copy_run(folder, "deep/a.clog2");
    g_assert_no_errno(symlink("deep/down", IN("link")));
    assert_way(folder, "deep/v", "a.clog2", "\"../a.clog2\"");
    assert_way(folder, "v", "link/c.clog2", "\"link/c.clog2\"");
    assert_way(folder, "link/v", "a.clog2", "\"../../a.clog2\"");
    assert_way(folder, "v", "link/../a.clog2", "\"deep/a.clog2\"");
    g_assert_no_errno(symlink("deep/down/v", IN("short")));
    assert_way(folder, "short", "b.clog2", "\"../../b.clog2\"");
    g_assert_no_errno(unlink(IN("link")));
    g_assert_no_errno(unlink(IN("short")));
}

static void test_relocate(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    copy_run(folder, "new/good/run");
    const char *path =
        rl_test_folder_write(folder, "v", HEAD "\"runs\": [\"good/run\", \"slow/run\"]}", -1);
    g_autoptr(RlSavedView) half = read_view(path), whole = read_view(path);
    g_assert_cmpint(rl_saved_view_find_missing(half), ==, 0);
    rl_saved_view_relocate(half, 0, IN("new/good/run"));
    g_assert_cmpint(rl_saved_view_find_missing(half), ==, 1);
    copy_run(folder, "new/slow/run");
    rl_saved_view_relocate(whole, 0, IN("new/good/run"));
    g_assert_true(rl_paths_are_same_file(whole->run_paths[1], IN("new/slow/run")));
}

static void test_relocate_to_other_run(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    copy_run(folder, "new/b.clog2");
    g_autoptr(RlSavedView) saved = read_view(rl_test_folder_write(folder, "v", VIEW(""), -1));
    g_assert_true(rl_saved_view_relocate(saved, 0, IN("new/b.clog2")));
    g_assert_cmpstr(saved->run_paths[1], ==, IN("new/b.clog2"));
    g_assert_false(rl_saved_view_relocate(saved, 0, IN("new/b.clog2")));
    g_assert_cmpint(rl_saved_view_find_missing(saved), ==, 0);

    copy_run(folder, "new/good/run");
    copy_run(folder, "new/slow/run");
    g_autoptr(RlSavedView) namesakes = read_view(
        rl_test_folder_write(folder, "w", HEAD "\"runs\": [\"good/run\", \"slow/run\"]}", -1));
    g_assert_true(rl_saved_view_relocate(namesakes, 0, IN("new/slow/run")));
    g_assert_true(rl_paths_are_same_file(namesakes->run_paths[0], IN("new/good/run")));

    g_autoptr(RlSavedView) twice =
        read_view(rl_test_folder_write(folder, "y", HEAD "\"runs\": [\"x\", \"x\"]}", -1));
    g_assert_true(rl_saved_view_relocate(twice, 0, IN("new/b.clog2")));
    g_assert_cmpint(rl_saved_view_find_missing(twice), ==, -1);
}

static void test_spellings(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    g_autofree char *padding = g_strnfill(2 * RL_SOURCE_HEAD_SIZE, ' ');
    g_autofree char *text = g_strconcat(
        "\xef\xbb\xbf\r\n{\"runs\":[\"a\"],\r\n\"figure\": {\"dpi\": 300, \"font\": 1},", padding,
        "\"version\":1,\t\"format\" : \"rankline-view\"}\r\n", NULL);
    g_autoptr(RlSavedView) saved = read_view(rl_test_folder_write(folder, "v.json", text, -1));
    g_assert_cmpstr(saved->figure.dpi, ==, "300");
    g_assert_cmpuint(saved->figure.parts, ==, RL_PARTS_USUAL);
    g_assert_cmpuint(saved->warnings->len, ==, 1);
    rl_test_assert_contains(saved->warnings->pdata[0], "figure.font");
    g_assert_false(rl_saved_view_recognize(rl_test_folder_write(
        folder, "chrome.json", "{\"traceEvents\": [{\"args\": {\"format\": \"rankline-view\"}}]}",
        -1)));
    copy_run(folder, "trace.rankline");
    g_assert_false(rl_saved_view_recognize(IN("trace.rankline")));
}

/* The recorded run always warns of it. */
static const char *skip_clock_skew(const char *err) {
    const char *last = g_strrstr(err, "clock skew");
    return last ? strchr(last, '\n') + 1 : err;
}

static void assert_refused(RlTestResult *made, const char *subject, const char *cause) {
    g_autoptr(RlTestResult) result = made;
    g_assert_cmpint(result->status, ==, 2);
    g_assert_cmpstr(strchr(skip_clock_skew(result->err), '\n'), ==, "\n");
    rl_test_assert_contains(result->err, subject);
    rl_test_assert_contains(result->err, cause);
}

static void assert_done(RlTestResult *made) {
    g_autoptr(RlTestResult) result = made;
    g_assert_cmpstr(skip_clock_skew(result->err), ==, "");
    g_assert_cmpint(result->status, ==, 0);
}

static void assert_broken(const char *name, const char *text, gssize size, const char *cause) {
    g_autoptr(RlTestFolder) folder = new_folder_with_runs();
    const char *old = rl_test_folder_write(folder, "old.svg", "old", -1);
    assert_refused(
        RL_TEST_RANKLINE("export", rl_test_folder_write(folder, name, text, size), "-o", old), name,
        cause);
    g_autofree char *contents = rl_test_dup_contents(old, NULL);
    g_assert_cmpstr(contents, ==, "old");
}

static const struct Broken {
    const char *path, *text, *cause;
} broken[] = {
    {"/broken/empty", "", "empty"},
    {"/broken/cut", HEAD "\n\"runs\": [", "line 2: the file ends"},
    {"/broken/comma", VIEW(",\n\n"), "line 1: not valid JSON"},
    {"/broken/latin-1", VIEW(",\n\"search\": \"\xe9\""), "line 2: the text is not UTF-8"},
    {"/broken/nul", VIEW(", \"search\": \"a\\u0000b\""), "u0000"},
    {"/broken/list", "[]", "must be an object"},
    {"/broken/no-marker", "{\"version\": 1}", "format: is missing"},
    {"/broken/newer", "{\"format\": \"rankline-view\", \"version\": 2}", "newer Rankline"},
    {"/broken/no-run", HEAD "\"runs\": []}", "runs: must name"},
    {"/broken/null-run", HEAD "\"runs\": [null]}", "runs[0]: must be a text"},
    {"/broken/three-runs", HEAD "\"runs\": [\"a\", \"b\", \"c\"]}", "the most is 2"},
    {"/broken/moved-run", HEAD "\"runs\": [\"gone.clog2\"]}", "gone.clog2 is missing"},
    {"/broken/own-run", HEAD "\"runs\": [\"v.rankline\"]}", "not a run"},
    {"/broken/twice", VIEW(", \"filter\": \"1\", \"filter\": \"2\""), "filter: is given twice"},
    {"/broken/filter", VIEW(", \"filter\": \"0,1,2\""), "filter: "},
    {"/broken/type", VIEW(", \"layout\": {\"fold_threads\": 1}"), "layout.fold_threads: must be"},
    {"/broken/zoom", VIEW(", \"layout\": {\"lane_zoom\": 1e999}"), "layout.lane_zoom: must be"},
    {"/broken/word", VIEW(", \"notes\": [{\"kind\": \"%s\"}]"), "notes[0].kind: “%s” is not one"},
    {"/broken/time", VIEW(", \"range\": {\"to\": 1e30}"), "range.to: “1e30” is more than"},
    {"/broken/range", VIEW(", \"range\": {\"from\": 2, \"to\": 2}"), "range: is empty"},
    {"/broken/late-range", VIEW(", \"range\": {\"from\": 900}"), "range is empty"},
    {"/broken/bytes", VIEW(", \"search\": {\"bytes\": \"%0\"}"), "search: each %"},
    {"/broken/size", VIEW(", \"figure\": {\"size\": \"1x1\"}"), "figure: the figure is too small"},
    {"/broken/loop", VIEW(", \"alignment\": {\"kind\": \"iteration\", \"name\": \"no\"}"), "“no”"},
};

static void test_broken(gconstpointer data) {
    const struct Broken *row = data;
    assert_broken("v.rankline", row->text, -1, row->cause);
}

static void test_limits(void) {
    g_autofree char *brackets = g_strnfill(1000000, '['),
                    *spaces = g_strnfill(RL_MAX_VIEW_BYTES, ' ');
    g_autofree char *deep = g_strconcat(HEAD "\"runs\": ", brackets, NULL),
                    *huge = g_strconcat(VIEW(""), spaces, NULL);
    assert_broken("deep.json", deep, -1, "nested too deeply");
    assert_broken("huge.json", huge, -1, "larger than 4 MiB");
    g_autoptr(GString) many = g_string_new(HEAD "\"runs\": [\"a.clog2\"], \"notes\": [");
    for (int i = 0; i < RL_MAX_NOTES; i++)
        g_string_append(many, "{},");
    assert_broken("many.json", g_string_append(many, "{}]}")->str, -1, "notes: has 1001");
}

static void test_export_again(void) {
    g_autoptr(RlTestFolder) folder = new_folder_with_runs();
    assert_done(RL_TEST_RANKLINE(
        "export", IN("a.clog2"), IN("b.clog2"), "-o", IN("1.svg"), "--save-view", IN("v"),
        "--preset", "two-columns", "--theme", "Grayscale", "--parts", "title, overview", "--layout",
        "interleaved", "--align", "iteration", "--from", "0.1", "--to", "0.3", "--filter", "0:3",
        "--title", "T", "--note", "0.2@1:first"));
    assert_done(RL_TEST_RANKLINE("export", IN("v"), "-o", IN("2.svg")));
    assert_same_bytes(IN("1.svg"), IN("2.svg"));

    assert_done(RL_TEST_RANKLINE("export", IN("v"), "--save-view", IN("w"), "--to", "0.25",
                                 "--filter", "1", "--size", "800x600", "--note", "0.15:second"));
    g_autoptr(RlSavedView) saved = read_view(IN("w"));
    g_assert_cmpint(saved->range.from_ns, ==, 100000000);
    g_assert_cmpint(saved->range.to_ns, ==, 250000000);
    g_assert_cmpstr(rl_filter_get_text(saved->filter), ==, "1");
    g_assert_cmpuint(saved->notes->len, ==, 2);
    g_assert_cmpstr(saved->figure.size, ==, "800x600");
    g_assert_null(saved->figure.dpi);
    g_assert_cmpstr(saved->figure.title, ==, "T");
    g_assert_cmpint(saved->figure.scheme, ==, RL_SCHEME_GREY);
    g_assert_cmpuint(saved->figure.parts, ==, RL_PART_TITLE | RL_PART_OVERVIEW);
    g_assert_cmpint(saved->lane_choices.arrangement, ==, RL_INTERLEAVED);
    g_assert_cmpint(saved->alignment_kind, ==, RL_ALIGN_ITERATION);
}

static void test_export_refusals(void) {
    g_autoptr(RlTestFolder) folder = new_folder_with_runs();
    const char *view = rl_test_folder_write(folder, "v.svg", VIEW(""), -1),
               *old = rl_test_folder_write(folder, "old.svg", "old", -1);
    const char *const rows[][3] = {{"-o", view, "input"},
                                   {"--save-view", view, "input"},
                                   {"--save-view", IN("b.clog2"), "input"},
                                   {"--save-view", old, "name of a view"},
                                   {"--save-view", IN("no/v"), "cannot be written"},
                                   {"-o", IN("no/f.svg"), "cannot be written"},
                                   {"-o", IN("f.bmp"), ".pdf"},
                                   {"--preset", "poster", "two-columns"},
                                   {"--parts", "title,logo", "“logo”"},
                                   {"--theme", "sepia", "grey"},
                                   {"--layout", "side", "stacked"},
                                   {"--align", "end", "iteration"},
                                   {"--align", "iteration:nothing", "“nothing”"},
                                   {"--size", "0x0", "small"},
                                   {"--from", "900", "empty"}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        assert_refused(RL_TEST_RANKLINE("export", view, "-o", old, rows[i][0], rows[i][1]), "",
                       rows[i][2]);
    assert_same_bytes(view, rl_test_folder_write(folder, "copy", VIEW(""), -1));
    assert_same_bytes(old, rl_test_folder_write(folder, "same", "old", -1));
    assert_same_bytes(IN("a.clog2"), IN("b.clog2"));
    assert_refused(RL_TEST_RANKLINE("stats", view), "v.svg", "is a saved view");
    assert_refused(RL_TEST_RANKLINE("export", view, IN("a.clog2"), "-o", old), "v.svg",
                   "is a saved view");
    assert_refused(RL_TEST_RANKLINE(rl_test_folder_write(folder, "cut", HEAD, -1)), "cut",
                   "line 1");
}

static void test_export_spares_other_files(void) {
    g_autoptr(RlTestFolder) folder = new_folder_with_runs();
    copy_run(folder, "run.rankline");
    copy_run(folder, "run.png");
    const char *run = IN("a.clog2"), *paper = rl_test_folder_write(folder, "paper", "text", -1);
    const char *const others[] = {IN("b.clog2"), IN("run.rankline"), paper};
    g_autoptr(RlSavedView) saved = read_view(rl_test_folder_write(folder, "v.svg", VIEW(""), -1));
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        assert_refused(RL_TEST_RANKLINE("export", "--save-view", others[i], run, "-o", IN("f.svg")),
                       others[i], "is not a saved view");
        g_assert_false(rl_saved_view_write(saved, others[i], NULL));
    }
    g_assert_false(g_file_test(IN("f.svg"), G_FILE_TEST_EXISTS));
    assert_refused(RL_TEST_RANKLINE("export", run, "-o", IN("run.png")), "run.png", "be lost");
    assert_refused(RL_TEST_RANKLINE("export", run, "-o", IN("v.svg")), "v.svg", "be lost");
    assert_same_bytes(run, IN("b.clog2"));
    assert_same_bytes(run, IN("run.png"));
    const char *empty = rl_test_folder_write(folder, "empty", "", -1);
    for (int round = 0; round < 2; round++)
        assert_done(RL_TEST_RANKLINE("export", run, "--save-view", empty));
}

static void assert_size(const char *path, const char *size) {
    g_autoptr(RlSavedView) saved = read_view(path);
    g_assert_cmpstr(saved->figure.size, ==, size);
}

static void test_export_preset_follows_parts(void) {
    g_autoptr(RlTestFolder) folder = new_folder_with_runs();
    assert_done(RL_TEST_RANKLINE("export", IN("a.clog2"), IN("b.clog2"), "--save-view", IN("v"),
                                 "--preset", "column", "--parts", "headline,changes"));
    assert_size(IN("v"), "3.5x3.9in");
    assert_done(RL_TEST_RANKLINE("export", IN("v"), "--save-view", IN("w"), "--parts", "title"));
    assert_size(IN("w"), "3.5x2.6in");
    assert_done(RL_TEST_RANKLINE("export", IN("w"), "--save-view", IN("x"), "--parts", "all",
                                 "--size", "3.5x2.6in"));
    assert_size(IN("x"), "3.5x2.6in");
}

static void test_comments(void) {
    assert_broken("a.json", "// Figure 3\n" VIEW(""), -1, "line 1: not valid JSON");
    assert_broken("b.json", "\n# Figure\n# 3\n" VIEW(""), -1, "line 2: not valid JSON");
    assert_broken("c.json", "/* Figure\n3 */ " VIEW(""), -1, "line 1: not valid JSON");
    assert_broken("script", "#!/bin/sh\necho '" VIEW("") "'", -1, "is a text file");
}

static void test_export_odd_notes(void) {
    g_autoptr(RlTestFolder) folder = new_folder_with_runs();
    const char *view = rl_test_folder_write(
        folder, "v",
        VIEW(", \"filter\": \"0:3\", \"figure\": {\"title\": {\"bytes\": \"<t>&%25s%01%FF\"}}, "
             "\"notes\": ["
             "{\"kind\": \"line\", \"time\": 0.2, \"text\": \"<b>&%s\\u0001\"}, {\"kind\": "
             "\"line\", \"time\": 900, \"text\": \"late\"},"
             "{\"kind\": \"callout\", \"time\": 0.2, \"rank\": 5, \"text\": \"hidden\"}]"),
        -1);
    g_autoptr(RlTestResult) result = RL_TEST_RANKLINE("export", view, "-o", IN("f.svg"));
    g_assert_cmpint(result->status, ==, 0);
    rl_test_assert_contains(result->err, "outside the range");
    rl_test_assert_contains(result->err, "hides its lane");
    g_autofree char *svg = rl_test_dup_contents(IN("f.svg"), NULL);
    rl_test_assert_contains(svg, "&lt;t&gt;&amp;%s\\x01\\xff");
    rl_test_assert_contains(svg, "&lt;b&gt;&amp;%s\\x01");
    static const GMarkupParser parser = {0};
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, NULL, NULL);
    g_assert_true(g_markup_parse_context_parse(context, svg, -1, NULL));
    g_assert_true(g_markup_parse_context_end_parse(context, NULL));
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/file/frozen", test_frozen);
    g_test_add_func("/file/round-trip", test_round_trip);
    g_test_add_func("/file/alignments", test_alignments);
    g_test_add_func("/file/any-bytes", test_any_bytes);
    g_test_add_func("/file/links", test_links);
    g_test_add_func("/file/relocate", test_relocate);
    g_test_add_func("/file/relocate-to-other-run", test_relocate_to_other_run);
    g_test_add_func("/file/comments", test_comments);
    g_test_add_func("/file/spellings", test_spellings);
    g_test_add_func("/file/limits", test_limits);
    for (size_t i = 0; i < G_N_ELEMENTS(broken); i++)
        g_test_add_data_func(broken[i].path, &broken[i], test_broken);
    g_test_add_func("/export/again", test_export_again);
    g_test_add_func("/export/refusals", test_export_refusals);
    g_test_add_func("/export/odd-notes", test_export_odd_notes);
    g_test_add_func("/export/spares-other-files", test_export_spares_other_files);
    g_test_add_func("/export/preset-follows-parts", test_export_preset_follows_parts);
    return g_test_run();
}
