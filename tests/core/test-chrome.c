/* Chrome trace-event JSON, read and written. In the texts here, ' stands for ". */
#include "base/rl-error.h"
#include "formats/chrome/rl-chrome-number.h"
#include "formats/rl-load.h"
#include "formats/rl-save.h"
#include "rl-test-dump.h"
#include "rl-test-files.h"
#include "rl-test-program.h"
#include "rl-test-run.h"

#include <glib/gstdio.h>
#include <zlib.h>

#define WORK "{'ph':'X','name':'work','ts':10,'dur':2}"
#define WORK_ROW "state work 0.0 0 2000;"

static char *dup_json(const char *text) { return g_strdelimit(g_strdup(text), "'", '"'); }

static const char *write_json(RlTestFolder *folder, const char *name, const char *text) {
    g_autofree char *json = dup_json(text);
    return rl_test_folder_write(folder, name, json, -1);
}

static RlRun *load_text(const char *text) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    return rl_test_load(write_json(folder, "trace.json", text));
}

static void assert_clean_rows(const char *path, const char *rows) {
    g_autoptr(RlRun) run = rl_test_load(path);
    rl_test_assert_rows(run, rows);
    g_assert_cmpuint(run->warnings->len, ==, 0);
}

static void assert_refused(const char *path, RlError code, const char *cause) {
    g_autoptr(GError) error = NULL;
    g_assert_null(rl_run_load(path, NULL, &error));
    g_assert_error(error, RL_ERROR, (gint)code);
    rl_test_assert_contains(error->message, path);
    rl_test_assert_contains(error->message, cause);
}

static void assert_same_attributes(const RlRun *found, const RlRun *wanted) {
    const size_t count = rl_attributes_get_count(wanted->attributes);
    g_assert_cmpuint(rl_attributes_get_count(found->attributes), ==, count);
    for (size_t i = 0; i < count; i++) {
        const RlAttribute *a = rl_attributes_get(wanted->attributes, i);
        const RlAttribute *b = rl_attributes_find(found->attributes, a->object, a->name);
        g_assert_nonnull(b);
        g_assert_true(rl_datatype_equal(a->type, b->type));
        g_assert_cmpmem(a->block, (int)a->block_size, b->block, (int)b->block_size);
    }
}

static int64_t get_integer(const RlRun *run, const char *object, const char *name) {
    const RlAttribute *attribute = rl_attributes_find(run->attributes, object, name);
    int64_t value;
    g_assert_nonnull(attribute);
    g_assert_cmpuint(attribute->block_size, ==, sizeof value);
    memcpy(&value, attribute->block, sizeof value);
    return value;
}

static RlRun *save_and_load(const RlRun *run, const char *path, guint n_left_out) {
    g_autoptr(GPtrArray) left_out = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    rl_run_save(run, path, left_out, NULL, &error);
    g_assert_no_error(error);
    g_assert_cmpuint(left_out->len, ==, n_left_out);
    return rl_test_load(path);
}

static guint count_files(const RlTestFolder *folder) {
    g_autoptr(GDir) dir = g_dir_open(folder->path, 0, NULL);
    guint count = 0;
    while (g_dir_read_name(dir))
        count++;
    return count;
}

/* Against the rows of an independent reader. */
static void test_corpus(gconstpointer data) {
    const char *name = data;
    g_autofree char *path = g_test_build_filename(G_TEST_DIST, "data", "chrome", name, NULL);
    g_autofree char *expected = g_strdup_printf(
        "%.*s.expected.tsv.gz", (int)(strlen(path) - strlen(name) + strcspn(name, ".")), path);
    rl_test_assert_dump(path, expected);
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    g_autoptr(RlRun) run = rl_test_load(path);
    const char *const outputs[] = {"out.h5", "out.json", "out.JSON.gz"};
    /* JSON closes the gaps between ranks. */
    for (size_t i = 0; i < (g_str_equal(name, "ranks") ? 1 : G_N_ELEMENTS(outputs)); i++) {
        const char *output = rl_test_folder_get(folder, outputs[i]);
        g_autoptr(RlRun) again = save_and_load(run, output, 0);
        rl_test_assert_dump(output, expected);
        assert_same_attributes(again, run);
    }
}

