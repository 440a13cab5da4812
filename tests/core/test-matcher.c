#include "formats/rl-matcher.h"
#include "rl-test-run.h"

/* A record is a word: `+a5` begins a at 5 ns, `-a5` ends it, and `>a5` and `<a5` send and receive
 * on channel a, from rank 0 to rank 1. A capital puts it on the other lane, or the other thread. */
typedef struct {
    const char *path;
    const char *records;
    const char *rows;
    const char *warning;
} Case;

static const Case cases[] = {
    {"/matcher/nested", "+a0 +b1 -b2 -a3", "state a 0.0 0 3; state b 0.0 1 2", NULL},
    {"/matcher/recursion", "+a0 +a1 -a2 -a3", "state a 0.0 0 3; state a 0.0 1 2", NULL},
    {"/matcher/overlap", "+a0 +b3 -a5 -b7", "state a 0.0 0 5; state b 0.0 3 7", NULL},
    {"/matcher/recursion-across-overlap", "+a0 +b1 +a2 -b3 +a4 -a5 -a6 -a7",
     "state a 0.0 0 7; state b 0.0 1 3; state a 0.0 2 6; state a 0.0 4 5", NULL},
    {"/matcher/no-length", "+a4 -a4", "state a 0.0 4 4", NULL},
    {"/matcher/stray-end", "+a0 -b1 -a2 -a3", "state a 0.0 0 2; stray b 0.0 1; stray a 0.0 3",
     NULL},
    {"/matcher/unclosed", "+a0 +a1 +b2 -a3", "open a 0.0 0; open b 0.0 2; state a 0.0 1 3", NULL},
    {"/matcher/lanes-apart", "+a0 -A1", "open a 0.0 0; stray a 0.1 1", NULL},
    {"/matcher/end-before-begin", "+a5 -a4", "open a 0.0 5; stray a 0.0 4", "1 state"},
    {"/matcher/fifo", ">a1 >a2 <a3 <a4", "arrow 0.0 1.0 1 3 0 101; arrow 0.0 1.0 2 4 0 102", NULL},
    {"/matcher/tags-apart", ">a1 >b2 <b3 <a4", "arrow 0.0 1.0 1 4 0 101; arrow 0.0 1.0 2 3 1 102",
     NULL},
    {"/matcher/threads-share-a-channel", ">A1 <a2", "arrow 0.1 1.0 1 2 0 101", NULL},
    {"/matcher/receive-first", "<a1 >a2", "arrow 0.0 1.0 2 1 0 102", "skew"},
    {"/matcher/lone-messages", ">a1 >a2 <b3",
     "send 0.0 1 1 0 101; send 0.0 2 1 0 102; recv 1.0 3 0 1 103", NULL},
};

static RlRun *match(const char *records) {
    RlBuilder *builder = rl_builder_new();
    g_autoptr(RlMatcher) matcher = rl_matcher_new(builder);
    g_auto(GStrv) words = g_strsplit(records, " ", -1);
    for (char **word = words; *word && **word; word++) {
        const char kind = (*word)[0], name[] = {g_ascii_tolower((*word)[1]), '\0'};
        const int64_t time_ns = g_ascii_strtoll(*word + 2, NULL, 10);
        const uint32_t lane = rl_builder_lane(builder, kind == '<', g_ascii_isupper((*word)[1]));
        const RlMark mark = {time_ns, lane, (uint32_t)name[0], rl_builder_category(builder, name),
                             0,       -1};
        if (kind == '+')
            rl_matcher_begin(matcher, &mark);
        else if (kind == '-')
            rl_matcher_end(matcher, &mark);
        else
            rl_matcher_message(matcher, &(RlMessage){time_ns,
                                                     100 + time_ns,
                                                     lane,
                                                     kind == '>',
                                                     {0, 0, 0, 1, name[0] - 'a'},
                                                     kind == '>'});
    }
    g_assert_true(rl_matcher_finish(matcher, NULL, NULL));
    return rl_test_finish(builder);
}

static void test_case(gconstpointer data) {
    const Case *row = data;
    g_autoptr(RlRun) run = match(row->records);
    rl_test_assert_rows(run, row->rows);
    g_assert_cmpuint(run->warnings->len, ==, row->warning != NULL);
    if (row->warning)
        rl_test_assert_warning(run, row->warning);
}

