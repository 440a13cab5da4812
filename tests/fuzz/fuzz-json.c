/* Chrome's trace events, and saved views. */
#include "fuzz-exercise.h"
#include "fuzz.h"
#include "view/rl-saved-view.h"

#include <glib/gstdio.h>

/* Swaps a value for one that is awkward, and leaves the text JSON. */
static size_t mutate_value(uint8_t *data, size_t size, size_t max_size, GRand *rand) {
    static const char *const values[] = {"0",
                                         "1",
                                         "-1",
                                         "0.5",
                                         "1e-9",
                                         "1e-320",
                                         "1e300",
                                         "-1e999",
                                         "32767",
                                         "2147483647",
                                         "-2147483648",
                                         "4294967296",
                                         "2305843009.213693952",
                                         "-2305843009.213693952",
                                         "2305843009213693.952",
                                         "-2305843009213693.952",
                                         "9223372036854775807",
                                         "-9223372036854775808",
                                         "null",
                                         "true",
                                         "[]",
                                         "{}",
                                         "[[1],{\"a\":[2]}]",
                                         "\"\"",
                                         "\"\\u0000\"",
                                         "\"\\ud800\\n\"",
                                         "\"<%s&\\u202e\"",
                                         "\"work\"",
                                         "\"B\"",
                                         "\"E\"",
                                         "\"X\"",
                                         "\"b\"",
                                         "\"e\"",
                                         "\"s\"",
                                         "\"t\"",
                                         "\"f\"",
                                         "\"difference\"",
                                         "\"iteration\"",
                                         "\"hand\""};
    g_autoptr(GString) text = g_string_new_len((const char *)data, (gssize)size);
    const char *colon = strchr(text->str + g_rand_int_range(rand, 0, (int32_t)size + 1), ':');
    if (!colon)
        return size;
    const char *value = colon + 1 + strspn(colon + 1, " ");
    if (*value == '{' || *value == '[')
        return size;
    const gssize start = value - text->str;
    g_string_erase(text, start, (gssize)strcspn(value, ",}\n"));
    g_string_insert(text, start, values[g_rand_int_range(rand, 0, G_N_ELEMENTS(values))]);
    if (text->len > max_size)
        return size;
    memcpy(data, text->str, text->len);
    return text->len;
}

/* With a NUL in plain text, the two parts are the files of a folder. */
static gboolean run_events(const uint8_t *data, size_t size) {
    const uint8_t *nul = size > 0 && data[0] == '{' ? memchr(data, 0, size) : NULL;
    if (!nul)
        return rl_fuzz_load_bytes(data, size);
    RlTestFolder *folder = rl_fuzz_get_folder();
    const char *path = rl_test_folder_get(folder, "ranks");
    g_assert_no_errno(g_mkdir_with_parents(path, 0700));
    rl_test_folder_write(folder, "ranks/0.json", data, nul - data);
    rl_test_folder_write(folder, "ranks/1.json", nul + 1, data + size - nul - 1);
    return rl_fuzz_load(path);
}

static void add_event_seeds(GPtrArray *seeds) {
    static const char *const files[] = {
        "begin-end.json", "cut-short.json.gz",  "flows.json",           "no-bracket.json",
        "overlap.json",   "ranks/worker0.json", "ranks/worker1.json.gz"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *name = g_build_filename("chrome", files[i], NULL);
        rl_fuzz_add_file(seeds, name);
    }
    static const char *const texts[] = {
        "[{'ph':'X','name':'work','ts':'1700000000000000.5','dur':2,'pid':'p','tid':1,'cat':'c','"
        "args':{'n':[1,'\\u00e9']}},"
        "{'ph':'M','name':'thread_name','pid':'p','tid':1,'args':{'name':'main'}},{'ph':'C','ts':1}"
        "]",
        "[{'ph':'B','name':'a','ts':1},{'ph':'s','id':1,'ts':2},{'ph':'i','name':'b','ts':3,'s':'g'"
        "},{'ph':'E','ts':4},"
        "{'ph':'b','name':'c','id':'0x1','ts':1,'pid':1},{'ph':'f','id':1,'bp':'e','ts':5,'pid':1},"
        "{'ph':'e','name':'c','id':'0x1','ts':6,'pid':1}]",
        "{'distributedInfo':{'rank':0},'baseTimeNanoseconds':5,'traceEvents':[{'ph':'X','name':'a',"
        "'ts':1,'dur':2}],'m':{'a':[1,2.5],'b':[true,'c']}}|"
        "{'distributedInfo':{'rank':1},'baseTimeNanoseconds':7,'traceEvents':[{'ph':'X','name':'a',"
        "'ts':1,'dur':3}],'m':{'a':null}}"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        char *text = g_strdelimit(g_strdelimit(g_strdup(texts[i]), "'", '"'), "|", '\0');
        g_ptr_array_add(seeds, g_bytes_new_take(text, strlen(texts[i])));
    }
}

