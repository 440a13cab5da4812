/* Two passes over CLOG2 records: definitions and communicators, which may come last, then events.
 *
 * Matching is for one thread, so the decoders on the others do all they can: they turn records into
 * marks and messages. For that they read two tables, whose entries the matching thread writes once.
 * What they cannot find there they leave to it, as a chore. */
#include "formats/clog/rl-clog2-records.h"

#include "base/rl-column.h"
#include "base/rl-error.h"
#include "formats/clog/rl-clog-blocks.h"
#include "formats/clog/rl-clog-events.h"
#include "formats/clog/rl-clog2-layout.h"

#include <glib/gi18n.h>
#include <stdatomic.h>

enum { SEND = -101, RECEIVE = -102 };
enum {
    COMM_WORLD = 0,
    COMM_SELF = 1,
    COMM_FREE = 10,
    COMM_INTRA = 100,
    COMM_LOCAL = 101,
    COMM_INTER = 1000
};
enum { TABLE_SIZE = 1 << 17, WINDOW_SIZE = 1 << 13 };
/* The decoders' columns. The first pass gives chores, and an RlClogBits for each block. */
enum { MARKS, ARE_ENDS, MESSAGES, CHORES, BITS = MARKS };

#define DEFINED_FRACTION 0.12

/* Where a record's header says that it was logged. */
typedef struct {
    int32_t comm, rank, thread;
} Place;

typedef struct {
    Place place;
    _Atomic uint32_t lane_plus_one; /* Written last. */
} KnownPlace;

/* An event's number that begins or ends a state. */
typedef struct {
    int32_t number;
    uint32_t key, category;
    _Atomic uint32_t role; /* An RlClogRole, or 0. Written last. */
} KnownNumber;

/* A definition; or an event or a message, which has its place in a column but only a time there. */
typedef struct {
    const RlClog2Header *header;
    size_t index;
} Chore;

typedef struct {
    RlBuilder *builder;
    RlMatcher *matcher;
    RlClogEvents *events;
    GHashTable *world_ranks; /* (comm, rank) to the world rank. */
    KnownPlace *places;
    KnownNumber *numbers;
    size_t n_skipped;
    RlClogBits bits;
    RlCensus *census; /* In a pass that only counts. */

    /* Each per-rank file numbers its communicators itself; their stamps tell which are one. */
    gboolean is_per_rank;
    GHashTable *comms_by_stamp; /* GBytes to our number. */
    GHashTable *comms_by_file;  /* (file, its number) to our number. */
    uint32_t file;
    gboolean is_big_endian;
} Reader;

static inline int32_t get_int(const Reader *reader, const uint8_t *bytes) {
    return rl_clog_get_int(bytes, reader->is_big_endian);
}

/* Our numbers count down from the largest, clear of those that no record describes. */
static inline int32_t get_comm(const Reader *reader, int32_t comm) {
    if (G_LIKELY(!reader->is_per_rank || comm == 0))
        return comm;
    const int32_t ours = GPOINTER_TO_INT(
        g_hash_table_lookup(reader->comms_by_file, rl_pair_key(reader->file, (uint32_t)comm)));
    return ours != 0 ? ours : comm;
}

static inline int32_t get_world_rank(const Reader *reader, int32_t comm, int32_t rank) {
    gpointer world_rank;
    return comm != 0 && g_hash_table_lookup_extended(reader->world_ranks,
                                                     rl_pair_key((uint32_t)comm, (uint32_t)rank),
                                                     NULL, &world_rank)
               ? GPOINTER_TO_INT(world_rank)
               : rank;
}

static void name_private_comm(Reader *reader, const RlClog2Communicator *record) {
    uint8_t id[sizeof record->stamp + sizeof record->host] = {0};
    memcpy(id, record->stamp,
           sizeof record->stamp + strnlen((const char *)record->host, sizeof record->host));
    g_autoptr(GBytes) stamp = g_bytes_new(id, sizeof id);
    if (!g_hash_table_contains(reader->comms_by_stamp, stamp))
        g_hash_table_insert(
            reader->comms_by_stamp, g_bytes_ref(stamp),
            GUINT_TO_POINTER(INT32_MAX - g_hash_table_size(reader->comms_by_stamp)));
    g_hash_table_insert(reader->comms_by_file,
                        rl_pair_key(reader->file, (uint32_t)get_int(reader, record->comm)),
                        g_hash_table_lookup(reader->comms_by_stamp, stamp));
}