static void test_numbers(void) {
    static const struct {
        const char *text;
        RlChromeNumber kind;
        int64_t value;
    } cases[] = {{"1712195495519689.047", RL_CHROME_NUMBER, 1712195495519689047},
                 {"1.712195495519689047E+15", RL_CHROME_NUMBER, 1712195495519689047},
                 {"999999999999999.999", RL_CHROME_NUMBER, 999999999999999999},
                 {"12", RL_CHROME_NUMBER, 12000},
                 {"12.5", RL_CHROME_NUMBER, 12500},
                 {"0.0004999", RL_CHROME_NUMBER, 0},
                 {"0.0005", RL_CHROME_NUMBER, 1},
                 {"-0.0005", RL_CHROME_NUMBER, -1},
                 {"5e-4", RL_CHROME_NUMBER, 1},
                 {"0e999999999999", RL_CHROME_NUMBER, 0},
                 {"1e-999999999999", RL_CHROME_NUMBER, 0},
                 {"1e999999999999", RL_CHROME_PAST_LIMIT, RL_TIME_LIMIT_NS},
                 {"18446744073709552", RL_CHROME_PAST_LIMIT, RL_TIME_LIMIT_NS},
                 {"", RL_CHROME_NO_NUMBER, 0},
                 {"1,5", RL_CHROME_NO_NUMBER, 0},
                 {"1.5 ms", RL_CHROME_NO_NUMBER, 0},
                 {"1e", RL_CHROME_NO_NUMBER, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        int64_t value;
        g_assert_cmpint(rl_chrome_number_parse(cases[i].text, strlen(cases[i].text), 3, &value), ==,
                        cases[i].kind);
        if (cases[i].kind != RL_CHROME_NO_NUMBER)
            g_assert_cmpint(value, ==, cases[i].value);
    }
}

static void test_lanes(void) {
    g_autoptr(RlRun) run =
        load_text("[{'ph':'i','name':'a','ts':0,'pid':'Spans','tid':''},"
                  "{'ph':'i','name':'b','ts':1,'pid':10,'tid':7},"
                  "{'ph':'i','name':'c','ts':2,'pid':'10','tid':7.0},"
                  "{'ph':'i','name':'d','ts':3,'pid':10,'tid':-1},"
                  "{'ph':'i','name':'e','ts':4,'pid':9,'tid':3},"
                  "{'ph':'M','name':'process_name','pid':10,'args':{'name':'python'}},"
                  "{'ph':'M','name':'process_labels','pid':10,'args':{'labels':'GPU 0'}},"
                  "{'args':{'name':'stream 7 '},'ph':'M','name':'thread_name','pid':10,'tid':7},"
                  "{'ph':'M','name':'thread_name','pid':1,'tid':1,'args':{'name':'unused'}}]");
    rl_test_assert_rows(run, "event e 0.0 4000; event d 1.0 3000; event b 1.1 1000;"
                             "event c 1.1 2000; event a 2.0 0;");
    const char *const labels[] = {"9 / 3", "GPU 0 (python) / -1", "GPU 0 (python) / stream 7",
                                  "Spans"};
    g_assert_cmpuint(run->n_lanes, ==, G_N_ELEMENTS(labels));
    for (uint32_t i = 0; i < G_N_ELEMENTS(labels); i++)
        g_assert_cmpstr(rl_run_get_lane_label(run, i), ==, labels[i]);
}

static void test_undrawn(void) {
    g_autoptr(RlRun) run = load_text(
        "[" WORK ",{'ph':'C','ts':1},{'ph':'C','ts':2},{},7,{'ph':'X','ts':'soon'},{'ts':1},"
        "{'ph':'N','ts':1},{'ph':'f','ts':1,'id':1},{'ph':'M','name':'thread_sort_index'},"
        "{'ph':'X','ts':1e300,'dur':1}]");
    rl_test_assert_rows(run, WORK_ROW);
    rl_test_assert_warning(run, "1 event is left out");
    g_autoptr(GString) all = g_string_new(NULL);
    for (guint i = 0; i < run->undrawn->len; i++) {
        g_autofree char *text = rl_undrawn_dup_text(&g_array_index(run->undrawn, RlUndrawn, i));
        g_string_append_printf(all, "%s; ", text);
    }
    g_assert_cmpstr(all->str, ==,
                    "no usable ph: 1; no usable ts: 4; ph C (counter): 2; ph M (metadata): 1; "
                    "ph N: 1; ph f (flow without a partner): 1; ");
}

static void test_details(void) {
    g_autoptr(RlRun) run = load_text(
        "[{'ph':'B','name':'caf\xe9','cat':'op','ts':0,'args':{'ts':5,'grid':[1,{'x':null}]}},"
        "{'ph':'E','ts':1,'args':{'ok':true}}]");
    rl_test_assert_rows(
        run, "state caf\xef\xbf\xbd 0.0 0 1000 [cat=op, ts=5, grid=[1, {x=null}]] [ok=true];");

    /* Longer than the pieces in which a file is read. */
    g_autoptr(GString) name = g_string_new(NULL);
    while (name->len < 200000)
        g_string_append(name, "é€");
    g_autofree char *text = g_strdup_printf(
        "[{'ph':'i','ts':0,'name':'%s','args':{'a':'%s','b':1}}]", name->str, name->str);
    g_autoptr(RlRun) large = load_text(text);
    g_assert_cmpstr(large->categories[0].name, ==, name->str);
    const char *details = rl_lane_get_text(&large->lanes[0], large->lanes[0].events[0].text);
    g_assert_true(g_str_has_suffix(details, "…, b=1"));
    g_assert_cmpuint(strlen(details), <, 200);
    g_assert_true(g_utf8_validate(details, -1, NULL));
}

static void test_attributes(void) {
    g_autoptr(RlRun) run = load_text(
        "{'devices':[{'sms':108},{'sms':80}],'traceEvents':[" WORK "],'n':1,'n':2,'rate':0.1,"
        "'shape':[2,3],'note':'a\\'b','distributedInfo':{'rank':5,'world_size':8}}");
    rl_test_assert_rows(run, "state work 5.0 0 2000;");
    g_assert_cmpuint(run->warnings->len, ==, 0);
    g_assert_cmpint(get_integer(run, "/devices/1", "sms"), ==, 80);
    g_assert_cmpint(get_integer(run, "/", "n"), ==, 1);
    g_assert_cmpint(get_integer(run, "/", "n #2"), ==, 2);
    g_assert_cmpuint(rl_attributes_get_count(run->attributes), ==, 9);
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    g_autoptr(RlRun) again = save_and_load(run, rl_test_folder_get(folder, "out.json"), 0);
    rl_test_assert_rows(again, "state work 5.0 0 2000;");
    assert_same_attributes(again, run);
}

static void append_gzip_member(const char *path, const char *bytes, size_t size) {
    gzFile file = gzopen(path, "ab");
    g_assert_cmpuint(gzfwrite(bytes, 1, size, file), ==, size);
    g_assert_cmpint(gzclose(file), ==, Z_OK);
}

static void test_saved_again(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    g_autoptr(GString) name = g_string_new(NULL);
    while (name->len < 100000) /* So that pieces end inside characters. */
        g_string_append(name, "😀é");
    g_autofree char *text =
        g_strdup_printf("\xef\xbb\xbf\r\n{\r\n\t'traceEvents' : "
                        "[\r\n{'dur':2.0,'name':'%s','ph':'X','ts':1e1}\r\n]\r\n}\r\n",
                        name->str);
    g_autofree char *json = dup_json(text),
                    *row = g_strdup_printf("state %s 0.0 0 2000;", name->str);
    const char *const encodings[] = {"UTF-8", "UTF-16LE", "UTF-16BE"};
    for (size_t i = 0; i < G_N_ELEMENTS(encodings); i++) {
        gsize size;
        g_autofree char *bytes = g_convert(json, -1, encodings[i], "UTF-8", NULL, &size, NULL);
        assert_clean_rows(rl_test_folder_write(folder, "trace.txt", bytes, (gssize)size), row);
        const char *packed = rl_test_folder_get(folder, encodings[i]);
        append_gzip_member(packed, bytes, 21);
        append_gzip_member(packed, bytes + 21, size - 21);
        assert_clean_rows(packed, row);
    }
}

/* Wherever the text ends, exactly the whole events are shown. */
static void test_cut(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    g_autofree char *json =
        dup_json("{'traceEvents':[" WORK "," WORK "," WORK "],'a':[{'b':'c'}]}");
    const size_t lead = strlen("{'traceEvents':");
    for (size_t size = 1; size < strlen(json); size++) {
        const char *path = rl_test_folder_write(folder, "cut.json", json, (gssize)size);
        if (size < lead + sizeof WORK) {
            assert_refused(path, size > lead ? RL_ERROR_DAMAGED : RL_ERROR_FORMAT, "cut short");
            continue;
        }
        g_autoptr(RlRun) run = rl_test_load(path);
        g_assert_cmpuint(run->n_states, ==, MIN((size - lead) / sizeof WORK, 3));
        g_assert_true(run->is_cut);
        rl_test_assert_warning(run, "cut short");
    }
    assert_clean_rows(write_json(folder, "open.json", "[" WORK ",\n"), WORK_ROW);
    g_autoptr(RlRun) invalid = load_text("[" WORK ",{'name':'C:\\data'}," WORK "]");
    rl_test_assert_rows(invalid, WORK_ROW);
    rl_test_assert_warning(invalid, "invalid at byte 54");
}

static void test_no_trace(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const char *const texts[] = {"{}",
                                 "[]",
                                 "[1,2]",
                                 "[{'name':'a','ts':1}]",
                                 "{'traceEvents':3}",
                                 "{'a':{'traceEvents':[{'ph':'i','ts':1}]}}"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_refused(write_json(folder, "other.json", texts[i]), RL_ERROR_FORMAT,
                       "is JSON, but not a trace");
    assert_refused(folder->path, RL_ERROR_FORMAT, "the folder holds no trace");

    g_autofree char *view_path =
        g_test_build_filename(G_TEST_DIST, "data", "view-v1.rankline", NULL);
    g_autofree char *view = rl_test_dup_contents(view_path, NULL);
    assert_refused(view_path, RL_ERROR_VIEW, "is a saved view");
    assert_refused(rl_test_folder_write(folder, "view.json", view, -1), RL_ERROR_VIEW,
                   "is a saved view");
    assert_clean_rows(write_json(folder, "trace.rankline", "[" WORK "]"), WORK_ROW);
}

static void test_limits(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    g_autofree char *deep = g_strnfill(200000, '[');
    assert_refused(write_json(folder, "deep.json", deep), RL_ERROR_LIMIT, "levels deep");
    assert_refused(write_json(folder, "far.json", "[{'ph':'i','ts':-2e15},{'ph':'i','ts':2e15}]"),
                   RL_ERROR_LIMIT, "73 years");
    g_autoptr(GString) text = g_string_new("{'samples':[0");
    for (int i = 0; i < 30000; i++)
        g_string_append(text, ",1");
    g_autoptr(RlRun) run =
        load_text(g_string_append(text, "],'n':4,'traceEvents':[" WORK "]}")->str);
    rl_test_assert_rows(run, WORK_ROW);
    rl_test_assert_warning(run, "“samples” is too large");
    g_assert_cmpint(get_integer(run, "/", "n"), ==, 4);
}

#define RANK(number) "{'distributedInfo':{'rank':" #number ",'world_size':6},'traceEvents':[" WORK
#define BASE(ns) "],'baseTimeNanoseconds':1735632360000000" #ns "}"

static void test_folder(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    write_json(folder, "b.json", RANK(0) BASE(100));
    write_json(folder, "b.json~", RANK(0) BASE(100));
    write_json(folder, "a.json", RANK(1) BASE(107));
    write_json(folder, "cut.json", RANK(3) ",{'ph':");
    write_json(folder, "empty.json", "");
    write_json(folder, "config.json", "{'rate':1}");
    write_json(folder, "notes.txt", "slow");
    g_autoptr(RlRun) run = rl_test_load(folder->path);
    rl_test_assert_rows(run, WORK_ROW "state work 1.0 7 2007; state work 3.0 0 2000;");
    rl_test_assert_warning(run, "the files of ranks 2, 4-5 are missing");
    rl_test_assert_warning(run, "cut.json: the file is cut short");
    rl_test_assert_warning(run, "that of b.json is used");
    rl_test_assert_warning(run, "config.json: is JSON, but not a trace");
    rl_test_assert_warning(run, "empty.json: ");
    g_assert_cmpuint(run->warnings->len, ==, 5);
    g_assert_cmpint(get_integer(run, "/rank 1/distributedInfo", "rank"), ==, 1);
    g_assert_null(rl_attributes_find(run->attributes, "/rank 1/distributedInfo", "world_size"));

    /* The first file's rank must not become that of all lanes. */
    g_autoptr(RlTestFolder) other = rl_test_folder_new();
    g_autoptr(RlRun) again = save_and_load(run, rl_test_folder_get(other, "out.json"), 0);
    rl_test_assert_rows(again, WORK_ROW "state work 1.0 7 2007; state work 2.0 0 2000;");
}

static void test_progress_and_cancel(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    g_autoptr(GString) text = g_string_new("[");
    for (int i = 0; i < 20000; i++)
        g_string_append_printf(text, "{'ph':'X','name':'work','ts':%d,'dur':1},", i);
    const char *const paths[] = {write_json(folder, "trace.json", text->str), folder->path};
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    RlJob job = {cancellable, 0, 0};
    g_autoptr(RlRun) run = rl_run_load(paths[0], &job, NULL);
    g_assert_cmpuint(run->n_states, ==, 20000);
    g_assert_cmpint(job.n_reports, >, 20);
    g_assert_cmpint(job.permille, >, 900);

    g_cancellable_cancel(cancellable);
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(rl_run_load(paths[i], &job, &error));
        g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
        g_assert_cmpint(job.permille, <, 100);
    }
    const char *output = write_json(folder, "out.json", "old");
    g_autoptr(GPtrArray) left_out = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    g_assert_false(rl_run_save(run, output, left_out, &job, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    g_autofree char *kept = rl_test_dup_contents(output, NULL);
    g_assert_cmpstr(kept, ==, "old");
    g_assert_cmpuint(count_files(folder), ==, 2);
}

static void test_write(void) {
    RlBuilder *builder = rl_builder_new();
    rl_test_add_state(builder, 2, "a \"b\"\\\t", -1001, 4000);
    rl_test_add_state(builder, 7, "MPI_Recv", 0, 0);
    rl_test_add_arrow(builder, 2, 7, 10, 20);
    rl_test_add_arrow(builder, 7, 2, 40, 30);
    const uint32_t lane = rl_builder_lane(builder, 7, 0), name = rl_builder_category(builder, "x");
    const RlLeftoverKind kinds[] = {RL_LEFTOVER_OPEN_STATE, RL_LEFTOVER_STRAY_END,
                                    RL_LEFTOVER_OPEN_STATE, RL_LEFTOVER_LONE_SEND};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        rl_builder_add_leftover(
            builder, lane,
            &(RlLeftover){.time_ns = (int64_t)i, .kind = kinds[i], .category = name});
    rl_builder_add_event(builder, lane,
                         (RlEvent){9, name, rl_builder_add_text(builder, lane, "n=1")});
    rl_builder_set_label(builder, lane, "node 3");
    g_autoptr(RlRun) run = rl_test_finish(builder);
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const char *path = rl_test_folder_get(folder, "out.json");
    g_autoptr(RlRun) again = save_and_load(run, path, 1);
    rl_test_assert_rows(again, "state a \"b\"\\\t 0.0 0 5001; state MPI_Recv 1.0 1001 1001;"
                               "arrow 0.0 1.0 1011 1021 0 0; arrow 1.0 0.0 1041 1031 0 0;"
                               "open x 1.0 1001; stray x 1.0 1002; open x 1.0 1003;"
                               "event x 1.0 1010 [details=n=1];");
    g_assert_cmpuint(again->warnings->len, ==, 0);
    g_assert_cmpstr(rl_run_get_lane_label(again, 1), ==, "rank 7 / node 3");
    g_autofree char *text = rl_test_dup_contents(path, NULL);
    g_strdelimit(text, "\"", '\'');
    rl_test_assert_contains(
        text, "\n{'ph':'s','name':'message','pid':1,'tid':3,'ts':1.011,'cat':'message','id':");
    rl_test_assert_contains(text, "'args':{'tag':0,'bytes':8}},\n{'ph':'f',");
    rl_test_assert_contains(text, "'bp':'e'}");
}

static void test_convert(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const char *trace = rl_test_get_recorded("heat-good.clog2");
    const char *path = rl_test_folder_get(folder, "out.json.gz");
    g_autoptr(RlTestResult) done = RL_TEST_RANKLINE("convert", trace, path, "--attr", "mesh/n=-64");
    g_assert_cmpint(done->status, ==, 0);
    g_autofree char *bytes = rl_test_dup_contents(path, NULL);
    g_assert_true(g_str_has_prefix(bytes, "\x1f\x8b"));
    g_autoptr(RlRun) run = rl_test_load(trace), again = rl_test_load(path);
    g_assert_cmpint(get_integer(again, "/mesh", "n"), ==, -64);
    g_assert_cmpuint(again->n_arrows, ==, run->n_arrows);
    g_autoptr(RlTestResult) before =
        RL_TEST_RANKLINE("stats", trace, "--by", "lane", "--format", "tsv");
    g_autoptr(RlTestResult) after =
        RL_TEST_RANKLINE("stats", path, "--by", "lane", "--format", "tsv");
    rl_test_assert_contains(after->out, "MPI_");
    g_assert_cmpstr(after->out, ==, before->out);

    const char *const refusals[][2] = {{"out.json.gz", "is one of the inputs"},
                                       {"out.gz", ".json or .json.gz"},
                                       {"none/out.json", "cannot be written"}};
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++) {
        g_autoptr(RlTestResult) result =
            RL_TEST_RANKLINE("convert", path, rl_test_folder_get(folder, refusals[i][0]));
        g_assert_cmpint(result->status, ==, 2);
        rl_test_assert_contains(result->err, refusals[i][1]);
    }
    g_assert_cmpuint(count_files(folder), ==, 1);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    static const char *const names[] = {"begin-end.json", "cut-short.json.gz", "epoch-strings.json",
                                        "flows.json",     "no-bracket.json",   "overlap.json",
                                        "ranks"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_strconcat("/chrome/corpus/", names[i], NULL);
        g_test_add_data_func(path, names[i], test_corpus);
    }
    g_test_add_func("/chrome/numbers", test_numbers);
    g_test_add_func("/chrome/lanes", test_lanes);
    g_test_add_func("/chrome/undrawn", test_undrawn);
    g_test_add_func("/chrome/details", test_details);
    g_test_add_func("/chrome/attributes", test_attributes);
    g_test_add_func("/chrome/saved-again", test_saved_again);
    g_test_add_func("/chrome/cut", test_cut);
    g_test_add_func("/chrome/no-trace", test_no_trace);
    g_test_add_func("/chrome/limits", test_limits);
    g_test_add_func("/chrome/folder", test_folder);
    g_test_add_func("/chrome/progress-and-cancel", test_progress_and_cancel);
    g_test_add_func("/chrome/write", test_write);
    g_test_add_func("/chrome/convert", test_convert);
    return g_test_run();
}
