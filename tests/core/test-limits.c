/* The limits of docs/limits.md from both sides, through the commands. `./dev bench limits` has the
 * refusals that need millions of records, in more formats. */
#include "formats/nsight/rl-nsight-census.h"
#include "formats/nsight/rl-nsight-part.h"
#include "model/rl-census.h"
#include "rl-test-excess.h"
#include "rl-test-files.h"
#include "rl-test-program.h"
#include "rl-test-run.h"
#include "rl-test-table.h"

typedef struct {
    const RlTestExcessFormat *format;
    RlTestMeasure measure;
} Case;

static void test_past(gconstpointer data) {
    const Case *c = data;
    const RlTestLimit *limit = &rl_test_limits[c->measure];
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    c->format->write(rl_test_folder_get(folder, "past"), c->measure, limit->limit + 1);
    g_autofree char *message = g_strconcat("past: ", limit->refusal, NULL);
    rl_test_assert_refusal(rl_test_run_script(folder->path, "rankline info past", NULL), message);
}

static void test_at(gconstpointer data) {
    const Case *c = data;
    const int32_t limit = rl_test_limits[c->measure].limit;
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    c->format->write(rl_test_folder_get(folder, "at"), c->measure, limit);
    g_autoptr(RlTestResult) result = rl_test_run_script(
        folder->path, "rankline convert at at.h5; rankline info at.h5 --format json", NULL);
    g_assert_cmpint(result->status, ==, 0);
    g_autofree char *count = g_strdup_printf("\"states\": %d,", limit);
    rl_test_assert_contains(result->out, count);
}

static void test_past_in_folder(gconstpointer data) {
    const Case *c = data;
    const RlTestLimit *limit = &rl_test_limits[c->measure];
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    c->format->write(rl_test_folder_get(folder, "0.h5"), c->measure, 1);
    c->format->write(rl_test_folder_get(folder, "1.h5"), c->measure, limit->limit + 1);
    rl_test_assert_refusal(rl_test_run_script(folder->path, "rankline info .", NULL),
                           limit->refusal);
}

/* A reader counts such a trace first, and must then go on where it was. */
static void test_crowd(gconstpointer data) {
    enum { COUNT = RL_CROWD + 5000 };
    const Case *c = data;
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const char *path = rl_test_folder_get(folder, "crowd");
    c->format->write(path, c->measure, COUNT);
    g_autoptr(RlRun) run = rl_test_load(path);
    g_assert_cmpuint(run->warnings->len, ==, 0);
    g_assert_cmpuint(run->n_lanes, ==, c->measure == RL_TEST_LANES ? COUNT : 1);
    g_assert_cmpuint(run->n_categories, ==, c->measure == RL_TEST_NAMES ? COUNT : 1);
    g_assert_cmpuint(run->n_events, ==, COUNT);
}

static void add_numbered(RlCensus *census, RlTestMeasure measure, int32_t number) {
    char name[32];
    g_snprintf(name, sizeof name, "a long name %d", number);
    if (measure == RL_TEST_LANES)
        rl_census_add_lane(census, rl_census_key(number / 1000, number % 1000));
    else
        rl_census_add_name(census, name);
}

static void test_census(void) {
    for (RlTestMeasure measure = RL_TEST_LANES; measure <= RL_TEST_NAMES; measure++) {
        const RlTestLimit *limit = &rl_test_limits[measure];
        g_autoptr(RlCensus) census = rl_census_new();
        for (int32_t i = 0; i < limit->limit + 1000; i++)
            add_numbered(census, measure, i % limit->limit);
        g_assert_true(rl_census_check(census, NULL));
        add_numbered(census, measure, limit->limit);
        g_autoptr(GError) error = NULL;
        g_assert_false(rl_census_check(census, &error));
        g_assert_cmpstr(error->message, ==, limit->refusal);
    }
}

/* At the limit by id, neither a text, a kind of copy nor a row that is not drawn adds to it. */
static void test_nsight_census(void) {
    const RlTestLimit *limit = &rl_test_limits[RL_TEST_NAMES];
    static const char texts[] = "\0a name";
    g_autoptr(RlNsightCensus) census = rl_nsight_census_new();
    RlNsightNvtx row = {.type = RL_NSIGHT_NVTX_PUSH_POP};
    for (row.call.name_id = 1; row.call.name_id <= limit->limit; row.call.name_id++)
        rl_nsight_census_add(census, RL_NSIGHT_NVTX, &row.call, texts);
    const RlNsightNvtx as_text = {row.call, RL_NSIGHT_NVTX_MARK, .text = 1},
                       undrawn = {row.call, .type = RL_NSIGHT_NVTX_THREAD_NAME};
    const RlNsightCopy copy = {.work.call = row.call};
    rl_nsight_census_add(census, RL_NSIGHT_NVTX, &as_text.call, texts);
    rl_nsight_census_add(census, RL_NSIGHT_NVTX, &undrawn.call, texts);
    rl_nsight_census_add(census, RL_NSIGHT_COPIES, &copy.work.call, texts);
    g_assert_true(rl_nsight_census_check(census, NULL));
    rl_nsight_census_add(census, RL_NSIGHT_OS_CALLS, &row.call, texts);
    g_autoptr(GError) error = NULL;
    g_assert_false(rl_nsight_census_check(census, &error));
    g_assert_cmpstr(error->message, ==, limit->refusal);
}

static void test_large_attribute(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const char *path = rl_test_folder_get(folder, "t");
    rl_test_write_attributes(path, 1, RL_TEST_MAX_VALUE_SIZE + 1);
    g_autoptr(RlRun) run = rl_test_load(path);
    g_assert_cmpstr(rl_attributes_find(run->attributes, "/", "0")->problem, ==,
                    "its value is damaged or larger than 256 MiB");
    g_assert_null(rl_attributes_find(run->attributes, "/", "small")->problem);
}