static void read_communicator(Reader *reader, const RlClog2Communicator *record) {
    const int32_t kind = get_int(reader, record->kind), rank = get_int(reader, record->rank);
    const int32_t world_rank = get_int(reader, record->world_rank);
    if (reader->is_per_rank && kind != COMM_FREE)
        name_private_comm(reader, record);
    if (rank < 0 || world_rank < 0 ||
        (kind != COMM_WORLD && kind != COMM_SELF && kind != COMM_INTRA && kind != COMM_LOCAL &&
         kind != COMM_INTER))
        return;
    gpointer key =
        rl_pair_key((uint32_t)get_comm(reader, get_int(reader, record->comm)), (uint32_t)rank);
    rl_clog_bits_add(&reader->bits, world_rank, 0, 0);
    if (!g_hash_table_contains(reader->world_ranks, key))
        g_hash_table_insert(reader->world_ranks, key, GINT_TO_POINTER(world_rank));
    if (kind == COMM_SELF) {
        g_autofree char *name = g_strdup_printf("rank %d", world_rank);
        char host[sizeof record->host + 1];
        rl_clog_copy_field(host, record->host, sizeof record->host);
        rl_attributes_add_text(rl_builder_get_attributes(reader->builder), "/hosts", name, host);
    }
}

static void define(const Reader *reader, const RlClog2Look *fields, const uint8_t *number,
                   const uint8_t *end_number) {
    char name[sizeof fields->name + 1], color[sizeof fields->color + 1];
    char format[sizeof fields->format + 1] = "";
    const RlClogLook look = {rl_clog_copy_field(name, fields->name, sizeof fields->name),
                             rl_clog_copy_field(color, fields->color, sizeof fields->color),
                             memcpy(format, fields->format, sizeof fields->format)};
    if (end_number)
        rl_clog_events_define_state(reader->events, get_int(reader, number),
                                    get_int(reader, end_number), look);
    else
        rl_clog_events_define_instant(reader->events, get_int(reader, number), look);
}

static void read_definition(Reader *reader, uint32_t type, gconstpointer body) {
    if (type == RL_CLOG2_STATE_DEFINITION) {
        const RlClog2StateDefinition *state = body;
        define(reader, &state->look, state->begin, state->end);
    } else if (type == RL_CLOG2_EVENT_DEFINITION) {
        const RlClog2EventDefinition *event = body;
        define(reader, &event->look, event->number, NULL);
    } else if (type == RL_CLOG2_CONSTANT) {
        const RlClog2Constant *constant = body;
        char name[sizeof constant->name + 1];
        rl_clog_copy_field(name, constant->name, sizeof constant->name);
        rl_attributes_add_int(rl_builder_get_attributes(reader->builder), "/constants", name,
                              get_int(reader, constant->value));
    } else if (type == RL_CLOG2_COMMUNICATOR) {
        read_communicator(reader, body);
    }
}

static inline Place read_place(const Reader *reader, const RlClog2Header *header) {
    return (Place){get_comm(reader, get_int(reader, header->comm)), get_int(reader, header->rank),
                   get_int(reader, header->thread)};
}

static inline KnownPlace *get_known_place(const Reader *reader, Place place) {
    return &reader->places[((uint32_t)place.rank + (uint32_t)place.thread * 4099 +
                            (uint32_t)place.comm * 1031) %
                           TABLE_SIZE];
}

static inline KnownNumber *get_known_number(const Reader *reader, int32_t number) {
    return &reader->numbers[(uint32_t)number % TABLE_SIZE];
}

/* RL_NO_LANE for a place that is not in the table. */
static inline uint32_t find_lane(const Reader *reader, Place place) {
    const KnownPlace *known = get_known_place(reader, place);
    const uint32_t lane_plus_one =
        atomic_load_explicit(&known->lane_plus_one, memory_order_acquire);
    return G_LIKELY(lane_plus_one > 0 && known->place.comm == place.comm &&
                    known->place.rank == place.rank && known->place.thread == place.thread)
               ? lane_plus_one - 1
               : RL_NO_LANE;
}

