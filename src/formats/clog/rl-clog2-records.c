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

/* NULL for an impossible place. */
static inline const Place *find_place(Reader *reader, const RlClog2Header *header) {
    const int32_t comm = get_comm(reader, get_int(reader, header->comm));
    const int32_t rank = get_int(reader, header->rank), thread = get_int(reader, header->thread);
    Place *place =
        &reader->recent_places[((uint32_t)rank + (uint32_t)thread * 4099 + (uint32_t)comm * 1031) %
                               N_RECENT_PLACES];
    if (G_LIKELY(place->lane_plus_one > 0 && place->comm == comm && place->rank == rank &&
                 place->thread == thread))
        return place;
    if (rank < 0 || thread < 0) {
        reader->n_skipped++;
        return NULL;
    }
    *place =
        (Place){comm, rank, thread,
                rl_builder_lane(reader->builder, get_world_rank(reader, comm, rank), thread) + 1};
    return place;
}

static inline void read_message(Reader *reader, const RlClog2Header *header, int64_t time_ns) {
    const RlClog2Message *record = (const RlClog2Message *)(header + 1);
    const int32_t kind = get_int(reader, record->kind), peer = get_int(reader, record->peer_rank);
    if (kind != SEND && kind != RECEIVE) {
        reader->n_skipped++;
        return;
    }
    const Place *place = peer >= 0 ? find_place(reader, header) : NULL; /* Not MPI_PROC_NULL. */
    if (!place)
        return;
    const int32_t named_comm = get_int(reader, record->peer_comm),
                  tag = get_int(reader, record->tag);
    const int32_t peer_comm = named_comm < 0 ? place->comm : get_comm(reader, named_comm);
    const RlMessage message = {
        .time_ns = time_ns,
        .bytes = get_int(reader, record->bytes),
        .lane = place->lane_plus_one - 1,
        .peer_rank = get_world_rank(reader, peer_comm, peer),
        .channel = kind == SEND ? (RlChannel){place->comm, place->rank, peer_comm, peer, tag}
                                : (RlChannel){peer_comm, peer, place->comm, place->rank, tag},
        .is_send = kind == SEND,
    };
    rl_matcher_message(reader->matcher, &message);
}

static inline void read_event(Reader *reader, const RlClog2Header *header, int64_t time_ns,
                              gboolean has_cargo) {
    const uint8_t *body = (const uint8_t *)(header + 1);
    const Place *place = find_place(reader, header);
    if (place)
        rl_clog_events_log(reader->events, get_int(reader, body), place->lane_plus_one - 1, time_ns,
                           place->comm, has_cargo ? body + offsetof(RlClog2Event, cargo) : NULL,
                           sizeof(RlClog2Event) - offsetof(RlClog2Event, cargo));
}

/* Inlined into both passes, which must agree on where a block's records stop. */
static inline __attribute__((always_inline)) RlBlockEnd
read_block(Reader *reader, const uint8_t *block, size_t size, size_t *stop, gboolean wants_events) {
    const gboolean is_big_endian = reader->is_big_endian;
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
        if (type == RL_CLOG2_EVENT || type == RL_CLOG2_CARGO_EVENT) {
            if (wants_events)
                read_event(reader, header, time_ns, type == RL_CLOG2_CARGO_EVENT);
        } else if (type == RL_CLOG2_MESSAGE) {
            if (wants_events)
                read_message(reader, header, time_ns);
        } else if (!wants_events) {
            read_definition(reader, type, header + 1);
        }
        at += record_size;
    }
    *stop = at;
    return end;
}

static RlBlockEnd read_definitions(const uint8_t *block, size_t size, size_t *stop,
                                   gpointer reader) {
    return read_block(reader, block, size, stop, FALSE);
}

static RlBlockEnd read_events(const uint8_t *block, size_t size, size_t *stop, gpointer reader) {
    return read_block(reader, block, size, stop, TRUE);
}

typedef struct {
    RlBlockFunc func;
    double fraction_from, fraction_to;
    gboolean has_end;
    int64_t world_size;
} Pass;

/* Files are opened one at a time, since a run can have more of them than a process may hold. */
static gboolean run_pass(Reader *reader, Pass *pass, const char *const *paths, size_t n_paths,
                         RlJob *job, GError **error) {
    const gboolean is_first = pass->func == read_definitions;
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
        if (!rl_clog_blocks_walk(&blocks, reader->builder, pass->func, reader, &outcome, error))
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

    Pass first = {read_definitions, 0, 0.2, FALSE, 0}, second = {read_events, 0.2, 0.8, FALSE, 0};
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