/* Enough to be added up before they are all read. */
static void test_many_attributes(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const char *path = rl_test_folder_get(folder, "t");
    rl_test_write_attributes(path, 50, 1 << 20);
    g_autoptr(RlRun) run = rl_test_load(path);
    g_assert_cmpuint(rl_attributes_get_count(run->attributes), ==, 51);
    for (size_t i = 0; i < 51; i++)
        g_assert_null(rl_attributes_get(run->attributes, i)->problem);
}

static void test_highest_rank(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const Row rows[] = {{{[TIME] = 1 - 0x1p61L, [RANK] = INT32_MAX, [KIND] = BEGIN}},
                        {{[TIME] = 0x1p61L - 1, [RANK] = INT32_MAX, [KIND] = END}}};
    const hid_t file =
        ok(H5Fcreate(rl_test_folder_get(folder, "t"), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    write_table(file, &(Layout){0}, rows, G_N_ELEMENTS(rows));
    ok(H5Fclose(file));
    g_autoptr(RlTestResult) result = rl_test_run_script(
        folder->path,
        "rankline export t -o t.svg; rankline stats t --by lane --format tsv --filter 0-2147483647",
        NULL);
    g_assert_cmpint(result->status, ==, 0);
    rl_test_assert_contains(result->out, "\n2147483647\t0\touter\t1\t4611686018.427387902\t");
}

static void test_claimed_rows(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const hid_t file =
        ok(H5Fcreate(rl_test_folder_get(folder, "t"), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    const hid_t group = ok(H5Gcreate2(file, "events", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    for (size_t i = TIME; i <= NAME; i++) {
        g_auto(RlH5Id) type = new_type(i < KIND ? "i8" : "S8", NULL);
        write_dataset(group, column_names[i], &(Layout){0}, 1024, type, (hsize_t)1 << 40, NULL);
    }
    ok(H5Gclose(group));
    ok(H5Fclose(file));
    rl_test_assert_refusal(rl_test_run_script(folder->path, "rankline info t", NULL),
                           "rows 0 to 1099511627775 cannot be read: no data is stored");
}

static const struct Option {
    const char *words, *refusal;
} options[] = {
    {"--size 160x160", NULL},
    {"--size 159x160", "too small"},
    {"--size 160x159", "too small"},
    {"--size 32000x160", NULL},
    {"--size 32001x160", "the most is 32000 pixels a side"},
    {"--size 160x32001", "the most is 32000 pixels a side"},
    {"--size 20000x10000", NULL},
    {"--size 20000x10001", "200 million in all"},
    {"--size 99999999999999999999x200mm", "too large"},
    {"--size 32000x6250 --dpi 71", NULL},
    {"--size 415x415 --dpi 249", NULL},
    {"--size 414x415 --dpi 249", "the least is 415x415 pixels"},
    {"--dpi 30", NULL},
    {"--dpi 29.9", "from 30 to 2400"},
    {"--dpi 2400", NULL},
    {"--dpi 2401", "from 30 to 2400"},
    {"--dpi nan", "from 30 to 2400"},
    {"--filter 0:2147483647", NULL},
    {"--filter 0:2147483648", "type a number up to 2147483647"},
    {"--from -2305843009213693952ns", NULL},
    {"--from -2305843009213693953ns", "more than 73 years"},
    {"$(seq -f --note=%gus:x 1000)", NULL},
    {"$(seq -f --note=%gus:x 1001)", "more than 1000 notes"},
};

static void test_options(void) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        g_autofree char *script =
            g_strconcat("rankline export \"$1\" --save-view v ", options[i].words, NULL);
        g_test_message("%s", options[i].words);
        RlTestResult *result =
            rl_test_run_script(folder->path, script, rl_test_get_recorded("nested.clog2"));
        if (options[i].refusal)
            rl_test_assert_refusal(result, options[i].refusal);
        else
            rl_test_assert_success(result);
    }
}

static void add(const char *side, Case c, GTestDataFunc test) {
    g_autofree char *path =
        g_strdup_printf("/limits/%s/%s/%s", rl_test_limits[c.measure].name, c.format->name, side);
    g_test_add_data_func_full(path, g_memdup2(&c, sizeof c), test, g_free);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (const RlTestExcessFormat *format = rl_test_excess_formats; format->name; format++)
        for (RlTestMeasure measure = format->first_measure; measure < RL_TEST_N_MEASURES;
             measure++) {
            const gboolean is_small = measure >= RL_TEST_LANE_NAMES;
            if (is_small)
                add("at", (Case){format, measure}, test_at);
            else if (!g_str_equal(format->name, "otf2")) /* Which has no instants with names. */
                add("crowd", (Case){format, measure}, test_crowd);
            if (is_small || g_str_equal(format->name, "table"))
                add("past", (Case){format, measure}, test_past);
            else if (g_str_equal(format->name, "nsight") && measure == RL_TEST_LANES)
                add("past-in-folder", (Case){format, measure}, test_past_in_folder);
        }
    g_test_add_func("/limits/census", test_census);
    g_test_add_func("/limits/nsight-census", test_nsight_census);
    g_test_add_func("/limits/large-attribute", test_large_attribute);
    g_test_add_func("/limits/many-attributes", test_many_attributes);
    g_test_add_func("/limits/highest-rank-and-longest-span", test_highest_rank);
    g_test_add_func("/limits/claimed-rows", test_claimed_rows);
    g_test_add_func("/limits/options", test_options);
    return g_test_run();
}
