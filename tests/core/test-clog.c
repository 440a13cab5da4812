#include "analysis/rl-stats.h"
#include "base/rl-error.h"
#include "formats/rl-load.h"
#include "render/rl-figure.h"
#include "rl-test-clog.h"
#include "rl-test-run.h"
#include "view/rl-view.h"

static RlRun *load_as_is(const RlTestClog *log, GError **error) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    return rl_run_load(rl_test_clog_save(log, folder, "trace"), NULL, error);
}

static RlRun *end_and_load(RlTestClog *log) {
    rl_test_clog_end(log);
    g_autoptr(GError) error = NULL;
    RlRun *run = load_as_is(log, &error);
    g_assert_no_error(error);
    return run;
}

static void assert_byte_warning(const RlRun *run, size_t offset) {
    g_autofree char *place = g_strdup_printf("byte %zu", offset);
    rl_test_assert_warning(run, place);
}

static const struct Layout {
    const char *path;
    RlTestClogOptions options;
} layouts[] = {
    {"/clog/layout/big-endian", {0}},
    {"/clog/layout/little-endian", {.is_little_endian = TRUE}},
    {"/clog/layout/smallest-blocks", {.block_size = 160}},
    {"/clog/layout/odd-blocks", {.block_size = 333}},
    {"/clog/layout/odd-little-endian", {.is_little_endian = TRUE, .block_size = 1001}},
    {"/clog/layout/large-blocks", {.block_size = 600001}},
    {"/clog/layout/huge-counts", {.world_size = "2147483647"}},
    {"/clog/layout/negative-counts", {.world_size = "-5"}},
    {"/clog/layout/overflowing-counts", {.world_size = "99999999999999999999999"}},
    {"/clog/layout/clog1", {.is_clog1 = TRUE}},
    {"/clog/layout/clog1-small-blocks", {.is_clog1 = TRUE, .block_size = 1024}},
};

/* Appends what it writes to the rows. The definitions come last. */
static void write_steps(RlTestClog *log, GString *rows) {
    for (int32_t step = 0; step < 12; step++) {
        const int32_t t = 100 * step - 250, from = step % 3, to = (step + 1) % 3;
        log->rank = from;
        rl_test_clog_event(log, t, 601);
        rl_test_clog_message(log, t + 1, RL_TEST_SEND, 0, to, step, 64);
        rl_test_clog_message(log, t + 1, RL_TEST_SEND, 0, -1, step, 64);
        rl_test_clog_cargo(log, t + 50, 700, "done", 5);
        log->rank = to;
        rl_test_clog_message(log, t + 60, RL_TEST_RECV, -1, from, step, 999);
        rl_test_clog_event(log, t + 70, 5000);
        rl_test_clog_filler(log, log->options.is_clog1 ? 4 : 8, 16);
        rl_test_clog_filler(log, log->options.is_clog1 ? 7 : 10, 48);
        rl_test_clog_filler(log, log->options.is_clog1 ? 8 : 11, 8);
        g_string_append_printf(
            rows, "state work %d.0 %d %d [done]; arrow %d.0 %d.0 %d %d %d 64; event tick %d.0 %d;",
            from, t, t + 50, from, to, t + 1, t + 60, step, to, t + 70);
        if (step == 6)
            rl_test_clog_end_block(log);
    }
    rl_test_clog_define_state(log, 601, 700, " work ", "red", "");
    rl_test_clog_define_event(log, 5000, "tick", "");
}

static void test_layout(gconstpointer data) {
    g_autoptr(RlTestClog) log = rl_test_clog_new(((const struct Layout *)data)->options);
    g_autoptr(GString) rows = g_string_new(NULL);
    write_steps(log, rows);
    g_autoptr(RlRun) run = end_and_load(log);
    rl_test_assert_rows(run, rows->str);
    g_assert_cmpuint(run->warnings->len, ==, 0);
    g_assert_cmpuint(run->n_lanes, ==, 3);
    g_assert_false(run->is_cut);
}

