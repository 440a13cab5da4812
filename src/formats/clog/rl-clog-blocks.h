/* Both CLOG formats are blocks of records. This walks a file's blocks, and keeps account of where
 * it is damaged and of how it ends. */
#pragma once

#include "base/rl-column.h"
#include "formats/rl-source.h"
#include "model/rl-builder.h"

#include <string.h>

typedef enum {
    RL_BLOCK_DONE,
    RL_BLOCK_ENDS_LOG,
    RL_BLOCK_SHORT,   /* A record runs past the bytes given. */
    RL_BLOCK_DAMAGED, /* What follows cannot be a record. */
} RlBlockEnd;

/* Reads the records of a block, and sets `stop` to the offset of the first that it did not read. */
typedef RlBlockEnd (*RlBlockFunc)(const uint8_t *block, size_t size, size_t *stop, gpointer data);

typedef struct {
    const RlSource *source;
    int64_t first; /* Offsets in the file. */
    int64_t end;
    size_t block_size;
    RlJob *job;
    double fraction_from, fraction_to;
    const RlCensus *census; /* If there is one, the walk fails once it is past a limit. */
} RlClogBlocks;

/* The bits that occur in the numbers of a log's records. They bound how many lanes and names it can
 * have, and cost the first pass next to nothing. */
typedef struct {
    uint32_t ranks, threads, numbers;
} RlClogBits;

static inline void rl_clog_bits_add(RlClogBits *bits, int32_t rank, int32_t thread,
                                    int32_t number) {
    bits->ranks |= (uint32_t)rank;
    bits->threads |= (uint32_t)thread;
    bits->numbers |= (uint32_t)(number < 0 ? ~number : number);
}

/* Whether the log could be past a limit. The numbers may have either sign. */
static inline gboolean rl_clog_bits_need_census(RlClogBits bits) {
    return (bits.ranks + 1.0) * (bits.threads + 1.0) > RL_MAX_LANES ||
           2 * (bits.numbers + 1.0) > RL_MAX_CATEGORIES;
}

typedef struct {
    gboolean has_end; /* An end-of-log record was met. */
    gboolean is_cut_in_block;
    int64_t read_to; /* The end of the last whole record. */
    int64_t first_damage;
    size_t n_damaged;
} RlClogOutcome;

/* Calls func for each block in order, on the caller's thread. */
gboolean rl_clog_blocks_walk(const RlClogBlocks *blocks, RlBuilder *builder, RlBlockFunc func,
                             gpointer data, RlClogOutcome *outcome, GError **error);

enum { RL_BLOCK_N_COLUMNS = 4 };

/* An RlBlockFunc in two steps, so that the first can run ahead on other cores. */
typedef struct {
    /* On any thread, in any order, and perhaps past the log's end. Appends items to the columns,
     * each of one type. They may point into the block. */
    RlBlockEnd (*decode)(const uint8_t *block, size_t size, size_t *stop, RlColumn *columns,
                         gconstpointer data);
    /* Takes each column's items from its `first` to before its `end`, in the file's order, on the
     * caller's thread. */
    void (*apply)(const RlColumn *columns, const size_t *first, const size_t *end, gpointer data);
} RlBlockDecoder;

gboolean rl_clog_blocks_decode(const RlClogBlocks *blocks, RlBuilder *builder,
                               const RlBlockDecoder *decoder, gpointer data, RlClogOutcome *outcome,
                               GError **error);

/* Warns of damage and of a missing end. A part is a file's name within a run of several, whose
 * files have no end by nature; NULL for a whole log. */
void rl_clog_outcome_report(const RlClogOutcome *outcome, const char *part, RlBuilder *builder);

/* Warns of records that chain correctly but make no sense. */
void rl_clog_report_skipped(size_t n_skipped, RlBuilder *builder);

/* Finishes the run, unless damage has left nothing to show. */
RlRun *rl_clog_finish(RlBuilder *builder, const char *format, RlJob *job, GError **error);

static inline int32_t rl_clog_get_int(const uint8_t *bytes, gboolean is_big_endian) {
    int32_t value;
    memcpy(&value, bytes, sizeof value);
    return is_big_endian ? GINT32_FROM_BE(value) : GINT32_FROM_LE(value);
}

static inline double rl_clog_get_double(const uint8_t *bytes, gboolean is_big_endian) {
    uint64_t bits;
    double value;
    memcpy(&bits, bytes, sizeof bits);
    bits = is_big_endian ? GUINT64_FROM_BE(bits) : GUINT64_FROM_LE(bits);
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* A text field ends at its first NUL; what follows is garbage. Spaces around it are dropped.
 * Returns the text, which needs room for one byte more than the field. */
char *rl_clog_copy_field(char *text, const uint8_t *field, size_t width);
