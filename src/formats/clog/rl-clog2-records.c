/* Two passes over CLOG2 records: definitions and communicators, which may come last, then events.
 */
#include "formats/clog/rl-clog2-records.h"

#include "base/rl-error.h"
#include "formats/clog/rl-clog2-reader.h"

#include <glib/gi18n.h>

#define DEFINED_FRACTION 0.12

/* RL_NO_LANE for an impossible place. */
static uint32_t make_lane(RlClog2Reader *reader, RlClog2Place place) {
    uint32_t lane = rl_clog2_find_lane(reader, place);
    if (lane != RL_NO_LANE)
        return lane;
    if (place.rank < 0 || place.thread < 0) {
        reader->n_skipped++;
        return RL_NO_LANE;
    }
    lane = rl_builder_lane(reader->builder, rl_clog2_get_world_rank(reader, place.comm, place.rank),
                           place.thread);
    RlClog2KnownPlace *known = rl_clog2_get_known_place(reader, place);
    if (known->lane_plus_one == 0) {
        known->place = place;
        known->lane_plus_one = lane + 1;
    }
    return lane;
}

static void apply_definitions(const RlColumn *columns, const size_t *first, const size_t *end,
                              gpointer data) {
    RlClog2Reader *reader = data;
    const RlClogBits bits = ((const RlClogBits *)columns[RL_CLOG2_BITS].data)[first[RL_CLOG2_BITS]];
    rl_clog_bits_add(&reader->bits, (int32_t)bits.ranks, (int32_t)bits.threads,
                     (int32_t)bits.numbers);
    const RlClog2Chore *chores = columns[RL_CLOG2_CHORES].data;
    for (size_t i = first[RL_CLOG2_CHORES]; i < end[RL_CLOG2_CHORES]; i++)
        rl_clog2_read_definition(reader, (uint32_t)rl_clog2_get_int(reader, chores[i].header->type),
                                 chores[i].header + 1);
}

/* While the decoders' tables are empty, every event and message is a chore. */
static void count_events(const RlColumn *columns, const size_t *first, const size_t *end,
                         gpointer data) {
    const RlClog2Reader *reader = data;
    for (size_t i = first[RL_CLOG2_CHORES]; i < end[RL_CLOG2_CHORES]; i++) {
        const RlClog2Header *header =
            ((const RlClog2Chore *)columns[RL_CLOG2_CHORES].data)[i].header;
        const RlClog2Message *message = (const RlClog2Message *)(header + 1);
        const gboolean is_message = rl_clog2_get_int(reader, header->type) == RL_CLOG2_MESSAGE;
        const RlClog2Place place = rl_clog2_read_place(reader, header);
        if (place.rank < 0 || place.thread < 0 ||
            (is_message &&
             !(rl_clog2_has_known_kind(reader, message) && rl_clog2_has_peer(reader, message))))
            continue;
        const int32_t rank = rl_clog2_get_world_rank(reader, place.comm, place.rank);
        rl_census_add_lane(reader->census, rl_census_key(rank, place.thread));
        if (!is_message)
            rl_clog_events_count(
                reader->events,
                rl_clog2_get_int(reader, ((const RlClog2Event *)(header + 1))->number),
                reader->census);
    }
}

/* These two leave RL_NO_LANE in what is not for the matcher. */
static void finish_message(RlClog2Reader *reader, const RlClog2Header *header, RlMessage *message) {
    const RlClog2Message *record = (const RlClog2Message *)(header + 1);
    const RlClog2Place place = rl_clog2_read_place(reader, header);
    reader->n_skipped += !rl_clog2_has_known_kind(reader, record);
    *message = (RlMessage){.time_ns = message->time_ns,
                           .lane = rl_clog2_has_known_kind(reader, record) &&
                                           rl_clog2_has_peer(reader, record)
                                       ? make_lane(reader, place)
                                       : RL_NO_LANE};
    if (message->lane != RL_NO_LANE)
        rl_clog2_fill_message(reader, record, place, message->lane, message);
}

static void finish_event(RlClog2Reader *reader, const RlClog2Header *header, RlMark *mark,
                         bool *is_end) {
    const RlClog2Event *event = (const RlClog2Event *)(header + 1);
    const int32_t number = rl_clog2_get_int(reader, event->number);
    const RlClog2Place place = rl_clog2_read_place(reader, header);
    *mark =
        (RlMark){.time_ns = mark->time_ns, .lane = make_lane(reader, place), .comm = place.comm};
    *is_end = false;
    if (mark->lane == RL_NO_LANE)
        return;
    const gboolean has_cargo = rl_clog2_get_int(reader, header->type) == RL_CLOG2_CARGO_EVENT;
    const RlClogRole role = rl_clog_events_read(
        reader->events, number, mark, has_cargo ? event->cargo : NULL, sizeof event->cargo);
    RlClog2KnownNumber *known = rl_clog2_get_known_number(reader, number);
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
    RlClog2Reader *reader = data;
    const RlClog2Chore *chores = columns[RL_CLOG2_CHORES].data;
    RlMark *marks = columns[RL_CLOG2_MARKS].data;
    bool *are_ends = columns[RL_CLOG2_ARE_ENDS].data;
    RlMessage *messages = columns[RL_CLOG2_MESSAGES].data;
    for (size_t i = first[RL_CLOG2_CHORES]; i < end[RL_CLOG2_CHORES]; i++) {
        const RlClog2Chore chore = chores[i];
        if (rl_clog2_get_int(reader, chore.header->type) == RL_CLOG2_MESSAGE)
            finish_message(reader, chore.header, &messages[chore.index]);
        else
            finish_event(reader, chore.header, &marks[chore.index], &are_ends[chore.index]);
    }
    rl_matcher_add_marks(reader->matcher, marks + first[RL_CLOG2_MARKS],
                         are_ends + first[RL_CLOG2_MARKS],
                         end[RL_CLOG2_MARKS] - first[RL_CLOG2_MARKS]);
    rl_matcher_add_messages(reader->matcher, messages + first[RL_CLOG2_MESSAGES],
                            end[RL_CLOG2_MESSAGES] - first[RL_CLOG2_MESSAGES]);
}

typedef struct {
    RlBlockDecoder decoder;
    double fraction_from, fraction_to;
    gboolean has_end;
    int64_t world_size;
} Pass;

/* Files are opened one at a time, since a run can have more of them than a process may hold. */
static gboolean run_pass(RlClog2Reader *reader, Pass *pass, const char *const *paths,
                         size_t n_paths, RlJob *job, GError **error) {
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

static gboolean count(RlClog2Reader reader, const char *const *paths, size_t n_paths, RlJob *job,
                      GError **error) {
    g_autoptr(RlCensus) census = reader.census = rl_census_new();
    Pass pass = {
        {rl_clog2_decode_events, count_events}, DEFINED_FRACTION, DEFINED_FRACTION, FALSE, 0};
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
    g_autofree RlClog2KnownPlace *places = g_new0(RlClog2KnownPlace, RL_CLOG2_TABLE_SIZE);
    g_autofree RlClog2KnownNumber *numbers = g_new0(RlClog2KnownNumber, RL_CLOG2_TABLE_SIZE);
    RlClog2Reader reader = {.builder = builder,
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

    Pass first = {{rl_clog2_decode_definitions, apply_definitions}, 0, DEFINED_FRACTION, FALSE, 0};
    Pass second = {{rl_clog2_decode_events, apply_events}, DEFINED_FRACTION, 0.8, FALSE, 0};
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
