/* CLOG 1, CLOG2, and the cargo of their events. */
#include "fuzz-clog.h"

#include "base/rl-text.h"
#include "formats/clog/rl-clog-cargo.h"
#include "fuzz-exercise.h"

enum { N_RANKS = 3, PREAMBLE_SIZE = 1024, CARGO_SIZE = 32, FORMAT_SIZE = 40 };

static void write_step(RlTestClog *log, int64_t time_ns, int64_t work_ns) {
    const int32_t rank = log->rank;
    rl_test_clog_event(log, time_ns, 600);
    rl_test_clog_message(log, time_ns + 10, RL_TEST_SEND, 0, (rank + 1) % N_RANKS, 7, 64);
    rl_test_clog_event(log, time_ns + 20, 10);
    rl_test_clog_message(log, time_ns + 300, RL_TEST_RECV, 0, (rank + 2) % N_RANKS, 7, 64);
    rl_test_clog_event(log, time_ns + 400, 11);
    rl_test_clog_cargo(log, time_ns + work_ns, 601, "\0\0\0\7\0\2ok", 8);
}

RlTestClog *rl_fuzz_new_log(RlTestClogOptions options, int32_t n_steps, int64_t work_ns) {
    RlTestClog *log = rl_test_clog_new(options);
    rl_test_clog_define_state(log, 600, 601, "work", "red", "%d %s");
    rl_test_clog_define_state(log, 10, 11, "MPI_Barrier", "#12abef", "");
    rl_test_clog_define_event(log, 5000, "tick", "%E");
    if (!options.is_clog1) {
        rl_test_clog_constant(log, "MPI_PROC_NULL", -1);
        rl_test_clog_comm(log, 100, 5, 0, 1, 1, "node");
    }
    for (int64_t step = 0; step < n_steps; step++)
        for (log->rank = 0; log->rank < N_RANKS; log->rank++)
            write_step(log, step * (work_ns + 100), log->rank == 2 ? work_ns : 1000);
    log->rank = 0;
    log->comm = 5;
    log->thread = 1;
    rl_test_clog_filler(log, options.is_clog1 ? 4 : 8, 16);
    rl_test_clog_filler(log, options.is_clog1 ? 8 : 11, 8);
    rl_test_clog_cargo(log, 500, 5000, "\x3f\xf0", 2);
    rl_test_clog_message(log, 600, RL_TEST_SEND, 0, 2, 9, 8);
    rl_test_clog_event(log, 700, 600);
    rl_test_clog_end(log);
    return log;
}

static void add_log(GPtrArray *seeds, RlTestClogOptions options, int32_t n_steps) {
    g_autoptr(RlTestClog) log = rl_fuzz_new_log(options, n_steps, 1500);
    /* Without the padding of the last block. */
    g_ptr_array_add(seeds, g_bytes_new(log->bytes->str, log->record_start + 24));
}

static void add_clog1_seeds(GPtrArray *seeds) {
    for (int32_t n_steps = 0; n_steps < 5; n_steps++)
        add_log(seeds, (RlTestClogOptions){.is_clog1 = TRUE, .block_size = n_steps % 2 ? 1024 : 0},
                n_steps);
}

static void add_clog2_seeds(GPtrArray *seeds) {
    for (int32_t i = 0; i < 5; i++)
        add_log(seeds, (RlTestClogOptions){FALSE, i % 2, i > 2, i < 2 ? 0 : 512, "3"}, i);
    g_autoptr(GPtrArray) recorded = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    rl_fuzz_add_file(recorded, "clog/nested.clog2");
    rl_fuzz_add_file(recorded, "clog/sloppy.clog2");
    for (guint i = 0; i < recorded->len; i++)
        g_ptr_array_add(seeds, g_bytes_new_from_bytes(recorded->pdata[i], 0, 8000));
}

