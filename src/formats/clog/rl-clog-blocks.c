#include "formats/clog/rl-clog-blocks.h"

#include "base/rl-error.h"
#include "base/rl-parallel.h"

#include <glib/gi18n.h>

/* A chunk and its items fit a core's own cache. */
enum { CHUNK_SIZE = 1 << 18, MAX_CHUNKS = 16, CACHE_LINE_SIZE = 64, HEADER_SIZE = 24 };

typedef struct {
    RlBlockEnd end;
    size_t stop;
    size_t items_end[RL_BLOCK_N_COLUMNS];
} Decoded;

/* Whole blocks that are read at once. Aligned, since neighbours are filled by different cores. */
typedef struct {
    _Alignas(CACHE_LINE_SIZE) uint8_t *bytes;
    size_t size;
    GError *error;
    RlColumn decoded; /* A Decoded for each block. */
    RlColumn items[RL_BLOCK_N_COLUMNS];
} Chunk;

typedef struct {
    const RlClogBlocks *blocks;
    RlBuilder *builder;
    RlBlockFunc func; /* Either this or the decoder. */
    const RlBlockDecoder *decoder;
    gpointer data;
    RlClogOutcome *outcome;
    size_t length;
    size_t chunk_size;
    Chunk *chunks;
    GError *error;
} Walk;

static gboolean is_zeroed(const uint8_t *header) {
    static const uint8_t zeros[HEADER_SIZE];
    return memcmp(header, zeros, HEADER_SIZE) == 0;
}

/* Returns FALSE once the log is over. */
static gboolean account_block(const RlClogBlocks *blocks, const uint8_t *block, size_t size,
                              int64_t offset, RlBlockEnd end, size_t stop, RlClogOutcome *outcome) {
    /* A hole in a file reads as an end-of-log record. */
    if (end == RL_BLOCK_ENDS_LOG && is_zeroed(block + stop) &&
        offset + 2 * (int64_t)blocks->block_size <= blocks->end)
        end = RL_BLOCK_DAMAGED;
    if (end == RL_BLOCK_ENDS_LOG) {
        outcome->has_end = TRUE;
        return FALSE;
    }
    if (end == RL_BLOCK_DAMAGED ||
        (end == RL_BLOCK_SHORT && size == blocks->block_size && stop < size)) {
        if (outcome->n_damaged++ == 0)
            outcome->first_damage = offset + (int64_t)stop;
    }
    outcome->is_cut_in_block = end == RL_BLOCK_SHORT && size < blocks->block_size;
    outcome->read_to = offset + (int64_t)(end == RL_BLOCK_DONE ? size : stop);
    return TRUE;
}

static void read_chunk(size_t index, size_t slot, gpointer data) {
    const Walk *walk = data;
    const RlClogBlocks *blocks = walk->blocks;
    Chunk *chunk = &walk->chunks[slot];
    const size_t done = index * walk->chunk_size;
    if (!chunk->bytes) /* Some misalignments make a read four times slower. */
        chunk->bytes = g_aligned_alloc(MIN(walk->chunk_size, walk->length), 1, CACHE_LINE_SIZE);
    g_clear_error(&chunk->error);
    const gssize n_read =
        rl_source_read(blocks->source, blocks->first + (int64_t)done, chunk->bytes,
                       MIN(walk->chunk_size, walk->length - done), &chunk->error);
    chunk->size = (size_t)MAX(n_read, 0);
    chunk->decoded.length = 0;
    for (size_t i = 0; i < RL_BLOCK_N_COLUMNS; i++)
        chunk->items[i].length = 0;
    for (size_t at = 0; walk->decoder && at < chunk->size; at += blocks->block_size) {
        Decoded *decoded = RL_COLUMN_PUSH(&chunk->decoded, Decoded);
        decoded->end =
            walk->decoder->decode(chunk->bytes + at, MIN(blocks->block_size, chunk->size - at),
                                  &decoded->stop, chunk->items, walk->data);
        for (size_t i = 0; i < RL_BLOCK_N_COLUMNS; i++)
            decoded->items_end[i] = chunk->items[i].length;
    }
}

static gboolean apply_chunk(size_t index, size_t slot, gpointer data) {
    Walk *walk = data;
    const RlClogBlocks *blocks = walk->blocks;
    Chunk *chunk = &walk->chunks[slot];
    const size_t done = index * walk->chunk_size;
    const double fraction = blocks->fraction_from + (blocks->fraction_to - blocks->fraction_from) *
                                                        (double)done / (double)walk->length;
    if (!rl_job_report(blocks->job, fraction, &walk->error) ||
        !rl_builder_check(walk->builder, &walk->error) ||
        (blocks->census && !rl_census_check(blocks->census, &walk->error)))
        return FALSE;
    if (chunk->error) {
        walk->error = g_steal_pointer(&chunk->error);
        return FALSE;
    }
    Decoded decoded = {0};
    for (size_t i = 0, at = 0; at < chunk->size; i++, at += blocks->block_size) {
        const size_t size = MIN(blocks->block_size, chunk->size - at);
        if (walk->decoder) {
            const Decoded before = decoded;
            decoded = ((const Decoded *)chunk->decoded.data)[i];
            walk->decoder->apply(chunk->items, before.items_end, decoded.items_end, walk->data);
        } else {
            decoded.end = walk->func(chunk->bytes + at, size, &decoded.stop, walk->data);
        }
        if (!account_block(blocks, chunk->bytes + at, size, blocks->first + (int64_t)(done + at),
                           decoded.end, decoded.stop, walk->outcome))
            return FALSE;
    }
    return TRUE;
}