static void log_ids(RlTestClog *log, const int32_t *ids, size_t n) {
    for (size_t i = 0; i < n; i++)
        rl_test_clog_event(log, (int64_t)i, ids[i]);
}

static void test_redefined(void) {
    g_autoptr(RlTestClog) log = rl_test_clog_new((RlTestClogOptions){0});
    rl_test_clog_define_state(log, 600, 601, "old", "red", "");
    rl_test_clog_define_event(log, 602, "instant", "");
    log_ids(log, (const int32_t[]){600, 601, 602, 603}, 4);
    log->rank = 3;
    rl_test_clog_define_state(log, 600, 601, "new", "red", "");
    rl_test_clog_define_state(log, 602, 603, "a name that fills its 32 bytes..", "red", "");
    g_autoptr(RlRun) run = end_and_load(log);
    rl_test_assert_rows(run, "state new 0.0 0 1; state a name that fills its 32 bytes.. 0.0 2 3");
}

static void test_undefined(void) {
    g_autoptr(RlTestClog) log = rl_test_clog_new((RlTestClogOptions){0});
    rl_test_clog_define_event(log, 701, "partner", "");
    log_ids(log, (const int32_t[]){0, 1, 4998, 4999, 5000, 700, -10, -9, -3}, 9);
    g_autoptr(RlRun) run = end_and_load(log);
    rl_test_assert_rows(run,
                        "state state 0 0.0 0 1; state state 4998 0.0 2 3; event event 5000 0.0 4;"
                        "event event 700 0.0 5; event MPE_Comm_init 0.0 6;"
                        "event MPE_Comm_finalize 0.0 7; event event -3 0.0 8");

    g_autoptr(RlTestClog) cut = rl_test_clog_new((RlTestClogOptions){0});
    log_ids(cut, (const int32_t[]){0, 1}, 2);
    g_autoptr(RlRun) cut_run = load_as_is(cut, NULL);
    rl_test_assert_rows(cut_run, "state MPI_Allgather 0.0 0 1");

    g_autoptr(RlTestClog) old = rl_test_clog_new((RlTestClogOptions){.is_clog1 = TRUE});
    log_ids(old, (const int32_t[]){0, -201, 600, 601}, 4);
    g_autoptr(RlRun) old_run = end_and_load(old);
    rl_test_assert_rows(old_run, "event event 600 0.0 2; event event 601 0.0 3");
}

static void test_communicators(void) {
    g_autoptr(RlTestClog) log = rl_test_clog_new((RlTestClogOptions){0});
    log->comm = 5;
    log->thread = 2;
    rl_test_clog_message(log, 1, RL_TEST_SEND, -1, 1, 0, 10);
    rl_test_clog_message(log, 2, RL_TEST_SEND, 6, 0, 0, 20);
    rl_test_clog_message(log, 3, RL_TEST_SEND, 5, 1, 9, 30);
    log->thread = 0;
    log->rank = 1;
    rl_test_clog_message(log, 4, RL_TEST_RECV, 5, 0, 0, 0);
    log->comm = 6;
    log->rank = 0;
    rl_test_clog_message(log, 5, RL_TEST_RECV, 5, 0, 0, 0);
    log->comm = 9;
    log->rank = INT32_MAX;
    rl_test_clog_event(log, 6, 5000);
    rl_test_clog_comm(log, 10, 5, 0, 90, 1, "");
    rl_test_clog_comm(log, 102, 5, 0, 91, 1, "");
    rl_test_clog_comm(log, 100, 5, 0, 7, 1, "");
    rl_test_clog_comm(log, 100, 5, 0, 92, 1, "");
    rl_test_clog_comm(log, 101, 5, 1, 3, 1, "");
    rl_test_clog_comm(log, 1000, 6, 0, 4, 2, "");
    g_autoptr(RlRun) run = end_and_load(log);
    rl_test_assert_rows(run, "arrow 7.2 3.0 1 4 0 10; arrow 7.2 4.0 2 5 0 20; send 7.2 3 3 9 30;"
                             "event event 5000 2147483647.0 6");
}

