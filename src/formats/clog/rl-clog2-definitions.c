/* The CLOG2 records that define states, events, constants and communicators. */
#include "formats/clog/rl-clog2-reader.h"

enum {
    COMM_WORLD = 0,
    COMM_SELF = 1,
    COMM_FREE = 10,
    COMM_INTRA = 100,
    COMM_LOCAL = 101,
    COMM_INTER = 1000
};

static void name_private_comm(RlClog2Reader *reader, const RlClog2Communicator *record) {
    uint8_t id[sizeof record->stamp + sizeof record->host] = {0};
    memcpy(id, record->stamp,
           sizeof record->stamp + strnlen((const char *)record->host, sizeof record->host));
    g_autoptr(GBytes) stamp = g_bytes_new(id, sizeof id);
    if (!g_hash_table_contains(reader->comms_by_stamp, stamp))
        g_hash_table_insert(
            reader->comms_by_stamp, g_bytes_ref(stamp),
            GUINT_TO_POINTER(INT32_MAX - g_hash_table_size(reader->comms_by_stamp)));
    g_hash_table_insert(reader->comms_by_file,
                        rl_pair_key(reader->file, (uint32_t)rl_clog2_get_int(reader, record->comm)),
                        g_hash_table_lookup(reader->comms_by_stamp, stamp));
}

static void read_communicator(RlClog2Reader *reader, const RlClog2Communicator *record) {
    const int32_t kind = rl_clog2_get_int(reader, record->kind),
                  rank = rl_clog2_get_int(reader, record->rank);
    const int32_t world_rank = rl_clog2_get_int(reader, record->world_rank);
    if (reader->is_per_rank && kind != COMM_FREE)
        name_private_comm(reader, record);
    if (rank < 0 || world_rank < 0 ||
        (kind != COMM_WORLD && kind != COMM_SELF && kind != COMM_INTRA && kind != COMM_LOCAL &&
         kind != COMM_INTER))
        return;
    gpointer key =
        rl_pair_key((uint32_t)rl_clog2_get_comm(reader, rl_clog2_get_int(reader, record->comm)),
                    (uint32_t)rank);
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

static void define(const RlClog2Reader *reader, const RlClog2Look *fields, const uint8_t *number,
                   const uint8_t *end_number) {
    char name[sizeof fields->name + 1], color[sizeof fields->color + 1];
    char format[sizeof fields->format + 1] = "";
    const RlClogLook look = {rl_clog_copy_field(name, fields->name, sizeof fields->name),
                             rl_clog_copy_field(color, fields->color, sizeof fields->color),
                             memcpy(format, fields->format, sizeof fields->format)};
    if (end_number)
        rl_clog_events_define_state(reader->events, rl_clog2_get_int(reader, number),
                                    rl_clog2_get_int(reader, end_number), look);
    else
        rl_clog_events_define_instant(reader->events, rl_clog2_get_int(reader, number), look);
}

void rl_clog2_read_definition(RlClog2Reader *reader, uint32_t type, gconstpointer body) {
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
                              rl_clog2_get_int(reader, constant->value));
    } else if (type == RL_CLOG2_COMMUNICATOR) {
        read_communicator(reader, body);
    }
}
