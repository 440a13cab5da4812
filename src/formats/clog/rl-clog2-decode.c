/* Turns a block of CLOG2 records into marks, messages and chores. */
#include "formats/clog/rl-clog2-reader.h"

enum { WINDOW_SIZE = 1 << 13 };

/* A place in a block, and in the room that the columns have for a window of it. */
typedef struct {
    const uint8_t *at, *end;
    RlBlockEnd outcome;
    RlColumn *columns;
    RlMark *mark;
    bool *is_end;
    RlMessage *message;
    RlClogBits bits;
} Decoding;

static void leave_chore(RlColumn *columns, const RlClog2Header *header, size_t index) {
    *RL_COLUMN_PUSH(&columns[RL_CLOG2_CHORES], RlClog2Chore) = (RlClog2Chore){header, index};
}

static inline __attribute__((always_inline)) void
decode_event(const RlClog2Reader *reader, Decoding *decoding, uint32_t type, int64_t time_ns) {
    const RlClog2Header *header = (const RlClog2Header *)decoding->at;
    const int32_t number = rl_clog2_get_int(reader, ((const RlClog2Event *)(header + 1))->number);
    const RlClog2KnownNumber *known = rl_clog2_get_known_number(reader, number);
    const uint32_t role = atomic_load_explicit(&known->role, memory_order_acquire);
    const RlClog2Place place = rl_clog2_read_place(reader, header);
    const uint32_t lane = rl_clog2_find_lane(reader, place);
    if (G_LIKELY(type == RL_CLOG2_EVENT && lane != RL_NO_LANE && role != 0 &&
                 known->number == number)) {
        *decoding->mark = (RlMark){time_ns, lane, known->key, known->category, 0, place.comm};
        *decoding->is_end = role == RL_CLOG_END;
    } else {
        decoding->mark->time_ns = time_ns;
        leave_chore(decoding->columns, header,
                    (size_t)(decoding->mark - (RlMark *)decoding->columns[RL_CLOG2_MARKS].data));
    }
    decoding->mark++;
    decoding->is_end++;
}

static inline __attribute__((always_inline)) void
decode_message(const RlClog2Reader *reader, Decoding *decoding, int64_t time_ns) {
    const RlClog2Header *header = (const RlClog2Header *)decoding->at;
    const RlClog2Message *record = (const RlClog2Message *)(header + 1);
    const RlClog2Place place = rl_clog2_read_place(reader, header);
    const uint32_t lane = rl_clog2_find_lane(reader, place);
    decoding->message->time_ns = time_ns;
    if (G_LIKELY(lane != RL_NO_LANE && rl_clog2_has_known_kind(reader, record) &&
                 rl_clog2_has_peer(reader, record)))
        rl_clog2_fill_message(reader, record, place, lane, decoding->message);
    else
        leave_chore(
            decoding->columns, header,
            (size_t)(decoding->message - (RlMessage *)decoding->columns[RL_CLOG2_MESSAGES].data));
    decoding->message++;
}

/* FALSE where the block's records stop. */
static inline __attribute__((always_inline)) gboolean
decode_as(const RlClog2Reader *reader, Decoding *decoding, uint32_t type, gboolean wants_events) {
    const RlClog2Header *header = (const RlClog2Header *)decoding->at;
    const gboolean is_event = type == RL_CLOG2_EVENT || type == RL_CLOG2_CARGO_EVENT;
    int64_t time_ns;
    if (G_UNLIKELY(!rl_time_from_seconds(rl_clog_get_double(header->time, reader->is_big_endian),
                                         &time_ns))) {
        decoding->outcome = RL_BLOCK_DAMAGED;
        return FALSE;
    }
    if (G_UNLIKELY((size_t)(decoding->end - decoding->at) < rl_clog2_get_record_size(type)))
        return FALSE;
    if (wants_events && is_event)
        decode_event(reader, decoding, type, time_ns);
    else if (wants_events && type == RL_CLOG2_MESSAGE)
        decode_message(reader, decoding, time_ns);
    else if (is_event || type == RL_CLOG2_MESSAGE) /* Whose kind stands where a number would. */
        rl_clog_bits_add(&decoding->bits, rl_clog2_get_int(reader, header->rank),
                         rl_clog2_get_int(reader, header->thread),
                         rl_clog2_get_int(reader, ((const RlClog2Event *)(header + 1))->number));
    else if (!wants_events)
        leave_chore(decoding->columns, header, 0);
    decoding->at += rl_clog2_get_record_size(type);
    return TRUE;
}

/* The usual types have branches of their own, so the processor can guess where the next record
 * starts. */