/* Records are words of 8 bytes, and a shift by any other amount spoils the rest of a block. */
static size_t mutate_words(uint8_t *data, size_t size, size_t max_size G_GNUC_UNUSED, GRand *rand) {
    static const double times[] = {0, -0.0, 1e-9, -1, 1.7e9, 2305843007, -2305843007, 1e300};
    static const int32_t numbers[] = {0, 1, 2, -1, 600, 601, -101, -102, INT32_MAX, INT32_MIN};
    const int32_t n_words = (int32_t)(size / 8);
    if (n_words == 0)
        return size;
    const size_t to = 8 * (size_t)g_rand_int_range(rand, 0, n_words);
    const size_t from = 8 * (size_t)g_rand_int_range(rand, 0, n_words);
    const gboolean is_swapped = g_rand_int_range(rand, 0, 4) > 0;
    uint64_t word;
    switch (g_rand_int_range(rand, 0, 3)) {
    case 0:
        memcpy(&word, &times[from / 8 % G_N_ELEMENTS(times)], sizeof word);
        word = is_swapped ? GUINT64_TO_BE(word) : word;
        memcpy(data + to, &word, sizeof word);
        break;
    case 1: {
        const int32_t number = numbers[from / 8 % G_N_ELEMENTS(numbers)];
        memcpy(data + to + (g_rand_boolean(rand) ? 4 : 0),
               &(int32_t){is_swapped ? GINT32_TO_BE(number) : number}, sizeof number);
        break;
    }
    default: {
        const size_t length = 8 * (size_t)g_rand_int_range(rand, 1, 16);
        memmove(data + to, data + from, MIN(length, size - MAX(from, to)));
    }
    }
    return size;
}

/* A per-rank file is read together with its first half, as that of another rank. */
static gboolean run_clog2(const uint8_t *data, size_t size) {
    RlTestFolder *folder = rl_fuzz_get_folder();
    rl_test_folder_write(folder, "log_taskID=1", data,
                         (gssize)MIN(size, (size + PREAMBLE_SIZE) / 2));
    return rl_fuzz_load(rl_test_folder_write(folder, "log_taskID=0", data, (gssize)size));
}

/* The input is a format, a NUL and the cargo. What fits a log goes through one as well. */
static gboolean run_cargo(const uint8_t *data, size_t size) {
    g_autofree char *format = g_strndup((const char *)data, size);
    const size_t start = MIN(strlen(format) + 1, size);
    g_autoptr(GString) text = g_string_new("stale");
    rl_clog_cargo_decode(text, format, data + start, size - start);
    g_assert_cmpuint(strlen(text->str), ==, text->len);
    g_autofree char *shown = rl_text_dup_display(text->str);
    g_assert_true(g_utf8_validate(shown, -1, NULL));
    if (start > FORMAT_SIZE || size - start != CARGO_SIZE)
        return TRUE;
    g_autoptr(RlTestClog) log = rl_test_clog_new((RlTestClogOptions){.block_size = 512});
    rl_test_clog_define_state(log, 600, 601, "work", "red", format);
    rl_test_clog_define_event(log, 602, "tick", format);
    for (int32_t i = 0; i < 3; i++)
        rl_test_clog_cargo(log, i, 600 + i, (const char *)data + start, CARGO_SIZE);
    rl_test_clog_end(log);
    g_assert_true(rl_fuzz_load_bytes((const uint8_t *)log->bytes->str, log->bytes->len));
    return TRUE;
}

static void add_cargo_seeds(GPtrArray *seeds) {
    static const char *const formats[] = {"", "step=%d", "%h %s %x", "%l %X", "%e %E %"};
    static const char cargo[CARGO_SIZE] = "\x3f\xc0\0\3xyz\xbf\xd0";
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        GString *seed = g_string_new_len(formats[i], (gssize)strlen(formats[i]) + 1);
        g_ptr_array_add(seeds,
                        g_string_free_to_bytes(g_string_append_len(seed, cargo, CARGO_SIZE)));
    }
}

const RlFuzzTarget rl_fuzz_clog1 = {"clog1", rl_fuzz_load_bytes, add_clog1_seeds, mutate_words};
const RlFuzzTarget rl_fuzz_clog2 = {"clog2", run_clog2, add_clog2_seeds, mutate_words};
const RlFuzzTarget rl_fuzz_cargo = {"cargo", run_cargo, add_cargo_seeds, NULL};
