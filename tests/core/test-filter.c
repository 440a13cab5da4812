#include "analysis/rl-filter.h"
#include "base/rl-error.h"

#include <string.h>

#define NBSP "\u00a0"
#define ZERO_WIDTH "\u200b"

/* Of ranks 0 to 9 with threads 0 to 2, lanes lists a whole rank as "4" and a part of one as "4.02",
 * for its threads 0 and 2. */
typedef struct {
    const char *name, *text, *lanes;
} MatchCase;

#define ALL "0 1 2 3 4 5 6 7 8 9"

static const MatchCase match_cases[] = {
    {"nothing", "", ALL},
    {"only-separators", " ;\t; ", ALL},
    {"rank", "4", "4"},
    {"from", "4:", "4 5 6 7 8 9"},
    {"up-to", ":2", "0 1 2"},
    {"both-ends-included", "1:3", "1 2 3"},
    {"stride-from-min", "3:7:2,", "3 5 7"},
    {"stride-misses-max", "3:8:2", "3 5 7"},
    {"stride-alone", "::4", "0 4 8"},
    {"empty-stride", "1:2:", "1 2"},
    {"thread", ",1", "0.1 1.1 2.1 3.1 4.1 5.1 6.1 7.1 8.1 9.1"},
    {"two-strides", "1::4,0:4:2", "1.02 5.02 9.02"},
    {"open-ranks-one-thread", "8:,2", "8.2 9.2"},
    {"two-numbers-are-rank-and-thread", "0,1", "0.1"},
    {"dash", "0-3", "0 1 2 3"},
    {"dash-with-stride", "0-6:3", "0 3 6"},
    {"open-dash", "8-", "8 9"},
    {"full-form", "start:end:1,start:end:1", ALL},
    {"wildcards-in-any-case", "8:END:X,*", "8 9"},
    {"union", "0 5 8:12", "0 5 8 9"},
    {"semicolons", "0;5 ; 8:;", "0 5 8 9"},
    {"hide-from-everything", "!3", "0 1 2 4 5 6 7 8 9"},
    {"hide-from-the-rest", "0:2 !,1", "0.02 1.02 2.02"},
    {"hide-comes-first", "!1 0:2", "0 2"},
    {"hide-after-open-range", "7: !8", "7 9"},
    {"hide-everything", "!*", ""},
    {"space-after-hide", "! 1:", "0"},
    {"spaces-inside", " 1 : 5 : 2 , 0 - 1 ", "1.01 3.01 5.01"},
    {"space-after-colon-joins", "4: 6", "4 5 6"},
    {"space-before-comma-joins", "4 ,1", "4.1"},
    {"tabs-and-lines", "1\t2\r\n3\n", "1 2 3"},
    {"no-break-spaces", "1" NBSP "3\u202f:\u20094", "1 3 4"},
    {"other-dashes", "0–1 3—4 6−7 8\u20119", "0 1 3 4 6 7 8 9"},
    {"full-width", "１：２，０；５", "1.0 2.0 5"},
    {"invisible", "\ufeff0" ZERO_WIDTH "4" ZERO_WIDTH, "4"},
    {"zeros-are-not-octal", "00000000000000000000009", "9"},
    {"largest-number", "9:2147483647:2147483647", "9"},
};

static void test_match(gconstpointer data) {
    const MatchCase *row = data;
    g_autoptr(GError) error = NULL;
    g_autoptr(RlFilter) filter = rl_filter_parse(row->text, NULL, &error);
    g_assert_no_error(error);
    g_autoptr(GString) lanes = g_string_new(NULL);
    for (int32_t rank = 0; rank < 10; rank++) {
        g_autoptr(GString) threads = g_string_new(".");
        for (int32_t thread = 0; thread < 3; thread++)
            if (rl_filter_matches(filter, rank, thread))
                g_string_append_printf(threads, "%d", thread);
        if (threads->len > 1)
            g_string_append_printf(lanes, "%s%d%s", lanes->len > 0 ? " " : "", rank,
                                   threads->len == 4 ? "" : threads->str);
    }
    g_assert_cmpstr(lanes->str, ==, row->lanes);
    g_assert_cmpstr(rl_filter_get_text(filter), ==, row->text);
}

/* The expression is before, part and after in a row, and part is what the error must mark. */
typedef struct {
    const char *name, *before, *part, *after, *message;
} ErrorCase;