static inline __attribute__((always_inline)) gboolean
decode_record(const RlClog2Reader *reader, Decoding *decoding, gboolean wants_events) {
    if (G_UNLIKELY((size_t)(decoding->end - decoding->at) < sizeof(RlClog2Header)))
        return FALSE;
    const uint32_t type =
        (uint32_t)rl_clog2_get_int(reader, ((const RlClog2Header *)decoding->at)->type);
    if (G_LIKELY(type == RL_CLOG2_EVENT))
        return decode_as(reader, decoding, RL_CLOG2_EVENT, wants_events);
    if (G_LIKELY(type == RL_CLOG2_MESSAGE))
        return decode_as(reader, decoding, RL_CLOG2_MESSAGE, wants_events);
    if (type > RL_CLOG2_END_OF_BLOCK && type < RL_CLOG2_N_TYPES)
        return decode_as(reader, decoding, type, wants_events);
    decoding->outcome = type == RL_CLOG2_END_OF_LOG     ? RL_BLOCK_ENDS_LOG
                        : type == RL_CLOG2_END_OF_BLOCK ? RL_BLOCK_DONE
                                                        : RL_BLOCK_DAMAGED;
    return FALSE;
}

/* Inlined into both passes, which must agree on where a block's records stop. */
static inline __attribute__((always_inline)) RlBlockEnd
decode_block(RlClog2Reader reader, const uint8_t *block, size_t size, size_t *stop,
             RlColumn *columns, gboolean wants_events) {
    Decoding decoding = {
        .at = block, .end = block + size, .outcome = RL_BLOCK_SHORT, .columns = columns};
    for (gboolean goes_on = TRUE; goes_on;) {
        const size_t n_left = (size_t)(decoding.end - decoding.at);
        const uint8_t *const last = decoding.at + MIN(n_left, WINDOW_SIZE);
        const size_t max_records =
            MIN(n_left, WINDOW_SIZE) / rl_clog2_get_record_size(RL_CLOG2_EVENT) + 1;
        if (wants_events) {
            decoding.mark = rl_column_grow(&columns[RL_CLOG2_MARKS], max_records, sizeof(RlMark));
            decoding.is_end =
                rl_column_grow(&columns[RL_CLOG2_ARE_ENDS], max_records, sizeof(bool));
            decoding.message =
                rl_column_grow(&columns[RL_CLOG2_MESSAGES], max_records, sizeof(RlMessage));
        }
        while (goes_on && decoding.at <= last)
            goes_on = decode_record(&reader, &decoding, wants_events);
        if (wants_events) {
            columns[RL_CLOG2_MARKS].length = columns[RL_CLOG2_ARE_ENDS].length =
                (size_t)(decoding.mark - (RlMark *)columns[RL_CLOG2_MARKS].data);
            columns[RL_CLOG2_MESSAGES].length =
                (size_t)(decoding.message - (RlMessage *)columns[RL_CLOG2_MESSAGES].data);
        }
    }
    if (!wants_events)
        *RL_COLUMN_PUSH(&columns[RL_CLOG2_BITS], RlClogBits) = decoding.bits;
    *stop = (size_t)(decoding.at - block);
    return decoding.outcome;
}

/* What the decoders need of the reader, which is fixed while a file is read. */
static inline RlClog2Reader copy_reader(const RlClog2Reader *reader, gboolean is_big_endian,
                                        gboolean is_per_rank) {
    return (RlClog2Reader){.world_ranks = reader->world_ranks,
                           .places = reader->places,
                           .numbers = reader->numbers,
                           .is_per_rank = is_per_rank,
                           .comms_by_file = reader->comms_by_file,
                           .file = reader->file,
                           .is_big_endian = is_big_endian};
}

RlBlockEnd rl_clog2_decode_definitions(const uint8_t *block, size_t size, size_t *stop,
                                       RlColumn *columns, gconstpointer data) {
    const RlClog2Reader *reader = data;
    return decode_block(copy_reader(reader, reader->is_big_endian, FALSE), block, size, stop,
                        columns, FALSE);
}

/* MPE's merged logs are big-endian, and get a loop that is compiled for them. */
RlBlockEnd rl_clog2_decode_events(const uint8_t *block, size_t size, size_t *stop,
                                  RlColumn *columns, gconstpointer data) {
    const RlClog2Reader *reader = data;
    if (reader->is_big_endian && !reader->is_per_rank)
        return decode_block(copy_reader(reader, TRUE, FALSE), block, size, stop, columns, TRUE);
    return decode_block(copy_reader(reader, reader->is_big_endian, reader->is_per_rank), block,
                        size, stop, columns, TRUE);
}