/* Of three ranks, 2 sends to 1 on a communicator of the two, which each file numbers its own way.
 */
static const char *write_rank(RlTestFolder *folder, const char *prefix, int32_t rank) {
    g_autoptr(RlTestClog) log = rl_test_clog_new((RlTestClogOptions){
        .is_little_endian = TRUE, .is_per_rank = TRUE, .block_size = 512, .world_size = "3"});
    log->rank = rank;
    rl_test_clog_event(log, rank, 10);
    rl_test_clog_comm(log, 100, 4 - rank, 0, rank, 100 + rank, "own");
    if (rank > 0) {
        rl_test_clog_comm(log, 100, 1 + rank, 2 - rank, rank, 77, "shared");
        log->comm = 1 + rank;
        log->rank = 2 - rank;
        rl_test_clog_message(log, 30 - 10 * rank, rank == 2 ? RL_TEST_SEND : RL_TEST_RECV,
                             log->comm, rank - 1, 4, 8);
    }
    rl_test_clog_end(log);
    g_autofree char *name = g_strdup_printf("clog2_%s_taskID=%06d", prefix, rank);
    return rl_test_clog_save(log, folder, name);
}

static void test_per_rank(void) {
#define LAST_TWO "open MPI_Barrier 1.0 1; open MPI_Barrier 2.0 2; arrow 2.0 1.0 10 20 4 8;"
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    rl_test_folder_write(folder, "job.out", "aborted\n", -1);
    const char *one_file = write_rank(folder, "first", 1);
    write_rank(folder, "first", 2);
    g_autoptr(RlRun) partial = rl_test_load(folder->path);
    rl_test_assert_rows(partial, LAST_TWO);
    rl_test_assert_warning(partial, "missing");

    write_rank(folder, "first", 0);
    g_autoptr(RlRun) whole = rl_test_load(folder->path);
    rl_test_assert_rows(whole, LAST_TWO "open MPI_Barrier 0.0 0");
    rl_test_assert_warning(whole, "clocks");
    g_assert_cmpuint(whole->warnings->len, ==, 1);
    g_assert_true(whole->is_cut);

    write_rank(folder, "second", 0);
    g_autoptr(GError) error = NULL;
    g_assert_null(rl_run_load(folder->path, NULL, &error));
    g_assert_error(error, RL_ERROR, RL_ERROR_FORMAT);
    rl_test_assert_contains(error->message, "clog2_second");
    g_autoptr(RlRun) chosen = rl_test_load(one_file);
    rl_test_assert_rows(chosen, LAST_TWO "open MPI_Barrier 0.0 0");
}

#define BYTES(text) text, sizeof(text) - 1
static const struct Cargo {
    const char *path, *format, *bytes;
    size_t size;
    const char *text;
} cargoes[] = {
    {"/clog/cargo/int16", "n=%h!", BYTES("\xff\xfe"), "n=-2!"},
    {"/clog/cargo/int32", "%d %d", BYTES("\0\1\0\0\x80\0\0\0"), "65536 -2147483648"},
    {"/clog/cargo/int64", "%l", BYTES("\0\0\0\1\0\0\0\2"), "4294967298"},
    {"/clog/cargo/hex", "%x %X", BYTES("\xde\xad\xbe\xef\x11\x22\x33\x44\x55\x66\x77\x88"),
     "0xdeadbeef 0x1122334455667788"},
    {"/clog/cargo/reals", "%e %E", BYTES("\x3f\xc0\0\0\xbf\xd0\0\0\0\0\0\0"), "1.5 -0.25"},
    {"/clog/cargo/string", "%s=%h", BYTES("\0\3xyz\0\7"), "xyz=7"},
    {"/clog/cargo/no-format", "", BYTES("plain\0junk"), "plain"},
    {"/clog/cargo/unterminated", "", BYTES("0123456789abcdef0123456789abcdef"),
     "0123456789abcdef0123456789abcdef"},
    {"/clog/cargo/string-too-long", "%s", BYTES("\x7f\xffghijklmnopqrstuvwxyz0123456789"),
     "ghijklmnopqrstuvwxyz0123456789"},
    {"/clog/cargo/short", "%s %d", BYTES("\0\x1cghijklmnopqrstuvwxyz01234567\1\1"),
     "ghijklmnopqrstuvwxyz01234567 %d"},
    {"/clog/cargo/not-printf", "%n %999999f %", BYTES(""), "%n %999999f %"},
};

