#include "base/rl-error.h"
#include "base/rl-time.h"

#define US INT64_C(1000)
#define MS INT64_C(1000000)
#define S INT64_C(1000000000)

typedef struct {
    const char *path, *text;
    int64_t time_ns;
} TimeCase;

static const TimeCase parse_cases[] = {
    {"/time/parse/seconds-by-default", "1.5", 1500 * MS},
    {"/time/parse/seconds", "1.5s", 1500 * MS},
    {"/time/parse/space-before-unit", "20 ms", 20 * MS},
    {"/time/parse/no-break-space", "20\u00a0ms", 20 * MS},
    {"/time/parse/padding", "\t20ms \n", 20 * MS},
    {"/time/parse/us", "300us", 300 * US},
    {"/time/parse/micro-sign", "300\u00b5s", 300 * US},
    {"/time/parse/greek-mu", "300\u03bcs", 300 * US},
    {"/time/parse/ns", "40ns", 40},
    {"/time/parse/exponent", "2e-3", 2 * MS},
    {"/time/parse/exponent-and-unit", "1.5E+3ms", 1500 * MS},
    {"/time/parse/negative", "-0.25", -250 * MS},
    {"/time/parse/minus-sign", "−3 ms", -3 * MS},
    {"/time/parse/plus", "+2", 2 * S},
    {"/time/parse/no-whole-part", ".5", 500 * MS},
    {"/time/parse/no-fraction", "5.", 5 * S},
    {"/time/parse/comma", "1,5", 1500 * MS},
    {"/time/parse/comma-after-zero", "0,500", 500 * MS},
    {"/time/parse/comma-and-four-decimals", "1,5000", 1500 * MS},
    {"/time/parse/comma-after-four-digits", "1234,500", 1234500 * MS},
    {"/time/parse/finer-than-a-double", "1700000000.123456789", 1700000000 * S + 123456789},
    {"/time/parse/rounds-down", "1.49ns", 1},
    {"/time/parse/rounds-up", "0.5ns", 1},
    {"/time/parse/underflow", "9e-999", 0},
    {"/time/parse/zero-with-large-exponent", "0e999", 0},
    {"/time/parse/limit", "-2305843009213693952ns", -RL_TIME_LIMIT_NS},
};

static void test_parse(gconstpointer data) {
    const TimeCase *row = data;
    g_autoptr(GError) error = NULL;
    int64_t time_ns = INT64_MIN;
    const gboolean parsed = rl_time_parse(row->text, &time_ns, &error);
    g_assert_no_error(error);
    g_assert_true(parsed);
    g_assert_cmpint(time_ns, ==, row->time_ns);
}

typedef struct {
    const char *path, *text;
    RlError code;
    const char *message;
} ErrorCase;

static const ErrorCase error_cases[] = {
    {"/time/error/empty", "", RL_ERROR_SYNTAX, "“” is not a time*"},
    {"/time/error/only-a-unit", "ms", RL_ERROR_SYNTAX, "“ms” is not a time*"},
    {"/time/error/only-a-point", ".", RL_ERROR_SYNTAX, "“.” is not a time*"},
    {"/time/error/unknown-unit", "5m", RL_ERROR_SYNTAX, "“5m” is not a time*"},
    {"/time/error/nan", "nan", RL_ERROR_SYNTAX, "“nan” is not a time*"},
    {"/time/error/hexadecimal", "0x10", RL_ERROR_SYNTAX, "“0x10” is not a time*"},
    {"/time/error/two-points", "1.2.3", RL_ERROR_SYNTAX, "“1.2.3” is not a time*"},
    {"/time/error/two-times", "1s\n2s", RL_ERROR_SYNTAX, "“1s\\n2s” is not a time*"},
    {"/time/error/not-utf-8", "3\xb5s", RL_ERROR_SYNTAX, "“3\\xb5s” is not a time*"},
    {"/time/error/ambiguous", "1,500", RL_ERROR_SYNTAX, "*ambiguous; type 1.500 or 1500"},
    {"/time/error/advice-keeps-sign-and-unit", "-1,500 ms", RL_ERROR_SYNTAX,
     "*ambiguous; type -1.500 ms or -1500 ms"},
    {"/time/error/past-the-limit", "2305843009213693953ns", RL_ERROR_LIMIT, "*73 years*"},
    {"/time/error/past-64-bits", "18446744073709551617ns", RL_ERROR_LIMIT, "*73 years*"},
    {"/time/error/large-exponent", "1e999", RL_ERROR_LIMIT, "*73 years*"},
};

static void test_error(gconstpointer data) {
    const ErrorCase *row = data;
    g_autoptr(GError) error = NULL;
    int64_t time_ns = 0;
    g_assert_false(rl_time_parse(row->text, &time_ns, &error));
    g_assert_error(error, RL_ERROR, (int)row->code);
    if (!g_pattern_match_simple(row->message, error->message))
        g_test_fail_printf("%s does not match %s", error->message, row->message);
}