/* RL_NO_LANE for an impossible place. */
static uint32_t make_lane(Reader *reader, Place place) {
    uint32_t lane = find_lane(reader, place);
    if (lane != RL_NO_LANE)
        return lane;
    if (place.rank < 0 || place.thread < 0) {
        reader->n_skipped++;
        return RL_NO_LANE;
    }
    lane = rl_builder_lane(reader->builder, get_world_rank(reader, place.comm, place.rank),
                           place.thread);
    KnownPlace *known = get_known_place(reader, place);
    if (known->lane_plus_one == 0) {
        known->place = place;
        known->lane_plus_one = lane + 1;
    }
    return lane;
}

/* The record is a send or a receive. The message has its time. */
static inline __attribute__((always_inline)) void fill_message(const Reader *reader,
                                                               const RlClog2Message *record,
                                                               Place place, uint32_t lane,
                                                               RlMessage *message) {
    const gboolean is_send = get_int(reader, record->kind) == SEND;
    const int32_t named_comm = get_int(reader, record->peer_comm),
                  tag = get_int(reader, record->tag);
    const int32_t peer_comm = named_comm < 0 ? place.comm : get_comm(reader, named_comm);
    const int32_t peer = get_int(reader, record->peer_rank);
    message->bytes = get_int(reader, record->bytes);
    message->lane = lane;
    message->peer_rank = get_world_rank(reader, peer_comm, peer);
    message->channel = is_send ? (RlChannel){place.comm, place.rank, peer_comm, peer, tag}
                               : (RlChannel){peer_comm, peer, place.comm, place.rank, tag};
    message->is_send = is_send;
}

static inline gboolean has_known_kind(const Reader *reader, const RlClog2Message *record) {
    return get_int(reader, record->kind) == SEND || get_int(reader, record->kind) == RECEIVE;
}

static inline gboolean has_peer(const Reader *reader, const RlClog2Message *record) {
    return get_int(reader, record->peer_rank) >= 0; /* Not MPI_PROC_NULL. */
}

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
    *RL_COLUMN_PUSH(&columns[CHORES], Chore) = (Chore){header, index};
}

static inline __attribute__((always_inline)) void
decode_event(const Reader *reader, Decoding *decoding, uint32_t type, int64_t time_ns) {
    const RlClog2Header *header = (const RlClog2Header *)decoding->at;
    const int32_t number = get_int(reader, ((const RlClog2Event *)(header + 1))->number);
    const KnownNumber *known = get_known_number(reader, number);
    const uint32_t role = atomic_load_explicit(&known->role, memory_order_acquire);
    const Place place = read_place(reader, header);
    const uint32_t lane = find_lane(reader, place);
    if (G_LIKELY(type == RL_CLOG2_EVENT && lane != RL_NO_LANE && role != 0 &&
                 known->number == number)) {
        *decoding->mark = (RlMark){time_ns, lane, known->key, known->category, 0, place.comm};
        *decoding->is_end = role == RL_CLOG_END;
    } else {
        decoding->mark->time_ns = time_ns;
        leave_chore(decoding->columns, header,
                    (size_t)(decoding->mark - (RlMark *)decoding->columns[MARKS].data));
    }
    decoding->mark++;
    decoding->is_end++;
}

static inline __attribute__((always_inline)) void
decode_message(const Reader *reader, Decoding *decoding, int64_t time_ns) {
    const RlClog2Header *header = (const RlClog2Header *)decoding->at;
    const RlClog2Message *record = (const RlClog2Message *)(header + 1);
    const Place place = read_place(reader, header);
    const uint32_t lane = find_lane(reader, place);
    decoding->message->time_ns = time_ns;
    if (G_LIKELY(lane != RL_NO_LANE && has_known_kind(reader, record) && has_peer(reader, record)))
        fill_message(reader, record, place, lane, decoding->message);
    else
        leave_chore(decoding->columns, header,
                    (size_t)(decoding->message - (RlMessage *)decoding->columns[MESSAGES].data));
    decoding->message++;
}

/* FALSE where the block's records stop. */
static inline __attribute__((always_inline)) gboolean
decode_as(const Reader *reader, Decoding *decoding, uint32_t type, gboolean wants_events) {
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
        rl_clog_bits_add(&decoding->bits, get_int(reader, header->rank),
                         get_int(reader, header->thread),
                         get_int(reader, ((const RlClog2Event *)(header + 1))->number));
    else if (!wants_events)
        leave_chore(decoding->columns, header, 0);
    decoding->at += rl_clog2_get_record_size(type);
    return TRUE;
}