static void test_cargo(gconstpointer data) {
    const struct Cargo *row = data;
    for (int32_t is_little = 0; is_little < 2; is_little++) {
        g_autoptr(RlTestClog) log = rl_test_clog_new(
            (RlTestClogOptions){.is_little_endian = is_little, .block_size = 1024});
        rl_test_clog_define_state(log, 600, 601, "s", "red", row->format);
        rl_test_clog_define_event(log, 602, "e", row->format);
        for (int32_t i = 0; i < 3; i++)
            rl_test_clog_cargo(log, i, 600 + i, row->bytes, row->size);
        g_autoptr(RlRun) run = end_and_load(log);
        g_autofree char *rows = g_strdup_printf("state s 0.0 0 1 [%s] [%s]; event e 0.0 2 [%s]",
                                                row->text, row->text, row->text);
        rl_test_assert_rows(run, rows);
    }
}

static void test_colors(void) {
    static const struct {
        const char *text;
        uint32_t color;
    } colors[] = {{"navy blue", 0xff000080},
                  {"DarkOrange3", 0xffcd6600},
                  {"RED", 0xffff0000},
                  {"#12abEF", 0xff12abef},
                  {"blue:vlines", 0xff0000ff},
                  {"MPE_CHOOSE_COLOR", 0},
                  {"\xff\xfe", 0},
                  {"", 0}};
    g_autoptr(RlTestClog) log = rl_test_clog_new((RlTestClogOptions){0});
    for (int32_t i = 0; i < (int32_t)G_N_ELEMENTS(colors); i++) {
        rl_test_clog_define_state(log, 2 * i, 2 * i + 1, colors[i].text, colors[i].text, "");
        rl_test_clog_event(log, i, 2 * i);
    }
    g_autoptr(RlRun) run = end_and_load(log);
    for (size_t i = 0; i < G_N_ELEMENTS(colors); i++)
        g_assert_cmphex(run->categories[rl_run_find_category(run, colors[i].text)].color, ==,
                        colors[i].color);
}

static RlValue get_attribute(const RlRun *run, const char *object, const char *name) {
    const RlAttribute *attribute = rl_attributes_find(run->attributes, object, name);
    g_assert_nonnull(attribute);
    return rl_attribute_get_item(attribute, 0);
}

static void test_attributes(void) {
    g_autoptr(RlTestClog) log = rl_test_clog_new((RlTestClogOptions){.block_size = 512});
    rl_test_clog_constant(log, "MPI_ANY_TAG", -1);
    rl_test_clog_comm(log, 1, 1, 0, 4, 9, "node17");
    rl_test_clog_define_state(log, 600, 601, "unused", "red", "");
    rl_test_clog_event(log, 0, 5000);
    g_autoptr(RlRun) run = end_and_load(log);
    g_assert_cmpmem(get_attribute(run, "/header", "block_size").slot, 8, &(int64_t){512}, 8);
    g_assert_cmpmem(get_attribute(run, "/constants", "MPI_ANY_TAG").slot, 8, &(int64_t){-1}, 8);
    size_t length;
    const char *text = rl_value_get_text(get_attribute(run, "/hosts", "rank 4"), &length);
    g_assert_cmpmem(text, (int)length, "node17", 6);
    text = rl_value_get_text(get_attribute(run, "/definitions/states", "unused"), &length);
    g_assert_cmpmem(text, (int)length, "red", 3);
}

