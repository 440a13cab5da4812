/* The recorder's files. An input is a job's files one after another, each without the padding that
 * follows its header. */
#include "formats/recording/rl-recording-part.h"
#include "formats/rl-source.h"
#include "fuzz.h"

enum { MAX_FILES = 8, MAGIC_SIZE = sizeof RL_PART_MAGIC - 1, WHOLE_STREAM = 1 << 20 };

static size_t find_next_file(const uint8_t *data, size_t size, size_t start) {
    const uint8_t *next = memmem(data + start + 1, size - start - 1, RL_PART_MAGIC, MAGIC_SIZE);
    return next ? (size_t)(next - data) : size;
}

static const char *write_file(RlTestFolder *folder, size_t index, const uint8_t *data,
                              size_t size) {
    static const uint8_t padding[RL_PART_BUFFER_AT - sizeof(RlPartHeader)];
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    g_byte_array_append(bytes, data, (guint)MIN(size, sizeof(RlPartHeader)));
    if (size > sizeof(RlPartHeader)) {
        g_byte_array_append(bytes, padding, sizeof padding);
        g_byte_array_append(bytes, data + sizeof(RlPartHeader),
                            (guint)(size - sizeof(RlPartHeader)));
    }
    g_autofree char *name = g_strdup_printf("%zu" RL_PART_SUFFIX, index);
    return rl_test_folder_write(folder, name, bytes->data, bytes->len);
}

/* A job opens by its folder or by one of its files. */
static gboolean run_recording(const uint8_t *data, size_t size) {
    g_autoptr(RlTestFolder) folder = rl_test_folder_new();
    const char *path = folder->path;
    for (size_t i = 0, start = 0, end; i < MAX_FILES && start < size; i++, start = end) {
        end = find_next_file(data, size, start);
        path = write_file(folder, i, data + start, end - start);
    }
    return rl_fuzz_load(size / 8 % 2 ? path : folder->path);
}

/* With a buffer of just the later half of the records, so that the seed is short. */
static void append_file(GByteArray *seed, const char *path) {
    g_autoptr(RlRecordingPart) part = rl_recording_part_open(path, NULL);
    g_assert_nonnull(part);
    rl_recording_part_rewind(part, WHOLE_STREAM);
    g_assert_true(rl_recording_part_fill(part));
    RlPartHeader header = part->header;
    g_assert_cmpuint(part->n_held, ==, header.n_committed);
    while (part->n_used < part->n_held / 2)
        g_assert_nonnull(rl_recording_part_next(part));
    header.n_written = part->n_used;
    header.buffer_size = (uint32_t)(part->n_held - part->n_used);
    g_byte_array_append(seed, (const uint8_t *)&header, sizeof header);
    g_byte_array_append(seed, (const uint8_t *)part->window + part->n_used, header.buffer_size);
    g_byte_array_append(seed, (const uint8_t *)part->window, (guint)part->n_used);
}

static void add_jobs(GPtrArray *seeds, const char *folder) {
    g_autoptr(GPtrArray) paths = rl_source_list_folder(folder, NULL);
    g_assert_nonnull(paths);
    g_autoptr(GByteArray) seed = g_byte_array_new();
    for (guint i = 0; i < paths->len; i++)
        if (g_file_test(paths->pdata[i], G_FILE_TEST_IS_DIR))
            add_jobs(seeds, paths->pdata[i]);
        else if (g_str_has_suffix(paths->pdata[i], RL_PART_SUFFIX))
            append_file(seed, paths->pdata[i]);
    if (seed->len > 0)
        g_ptr_array_add(seeds, g_bytes_new(seed->data, seed->len));
}

static void add_seeds(GPtrArray *seeds) {
    g_autofree char *path = g_test_build_filename(G_TEST_DIST, "data", "recording-v1", NULL);
    add_jobs(seeds, path);
}

typedef struct {
    size_t start, size;
} Piece;

/* Headers too. */
static GArray *list_records(const uint8_t *data, size_t size) {
    GArray *pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
    for (Piece piece = {0}; piece.start + sizeof(RlPartHead) <= size; piece.start += piece.size) {
        RlPartHead head;
        memcpy(&head, data + piece.start, sizeof head);
        piece.size = memcmp(&head, RL_PART_MAGIC, MAGIC_SIZE) == 0 ? sizeof(RlPartHeader)
                                                                   : 8 * (size_t)head.n_words;
        if (piece.size == 0 || piece.size > size - piece.start)
            piece.size = 8;
        g_array_append_val(pieces, piece);
    }
    return pieces;
}

static size_t roll(GRand *rand, size_t count) {
    return (size_t)g_rand_int_range(rand, 0, (gint32)count);
}

static void change_head(uint8_t *record, GRand *rand) {
    RlPartHead head;
    memcpy(&head, record, sizeof head);
    if (roll(rand, 3) > 0)
        head.kind = roll(rand, RL_PART_N_KINDS) & 63;
    else if (roll(rand, 2) > 0)
        head.thread = (uint32_t)roll(rand, 4);
    else
        head.call = roll(rand, 8) & 0xffff;
    memcpy(record, &head, sizeof head);
}

static void change_field(uint8_t *record, size_t size, GRand *rand) {
    static const int64_t longs[] = {
        0, 1, 2, 3, -1, RL_TIME_LIMIT_NS - 1, -RL_TIME_LIMIT_NS + 1, INT64_MAX, INT64_MIN};
    static const int32_t ints[] = {0, 1, 2, 3, RL_PART_ANY, RL_PART_NOBODY, INT32_MAX, INT32_MIN};
    if (size == sizeof(RlPartHead))
        return;
    uint8_t *field = record + 8 * (1 + roll(rand, size / 8 - 1));
    if (roll(rand, 2) > 0)
        memcpy(field, &longs[roll(rand, G_N_ELEMENTS(longs))], sizeof *longs);
    else
        memcpy(field + 4 * roll(rand, 2), &ints[roll(rand, G_N_ELEMENTS(ints))], sizeof *ints);
}

/* The header counts the bytes and each record its own, so these changes keep all lengths. */
static size_t mutate_records(uint8_t *data, size_t size, size_t max_size G_GNUC_UNUSED,
                             GRand *rand) {
    g_autoptr(GArray) pieces = list_records(data, size);
    if (pieces->len == 0)
        return size;
    const Piece to = g_array_index(pieces, Piece, roll(rand, pieces->len));
    const size_t choice = roll(rand, 4);
    if (choice == 0) {
        change_head(data + to.start, rand);
    } else if (choice == 1) {
        change_field(data + to.start, to.size, rand);
    } else {
        Piece from = {0};
        for (int draw = 0; draw < 100 && from.size != to.size; draw++)
            from = g_array_index(pieces, Piece, roll(rand, pieces->len));
        if (from.size != to.size)
            return size;
        g_autofree uint8_t *replaced = g_memdup2(data + to.start, to.size);
        memmove(data + to.start, data + from.start, to.size);
        if (choice == 2)
            memcpy(data + from.start, replaced, to.size);
    }
    return size;
}

const RlFuzzTarget rl_fuzz_recording = {"recording", run_recording, add_seeds, mutate_records};
