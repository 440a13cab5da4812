#include "bench-synth.h"

#include "base/rl-column.h"
#include "base/rl-error.h"
#include "formats/clog/rl-clog2-layout.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { BLOCK_SIZE = 65536, BLOCK_RESERVE = 200 };
enum { SEND = -101, RECEIVE = -102 };
/* A state ends with the next number. */
enum { COMPUTE = 600, MPI_SEND = 160, MPI_RECV = 154, MPI_ALLREDUCE = 4 };
enum { N_DESCENTS = 500, N_FEW_STATES = 10, FIRST_NAME = 10000 };

typedef struct {
    FILE *file;
    double stretch;
    gboolean has_failed;
    int64_t n_blocks;
    size_t n_used;
    uint8_t block[BLOCK_SIZE]; /* Zero past n_used. */
    char buffer[1 << 20]; /* Small writes leave the file cached in small pieces, slow to read. */
} Writer;

char *bench_trace_dup_name(BenchTrace trace) {
    static const char *const names[] = {"ring",    "uneven",   "flood",   "names", "deep",
                                        "spanned", "lopsided", "meeting", "farm"};
    return g_strdup_printf("%s %d %d", names[trace.pattern], trace.n_ranks, trace.count);
}

uint64_t bench_trace_count_drawables(BenchTrace trace) {
    const uint64_t n = (uint64_t)trace.n_ranks * (uint64_t)trace.count;
    switch (trace.pattern) {
    case BENCH_FLOOD:
        return n;
    case BENCH_NAMES:
    case BENCH_MEETING:
        return 2 * n;
    case BENCH_DEEP:
        return N_DESCENTS * n;
    case BENCH_LOPSIDED:
        return (uint64_t)trace.count + N_FEW_STATES * (uint64_t)(trace.n_ranks - 1);
    case BENCH_FARM:
        return 7 * (n - (uint64_t)trace.count);
    default:
        return 4 * n + (trace.pattern == BENCH_SPANNED);
    }
}

static void put_ints(Writer *writer, const int32_t *values, size_t n) {
    for (size_t i = 0; i < n; i++) {
        const int32_t value = GINT32_TO_BE(values[i]);
        memcpy(writer->block + writer->n_used, &value, sizeof value);
        writer->n_used += sizeof value;
    }
}

#define PUT_INTS(writer, ...)                                                                      \
    put_ints((writer), (const int32_t[]){__VA_ARGS__},                                             \
             G_N_ELEMENTS(((const int32_t[]){__VA_ARGS__})))

static void put_text(Writer *writer, const char *text, size_t width) {
    g_strlcpy((char *)writer->block + writer->n_used, text, width);
    writer->n_used += width;
}

static void put_header(Writer *writer, double seconds, int32_t rank, RlClog2Type type) {
    uint64_t bits;
    seconds *= writer->stretch;
    memcpy(&bits, &seconds, sizeof bits);
    PUT_INTS(writer, (int32_t)(bits >> 32), (int32_t)bits, 0, rank, 0, (int32_t)type);
}

static void flush(Writer *writer, size_t size) {
    writer->has_failed |= fwrite(writer->block, size, 1, writer->file) != 1;
    memset(writer->block, 0, size);
    writer->n_used = 0;
}

static void end_block(Writer *writer, double seconds, RlClog2Type type) {
    put_header(writer, seconds, 0, type);
    flush(writer, BLOCK_SIZE);
    writer->n_blocks++;
}

static void begin_record(Writer *writer, double seconds, int32_t rank, RlClog2Type type) {
    if (writer->n_used + BLOCK_RESERVE > BLOCK_SIZE)
        end_block(writer, seconds, RL_CLOG2_END_OF_BLOCK);
    put_header(writer, seconds, rank, type);
}

static void put_event(Writer *writer, double seconds, int32_t rank, int32_t number) {
    begin_record(writer, seconds, rank, RL_CLOG2_EVENT);
    PUT_INTS(writer, number, 0);
}

static void put_message(Writer *writer, double seconds, int32_t rank, int32_t kind, int32_t peer,
                        int32_t tag) {
    begin_record(writer, seconds, rank, RL_CLOG2_MESSAGE);
    PUT_INTS(writer, kind, 0, peer, tag, 1024, 0);
}

static void define_state(Writer *writer, int32_t begin, const char *color, const char *name) {
    RlClog2Look look;
    begin_record(writer, 0, 0, RL_CLOG2_STATE_DEFINITION);
    PUT_INTS(writer, begin / 2, begin, begin + 1, 0);
    put_text(writer, color, sizeof look.color);
    put_text(writer, name, sizeof look.name);
    put_text(writer, "", sizeof look.format);
}