static void test_repeated(void) {
    g_autoptr(RlTestClog) log = rl_test_clog_new((RlTestClogOptions){0});
    rl_test_clog_define_state(log, 600, 601, "twin", "red", "");
    rl_test_clog_define_state(log, 602, 603, "twin", "blue", "");
    rl_test_clog_define_state(log, 600, 601, "twin", "red", "");
    rl_test_clog_define_state(log, 604, 605, "robbed", "red", "");
    rl_test_clog_define_event(log, 605, "thief", "");
    rl_test_clog_define_state(log, 604, 605, "robbed", "red", "");
    log_ids(log, (const int32_t[]){600, 601, 604, 605}, 4);
    g_autoptr(RlRun) run = end_and_load(log);
    rl_test_assert_rows(run, "state twin 0.0 0 1; state robbed 0.0 2 3");
    size_t length;
    const char *text =
        rl_value_get_text(get_attribute(run, "/definitions/states", "twin"), &length);
    g_assert_cmpmem(text, (int)length, "red", 3);
    g_assert_null(rl_attributes_find(run->attributes, "/definitions/events", "thief"));
}

enum { N_TICKS = 40, TICK_SIZE = 32, TICKS_PER_BLOCK = 8, TICK_BLOCK_SIZE = 280 };

static RlTestClog *new_ticks(size_t *offsets) {
    RlTestClog *log = rl_test_clog_new((RlTestClogOptions){.block_size = TICK_BLOCK_SIZE});
    for (int32_t i = 0; i < N_TICKS; i++) {
        rl_test_clog_event(log, i, 5000);
        offsets[i] = log->record_start;
    }
    rl_test_clog_end(log);
    return log;
}

static void assert_ticks(const RlRun *run, int32_t first_lost, int32_t next_kept) {
    g_autoptr(GString) rows = g_string_new(NULL);
    for (int32_t i = 0; i < N_TICKS; i++)
        if (i < first_lost || i >= next_kept)
            g_string_append_printf(rows, "event event 5000 0.0 %d;", i);
    g_assert_nonnull(run);
    rl_test_assert_rows(run, rows->str);
}

static void test_cuts(void) {
    for (int32_t tick = 0; tick < N_TICKS; tick++) {
        size_t offsets[N_TICKS];
        g_autoptr(RlTestClog) log = new_ticks(offsets);
        g_string_truncate(log->bytes, offsets[tick] + (size_t)tick * 5 % TICK_SIZE);
        g_autoptr(GError) error = NULL;
        g_autoptr(RlRun) run = load_as_is(log, &error);
        if (tick == 0) {
            g_assert_error(error, RL_ERROR, RL_ERROR_DAMAGED);
            continue;
        }
        assert_ticks(run, tick, N_TICKS);
        assert_byte_warning(run, offsets[tick]);
        g_assert_true(run->is_cut);
    }
}

static const struct Damage {
    const char *path;
    size_t at, size;
    char byte;
} damages[] = {
    {"/clog/damage/unknown-type", 23, 1, 12},         {"/clog/damage/negative-type", 20, 4, '\xff'},
    {"/clog/damage/time-not-a-number", 0, 8, '\xff'}, {"/clog/damage/time-too-large", 0, 8, 0x70},
    {"/clog/damage/hole", 0, TICK_SIZE, 0},
};

