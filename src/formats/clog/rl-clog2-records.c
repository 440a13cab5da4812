/* Two passes over CLOG2 records: definitions and communicators, which may come last, then events.
 */
#include "formats/clog/rl-clog2-records.h"

#include "base/rl-column.h"
#include "base/rl-error.h"
#include "formats/clog/rl-clog-blocks.h"
#include "formats/clog/rl-clog-events.h"
#include "formats/clog/rl-clog2-layout.h"

#include <glib/gi18n.h>

enum { SEND = -101, RECEIVE = -102 };
enum {
    COMM_WORLD = 0,
    COMM_SELF = 1,
    COMM_FREE = 10,
    COMM_INTRA = 100,
    COMM_LOCAL = 101,
    COMM_INTER = 1000
};
enum { N_RECENT_PLACES = 1 << 14 };

/* Where a record's header says that it was logged. */
typedef struct {
    int32_t comm, rank, thread;
    uint32_t lane_plus_one;
} Place;

/* A record in our byte order. It holds all that a plain event or a message needs, so the thread
 * that matches them does not fetch the block from another core's cache. */
typedef struct {
    int64_t time_ns;
    int32_t comm, rank, thread;
    uint32_t type;
    int32_t number; /* An event's number, or a message's kind. */
    union {
        struct {
            int32_t peer_comm, peer_rank, tag, bytes;
        } message;
        const uint8_t *body; /* Of any other record. */
    };
} Record;