/* The patterns return the time at which they end. */
static double put_ring(Writer *writer, int32_t n_ranks, int32_t n_steps) {
    const double tick = 1e-4 / n_ranks;
    for (int32_t step = 0; step < n_steps; step++) {
        const double start = step * 1e-3;
        const int32_t hop = 1 + step % 3, tag = step % 16;
        for (int32_t rank = 0; rank < n_ranks; rank++)
            put_event(writer, start + rank * tick / 10, rank, COMPUTE);
        for (int32_t rank = 0; rank < n_ranks; rank++) {
            const double computed = start + 5e-4 + 2 * rank * tick;
            put_event(writer, computed, rank, COMPUTE + 1);
            put_event(writer, computed, rank, MPI_SEND);
            put_message(writer, computed, rank, SEND, (rank + hop) % n_ranks, tag);
            put_event(writer, computed + tick, rank, MPI_SEND + 1);
            put_event(writer, computed + tick, rank, MPI_RECV);
        }
        for (int32_t rank = 0; rank < n_ranks; rank++) {
            const double received = start + 8e-4 + rank * tick;
            put_message(writer, received, rank, RECEIVE, (rank + 3 * n_ranks - hop) % n_ranks, tag);
            put_event(writer, received, rank, MPI_RECV + 1);
        }
    }
    return n_steps * 1e-3;
}

/* The sum of four even draws is close enough to a normal one. */
double bench_draw_log_normal(uint64_t key, double median, double sigma) {
    const uint64_t bits = rl_mix(key + 1);
    double sum = 0;
    for (int shift = 0; shift < 64; shift += 16)
        sum += (double)(bits >> shift & 0xffff) / 0xffff - 0.5;
    return median * exp(sigma * sqrt(3) * sum);
}

/* A rank goes on as soon as its message is there, so the ranks drift apart and wait by turns. */
static double put_uneven(Writer *writer, int32_t n_ranks, int32_t n_steps) {
    static const char *const names[] = {"assemble", "solve", "smooth", "restrict", "prolong"};
    for (int32_t i = 0; i < (int32_t)G_N_ELEMENTS(names); i++)
        define_state(writer, COMPUTE + 2 * (i + 1), "gray", names[i]);
    g_autofree double *clocks = g_new0(double, n_ranks), *sent = g_new0(double, n_ranks);
    double end = 0;
    for (int32_t step = 0; step < n_steps; step++) {
        const int32_t hop = 1 + step % 3, tag = step % 16;
        const double pace = bench_draw_log_normal((uint64_t)step / 64, 5e-4, 1);
        for (int32_t rank = 0; rank < n_ranks; rank++) {
            const uint64_t key = (uint64_t)(rank + 1) << 32 | (uint32_t)step;
            const int32_t work = COMPUTE + 2 * (int32_t)(rl_mix(key) % (G_N_ELEMENTS(names) + 1));
            put_event(writer, clocks[rank], rank, work);
            sent[rank] = clocks[rank] + bench_draw_log_normal(key, pace, 0.5);
            clocks[rank] = sent[rank] + bench_draw_log_normal(~key, 5e-6, 0.5);
            put_event(writer, sent[rank], rank, work + 1);
            put_event(writer, sent[rank], rank, MPI_SEND);
            put_message(writer, sent[rank], rank, SEND, (rank + hop) % n_ranks, tag);
            put_event(writer, clocks[rank], rank, MPI_SEND + 1);
            put_event(writer, clocks[rank], rank, MPI_RECV);
        }
        for (int32_t rank = 0; rank < n_ranks; rank++) {
            const int32_t sender = (rank + 3 * n_ranks - hop) % n_ranks;
            clocks[rank] = MAX(clocks[rank], sent[sender]) + 1e-5;
            put_message(writer, clocks[rank], rank, RECEIVE, sender, tag);
            put_event(writer, clocks[rank], rank, MPI_RECV + 1);
            end = MAX(end, clocks[rank]);
        }
    }
    return end;
}

static double put_flood(Writer *writer, int32_t n_ranks, int32_t count) {
    for (int32_t tag = 0; tag < count; tag++)
        for (int32_t rank = 0; rank < n_ranks; rank++)
            put_message(writer, tag * 1e-6, rank, SEND, (rank + 1) % n_ranks, tag);
    for (int32_t i = 0; i < count; i++)
        for (int32_t rank = 0; rank < n_ranks; rank++)
            put_message(writer, (count + i) * 1e-6, rank, RECEIVE, (rank + n_ranks - 1) % n_ranks,
                        count - 1 - i);
    return 2e-6 * count;
}

