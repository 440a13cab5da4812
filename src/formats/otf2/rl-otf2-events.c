#include "formats/otf2/rl-otf2-events.h"

#include "formats/otf2/rl-otf2-collectives.h"
#include "formats/otf2/rl-otf2-messages.h"

#include <glib/gi18n.h>
#include <otf2/otf2.h>

enum { N_RECENT = 1024, MESSAGE_BATCH = 1024, NS_PER_S = 1000000000 };

typedef struct {
    uint32_t id;
    uint32_t category;
    size_t innermost; /* Its latest open Enter, as a place on the stack plus one; 0 for none. */
} Region;

/* States are paired here and not by the matcher, since a collective's details arrive while its
 * state is open. */
typedef struct {
    int64_t time_ns;
    Region *region; /* NULL once it is left, if later ones are still open. */
    size_t outer;   /* The region's `innermost` before it. */
    uint32_t order;
    RlStateExtra extra;
} Open;

struct RlOtf2Events {
    const RlOtf2Definitions *definitions;
    RlBuilder *builder;
    RlMatcher *matcher;
    RlOtf2Collectives *collectives;
    GHashTable *regions;
    Region *recent[N_RECENT]; /* By the id's last bits; spares most look-ups. */
    uint32_t lane;
    int32_t rank;
    RlColumn stack;    /* Open, of the lane. */
    RlColumn messages; /* RlOtf2Message, of the rank. */
    size_t match_at;   /* The length at which the settled ones go to the matcher. */
    uint32_t comm;     /* The last that was used, and its group unless that is NULL. */
    const RlOtf2Record *peers;
    gboolean is_in_collective;
    uint64_t n_undrawn[RL_OTF2_N_EVENT_KINDS];
    size_t n_bad_times, n_reversed, n_unnamed, n_without_comm;
};

RlOtf2Events *rl_otf2_events_new(const RlOtf2Definitions *definitions, RlBuilder *builder) {
    RlOtf2Events *events = g_new0(RlOtf2Events, 1);
    events->definitions = definitions;
    events->builder = builder;
    events->matcher = rl_matcher_new(builder);
    events->collectives = rl_otf2_collectives_new(definitions, builder);
    events->regions = g_hash_table_new_full(rl_pair_hash, NULL, NULL, g_free);
    return events;
}

void rl_otf2_events_free(RlOtf2Events *events) {
    rl_matcher_free(events->matcher);
    rl_otf2_collectives_free(events->collectives);
    g_hash_table_unref(events->regions);
    rl_column_clear(&events->stack);
    rl_column_clear(&events->messages);
    g_free(events);
}

/* To the nearest nanosecond, halves up. */
static inline gboolean get_time(const RlOtf2Definitions *definitions, uint64_t ticks,
                                int64_t *time_ns) {
    const uint64_t rate = definitions->ticks_per_second;
    __int128 time = (__int128)ticks - definitions->first_tick;
    if (rate != NS_PER_S) {
        time = time * NS_PER_S + rate / 2;
        time = (time < 0 ? time - (rate - 1) : time) / rate;
    }
    *time_ns = (int64_t)time;
    return time > -RL_TIME_LIMIT_NS && time < RL_TIME_LIMIT_NS;
}

static inline gboolean convert_time(RlOtf2Events *events, uint64_t ticks, int64_t *time_ns) {
    if (G_LIKELY(get_time(events->definitions, ticks, time_ns)))
        return TRUE;
    events->n_bad_times++;
    return FALSE;
}

void rl_otf2_count_event(const RlOtf2Definitions *definitions, const RlOtf2Record *record,
                         RlCensus *census) {
    int64_t time_ns;
    const char *name = record->kind == RL_OTF2_Enter && record->n_words > 0 &&
                               get_time(definitions, record->words[0], &time_ns)
                           ? rl_otf2_get_region_name(definitions, record->id)
                           : NULL;
    if (name)
        rl_census_add_name(census, name);
}

G_GNUC_NO_INLINE static Region *find_region(RlOtf2Events *events, uint32_t id) {
    Region *region = g_hash_table_lookup(events->regions, GUINT_TO_POINTER(id));
    if (region)
        return region;
    const char *name = rl_otf2_get_region_name(events->definitions, id);
    g_autofree char *stand_in = name ? NULL : g_strdup_printf("region %u", id);
    events->n_unnamed += !name;
    region = g_new(Region, 1);
    *region = (Region){id, rl_builder_category(events->builder, name ? name : stand_in), 0};
    g_hash_table_insert(events->regions, GUINT_TO_POINTER(id), region);
    return region;
}

static inline Region *get_region(RlOtf2Events *events, uint32_t id) {
    Region **recent = &events->recent[id % N_RECENT];
    if (G_UNLIKELY(!*recent || (*recent)->id != id))
        *recent = find_region(events, id);
    return *recent;
}