static const ErrorCase error_cases[] = {
    {"word", "0 ", "rank", " 5", "“rank” is not a number; type one like 4*"},
    {"letter-in-number", "1:", "1o", ",2", "“1o” is not a number*"},
    {"after-wide-characters", "0–3" NBSP, "é", "", "“é” is not a number*"},
    {"hexadecimal", "", "0x10", "", "“0x10” is not a number*"},
    {"plus", "", "+3", "", "“+3” is not a number*"},
    {"format-string", "", "%s%n", "", "“%s%n” is not a number*"},
    {"not-utf-8", "1 ", "\xe9\x01", "", "“\\xe9\\x01” is not a number*"},
    {"dots", "", "2..5", "", "“2..5” *type 2:5"},
    {"dot", "", "5.1", "", "“5.1” *type 5,1"},
    {"zero-stride", "0:8:", "0", ",1", "“0” cannot be a stride; type 1 or more"},
    {"backwards", "1 ", "7:3", "", "“7:3” runs backwards; type 3:7"},
    {"backwards-threads", "1,", "7 - 3:2", "", "“7 - 3:2” runs backwards; type 3:7:2"},
    {"backwards-over-lines", "", "7:\n3", "", "“7:\\n3” runs backwards*"},
    {"too-large", "0:", "2147483648", "", "“2147483648” is too large*2147483647"},
    {"past-64-bits", "", "18446744073709551617", "", "*is too large*"},
    {"list", "", "0,1,2", "", "“0,1,2” *type 0 1 2"},
    {"list-with-spaces", "9 ", "0, 2–4, 6", " 8", "*type 0 2-4 6"},
    {"list-of-open-ranges", "", "8:,1,:0", "", "*type 8:; 1; :0"},
    {"hidden-list", "", "!0,1,2", "", "*type !0 !1 !2"},
    {"list-with-a-typo", "", "0,1,z", "", "*like 0 1 2"},
    {"only-commas", "", ",,", "", "*like 0 1 2"},
    {"four-fields", "", "1:2:3:4", ",0", "“1:2:3:4” is not a range*"},
    {"two-dashes", "", "1-5-2", "", "“1-5-2” is not a range*"},
    {"negative-max", "", "1:-5", "", "“1:-5” is not a range*"},
    {"negative", "", "-1", "", "“-1” starts with a dash*"},
    {"lone-dash", "0,", "-", "", "“-” starts with a dash*"},
    {"lone-hide", "0:7 ", "!", "", "“!” has nothing to hide*"},
    {"double-hide", "", "!", "!3", "“!” has nothing to hide*"},
    {"hide-inside", "0,", "!", "1", "“!” must start a pattern*"},
};

static void test_error(gconstpointer data) {
    const ErrorCase *row = data;
    g_autofree char *text = g_strconcat(row->before, row->part, row->after, NULL);
    g_autoptr(GError) error = NULL;
    RlFilterPlace place = {0};
    g_assert_null(rl_filter_parse(text, &place, &error));
    g_assert_error(error, RL_ERROR, RL_ERROR_SYNTAX);
    g_assert_cmpuint(place.start, ==, strlen(row->before));
    g_assert_cmpuint(place.end, ==, strlen(row->before) + strlen(row->part));
    if (!g_pattern_match_simple(row->message, error->message))
        g_test_fail_printf("%s does not match %s", error->message, row->message);
    g_assert_null(rl_filter_parse(text, NULL, NULL));
}

typedef struct {
    const char *name, *text, *words;
} WordsCase;

static const WordsCase words_cases[] = {
    {"nothing", "", "All threads of every rank"},
    {"wildcard-absorbs", "3 *", "All threads of every rank"},
    {"rank", "4", "All threads of rank 4"},
    {"repeated", "4 4:4", "All threads of rank 4"},
    {"pair", "0-1", "All threads of ranks 0 and 1"},
    {"from", "4:", "All threads of ranks 4 onward"},
    {"up-to", ":100", "All threads of ranks 0 to 100"},
    {"short-stride", "3:7:2,", "All threads of ranks 3, 5 and 7"},
    {"long-stride-ends-on-a-member", "0:99:10", "All threads of ranks 0 to 90 in steps of 10"},
    {"union", "9:12 0 5", "All threads of ranks 0, 5 and 9 to 12"},
    {"thread", ",1", "Thread 1 of every rank"},
    {"lane", "0,1", "Thread 1 of rank 0"},
    {"thread-of-ranks", "100:,4", "Thread 4 of ranks 100 onward"},
    {"threads", ",1:", "Threads 1 onward of every rank"},
    {"threads-of-rank", "2,0:3", "Threads 0 to 3 of rank 2"},
    {"two-strides", "1::2,2:4:2", "Threads 2 and 4 of ranks 1 onward in steps of 2"},
    {"clauses", "0,1 5 2,1", "All threads of rank 5; also thread 1 of ranks 0 and 2"},
    {"hide", "!3 !5", "All threads of every rank; except ranks 3 and 5"},
    {"hide-goes-last", "!,1 0:7", "All threads of ranks 0 to 7; except thread 1 of every rank"},
};