typedef struct {
    RlBuilder *builder;
    RlMatcher *matcher;
    RlClogEvents *events;
    GHashTable *world_ranks; /* (comm, rank) to the world rank. */
    Place *recent_places;
    size_t n_skipped;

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

static int32_t get_world_rank(const Reader *reader, int32_t comm, int32_t rank) {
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
    if (!g_hash_table_contains(reader->world_ranks, key))
        g_hash_table_insert(reader->world_ranks, key, GINT_TO_POINTER(world_rank));
    if (kind == COMM_SELF) {
        g_autofree char *name = g_strdup_printf("rank %d", world_rank);
        g_autofree char *host = rl_clog_dup_field(record->host, sizeof record->host);
        rl_attributes_add_text(rl_builder_get_attributes(reader->builder), "/hosts", name, host);
    }
}

static RlClogLook dup_look(const RlClog2Look *look) {
    return (RlClogLook){rl_clog_dup_field(look->name, sizeof look->name),
                        rl_clog_dup_field(look->color, sizeof look->color),
                        g_strndup((const char *)look->format, sizeof look->format)};
}

static void read_definition(Reader *reader, uint32_t type, gconstpointer body) {
    if (type == RL_CLOG2_STATE_DEFINITION) {
        const RlClog2StateDefinition *state = body;
        rl_clog_events_define_state(reader->events, get_int(reader, state->begin),
                                    get_int(reader, state->end), dup_look(&state->look));
    } else if (type == RL_CLOG2_EVENT_DEFINITION) {
        const RlClog2EventDefinition *event = body;
        rl_clog_events_define_instant(reader->events, get_int(reader, event->number),
                                      dup_look(&event->look));
    } else if (type == RL_CLOG2_CONSTANT) {
        const RlClog2Constant *constant = body;
        g_autofree char *name = rl_clog_dup_field(constant->name, sizeof constant->name);
        rl_attributes_add_int(rl_builder_get_attributes(reader->builder), "/constants", name,
                              get_int(reader, constant->value));
    } else if (type == RL_CLOG2_COMMUNICATOR) {
        read_communicator(reader, body);
    }
}

/* Kept out of line, which lets find_place() be inlined. */
G_GNUC_NO_INLINE static const Place *set_place(Reader *reader, Place *place, int32_t comm,
                                               int32_t rank, int32_t thread) {
    if (rank < 0 || thread < 0) {
        reader->n_skipped++;
        return NULL;
    }
    *place =
        (Place){comm, rank, thread,
                rl_builder_lane(reader->builder, get_world_rank(reader, comm, rank), thread) + 1};
    return place;
}

/* NULL for an impossible place. */
static inline const Place *find_place(Reader *reader, const Record *record) {
    const int32_t comm = get_comm(reader, record->comm);
    const int32_t rank = record->rank, thread = record->thread;
    Place *place =
        &reader->recent_places[((uint32_t)rank + (uint32_t)thread * 4099 + (uint32_t)comm * 1031) %
                               N_RECENT_PLACES];
    if (G_LIKELY(place->lane_plus_one > 0 && place->comm == comm && place->rank == rank &&
                 place->thread == thread))
        return place;
    return set_place(reader, place, comm, rank, thread);
}

static inline void read_message(Reader *reader, const Record *record) {
    const int32_t kind = record->number, peer = record->message.peer_rank;
    if (kind != SEND && kind != RECEIVE) {
        reader->n_skipped++;
        return;
    }
    const Place *place = peer >= 0 ? find_place(reader, record) : NULL; /* Not MPI_PROC_NULL. */
    if (!place)
        return;
    const int32_t named_comm = record->message.peer_comm, tag = record->message.tag;
    const int32_t peer_comm = named_comm < 0 ? place->comm : get_comm(reader, named_comm);
    const RlMessage message = {
        .time_ns = record->time_ns,
        .bytes = record->message.bytes,
        .lane = place->lane_plus_one - 1,
        .peer_rank = get_world_rank(reader, peer_comm, peer),
        .channel = kind == SEND ? (RlChannel){place->comm, place->rank, peer_comm, peer, tag}
                                : (RlChannel){peer_comm, peer, place->comm, place->rank, tag},
        .is_send = kind == SEND,
    };
    rl_matcher_message(reader->matcher, &message);
}

static inline void read_event(Reader *reader, const Record *record) {
    const Place *place = find_place(reader, record);
    const uint8_t *cargo =
        record->type == RL_CLOG2_CARGO_EVENT ? record->body + offsetof(RlClog2Event, cargo) : NULL;
    if (place)
        rl_clog_events_log(reader->events, record->number, place->lane_plus_one - 1,
                           record->time_ns, place->comm, cargo,
                           sizeof(RlClog2Event) - offsetof(RlClog2Event, cargo));
}

static inline __attribute__((always_inline)) void decode_record(Record *record,
                                                                const RlClog2Header *header,
                                                                uint32_t type, int64_t time_ns,
                                                                gboolean is_big_endian) {
    const uint8_t *body = (const uint8_t *)(header + 1);
    record->time_ns = time_ns;
    record->comm = rl_clog_get_int(header->comm, is_big_endian);
    record->rank = rl_clog_get_int(header->rank, is_big_endian);
    record->thread = rl_clog_get_int(header->thread, is_big_endian);
    record->type = type;
    record->number = rl_clog_get_int(body, is_big_endian);
    if (type != RL_CLOG2_MESSAGE) {
        record->body = body;
        return;
    }
    const RlClog2Message *message = (const RlClog2Message *)body;
    record->message.peer_comm = rl_clog_get_int(message->peer_comm, is_big_endian);
    record->message.peer_rank = rl_clog_get_int(message->peer_rank, is_big_endian);
    record->message.tag = rl_clog_get_int(message->tag, is_big_endian);
    record->message.bytes = rl_clog_get_int(message->bytes, is_big_endian);
}

/* Inlined into both passes, which must agree on where a block's records stop. */
static inline __attribute__((always_inline)) RlBlockEnd
decode_block(const uint8_t *block, size_t size, size_t *stop, RlColumn *records,
             gboolean is_big_endian, gboolean wants_events) {
    RlBlockEnd end = RL_BLOCK_SHORT;
    size_t at = 0;
    while (size - at >= sizeof(RlClog2Header)) {
        const RlClog2Header *header = (const RlClog2Header *)(block + at);
        const uint32_t type = (uint32_t)rl_clog_get_int(header->type, is_big_endian);
        int64_t time_ns;
        if (type <= RL_CLOG2_END_OF_BLOCK) {
            end = type == RL_CLOG2_END_OF_LOG ? RL_BLOCK_ENDS_LOG : RL_BLOCK_DONE;
            break;
        }
        if (type >= RL_CLOG2_N_TYPES ||
            !rl_time_from_seconds(rl_clog_get_double(header->time, is_big_endian), &time_ns)) {
            end = RL_BLOCK_DAMAGED;
            break;
        }
        const size_t record_size = rl_clog2_get_record_size(type);
        if (size - at < record_size)
            break;
        if (wants_events ==
            (type == RL_CLOG2_EVENT || type == RL_CLOG2_CARGO_EVENT || type == RL_CLOG2_MESSAGE))
            decode_record(RL_COLUMN_PUSH(records, Record), header, type, time_ns, is_big_endian);
        at += record_size;
    }
    *stop = at;
    return end;
}

/* These two run on other threads. Of the reader they use only the byte order, which is fixed while
 * a file is read. */
static RlBlockEnd decode_definitions(const uint8_t *block, size_t size, size_t *stop,
                                     RlColumn *records, gconstpointer reader) {
    return decode_block(block, size, stop, records, ((const Reader *)reader)->is_big_endian, FALSE);
}

static RlBlockEnd decode_events(const uint8_t *block, size_t size, size_t *stop, RlColumn *records,
                                gconstpointer reader) {
    return decode_block(block, size, stop, records, ((const Reader *)reader)->is_big_endian, TRUE);
}

static void apply_definitions(const RlColumn *items, size_t first, size_t end, gpointer reader) {
    const Record *records = items->data;
    for (size_t i = first; i < end; i++)
        read_definition(reader, records[i].type, records[i].body);
}

static void apply_events(const RlColumn *items, size_t first, size_t end, gpointer reader) {
    const Record *records = items->data;
    for (size_t i = first; i < end; i++) {
        __builtin_prefetch(&records[MIN(i + 24, end - 1)]); /* They lie in another core's cache. */
        if (records[i].type == RL_CLOG2_MESSAGE)
            read_message(reader, &records[i]);
        else
            read_event(reader, &records[i]);
    }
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
            fraction, fraction + share};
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

RlRun *rl_clog2_read_records(const char *const *paths, size_t n_paths, gboolean is_per_rank,
                             RlJob *job, GError **error) {
    g_autoptr(RlBuilder) builder = rl_builder_new();
    g_autoptr(RlMatcher) matcher = rl_matcher_new(builder);
    g_autoptr(RlClogEvents) events = rl_clog_events_new(builder, matcher);
    g_autoptr(GHashTable) world_ranks = g_hash_table_new(rl_pair_hash, NULL);
    g_autoptr(GHashTable) comms_by_file = g_hash_table_new(rl_pair_hash, NULL);
    g_autoptr(GHashTable) comms_by_stamp =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    g_autofree Place *places = g_new0(Place, N_RECENT_PLACES);
    Reader reader = {builder,     matcher,        events,        world_ranks, places, 0,
                     is_per_rank, comms_by_stamp, comms_by_file, 0,           FALSE};
    if (is_per_rank)
        rl_builder_warn(builder, "%s",
                        _("these are the per-rank files of a run that did not finish; the ranks’ "
                          "clocks are not aligned"));

    Pass first = {{decode_definitions, apply_definitions}, 0, 0.15, FALSE, 0};
    Pass second = {{decode_events, apply_events}, 0.15, 0.8, FALSE, 0};
    if (!run_pass(&reader, &first, paths, n_paths, job, error))
        return NULL;
    rl_clog_events_seal(events, first.has_end ? RL_CLOG_GUESS_PAIRS : RL_CLOG_GUESS_MPI_PAIRS);
    if (!run_pass(&reader, &second, paths, n_paths, job, error))
        return NULL;
    if (is_per_rank && first.world_size > (int64_t)n_paths)
        rl_builder_warn(
            builder,
            _("the run had %lld ranks, but the files of %lld are missing or cannot be read"),
            (long long)first.world_size, (long long)first.world_size - (long long)n_paths);
    rl_clog_report_skipped(reader.n_skipped, builder);
    rl_matcher_finish(matcher);
    return rl_clog_finish(builder, "clog2", job, error);
}
