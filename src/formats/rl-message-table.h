/* The messages that wait for a partner, as a queue for each channel. Private to the matcher.
 *
 * Not a GHashTable: with its calls to hash and compare, on a look-up and again on an insertion or
 * a removal, that took a sixth of the time to load a trace. */
#pragma once

#include "base/rl-column.h"
#include "base/rl-parallel.h"
#include "formats/rl-matcher.h"

/* Links are places in the pool plus one; 0 is none. */
typedef struct {
    RlMessage message;
    uint32_t next;
    uint32_t last; /* Kept in a queue's oldest only. */
} RlWaiting;

/* All sends or all receives. */
typedef struct {
    uint32_t hash;
    uint32_t oldest;
} RlMessageQueue;

typedef struct {
    RlMessageQueue *queues; /* Probed linearly, and at most half full. */
    size_t n_places;        /* A power of two. */
    size_t n_queues;
    RlColumn pool; /* RlWaiting. */
    uint32_t spare;
} RlMessageTable;

static inline void rl_message_table_init(RlMessageTable *table) {
    /* Roomy, so that the few messages in flight in a usual trace seldom collide. */
    const size_t n_places = 2048;
    *table = (RlMessageTable){.queues = g_new0(RlMessageQueue, n_places), .n_places = n_places};
}

static inline void rl_message_table_clear(RlMessageTable *table) {
    rl_parallel_discard(g_free, table->queues, table->n_places * sizeof(RlMessageQueue));
    rl_parallel_discard(g_free, table->pool.data, table->pool.length * sizeof(RlWaiting));
    *table = (RlMessageTable){0};
}

static inline RlWaiting *rl_message_table_get(const RlMessageTable *table, uint32_t link) {
    return (RlWaiting *)table->pool.data + (link - 1);
}

/* Programs count through their tags, so eight in a row get neighbouring places. That saves most of
 * the cache misses in a large table. */
static inline uint32_t rl_channel_hash(const RlChannel *channel) {
    return (uint32_t)rl_mix((uint32_t)channel->send_comm * UINT64_C(0xc2b2ae3d27d4eb4f) +
                            (uint32_t)channel->send_rank * UINT64_C(0x9e3779b97f4a7c15) +
                            (uint32_t)channel->recv_comm * UINT64_C(0x165667b19e3779f9) +
                            (uint32_t)channel->recv_rank * UINT64_C(0xd6e8feb86659fd93) +
                            (uint32_t)channel->tag / 8) +
           (uint32_t)channel->tag % 8;
}

static inline gboolean rl_channel_equal(const RlChannel *a, const RlChannel *b) {
    return a->send_comm == b->send_comm && a->send_rank == b->send_rank &&
           a->recv_comm == b->recv_comm && a->recv_rank == b->recv_rank && a->tag == b->tag;
}

static inline void rl_message_table_grow(RlMessageTable *table) {
    const size_t mask = 2 * table->n_places - 1;
    RlMessageQueue *queues = g_new0(RlMessageQueue, mask + 1);
    rl_prefault(queues, (mask + 1) * sizeof *queues);
    for (size_t i = 0; i < table->n_places; i++) {
        if (table->queues[i].oldest == 0)
            continue;
        size_t at = table->queues[i].hash & mask;
        while (queues[at].oldest != 0)
            at = (at + 1) & mask;
        queues[at] = table->queues[i];
    }
    g_free(table->queues);
    table->queues = queues;
    table->n_places = mask + 1;
}

/* Later queues move back into the gap, so that no probe has to step over removed ones. */
static inline void rl_message_table_remove(RlMessageTable *table, size_t gap) {
    RlMessageQueue *queues = table->queues;
    const size_t mask = table->n_places - 1;
    for (size_t at = (gap + 1) & mask; queues[at].oldest != 0; at = (at + 1) & mask)
        if (((at - queues[at].hash) & mask) >= ((at - gap) & mask)) {
            queues[gap] = queues[at];
            gap = at;
        }
    queues[gap].oldest = 0;
    table->n_queues--;
}

static inline uint32_t rl_message_table_store(RlMessageTable *table, const RlMessage *message) {
    uint32_t link = table->spare;
    if (link != 0) {
        table->spare = rl_message_table_get(table, link)->next;
    } else {
        RL_COLUMN_PUSH(&table->pool, RlWaiting);
        link = (uint32_t)table->pool.length;
    }
    *rl_message_table_get(table, link) = (RlWaiting){*message, 0, link};
    return link;
}

static inline void rl_message_table_prefetch(const RlMessageTable *table, uint32_t hash) {
    __builtin_prefetch(&table->queues[hash & (table->n_places - 1)]);
}

/* Takes out the message's partner, which is valid until the next call. If there is none, the
 * message waits, and the result is NULL. The hash is that of its channel. */
static inline const RlMessage *rl_message_table_meet(RlMessageTable *table,
                                                     const RlMessage *message, uint32_t hash) {
    const size_t mask = table->n_places - 1;
    size_t at = hash & mask;
    for (; table->queues[at].oldest != 0; at = (at + 1) & mask) {
        if (table->queues[at].hash != hash)
            continue;
        const uint32_t link = table->queues[at].oldest;
        RlWaiting *oldest = rl_message_table_get(table, link);
        if (!rl_channel_equal(&oldest->message.channel, &message->channel))
            continue;
        if (oldest->message.is_send == message->is_send) {
            const uint32_t own = rl_message_table_store(table, message);
            oldest = rl_message_table_get(table, link); /* The pool may have moved. */
            oldest->last = rl_message_table_get(table, oldest->last)->next = own;
            return NULL;
        }
        if (oldest->next != 0) {
            rl_message_table_get(table, oldest->next)->last = oldest->last;
            table->queues[at].oldest = oldest->next;
        } else {
            rl_message_table_remove(table, at);
        }
        oldest->next = table->spare;
        table->spare = link;
        return &oldest->message;
    }
    table->queues[at] = (RlMessageQueue){hash, rl_message_table_store(table, message)};
    if (G_UNLIKELY(++table->n_queues > table->n_places / 2))
        rl_message_table_grow(table);
    return NULL;
}

/* How many sends wait on a channel, counted up to a limit. */
static inline size_t rl_message_table_count_sends(const RlMessageTable *table,
                                                  const RlChannel *channel, size_t limit) {
    const size_t mask = table->n_places - 1;
    size_t n = 0;
    for (size_t at = rl_channel_hash(channel) & mask; table->queues[at].oldest != 0;
         at = (at + 1) & mask) {
        uint32_t link = table->queues[at].oldest;
        const RlMessage *oldest = &rl_message_table_get(table, link)->message;
        if (oldest->is_send && rl_channel_equal(&oldest->channel, channel))
            for (; link != 0 && n < limit; link = rl_message_table_get(table, link)->next)
                n++;
    }
    return n;
}