static void check_rewriting(const RlSavedView *saved) {
    const char *path = rl_test_folder_get(rl_fuzz_get_folder(), "again.rankline");
    g_autoptr(GError) error = NULL;
    rl_saved_view_write(saved, path, &error);
    g_assert_no_error(error);
    g_autoptr(RlSavedView) again = rl_saved_view_read(path, &error);
    g_assert_no_error(error);
    g_assert_true(rl_notes_equal(saved->notes, again->notes));
}

/* The runs that the view names are never opened: it is shown on ours. */
static gboolean run_view(const uint8_t *data, size_t size) {
    const char *path =
        rl_test_folder_write(rl_fuzz_get_folder(), "input.rankline", data, (gssize)size);
    g_autoptr(GError) error = NULL;
    rl_saved_view_recognize(path);
    g_autoptr(RlSavedView) saved = rl_saved_view_read(path, &error);
    if (!saved) {
        rl_fuzz_check_message(error->message);
        return FALSE;
    }
    for (guint i = 0; i < saved->warnings->len; i++)
        rl_fuzz_check_message(saved->warnings->pdata[i]);
    RlRun *const runs[] = {rl_fuzz_get_run(0), saved->run_paths[1] ? rl_fuzz_get_run(1) : NULL};
    g_autoptr(RlAlignment) alignment = NULL;
    g_autoptr(RlView) view = rl_view_new();
    if (!rl_saved_view_align(saved, runs, &alignment, &error) ||
        !rl_saved_view_apply(saved, view, runs, alignment, &error)) {
        rl_fuzz_check_message(error->message);
        return FALSE;
    }
    g_autoptr(RlSavedView) shown = rl_saved_view_new_from_view(view);
    check_rewriting(shown);
    if (size % 2)
        rl_fuzz_exercise_view(view);
    else
        rl_fuzz_exercise_figure(view, &saved->figure);
    return TRUE;
}

static void add_view_seeds(GPtrArray *seeds) {
    rl_fuzz_add_file(seeds, "view-v1.rankline");
    static const char *const members[] = {
        "'runs':['a'],'range':{'from':0,'to':2e-6},'layout':{'expanded':[{'rank':1}],'lane_zoom':2,"
        "'lane_scroll':0.5},"
        "'notes':[{'kind':'callout','time':1e-6,'rank':1,'row':1,'text':'a','label':{'dx':1,'dy':2}"
        "}],'figure':{'size':'300x200'}",
        "'runs':['a','b'],'alignment':{'kind':'iteration','name':'work'},'layout':{'arrangement':'"
        "difference'},'search':'w',"
        "'notes':[{'kind':'span','run':'b','from':0,'to':1e-6,'text':'b'}],'figure':{'size':'"
        "89x60mm','dpi':'96','parts':['headline','attributes']}",
        "'runs':['a','b'],'alignment':{'kind':'hand','a':0,'b':1e-6},'range':{'from':-1e-6},'"
        "layout':{'sort_by':'work','pinned':[{'rank':2}]},"
        "'colors':{'categories':[{'name':'work','color':'#0072b2'}]},'arrows':{'min_tag':7},'"
        "figure':{'theme':'grey','parts':['overview']}"};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(members); i++) {
        char *text = g_strdup_printf("{'format':'rankline-view','version':1,%s}%s", members[i / 2],
                                     i % 2 ? "\n" : "");
        g_ptr_array_add(seeds, g_bytes_new_take(g_strdelimit(text, "'", '"'), strlen(text)));
    }
}

const RlFuzzTarget rl_fuzz_events = {"events", run_events, add_event_seeds, mutate_value};
const RlFuzzTarget rl_fuzz_view = {"view", run_view, add_view_seeds, mutate_value};