static void add_leftover(RlOtf2Events *events, RlLeftoverKind kind, uint32_t category,
                         int64_t time_ns, uint32_t text) {
    const RlLeftover leftover = {
        .time_ns = time_ns, .kind = kind, .category = category, .text = text};
    rl_builder_add_leftover(events->builder, events->lane, &leftover);
}

static inline void add_state(RlOtf2Events *events, const Open *open, uint32_t category,
                             int64_t end_ns) {
    if (G_LIKELY(end_ns >= open->time_ns)) {
        rl_builder_add_state(events->builder, events->lane, open->order, category, open->time_ns,
                             end_ns, &open->extra);
        return;
    }
    add_leftover(events, RL_LEFTOVER_OPEN_STATE, category, open->time_ns, open->extra.begin_text);
    add_leftover(events, RL_LEFTOVER_STRAY_END, category, end_ns, 0);
    events->n_reversed++;
}

static inline void enter(RlOtf2Events *events, Region *region, int64_t time_ns) {
    const uint32_t order = rl_builder_next_order(events->builder, events->lane);
    *RL_COLUMN_PUSH(&events->stack, Open) = (Open){time_ns, region, region->innermost, order, {0}};
    region->innermost = events->stack.length;
}

static inline void leave(RlOtf2Events *events, Region *region, int64_t time_ns) {
    if (region->innermost == 0) {
        add_leftover(events, RL_LEFTOVER_STRAY_END, region->category, time_ns, 0);
        return;
    }
    Open *stack = events->stack.data, *open = &stack[region->innermost - 1];
    add_state(events, open, region->category, time_ns);
    region->innermost = open->outer;
    open->region = NULL;
    while (events->stack.length > 0 && !stack[events->stack.length - 1].region)
        events->stack.length--;
}

static void add_flush(RlOtf2Events *events, int64_t time_ns, uint64_t stop_ticks) {
    const Open open = {time_ns, .order = rl_builder_next_order(events->builder, events->lane)};
    int64_t stop_ns;
    if (convert_time(events, stop_ticks, &stop_ns))
        add_state(events, &open, rl_builder_category(events->builder, "buffer flush"), stop_ns);
}

static void add_instant(RlOtf2Events *events, const char *name, int64_t time_ns, const char *text) {
    rl_builder_add_event(events->builder, events->lane,
                         (RlEvent){time_ns, rl_builder_category(events->builder, name),
                                   rl_builder_add_text(events->builder, events->lane, text)});
}

static inline const RlOtf2Record *get_peers(RlOtf2Events *events, uint32_t comm) {
    if (!events->peers || events->comm != comm) {
        events->comm = comm;
        events->peers = rl_otf2_find_peers(events->definitions, comm, events->rank);
    }
    return events->peers;
}

static void add_message(RlOtf2Events *events, const RlOtf2Record *record, int64_t time_ns) {
    const RlOtf2Record *peers = get_peers(events, record->id);
    const uint64_t *words = record->words;
    events->n_without_comm += !peers;
    *RL_COLUMN_PUSH(&events->messages, RlOtf2Message) = (RlOtf2Message){
        .time_ns = time_ns,
        .request = words[4],
        .bytes = (int64_t)MIN(words[3], INT64_MAX),
        .lane = events->lane,
        .comm = record->id,
        .peer_rank = rl_otf2_translate(events->definitions, peers, events->rank, words[1]),
        .tag = (int32_t)words[2],
        .kind = record->kind,
    };
    if (G_UNLIKELY(events->messages.length >= events->match_at)) {
        rl_otf2_match_settled(&events->messages, events->rank, events->matcher, events->n_undrawn);
        events->match_at = MESSAGE_BATCH + 2 * events->messages.length;
    }
}

static void add_request(RlOtf2Events *events, const RlOtf2Record *record, int64_t time_ns) {
    *RL_COLUMN_PUSH(&events->messages, RlOtf2Message) = (RlOtf2Message){
        .time_ns = time_ns, .request = record->words[1], .peer_rank = -1, .kind = record->kind};
}

/* Counts a begin that described no state. */
static void drop_collective(RlOtf2Events *events) {
    events->n_undrawn[RL_OTF2_MpiCollectiveBegin] += (uint64_t)events->is_in_collective;
    events->is_in_collective = FALSE;
}

static void end_collective(RlOtf2Events *events, const RlOtf2Record *record) {
    Open *open =
        events->stack.length > 0 ? (Open *)events->stack.data + events->stack.length - 1 : NULL;
    if (!open || open->extra.begin_text) {
        drop_collective(events);
        events->n_undrawn[RL_OTF2_MpiCollectiveEnd]++;
        return;
    }
    events->is_in_collective = FALSE;
    open->extra = rl_otf2_collectives_describe(events->collectives, events->lane, events->rank,
                                               get_peers(events, record->id), record);
}