static void test_words(gconstpointer data) {
    const WordsCase *row = data;
    g_autoptr(RlFilter) filter = rl_filter_parse(row->text, NULL, NULL);
    g_assert_nonnull(filter);
    g_autofree char *words = rl_filter_dup_description(filter);
    g_assert_cmpstr(words, ==, row->words);
}

static void test_empty(void) {
    g_autoptr(RlFilter) blank = rl_filter_parse(" ; ", NULL, NULL);
    g_autoptr(RlFilter) star = rl_filter_parse("*", NULL, NULL);
    g_assert_nonnull(blank);
    g_assert_true(rl_filter_is_empty(blank));
    g_assert_false(rl_filter_is_empty(star));
    g_assert_true(rl_filter_is_empty(NULL));
    g_assert_true(rl_filter_matches(NULL, 7, 1));
    g_assert_true(rl_filter_matches(star, INT32_MAX, INT32_MAX));
}

static void test_reference_outlives_the_first(void) {
    RlFilter *first = rl_filter_parse("3", NULL, NULL);
    g_autoptr(RlFilter) second = rl_filter_ref(first);
    rl_filter_unref(first);
    g_assert_cmpstr(rl_filter_get_text(second), ==, "3");
}

#define N_IDS 16
#define PICK(rand, choices) (choices)[g_rand_int_range(rand, 0, G_N_ELEMENTS(choices))]

static void append_sign(GString *text, GRand *rand, const char *sign) {
    static const char *const gaps[] = {"", "", "", " ", "\t", NBSP};
    g_string_append(text, PICK(rand, gaps));
    g_string_append(text, sign);
    g_string_append(text, PICK(rand, gaps));
}

/* Spells a random range and returns its members as bits, found by stepping through them. */
static uint32_t append_range(GString *text, GRand *rand) {
    static const char *const blanks[] = {"", "", "*", "x", "X", "start", "End"};
    static const char *const throughs[] = {":", "-", "–"};
    const int32_t n_fields = g_rand_int_range(rand, 1, 4);
    const gboolean has_min = g_rand_int_range(rand, 0, 4) > 0;
    const int32_t min = has_min ? g_rand_int_range(rand, 0, N_IDS) : 0;
    int32_t max = has_min && n_fields == 1 ? min : N_IDS - 1, stride = 1;
    if (has_min)
        g_string_append_printf(text, "%d", min);
    else
        g_string_append(text, n_fields == 1 ? "*" : PICK(rand, blanks));
    if (n_fields > 1) {
        append_sign(text, rand, has_min ? PICK(rand, throughs) : ":");
        if (g_rand_boolean(rand)) {
            max = g_rand_int_range(rand, min, N_IDS);
            g_string_append_printf(text, "%d", max);
        } else
            g_string_append(text, PICK(rand, blanks));
    }
    if (n_fields > 2) {
        stride = g_rand_int_range(rand, 1, 6);
        append_sign(text, rand, ":");
        g_string_append_printf(text, "%d", stride);
    }
    uint32_t members = 0;
    for (int32_t id = min; id <= max; id += stride)
        members |= 1U << id;
    return members;
}