static double put_spanned(Writer *writer, int32_t n_ranks, int32_t n_steps) {
    const int32_t tag = 16;
    put_message(writer, 0, 0, SEND, n_ranks - 1, tag);
    const double end = put_uneven(writer, n_ranks, n_steps);
    put_message(writer, end, n_ranks - 1, RECEIVE, 0, tag);
    return end;
}

/* Returns the time at which the work ends. */
static double put_work(Writer *writer, double start, int32_t rank, int32_t step) {
    const double end =
        start + bench_draw_log_normal((uint64_t)(rank + 1) << 32 | (uint32_t)step, 5e-4, 0.5);
    put_event(writer, start, rank, COMPUTE);
    put_event(writer, end, rank, COMPUTE + 1);
    return end;
}

static double put_meeting(Writer *writer, int32_t n_ranks, int32_t n_steps) {
    define_state(writer, MPI_ALLREDUCE, "purple", "MPI_Allreduce");
    double clock = 0;
    for (int32_t step = 0; step < n_steps; step++) {
        double last = clock;
        for (int32_t rank = 0; rank < n_ranks; rank++) {
            const double entered = put_work(writer, clock, rank, step);
            put_event(writer, entered, rank, MPI_ALLREDUCE);
            last = MAX(last, entered);
        }
        clock = last + 1e-5;
        for (int32_t rank = 0; rank < n_ranks; rank++)
            put_event(writer, clock, rank, MPI_ALLREDUCE + 1);
    }
    return clock;
}

/* A message with its two calls, each entered at its rank's clock. */
static void put_transfer(Writer *writer, double *clocks, int32_t sender, int32_t receiver) {
    put_event(writer, clocks[sender], sender, MPI_SEND);
    put_message(writer, clocks[sender], sender, SEND, receiver, 0);
    clocks[sender] += 1e-6;
    put_event(writer, clocks[sender], sender, MPI_SEND + 1);
    put_event(writer, clocks[receiver], receiver, MPI_RECV);
    clocks[receiver] = MAX(clocks[receiver], clocks[sender]) + 1e-6;
    put_message(writer, clocks[receiver], receiver, RECEIVE, sender, 0);
    put_event(writer, clocks[receiver], receiver, MPI_RECV + 1);
}

static double put_farm(Writer *writer, int32_t n_ranks, int32_t n_steps) {
    g_autofree double *clocks = g_new0(double, n_ranks);
    for (int32_t step = 0; step < n_steps; step++) {
        for (int32_t rank = 1; rank < n_ranks; rank++) {
            put_transfer(writer, clocks, 0, rank);
            clocks[rank] = put_work(writer, clocks[rank], rank, step);
        }
        for (int32_t rank = 1; rank < n_ranks; rank++)
            put_transfer(writer, clocks, rank, 0);
    }
    return clocks[0];
}

static void define_names(Writer *writer, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        g_autofree char *name = g_strdup_printf("function_%d", i);
        define_state(writer, FIRST_NAME + 2 * i, "gray", name);
    }
}

/* Logs an event, and lets some time go by. */
static void put_tick(Writer *writer, double *clock, uint64_t key, int32_t rank, int32_t number) {
    put_event(writer, *clock, rank, number);
    *clock += bench_draw_log_normal(key, 1e-5, 1);
}

static void put_state(Writer *writer, double *clock, uint64_t key, int32_t rank, int32_t name) {
    put_tick(writer, clock, key, rank, FIRST_NAME + 2 * name);
    put_event(writer, *clock, rank, FIRST_NAME + 2 * name + 1);
}

static double put_names(Writer *writer, int32_t n_ranks, int32_t count) {
    define_names(writer, count);
    double end = 0;
    uint64_t key = 0;
    for (int32_t rank = 0; rank < n_ranks; rank++) {
        double clock = 0;
        for (int32_t i = 0; i < count; i++, key += 2) {
            const double even = ldexp((double)(rl_mix(~key) >> 11), -53);
            put_state(writer, &clock, key, rank, i);
            put_state(writer, &clock, key + 1, rank, (int32_t)pow(count, even) - 1);
        }
        end = MAX(end, clock);
    }
    return end;
}

