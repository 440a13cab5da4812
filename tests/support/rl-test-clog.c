#include "rl-test-clog.h"

/* MPE never clears its buffers, so whatever is unused holds garbage. */
enum { PREAMBLE_SIZE = 1024, HEADER_SIZE = 24, GARBAGE = 0x5a };

static void put_number(RlTestClog *log, uint64_t bits, size_t size) {
    for (size_t i = 0; i < size; i++)
        g_string_append_c(log->bytes,
                          (char)(bits >> 8 * (log->options.is_little_endian ? i : size - 1 - i)));
}

static void put_ints(RlTestClog *log, const int32_t *values, size_t size) {
    for (size_t i = 0; i < size / sizeof *values; i++)
        put_number(log, (uint32_t)values[i], 4);
}

#define PUT_INTS(log, ...)                                                                         \
    put_ints((log), (const int32_t[]){__VA_ARGS__}, sizeof((const int32_t[]){__VA_ARGS__}))

static void put_bytes(RlTestClog *log, const char *bytes, size_t size, size_t width) {
    for (size_t i = 0; i < width; i++)
        g_string_append_c(log->bytes, i < size ? bytes[i] : GARBAGE);
}

static void put_text(RlTestClog *log, const char *text, size_t width) {
    put_bytes(log, text, strlen(text) + 1, width);
}

static void put_header(RlTestClog *log, int64_t time_ns, int32_t type, size_t body_size) {
    const union {
        double seconds;
        uint64_t bits;
    } time = {(double)time_ns / 1e9};
    log->record_start = log->bytes->len;
    put_number(log, time.bits, 8);
    if (log->options.is_clog1)
        PUT_INTS(log, type, (int32_t)(HEADER_SIZE + body_size) / 8, log->rank, 0);
    else
        PUT_INTS(log, log->comm, log->rank, log->thread, type);
}

static void close_block(RlTestClog *log, int32_t type) {
    put_header(log, 1, type, 0);
    log->block_start += log->options.block_size;
    put_bytes(log, "", 0, log->block_start - log->bytes->len);
}

void rl_test_clog_end_block(RlTestClog *log) { close_block(log, log->options.is_clog1 ? -1 : 1); }

void rl_test_clog_end(RlTestClog *log) {
    close_block(log, log->options.is_clog1 ? -2 : log->options.is_per_rank ? 1 : 0);
}

static void begin_record(RlTestClog *log, int64_t time_ns, int32_t type, size_t body_size) {
    if (log->bytes->len + 2 * HEADER_SIZE + body_size > log->block_start + log->options.block_size)
        rl_test_clog_end_block(log);
    put_header(log, time_ns, type, body_size);
}

RlTestClog *rl_test_clog_new(RlTestClogOptions options) {
    RlTestClog *log = g_new0(RlTestClog, 1);
    log->options = options;
    log->options.block_size = options.block_size > 0 ? options.block_size : 65536;
    log->bytes = g_string_new(NULL);
    if (options.is_clog1)
        return log;
    g_string_printf(log->bytes,
                    "CLOG-02.44|is_big_endian=|%s|is_finalzed=|%s|block_size=|%zu|"
                    "max_comm_world_size=|%s|max_thread_count=|%s|",
                    options.is_little_endian ? "FALSE" : "TRUE ",
                    options.is_per_rank ? "FALSE" : "TRUE ", log->options.block_size,
                    options.world_size ? options.world_size : "1",
                    options.world_size ? options.world_size : "1");
    g_strdelimit(log->bytes->str, "|", '\0');
    while (log->bytes->len < PREAMBLE_SIZE)
        g_string_append_c(log->bytes, '\0');
    log->block_start = PREAMBLE_SIZE;
    return log;
}

void rl_test_clog_free(RlTestClog *log) {
    g_string_free(log->bytes, TRUE);
    g_free(log);
}

void rl_test_clog_define_state(RlTestClog *log, int32_t begin, int32_t end, const char *name,
                               const char *color, const char *format) {
    const gboolean is_old = log->options.is_clog1;
    begin_record(log, 0, is_old ? 6 : 2, is_old ? 56 : 112);
    PUT_INTS(log, 1, begin, end, 0);
    put_text(log, color, 24);
    put_text(log, name, is_old ? 16 : 32);
    put_text(log, format, is_old ? 0 : 40);
}

void rl_test_clog_define_event(RlTestClog *log, int32_t id, const char *name, const char *format) {
    const gboolean is_old = log->options.is_clog1;
    begin_record(log, 0, is_old ? 5 : 3, is_old ? 24 : 104);
    PUT_INTS(log, id, 0);
    put_text(log, "red", is_old ? 0 : 24);
    put_text(log, name, is_old ? 16 : 32);
    put_text(log, format, is_old ? 0 : 40);
}

static void put_old_event(RlTestClog *log, int64_t time_ns, int32_t id, int32_t data,
                          const char *text) {
    begin_record(log, time_ns, 1, 32);
    PUT_INTS(log, id, data, 0, 0);
    put_text(log, text, 16);
}

void rl_test_clog_event(RlTestClog *log, int64_t time_ns, int32_t id) {
    if (log->options.is_clog1) {
        put_old_event(log, time_ns, id, 0, "");
        return;
    }
    begin_record(log, time_ns, 5, 8);
    PUT_INTS(log, id, 0);
}

void rl_test_clog_cargo(RlTestClog *log, int64_t time_ns, int32_t id, const char *cargo,
                        size_t size) {
    if (log->options.is_clog1) {
        put_old_event(log, time_ns, id, 0, cargo);
        return;
    }
    begin_record(log, time_ns, 6, 40);
    PUT_INTS(log, id, 0);
    put_bytes(log, cargo, size, 32);
}

void rl_test_clog_message(RlTestClog *log, int64_t time_ns, int32_t kind, int32_t peer_comm,
                          int32_t peer_rank, int32_t tag, int32_t bytes) {
    if (log->options.is_clog1) {
        g_autofree char *text = g_strdup_printf("%d %d", tag, bytes);
        put_old_event(log, time_ns, kind, peer_rank, text);
        return;
    }
    begin_record(log, time_ns, 7, 24);
    PUT_INTS(log, kind, peer_comm, peer_rank, tag, bytes, 0);
}

void rl_test_clog_comm(RlTestClog *log, int32_t kind, int32_t comm, int32_t rank,
                       int32_t world_rank, int32_t stamp, const char *host) {
    begin_record(log, 0, 9, 48);
    PUT_INTS(log, kind, comm, rank, world_rank, stamp, 0, 0);
    put_text(log, host, 20);
}

void rl_test_clog_constant(RlTestClog *log, const char *name, int32_t value) {
    begin_record(log, 0, 4, 40);
    PUT_INTS(log, -201, value);
    put_text(log, name, 32);
}

void rl_test_clog_filler(RlTestClog *log, int32_t type, size_t body_size) {
    begin_record(log, 0, type, body_size);
    put_bytes(log, "", 0, body_size);
}

const char *rl_test_clog_save(const RlTestClog *log, RlTestFolder *folder, const char *name) {
    return rl_test_folder_write(folder, name, log->bytes->str, (gssize)log->bytes->len);
}