static void test_damage(gconstpointer data) {
    const struct Damage *row = data;
    for (int32_t tick = 0; tick < N_TICKS - TICKS_PER_BLOCK; tick += 3) {
        size_t offsets[N_TICKS];
        g_autoptr(RlTestClog) log = new_ticks(offsets);
        memset(log->bytes->str + offsets[tick] + row->at, row->byte, row->size);
        g_autoptr(RlRun) run = load_as_is(log, NULL);
        assert_ticks(run, tick, (tick / TICKS_PER_BLOCK + 1) * TICKS_PER_BLOCK);
        assert_byte_warning(run, offsets[tick]);
        g_assert_false(run->is_cut);
    }
}

static void test_block_sizes(void) {
    static const size_t sizes[] = {1, 24, SIZE_MAX, INT32_MAX};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_autoptr(RlTestClog) log = rl_test_clog_new((RlTestClogOptions){.block_size = sizes[i]});
        log->options.block_size = 256;
        rl_test_clog_event(log, 0, 5000);
        rl_test_clog_end(log);
        g_autoptr(GError) error = NULL;
        g_autoptr(RlRun) run = load_as_is(log, &error);
        if (sizes[i] == INT32_MAX)
            assert_ticks(run, 1, N_TICKS);
        else
            g_assert_error(error, RL_ERROR, RL_ERROR_DAMAGED);
    }
}

static void use_run(RlRun *run) {
    g_autoptr(GArray) rows = rl_stats_compute(run, &(RlSelection){NULL, RL_RANGE_ALL});
    int64_t n_states = 0;
    for (guint i = 0; i < rows->len; i++) {
        const RlStatsRow *row = &g_array_index(rows, RlStatsRow, i);
        g_assert_true(row->exclusive_ns >= 0 && row->exclusive_ns <= row->inclusive_ns);
        n_states += row->count;
    }
    g_assert_cmpint(n_states, ==, run->n_states);
    g_autoptr(RlView) view = rl_view_new();
    rl_view_set_runs(view, run, NULL);
    g_autoptr(RlScene) scene =
        rl_figure_draw(&(RlFigure){.size = {300, 200, 96, FALSE}, .parts = RL_PARTS_USUAL},
                       rl_view_get_state(view), NULL);
    for (guint i = 0; i < scene->items->len; i++) {
        const RlSceneItem *item = &g_array_index(scene->items, RlSceneItem, i);
        g_assert_true(isfinite(item->points[0].x + item->points[1].x + item->rect.width));
        g_assert_true(!item->text || g_utf8_validate(item->text, -1, NULL));
    }
}

static void test_mutations(void) {
    enum { N_SEEDS = 300 };
    uint32_t n_loaded = 0;
    for (uint32_t seed = 0; seed < N_SEEDS; seed++) {
        g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
        g_autoptr(RlTestClog) log = rl_test_clog_new(
            (RlTestClogOptions){seed % 3 == 0, seed % 3 == 1, seed % 6 == 1, 1024, "3"});
        g_autoptr(GString) rows = g_string_new(NULL);
        write_steps(log, rows);
        rl_test_clog_end(log);
        for (uint32_t i = 0; i <= seed % 60; i++) {
            const int32_t at = g_rand_int_range(rand, 0, (int32_t)log->bytes->len);
            log->bytes->str[at] =
                (char)(i % 2 ? g_rand_int(rand) : (uint8_t)log->bytes->str[at] ^ 1U << i / 2 % 8);
        }
        g_autoptr(GError) error = NULL;
        g_autoptr(RlRun) run = load_as_is(log, &error);
        n_loaded += run != NULL;
        if (run)
            use_run(run);
        else
            g_assert_true(error->domain == RL_ERROR && !strchr(error->message, '\n'));
    }
    g_assert_cmpuint(n_loaded, >, N_SEEDS / 2);
}

/* Past the first few megabytes, decoders find lanes and numbers in tables. These ranks, and these
 * numbers, share a place in any table of up to a million. */