static double put_deep(Writer *writer, int32_t n_ranks, int32_t depth) {
    const int32_t n_names = 6;
    define_names(writer, n_names);
    double end = 0;
    uint64_t key = 0;
    for (int32_t rank = 0; rank < n_ranks; rank++) {
        double clock = 0;
        for (int32_t descent = 0; descent < N_DESCENTS; descent++) {
            for (int32_t i = 0; i < depth; i++)
                put_tick(writer, &clock, key++, rank, FIRST_NAME + 2 * (i % n_names));
            for (int32_t i = depth; i-- > 0;)
                put_tick(writer, &clock, key++, rank, FIRST_NAME + 2 * (i % n_names) + 1);
        }
        end = MAX(end, clock);
    }
    return end;
}

static double put_lopsided(Writer *writer, int32_t n_ranks, int32_t count) {
    const int32_t n_names = 6;
    define_names(writer, n_names);
    double end = 0;
    uint64_t key = 0;
    for (int32_t rank = 0; rank < n_ranks; rank++) {
        double clock = 0;
        for (int32_t i = 0; i < (rank == 0 ? count : N_FEW_STATES); i++, key++)
            put_state(writer, &clock, key, rank, (int32_t)(rl_mix(~key) % n_names));
        end = MAX(end, clock);
    }
    return end;
}

static void put_preamble(Writer *writer, int32_t n_ranks) {
    const int64_t table = RL_CLOG2_PREAMBLE_SIZE + writer->n_blocks * BLOCK_SIZE, unit = 1 << 30;
    g_autofree char *text = g_strdup_printf(
        "CLOG-02.44|is_big_endian=|TRUE |is_finalzed=|TRUE |block_size=|%d|"
        "num_buffered_blocks=|128|max_comm_world_size=|%d|max_thread_count=|1|"
        "known_eventID_start=|0|user_eventID_start=|600|known_solo_eventID_start=|-10|"
        "user_solo_eventID_start=|5000|known_stateID_count=|300|user_stateID_count=|1|"
        "known_solo_eventID_count=|2|user_solo_eventID_count=|0|commtable_fptr=|%d|%d|%d|",
        BLOCK_SIZE, n_ranks, (int32_t)(table / unit), (int32_t)unit, (int32_t)(table % unit));
    for (size_t i = 0; text[i]; i++)
        writer->block[i] = text[i] == '|' ? 0 : (uint8_t)text[i];
    flush(writer, RL_CLOG2_PREAMBLE_SIZE);
}

static void put_log(Writer *writer, BenchTrace trace) {
    const size_t stamp_size = sizeof(RlClog2Communicator) - offsetof(RlClog2Communicator, stamp);
    flush(writer, RL_CLOG2_PREAMBLE_SIZE); /* Filled in once the blocks are counted. */
    for (int32_t rank = 0; rank < trace.n_ranks; rank++) {
        begin_record(writer, 0, rank, RL_CLOG2_COMMUNICATOR);
        PUT_INTS(writer, 0, 0, rank, rank);
        put_text(writer, "", stamp_size);
    }
    define_state(writer, COMPUTE, "gray", "compute");
    define_state(writer, MPI_SEND, "blue", "MPI_Send");
    define_state(writer, MPI_RECV, "green", "MPI_Recv");
    static double (*const patterns[])(Writer *, int32_t, int32_t) = {
        put_ring,    put_uneven,   put_flood,   put_names, put_deep,
        put_spanned, put_lopsided, put_meeting, put_farm};
    const double end = patterns[trace.pattern](writer, trace.n_ranks, trace.count);
    end_block(writer, end, RL_CLOG2_END_OF_LOG);

    /* The table of communicators, with the world alone. */
    PUT_INTS(writer, 1);
    put_text(writer, "", stamp_size);
    PUT_INTS(writer, 0, 1);
    flush(writer, writer->n_used);
    writer->has_failed |= fseek(writer->file, 0, SEEK_SET) != 0;
    put_preamble(writer, trace.n_ranks);
}

gboolean bench_trace_write(BenchTrace trace, const char *path, GError **error) {
    return bench_trace_write_stretched(trace, 1, path, error);
}

gboolean bench_trace_write_stretched(BenchTrace trace, double stretch, const char *path,
                                     GError **error) {
    g_autofree Writer *writer = g_new0(Writer, 1);
    writer->stretch = stretch;
    writer->file = fopen(path, "wbe");
    if (writer->file) {
        writer->has_failed =
            setvbuf(writer->file, writer->buffer, _IOFBF, sizeof writer->buffer) != 0;
        put_log(writer, trace);
        /* Otherwise the kernel writes the file out during the measurements. */
        writer->has_failed |= fflush(writer->file) != 0 || fsync(fileno(writer->file)) != 0;
        if (fclose(writer->file) == 0 && !writer->has_failed)
            return TRUE;
    }
    rl_error_from_errno(error);
    rl_error_prefix_path(error, path);
    return FALSE;
}