static void test_every_field_parts_channels(void) {
    static const RlChannel others[] = {
        {1, 0, 0, 0, 0}, {0, 1, 0, 0, 0}, {0, 0, 1, 0, 0}, {0, 0, 0, 1, 0}, {0, 0, 0, 0, 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        RlBuilder *builder = rl_builder_new();
        g_autoptr(RlMatcher) matcher = rl_matcher_new(builder);
        const uint32_t lane = rl_builder_lane(builder, 0, 0);
        rl_matcher_message(matcher, &(RlMessage){.lane = lane, .is_send = TRUE});
        rl_matcher_message(matcher, &(RlMessage){.lane = lane, .channel = others[i]});
        g_assert_true(rl_matcher_finish(matcher, NULL, NULL));
        g_autoptr(RlRun) run = rl_test_finish(builder);
        g_assert_cmpuint(run->n_leftovers, ==, 2);
    }
}

typedef struct {
    char kind, name;
    int32_t thread, time_ns;
    gboolean is_taken;
} Record;

/* The latest begin that fits an end, or the earliest message that fits a message. */
static Record *find_partner(Record *records, const Record *own) {
    const int wanted = own->kind == '-' ? '+' : own->kind == '>' ? '<' : own->kind == '<' ? '>' : 0;
    Record *found = NULL;
    for (Record *other = records; other < own; other++)
        if (!other->is_taken && other->kind == wanted && other->name == own->name &&
            (wanted == '+' ? other->thread == own->thread : !found))
            found = other;
    return found;
}

static void append_leftover(GString *rows, const Record *r) {
    if (r->kind == '+' || r->kind == '-')
        g_string_append_printf(rows, "%s %c 0.%d %d;", r->kind == '+' ? "open" : "stray", r->name,
                               r->thread, r->time_ns);
    else
        g_string_append_printf(rows, "%s.%d %d %d %d %d;", r->kind == '>' ? "send 0" : "recv 1",
                               r->thread, r->time_ns, r->kind == '>', r->name - 'a',
                               100 + r->time_ns);
}

static void append_pair(GString *rows, const Record *first, const Record *second) {
    const Record *send = first->kind == '>' ? first : second,
                 *recv = send == first ? second : first;
    if (first->kind != '+') {
        g_string_append_printf(rows, "arrow 0.%d 1.%d %d %d %d %d;", send->thread, recv->thread,
                               send->time_ns, recv->time_ns, send->name - 'a', 100 + send->time_ns);
    } else if (first->time_ns <= second->time_ns) {
        g_string_append_printf(rows, "state %c 0.%d %d %d;", first->name, first->thread,
                               first->time_ns, second->time_ns);
    } else {
        append_leftover(rows, first);
        append_leftover(rows, second);
    }
}

static void test_random_records(void) {
    for (uint32_t seed = 0; seed < 200; seed++) {
        g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
        g_autoptr(GString) words = g_string_new(NULL);
        g_autoptr(GString) rows = g_string_new(NULL);
        Record records[150] = {0};
        int32_t time_ns = -20;
        for (Record *own = records; own < records + G_N_ELEMENTS(records); own++) {
            time_ns += g_rand_int_range(rand, seed % 2 ? -2 : 0, 4);
            own->kind = "++--><"[g_rand_int_range(rand, 0, 6)];
            own->name = "abcd"[g_rand_int_range(rand, 0, (int32_t)seed % 4 + 1)];
            own->thread = g_rand_int_range(rand, 0, 2);
            own->time_ns = time_ns;
            g_string_append_printf(words, "%c%c%d ", own->kind,
                                   own->thread ? g_ascii_toupper(own->name) : own->name, time_ns);
            Record *partner = find_partner(records, own);
            if (partner) {
                partner->is_taken = own->is_taken = TRUE;
                append_pair(rows, partner, own);
            }
        }
        for (size_t i = 0; i < G_N_ELEMENTS(records); i++)
            if (!records[i].is_taken)
                append_leftover(rows, &records[i]);
        g_autoptr(RlRun) run = match(words->str);
        rl_test_assert_rows(run, rows->str);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_test_add_data_func(cases[i].path, &cases[i], test_case);
    g_test_add_func("/matcher/every-field-parts-channels", test_every_field_parts_channels);
    g_test_add_func("/matcher/random-records", test_random_records);
    return g_test_run();
}