static void test_long_log(gconstpointer is_little_endian) {
    enum { N_STEPS = 20000, FAR = 1 << 20 };
    g_autoptr(RlTestClog) log = rl_test_clog_new(
        (RlTestClogOptions){.is_little_endian = GPOINTER_TO_INT(is_little_endian)});
    for (int64_t step = 0; step < N_STEPS; step++)
        for (int32_t far = 0; far <= FAR; far += FAR) {
            log->rank = far;
            rl_test_clog_event(log, 100 * step, 600);
            rl_test_clog_event(log, 100 * step + 10, 600 + FAR);
            rl_test_clog_event(log, 100 * step + 15, 5001);
            rl_test_clog_message(log, 100 * step + 16, RL_TEST_SEND, 0, -1, 7, 8);
            rl_test_clog_message(log, 100 * step + 17, far ? RL_TEST_RECV : RL_TEST_SEND, 0,
                                 FAR - far, 7, 8);
            rl_test_clog_event(log, 100 * step + 20, 601 + FAR);
            rl_test_clog_cargo(log, 100 * step + 50, 601, "done", 4);
        }
    rl_test_clog_define_state(log, 600, 601, "outer", "red", "");
    rl_test_clog_define_state(log, 600 + FAR, 601 + FAR, "inner", "blue", "");
    rl_test_clog_end(log);
    g_autoptr(GError) error = NULL;
    g_autoptr(RlRun) run = load_as_is(log, &error);
    g_assert_no_error(error);
    g_assert_cmpuint(run->n_lanes, ==, 2);
    g_assert_cmpuint(run->n_arrows, ==, N_STEPS);
    g_assert_cmpuint(run->n_leftovers + run->warnings->len, ==, 0);
    for (const RlLane *lane = run->lanes; lane < run->lanes + 2; lane++) {
        g_assert_cmpuint(lane->n_edges, ==, (size_t)4 * N_STEPS);
        g_assert_cmpuint(lane->n_events, ==, N_STEPS);
        g_assert_cmpuint(lane->n_cargo, ==, N_STEPS);
        for (uint32_t edge = 0; edge < lane->n_edges; edge += 4) {
            const RlState inner = rl_lane_get_state(lane, edge + 1);
            g_assert_cmpstr(run->categories[inner.category].name, ==, "inner");
            g_assert_cmpint(inner.end_ns, ==, 25 * edge + 20);
        }
    }
}

static void test_cancelled(void) {
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_cancellable_cancel(cancellable);
    g_autoptr(GError) error = NULL;
    g_assert_null(rl_run_load(rl_test_get_recorded("chain.clog2"),
                              &(RlJob){.cancellable = cancellable}, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++)
        g_test_add_data_func(layouts[i].path, &layouts[i], test_layout);
    for (size_t i = 0; i < G_N_ELEMENTS(cargoes); i++)
        g_test_add_data_func(cargoes[i].path, &cargoes[i], test_cargo);
    for (size_t i = 0; i < G_N_ELEMENTS(damages); i++)
        g_test_add_data_func(damages[i].path, &damages[i], test_damage);
    g_test_add_func("/clog/redefined", test_redefined);
    g_test_add_func("/clog/repeated", test_repeated);
    g_test_add_func("/clog/undefined", test_undefined);
    g_test_add_func("/clog/communicators", test_communicators);
    g_test_add_func("/clog/per-rank", test_per_rank);
    g_test_add_func("/clog/colors", test_colors);
    g_test_add_func("/clog/attributes", test_attributes);
    g_test_add_func("/clog/cuts", test_cuts);
    g_test_add_func("/clog/block-sizes", test_block_sizes);
    g_test_add_func("/clog/mutations", test_mutations);
    g_test_add_func("/clog/cancelled", test_cancelled);
    g_test_add_data_func("/clog/long-log/big-endian", GINT_TO_POINTER(FALSE), test_long_log);
    g_test_add_data_func("/clog/long-log/little-endian", GINT_TO_POINTER(TRUE), test_long_log);
    return g_test_run();
}