/* The usual types have branches of their own, so the processor can guess where the next record
 * starts. */
static inline __attribute__((always_inline)) gboolean
decode_record(const Reader *reader, Decoding *decoding, gboolean wants_events) {
    if (G_UNLIKELY((size_t)(decoding->end - decoding->at) < sizeof(RlClog2Header)))
        return FALSE;
    const uint32_t type = (uint32_t)get_int(reader, ((const RlClog2Header *)decoding->at)->type);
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
decode_block(Reader reader, const uint8_t *block, size_t size, size_t *stop, RlColumn *columns,
             gboolean wants_events) {
    Decoding decoding = {
        .at = block, .end = block + size, .outcome = RL_BLOCK_SHORT, .columns = columns};
    for (gboolean goes_on = TRUE; goes_on;) {
        const size_t n_left = (size_t)(decoding.end - decoding.at);
        const uint8_t *const last = decoding.at + MIN(n_left, WINDOW_SIZE);
        const size_t max_records =
            MIN(n_left, WINDOW_SIZE) / rl_clog2_get_record_size(RL_CLOG2_EVENT) + 1;
        if (wants_events) {
            decoding.mark = rl_column_grow(&columns[MARKS], max_records, sizeof(RlMark));
            decoding.is_end = rl_column_grow(&columns[ARE_ENDS], max_records, sizeof(bool));
            decoding.message = rl_column_grow(&columns[MESSAGES], max_records, sizeof(RlMessage));
        }
        while (goes_on && decoding.at <= last)
            goes_on = decode_record(&reader, &decoding, wants_events);
        if (wants_events) {
            columns[MARKS].length = columns[ARE_ENDS].length =
                (size_t)(decoding.mark - (RlMark *)columns[MARKS].data);
            columns[MESSAGES].length =
                (size_t)(decoding.message - (RlMessage *)columns[MESSAGES].data);
        }
    }
    if (!wants_events)
        *RL_COLUMN_PUSH(&columns[BITS], RlClogBits) = decoding.bits;
    *stop = (size_t)(decoding.at - block);
    return decoding.outcome;
}

/* What the decoders need of the reader, which is fixed while a file is read. */
static inline Reader copy_reader(const Reader *reader, gboolean is_big_endian,
                                 gboolean is_per_rank) {
    return (Reader){.world_ranks = reader->world_ranks,
                    .places = reader->places,
                    .numbers = reader->numbers,
                    .is_per_rank = is_per_rank,
                    .comms_by_file = reader->comms_by_file,
                    .file = reader->file,
                    .is_big_endian = is_big_endian};
}

static RlBlockEnd decode_definitions(const uint8_t *block, size_t size, size_t *stop,
                                     RlColumn *columns, gconstpointer data) {
    const Reader *reader = data;
    return decode_block(copy_reader(reader, reader->is_big_endian, FALSE), block, size, stop,
                        columns, FALSE);
}

/* MPE's merged logs are big-endian, and get a loop that is compiled for them. */
static RlBlockEnd decode_events(const uint8_t *block, size_t size, size_t *stop, RlColumn *columns,
                                gconstpointer data) {
    const Reader *reader = data;
    if (reader->is_big_endian && !reader->is_per_rank)
        return decode_block(copy_reader(reader, TRUE, FALSE), block, size, stop, columns, TRUE);
    return decode_block(copy_reader(reader, reader->is_big_endian, reader->is_per_rank), block,
                        size, stop, columns, TRUE);
}

static void apply_definitions(const RlColumn *columns, const size_t *first, const size_t *end,
                              gpointer data) {
    Reader *reader = data;
    const RlClogBits bits = ((const RlClogBits *)columns[BITS].data)[first[BITS]];
    rl_clog_bits_add(&reader->bits, (int32_t)bits.ranks, (int32_t)bits.threads,
                     (int32_t)bits.numbers);
    const Chore *chores = columns[CHORES].data;
    for (size_t i = first[CHORES]; i < end[CHORES]; i++)
        read_definition(reader, (uint32_t)get_int(reader, chores[i].header->type),
                        chores[i].header + 1);
}

/* While the decoders' tables are empty, every event and message is a chore. */
static void count_events(const RlColumn *columns, const size_t *first, const size_t *end,
                         gpointer data) {
    const Reader *reader = data;
    for (size_t i = first[CHORES]; i < end[CHORES]; i++) {
        const RlClog2Header *header = ((const Chore *)columns[CHORES].data)[i].header;
        const RlClog2Message *message = (const RlClog2Message *)(header + 1);
        const gboolean is_message = get_int(reader, header->type) == RL_CLOG2_MESSAGE;
        const Place place = read_place(reader, header);
        if (place.rank < 0 || place.thread < 0 ||
            (is_message && !(has_known_kind(reader, message) && has_peer(reader, message))))
            continue;
        const int32_t rank = get_world_rank(reader, place.comm, place.rank);
        rl_census_add_lane(reader->census, rl_census_key(rank, place.thread));
        if (!is_message)
            rl_clog_events_count(reader->events,
                                 get_int(reader, ((const RlClog2Event *)(header + 1))->number),
                                 reader->census);
    }
}

/* These two leave RL_NO_LANE in what is not for the matcher. */
static void finish_message(Reader *reader, const RlClog2Header *header, RlMessage *message) {
    const RlClog2Message *record = (const RlClog2Message *)(header + 1);
    const Place place = read_place(reader, header);
    reader->n_skipped += !has_known_kind(reader, record);
    *message = (RlMessage){.time_ns = message->time_ns,
                           .lane = has_known_kind(reader, record) && has_peer(reader, record)
                                       ? make_lane(reader, place)
                                       : RL_NO_LANE};
    if (message->lane != RL_NO_LANE)
        fill_message(reader, record, place, message->lane, message);
}

static void finish_event(Reader *reader, const RlClog2Header *header, RlMark *mark, bool *is_end) {
    const RlClog2Event *event = (const RlClog2Event *)(header + 1);
    const int32_t number = get_int(reader, event->number);
    const Place place = read_place(reader, header);
    *mark =
        (RlMark){.time_ns = mark->time_ns, .lane = make_lane(reader, place), .comm = place.comm};
    *is_end = false;
    if (mark->lane == RL_NO_LANE)
        return;
    const gboolean has_cargo = get_int(reader, header->type) == RL_CLOG2_CARGO_EVENT;
    const RlClogRole role = rl_clog_events_read(
        reader->events, number, mark, has_cargo ? event->cargo : NULL, sizeof event->cargo);
    KnownNumber *known = get_known_number(reader, number);
    *is_end = role == RL_CLOG_END;
    if (role == RL_CLOG_INSTANT) {
        mark->lane = RL_NO_LANE;
    } else if (known->role == 0) {
        known->number = number;
        known->key = mark->key;
        known->category = mark->category;
        known->role = role;
    }
}

static void apply_events(const RlColumn *columns, const size_t *first, const size_t *end,
                         gpointer data) {
    Reader *reader = data;
    const Chore *chores = columns[CHORES].data;
    RlMark *marks = columns[MARKS].data;
    bool *are_ends = columns[ARE_ENDS].data;
    RlMessage *messages = columns[MESSAGES].data;
    for (size_t i = first[CHORES]; i < end[CHORES]; i++) {
        const Chore chore = chores[i];
        if (get_int(reader, chore.header->type) == RL_CLOG2_MESSAGE)
            finish_message(reader, chore.header, &messages[chore.index]);
        else
            finish_event(reader, chore.header, &marks[chore.index], &are_ends[chore.index]);
    }
    rl_matcher_add_marks(reader->matcher, marks + first[MARKS], are_ends + first[MARKS],
                         end[MARKS] - first[MARKS]);
    rl_matcher_add_messages(reader->matcher, messages + first[MESSAGES],
                            end[MESSAGES] - first[MESSAGES]);
}

typedef struct {
    RlBlockDecoder decoder;
    double fraction_from, fraction_to;
    gboolean has_end;
    int64_t world_size;
} Pass;

/* Files are opened one at a time, since a run can have more of them than a process may hold. */
static gboolean run_pass(Reader *reader, Pass *pass, const char *const *paths, size_t n_paths,
                         RlJob *job, GError **error) {
    const gboolean is_first = pass->decoder.apply == apply_definitions;
    const double share = (pass->fraction_to - pass->fraction_from) / (double)n_paths;
    for (uint32_t i = 0; i < n_paths; i++) {
        g_autoptr(RlSource) source = rl_source_open(paths[i], error);
        RlAttributes *attributes =
            is_first && i == 0 ? rl_builder_get_attributes(reader->builder) : NULL;
        RlClog2Preamble preamble;
        if (!source || !rl_clog2_read_preamble(source, &preamble, attributes, error))
            return FALSE;
        reader->file = i;
        reader->is_big_endian = preamble.is_big_endian;
        const double fraction = pass->fraction_from + share * i;
        const RlClogBlocks blocks = {
            source,   RL_CLOG2_PREAMBLE_SIZE, preamble.blocks_end, preamble.block_size, job,
            fraction, fraction + share,       reader->census};
        RlClogOutcome outcome;
        if (!rl_clog_blocks_decode(&blocks, reader->builder, &pass->decoder, reader, &outcome,
                                   error))
            return FALSE;
        pass->has_end |= outcome.has_end;
        pass->world_size = MAX(pass->world_size, preamble.world_size);
        g_autofree char *part = reader->is_per_rank ? g_path_get_basename(paths[i]) : NULL;
        if (is_first)
            rl_clog_outcome_report(&outcome, part, reader->builder);
    }
    return TRUE;
}

static gboolean count(Reader reader, const char *const *paths, size_t n_paths, RlJob *job,
                      GError **error) {
    g_autoptr(RlCensus) census = reader.census = rl_census_new();
    Pass pass = {{decode_events, count_events}, DEFINED_FRACTION, DEFINED_FRACTION, FALSE, 0};
    return run_pass(&reader, &pass, paths, n_paths, job, error) && rl_census_check(census, error);
}

RlRun *rl_clog2_read_records(const char *const *paths, size_t n_paths, gboolean is_per_rank,
                             RlJob *job, GError **error) {
    g_autoptr(RlBuilder) builder = rl_builder_new();
    g_autoptr(RlMatcher) matcher = rl_matcher_new(builder);
    g_autoptr(RlClogEvents) events = rl_clog_events_new(builder, matcher);
    g_autoptr(GHashTable) world_ranks = g_hash_table_new(rl_pair_hash, NULL);
    g_autoptr(GHashTable) comms_by_file = g_hash_table_new(rl_pair_hash, NULL);
    g_autoptr(GHashTable) comms_by_stamp =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    g_autofree KnownPlace *places = g_new0(KnownPlace, TABLE_SIZE);
    g_autofree KnownNumber *numbers = g_new0(KnownNumber, TABLE_SIZE);
    Reader reader = {.builder = builder,
                     .matcher = matcher,
                     .events = events,
                     .world_ranks = world_ranks,
                     .places = places,
                     .numbers = numbers,
                     .is_per_rank = is_per_rank,
                     .comms_by_stamp = comms_by_stamp,
                     .comms_by_file = comms_by_file};
    if (is_per_rank)
        rl_builder_warn(builder, "%s",
                        _("these are the per-rank files of a run that did not finish; the ranks’ "
                          "clocks are not aligned"));

    Pass first = {{decode_definitions, apply_definitions}, 0, DEFINED_FRACTION, FALSE, 0};
    Pass second = {{decode_events, apply_events}, DEFINED_FRACTION, 0.8, FALSE, 0};
    if (!run_pass(&reader, &first, paths, n_paths, job, error))
        return NULL;
    rl_clog_events_seal(events, first.has_end ? RL_CLOG_GUESS_PAIRS : RL_CLOG_GUESS_MPI_PAIRS);
    if ((rl_clog_bits_need_census(reader.bits) && !count(reader, paths, n_paths, job, error)) ||
        !run_pass(&reader, &second, paths, n_paths, job, error))
        return NULL;
    if (is_per_rank && first.world_size > (int64_t)n_paths)
        rl_builder_warn(
            builder,
            _("the run had %lld ranks, but the files of %lld are missing or cannot be read"),
            (long long)first.world_size, (long long)first.world_size - (long long)n_paths);
    rl_clog_report_skipped(reader.n_skipped, builder);
    if (!rl_matcher_finish(matcher, job, error))
        return NULL;
    rl_clog_events_list(events);
    return rl_clog_finish(builder, "clog2", job, error);
}
