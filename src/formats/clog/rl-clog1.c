/* CLOG 1: big-endian blocks with no signature. Ranks are world ranks, and there are no threads. */
#include "formats/clog/rl-clog-blocks.h"
#include "formats/clog/rl-clog-events.h"
#include "formats/rl-format.h"

typedef struct {
    uint8_t time[8], type[4], n_words[4], rank[4], pad[4];
} Header;
typedef struct {
    uint8_t number[4], data[4], source[4], pad[4], text[16];
} Event;
typedef struct {
    uint8_t number[4], pad[4], name[16];
} EventDefinition;
typedef struct {
    uint8_t id[4], begin[4], end[4], pad[4], color[24], name[16];
} StateDefinition;
_Static_assert(sizeof(Header) == 24 && offsetof(Header, rank) == 16, "CLOG 1 header");
_Static_assert(sizeof(Event) == 32 && offsetof(Event, text) == 16, "CLOG 1 event");
_Static_assert(sizeof(EventDefinition) == 24 && offsetof(EventDefinition, name) == 8,
               "CLOG 1 event definition");
_Static_assert(sizeof(StateDefinition) == 56 && offsetof(StateDefinition, name) == 40,
               "CLOG 1 state definition");

enum { END_OF_LOG = -2, END_OF_BLOCK = -1, EVENT = 1, EVENT_DEFINITION = 5, STATE_DEFINITION = 6 };
enum { SEND = -101, RECEIVE = -102, NOTHING = 0, CONSTANT = -201 };
enum { BLOCK_SIZE = 65536, OLD_BLOCK_SIZE = 1024 };
static const uint8_t body_sizes[] = {
    0, sizeof(Event), 24, 24, 16, sizeof(EventDefinition), sizeof(StateDefinition), 48, 8};

typedef struct {
    RlBuilder *builder;
    RlMatcher *matcher;
    RlClogEvents *events;
    gboolean wants_events; /* After the first pass. */
    RlClogBits bits;
    RlCensus *census; /* In a pass that only counts. */
    size_t n_skipped;
} Reader;

static int32_t get_int(const uint8_t *bytes) { return rl_clog_get_int(bytes, TRUE); }

static void survey(Reader *reader, int32_t type, const Header *header) {
    const StateDefinition *state = (const StateDefinition *)(header + 1);
    const EventDefinition *instant = (const EventDefinition *)(header + 1);
    char name[sizeof state->name + 1], color[sizeof state->color + 1];
    G_STATIC_ASSERT(sizeof instant->name == sizeof state->name);
    if (type == EVENT)
        rl_clog_bits_add(&reader->bits, get_int(header->rank), 0,
                         get_int(((const Event *)(header + 1))->number));
    else if (type == STATE_DEFINITION)
        rl_clog_events_define_state(
            reader->events, get_int(state->begin), get_int(state->end),
            (RlClogLook){rl_clog_copy_field(name, state->name, sizeof state->name),
                         rl_clog_copy_field(color, state->color, sizeof state->color), ""});
    else if (type == EVENT_DEFINITION)
        rl_clog_events_define_instant(
            reader->events, get_int(instant->number),
            (RlClogLook){rl_clog_copy_field(name, instant->name, sizeof instant->name), "", ""});
}

static void read_event(Reader *reader, const Event *event, int32_t rank, int64_t time_ns) {
    const int32_t number = get_int(event->number), peer = get_int(event->data);
    const gboolean is_message = number == SEND || number == RECEIVE;
    if (number == NOTHING || number == CONSTANT || (is_message && peer < 0))
        return;
    if (rank < 0) {
        reader->n_skipped++;
        return;
    }
    if (reader->census) {
        rl_census_add_lane(reader->census, rl_census_key(rank, 0));
        if (!is_message)
            rl_clog_events_count(reader->events, number, reader->census);
        return;
    }
    const uint32_t lane = rl_builder_lane(reader->builder, rank, 0);
    if (!is_message) {
        rl_clog_events_log(reader->events, number, lane, time_ns, 0, event->text,
                           sizeof event->text);
        return;
    }
    char text[sizeof event->text + 1], *rest; /* "TAG BYTES" */
    rl_clog_copy_field(text, event->text, sizeof event->text);
    const int32_t tag = (int32_t)g_ascii_strtoll(text, &rest, 10);
    const gboolean is_send = number == SEND;
    const RlMessage message = {time_ns,
                               g_ascii_strtoll(rest, NULL, 10),
                               lane,
                               peer,
                               {0, is_send ? rank : peer, 0, is_send ? peer : rank, tag},
                               is_send};
    rl_matcher_message(reader->matcher, &message);
}