static gboolean run_walk(Walk walk, GError **error) {
    const RlClogBlocks *blocks = walk.blocks;
    *walk.outcome = (RlClogOutcome){.read_to = MIN(blocks->first, blocks->end)};
    Chunk chunks[MAX_CHUNKS] = {0};
    walk.chunks = chunks;
    walk.length = (size_t)MAX(blocks->end - blocks->first, 0);
    walk.chunk_size = MAX(CHUNK_SIZE / blocks->block_size, 1) * blocks->block_size;
    /* The file sets the size of a block, so huge ones get fewer slots instead of more memory. */
    const RlPipeline pipeline = {
        read_chunk, apply_chunk,
        CLAMP((size_t)MAX_CHUNKS * CHUNK_SIZE / walk.chunk_size, 1, MAX_CHUNKS)};
    rl_parallel_pipe((walk.length + walk.chunk_size - 1) / walk.chunk_size, &pipeline, &walk);
    for (size_t i = 0; i < MAX_CHUNKS; i++) {
        g_aligned_free(chunks[i].bytes);
        g_free(chunks[i].decoded.data);
        for (size_t column = 0; column < RL_BLOCK_N_COLUMNS; column++)
            g_free(chunks[i].items[column].data);
        g_clear_error(&chunks[i].error);
    }
    if (!walk.error)
        return TRUE;
    g_propagate_error(error, walk.error);
    return FALSE;
}

gboolean rl_clog_blocks_walk(const RlClogBlocks *blocks, RlBuilder *builder, RlBlockFunc func,
                             gpointer data, RlClogOutcome *outcome, GError **error) {
    return run_walk(
        (Walk){
            .blocks = blocks, .builder = builder, .func = func, .data = data, .outcome = outcome},
        error);
}

gboolean rl_clog_blocks_decode(const RlClogBlocks *blocks, RlBuilder *builder,
                               const RlBlockDecoder *decoder, gpointer data, RlClogOutcome *outcome,
                               GError **error) {
    return run_walk((Walk){.blocks = blocks,
                           .builder = builder,
                           .decoder = decoder,
                           .data = data,
                           .outcome = outcome},
                    error);
}

void rl_clog_outcome_report(const RlClogOutcome *outcome, const char *part, RlBuilder *builder) {
    g_autofree char *prefix = part ? g_strconcat(part, ": ", NULL) : g_strdup("");
    if (outcome->n_damaged > 0)
        rl_builder_warn(
            builder,
            ngettext("%1$sdamaged at byte %2$lld; the rest of %3$zu block is left out",
                     "%1$sdamaged at byte %2$lld and later; the rest of %3$zu blocks is left out",
                     outcome->n_damaged),
            prefix, (long long)outcome->first_damage, outcome->n_damaged);
    if (outcome->has_end)
        return;
    rl_builder_set_cut(builder);
    if (outcome->is_cut_in_block || !part)
        rl_builder_warn(builder, _("%sthe log breaks off at byte %lld, before its end"), prefix,
                        (long long)outcome->read_to);
}

void rl_clog_report_skipped(size_t n_skipped, RlBuilder *builder) {
    if (n_skipped > 0)
        rl_builder_warn(builder,
                        ngettext("%zu record with an impossible rank, thread or kind is left out",
                                 "%zu records with an impossible rank, thread or kind are left out",
                                 n_skipped),
                        n_skipped);
}

RlRun *rl_clog_finish(RlBuilder *builder, const char *format, RlJob *job, GError **error) {
    g_autoptr(RlRun) run = rl_builder_finish(builder, job, error);
    if (!run)
        return NULL;
    if (run->n_lanes == 0 && run->warnings->len > 0) {
        g_set_error(error, RL_ERROR, RL_ERROR_DAMAGED, _("no event can be read (%s)"),
                    (const char *)run->warnings->pdata[0]);
        return NULL;
    }
    run->format = format;
    return g_steal_pointer(&run);
}

char *rl_clog_copy_field(char *text, const uint8_t *field, size_t width) {
    size_t length = strnlen((const char *)field, width), first = 0;
    while (length > 0 && field[length - 1] == ' ')
        length--;
    while (first < length && field[first] == ' ')
        first++;
    text[length - first] = '\0';
    return memcpy(text, field + first, length - first);
}