void rl_otf2_events_add(RlOtf2Events *events, const RlOtf2Record *record) {
    int64_t time_ns;
    if (record->n_words == 0 || events->lane == RL_NO_LANE ||
        !convert_time(events, record->words[0], &time_ns)) {
        events->n_undrawn[record->kind]++;
        return;
    }
    switch (record->kind) {
    case RL_OTF2_Enter:
        enter(events, get_region(events, record->id), time_ns);
        break;
    case RL_OTF2_Leave:
        leave(events, get_region(events, record->id), time_ns);
        break;
    case RL_OTF2_MpiSend:
    case RL_OTF2_MpiIsend:
    case RL_OTF2_MpiRecv:
    case RL_OTF2_MpiIrecv:
        add_message(events, record, time_ns);
        break;
    case RL_OTF2_MpiRequestCancelled:
        add_instant(events, "request cancelled", time_ns, NULL);
        G_GNUC_FALLTHROUGH;
    case RL_OTF2_MpiIsendComplete:
    case RL_OTF2_MpiIrecvRequest:
        add_request(events, record, time_ns);
        break;
    case RL_OTF2_MpiCollectiveBegin:
        drop_collective(events);
        events->is_in_collective = TRUE;
        break;
    case RL_OTF2_MpiCollectiveEnd:
        end_collective(events, record);
        break;
    case RL_OTF2_BufferFlush:
        add_flush(events, time_ns, record->words[1]);
        break;
    case RL_OTF2_MeasurementOnOff:
        add_instant(events,
                    record->id == OTF2_MEASUREMENT_ON ? "measurement on" : "measurement off",
                    time_ns, NULL);
        break;
    case RL_OTF2_ProgramBegin:
        add_instant(events, "program begin", time_ns,
                    rl_otf2_get_string(events->definitions, record->id));
        break;
    case RL_OTF2_ProgramEnd:
        add_instant(events, "program end", time_ns, NULL);
        break;
    default:
        events->n_undrawn[record->kind]++;
    }
}

void rl_otf2_events_start(RlOtf2Events *events, const RlOtf2Location *location) {
    for (size_t i = 0; i < events->stack.length; i++) {
        const Open *open = (const Open *)events->stack.data + i;
        if (!open->region)
            continue;
        add_leftover(events, RL_LEFTOVER_OPEN_STATE, open->region->category, open->time_ns,
                     open->extra.begin_text);
        open->region->innermost = 0;
    }
    events->stack.length = 0;
    drop_collective(events);
    if (location->rank != events->rank)
        rl_otf2_match_rank(&events->messages, events->rank, events->matcher, events->n_undrawn);
    events->match_at = location->is_alone ? MESSAGE_BATCH : SIZE_MAX;
    events->lane = location->lane;
    events->rank = location->rank;
    events->peers = NULL;
}

static void warn(const RlOtf2Events *events) {
    RlBuilder *builder = events->builder;
    size_t n;
    if ((n = events->n_bad_times) > 0)
        rl_builder_warn(builder,
                        ngettext("%zu record has a time out of range and is left out",
                                 "%zu records have times out of range and are left out", n),
                        n);
    if ((n = events->n_reversed) > 0)
        rl_builder_warn(builder,
                        ngettext("%zu state ends before it begins and is left unmatched",
                                 "%zu states end before they begin and are left unmatched", n),
                        n);
    if ((n = events->n_unnamed) > 0)
        rl_builder_warn(builder,
                        ngettext("%zu region is not defined and is named by its number",
                                 "%zu regions are not defined and are named by their numbers", n),
                        n);
    if ((n = events->n_without_comm) > 0)
        rl_builder_warn(
            builder,
            ngettext("%zu send or receive is on an undefined communicator and is left out",
                     "%zu sends and receives are on undefined communicators and are left out", n),
            n);
}

#define DRAWN_NAME(name) #name,
#define COUNTED_NAME(name, ...) #name,

gboolean rl_otf2_events_finish(RlOtf2Events *events, RlJob *job, GError **error) {
    static const char *const names[] = {RL_OTF2_DRAWN_EVENTS(DRAWN_NAME)
                                            RL_OTF2_COUNTED_EVENTS(COUNTED_NAME)};
    rl_otf2_events_start(events, &(RlOtf2Location){.rank = -1, .lane = RL_NO_LANE});
    if (!rl_matcher_finish(events->matcher, job, error))
        return FALSE;
    for (size_t i = 0; i < RL_OTF2_N_EVENT_KINDS; i++)
        rl_builder_add_undrawn(events->builder, names[i], events->n_undrawn[i]);
    warn(events);
    return TRUE;
}