/* With no reader, only checks that the records chain. */
static RlBlockEnd read_block(const uint8_t *block, size_t size, size_t *stop, gpointer data) {
    Reader *reader = data;
    for (*stop = 0; size - *stop >= sizeof(Header);) {
        const Header *header = (const Header *)(block + *stop);
        const int32_t type = get_int(header->type);
        if (type == END_OF_LOG || type == END_OF_BLOCK)
            return type == END_OF_LOG ? RL_BLOCK_ENDS_LOG : RL_BLOCK_DONE;
        int64_t time_ns;
        if (type < EVENT || type >= (int32_t)G_N_ELEMENTS(body_sizes) ||
            get_int(header->n_words) != (int32_t)(sizeof(Header) + body_sizes[type]) / 8 ||
            !rl_time_from_seconds(rl_clog_get_double(header->time, TRUE), &time_ns))
            return RL_BLOCK_DAMAGED;
        if (size - *stop < sizeof(Header) + body_sizes[type])
            break;
        if (reader && !reader->wants_events)
            survey(reader, type, header);
        else if (reader && type == EVENT)
            read_event(reader, (const Event *)(header + 1), get_int(header->rank), time_ns);
        *stop += sizeof(Header) + body_sizes[type];
    }
    return RL_BLOCK_SHORT;
}

static gboolean recognize(const RlSource *source) {
    size_t stop;
    const RlBlockEnd end = read_block(source->head, source->n_head, &stop, NULL);
    return stop > (end == RL_BLOCK_DAMAGED ? 4 * sizeof(Header) : 0);
}

/* MPICH up to 1.1.2 wrote small blocks: the first ends early, and records follow it. */
static size_t find_block_size(const RlSource *source) {
    size_t stop;
    if (source->n_head <= OLD_BLOCK_SIZE ||
        read_block(source->head, OLD_BLOCK_SIZE, &stop, NULL) != RL_BLOCK_DONE)
        return BLOCK_SIZE;
    const RlBlockEnd end =
        read_block(source->head + OLD_BLOCK_SIZE, source->n_head - OLD_BLOCK_SIZE, &stop, NULL);
    return end == RL_BLOCK_DAMAGED && stop == 0 ? BLOCK_SIZE : OLD_BLOCK_SIZE;
}

static gboolean count(Reader reader, RlClogBlocks blocks, GError **error) {
    g_autoptr(RlCensus) census = rl_census_new();
    blocks.census = reader.census = census;
    blocks.fraction_from = blocks.fraction_to;
    RlClogOutcome outcome;
    return rl_clog_blocks_walk(&blocks, reader.builder, read_block, &reader, &outcome, error) &&
           rl_census_check(census, error);
}

static RlRun *read_file(const RlSource *source, RlJob *job, GError **error) {
    g_autoptr(RlBuilder) builder = rl_builder_new();
    g_autoptr(RlMatcher) matcher = rl_matcher_new(builder);
    g_autoptr(RlClogEvents) events = rl_clog_events_new(builder, matcher);
    Reader reader = {.builder = builder, .matcher = matcher, .events = events};
    RlClogBlocks blocks = {source, 0, source->size, find_block_size(source), job, 0, 0.2, NULL};
    RlClogOutcome outcome;
    if (!rl_clog_blocks_walk(&blocks, builder, read_block, &reader, &outcome, error))
        return NULL;
    rl_clog_events_seal(events, RL_CLOG_GUESS_INSTANTS);
    reader.wants_events = TRUE;
    if (rl_clog_bits_need_census(reader.bits) && !count(reader, blocks, error))
        return NULL;
    blocks.fraction_from = 0.2;
    blocks.fraction_to = 0.8;
    if (!rl_clog_blocks_walk(&blocks, builder, read_block, &reader, &outcome, error))
        return NULL;
    rl_clog_events_list(events);
    rl_clog_outcome_report(&outcome, NULL, builder);
    rl_clog_report_skipped(reader.n_skipped, builder);
    if (!rl_matcher_finish(matcher, job, error))
        return NULL;
    rl_attributes_add_text(rl_builder_get_attributes(builder), "/header", "version", "CLOG 1");
    rl_attributes_add_int(rl_builder_get_attributes(builder), "/header", "block_size",
                          (int64_t)blocks.block_size);
    return rl_clog_finish(builder, "clog", job, error);
}

const RlFormat rl_format_clog1 = {recognize, read_file, NULL};