static void test_agrees_with_sets(void) {
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    for (int32_t round = 0; round < 3000; round++) {
        g_autoptr(GString) text = g_string_new(NULL);
        uint32_t shown[N_IDS] = {0}, hidden[N_IDS] = {0};
        gboolean any_shows = FALSE;
        for (int32_t n_left = g_rand_int_range(rand, 1, 5); n_left > 0; n_left--) {
            const gboolean hides = g_rand_int_range(rand, 0, 3) == 0;
            g_autoptr(GString) pattern = g_string_new(hides ? "!" : "");
            const uint32_t ranks = append_range(pattern, rand);
            uint32_t threads = UINT32_MAX;
            if (g_rand_boolean(rand)) {
                append_sign(pattern, rand, ",");
                threads = append_range(pattern, rand);
            }
            const gboolean space_separates =
                text->len > 0 && (hides || (g_ascii_isalnum(text->str[text->len - 1]) &&
                                            g_ascii_isalnum(pattern->str[0])));
            append_sign(text, rand, space_separates ? " " : ";");
            g_string_append(text, pattern->str);
            any_shows = any_shows || !hides;
            for (int32_t rank = 0; rank < N_IDS; rank++)
                (hides ? hidden : shown)[rank] |= ranks >> rank & 1 ? threads : 0;
        }
        g_autoptr(GError) error = NULL;
        g_autoptr(RlFilter) filter = rl_filter_parse(text->str, NULL, &error);
        g_assert_no_error(error);
        for (int32_t rank = 0; rank < N_IDS; rank++) {
            const uint32_t threads = (any_shows ? shown[rank] : UINT32_MAX) & ~hidden[rank];
            for (int32_t thread = 0; thread < N_IDS; thread++)
                if (rl_filter_matches(filter, rank, thread) != (gboolean)(threads >> thread & 1)) {
                    g_test_fail_printf("wrong on lane %d,%d: %s", rank, thread, text->str);
                    return;
                }
        }
    }
}

/* Whatever is typed gives either words or a place and one line, and a typo never passes. */
static void test_any_text(void) {
    static const char *const pieces[] = {"0", "1", "7", "2147483647", ":",  ":", ",", "-",
                                         "–", " ", " ", NBSP,         "\n", ";", "!", "*"};
    static const char *const typos[] = {"q", ".", "\xff", "\xe2\x80", "é", "\x1b"};
    g_autoptr(GRand) rand = g_rand_new_with_seed(2);
    uint32_t n_valid = 0;
    for (int32_t round = 0; round < 10000; round++) {
        g_autoptr(GString) text = g_string_new(NULL);
        gboolean has_typo = FALSE;
        for (int32_t n_left = g_rand_int_range(rand, 1, 10); n_left > 0; n_left--) {
            const gboolean is_typo = g_rand_int_range(rand, 0, 20) == 0;
            g_string_append(text, is_typo ? PICK(rand, typos) : PICK(rand, pieces));
            has_typo = has_typo || is_typo;
        }
        g_autoptr(GError) error = NULL;
        RlFilterPlace place = {0};
        g_autoptr(RlFilter) filter = rl_filter_parse(text->str, &place, &error);
        g_autofree char *line =
            filter ? rl_filter_dup_description(filter) : g_strdup(error->message);
        g_assert_true(g_utf8_validate(line, -1, NULL));
        g_assert_null(strchr(line, '\n'));
        if (filter) {
            g_assert_false(has_typo);
            n_valid++;
            continue;
        }
        g_assert_cmpuint(place.start, <, place.end);
        g_assert_cmpuint(place.end, <=, text->len);
        if (g_utf8_validate(text->str, -1, NULL))
            g_assert_true(
                g_utf8_validate_len(text->str + place.start, place.end - place.start, NULL));
    }
    g_assert_cmpuint(n_valid, >, 1000);
}

static void add_case(const char *group, const char *name, gconstpointer row, GTestDataFunc test) {
    g_autofree char *path = g_strdup_printf("/filter/%s/%s", group, name);
    g_test_add_data_func(path, row, test);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(match_cases); i++)
        add_case("match", match_cases[i].name, &match_cases[i], test_match);
    for (size_t i = 0; i < G_N_ELEMENTS(error_cases); i++)
        add_case("error", error_cases[i].name, &error_cases[i], test_error);
    for (size_t i = 0; i < G_N_ELEMENTS(words_cases); i++)
        add_case("words", words_cases[i].name, &words_cases[i], test_words);
    g_test_add_func("/filter/empty", test_empty);
    g_test_add_func("/filter/reference-outlives-the-first", test_reference_outlives_the_first);
    g_test_add_func("/filter/property/agrees-with-sets", test_agrees_with_sets);
    g_test_add_func("/filter/property/any-text", test_any_text);
    return g_test_run();
}