static const TimeCase seconds_cases[] = {
    {"/time/seconds/zero", "0.000000000", 0},
    {"/time/seconds/just-below-zero", "-0.000000001", -1},
    {"/time/seconds/whole", "10.000000000", 10 * S},
    {"/time/seconds/largest", "9223372036.854775807", INT64_MAX},
    {"/time/seconds/smallest", "-9223372036.854775808", INT64_MIN},
};

static void test_seconds(gconstpointer data) {
    const TimeCase *row = data;
    g_autoptr(GString) out = g_string_new(NULL);
    rl_time_append_seconds(out, row->time_ns);
    g_assert_cmpstr(out->str, ==, row->text);
}

static const TimeCase duration_cases[] = {
    {"/time/duration/zero", "0 s", 0},
    {"/time/duration/ns", "999 ns", 999},
    {"/time/duration/us", "1.000 µs", US},
    {"/time/duration/rounded", "16.25 ms", 16245001},
    {"/time/duration/negative", "−1.500 s", -1500 * MS},
    {"/time/duration/hours", "36000 s", 36000 * S},
};

static void test_duration(gconstpointer data) {
    const TimeCase *row = data;
    g_autofree char *text = rl_time_dup_duration(row->time_ns);
    g_assert_cmpstr(text, ==, row->text);
}

typedef struct {
    const char *path, *text;
    int64_t time_ns, unit_ns, step_ns;
} UnitCase;

static const UnitCase unit_cases[] = {
    {"/time/in-unit/decimals-follow-the-step", "0.25 s", 250 * MS, S, 50 * MS},
    {"/time/in-unit/coarse-step", "20 ms", 20 * MS, MS, 10 * MS},
    {"/time/in-unit/nanosecond-step", "3.000000001 s", 3 * S + 1, S, 1},
    {"/time/in-unit/no-negative-zero", "0.0 ms", -1, MS, 100 * US},
};

static void test_in_unit(gconstpointer data) {
    const UnitCase *row = data;
    g_autofree char *text = rl_time_dup_in_unit(row->time_ns, row->unit_ns, row->step_ns);
    g_assert_cmpstr(text, ==, row->text);
}

static void assert_reads_as(const char *text, int64_t expected_ns) {
    int64_t time_ns = INT64_MIN;
    g_assert_true(rl_time_parse(text, &time_ns, NULL));
    g_assert_cmpint(time_ns, ==, expected_ns);
}

/* A time copied from TSV or from the window can be given to --from. */
static void test_written_times_read_back(void) {
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    for (int32_t round = 0; round < 500; round++) {
        const uint64_t high = g_rand_int(rand), low = g_rand_int(rand);
        const int64_t size_ns = (int64_t)((high << 32 | low) >> g_rand_int_range(rand, 3, 64));
        const int64_t time_ns = g_rand_boolean(rand) ? size_ns : -size_ns;
        g_autoptr(GString) seconds = g_string_new(NULL);
        rl_time_append_seconds(seconds, time_ns);
        assert_reads_as(seconds->str, time_ns);
        g_autofree char *moment = rl_time_dup_moment(time_ns, 1);
        assert_reads_as(moment, time_ns);
    }
}

static void test_sum_saturates(void) {
    g_assert_cmpint(rl_time_add(2, 3), ==, 5);
    g_assert_cmpint(rl_time_add(INT64_MAX - 1, 2), ==, INT64_MAX);
}

static void test_rounding_saturates(void) {
    g_assert_cmpint(rl_time_round(2.5), ==, 3);
    g_assert_cmpint(rl_time_round(-2.4), ==, -2);
    g_assert_cmpint(rl_time_round(0x1p63 - 1024), ==, INT64_MAX - 1023);
    g_assert_cmpint(rl_time_round(0x1p63), ==, INT64_MAX);
    g_assert_cmpint(rl_time_round(-0x1p63), ==, -INT64_MAX);
    g_assert_cmpint(rl_time_round(INFINITY), ==, INT64_MAX);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(parse_cases); i++)
        g_test_add_data_func(parse_cases[i].path, &parse_cases[i], test_parse);
    for (size_t i = 0; i < G_N_ELEMENTS(error_cases); i++)
        g_test_add_data_func(error_cases[i].path, &error_cases[i], test_error);
    for (size_t i = 0; i < G_N_ELEMENTS(seconds_cases); i++)
        g_test_add_data_func(seconds_cases[i].path, &seconds_cases[i], test_seconds);
    for (size_t i = 0; i < G_N_ELEMENTS(duration_cases); i++)
        g_test_add_data_func(duration_cases[i].path, &duration_cases[i], test_duration);
    for (size_t i = 0; i < G_N_ELEMENTS(unit_cases); i++)
        g_test_add_data_func(unit_cases[i].path, &unit_cases[i], test_in_unit);
    g_test_add_func("/time/written-times-read-back", test_written_times_read_back);
    g_test_add_func("/time/sum-saturates", test_sum_saturates);
    g_test_add_func("/time/rounding-saturates", test_rounding_saturates);
    return g_test_run();
}
