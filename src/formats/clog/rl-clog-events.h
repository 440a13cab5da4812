/* What a CLOG log's event numbers mean. Definitions may come anywhere in a log, so all of them are
 * given before the first event. */
#pragma once

#include "formats/rl-matcher.h"

typedef struct RlClogEvents RlClogEvents;

typedef struct {
    const char *name, *color, *format;
} RlClogLook;

/* What to make of events with no definition. */
typedef enum {
    RL_CLOG_GUESS_INSTANTS,
    RL_CLOG_GUESS_PAIRS,     /* An even number and the next are a state. */
    RL_CLOG_GUESS_MPI_PAIRS, /* The same, named as MPE would have named them. */
} RlClogGuess;

RlClogEvents *rl_clog_events_new(RlBuilder *builder, RlMatcher *matcher);
void rl_clog_events_free(RlClogEvents *events);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlClogEvents, rl_clog_events_free)

/* For each number, the last definition wins. */
void rl_clog_events_define_state(RlClogEvents *events, int32_t begin, int32_t end, RlClogLook look);
void rl_clog_events_define_instant(RlClogEvents *events, int32_t number, RlClogLook look);

/* Ends the definitions. */
void rl_clog_events_seal(RlClogEvents *events, RlClogGuess guess);

/* Lists the log's definitions that are in force among the run's attributes. */
void rl_clog_events_list(const RlClogEvents *events);

/* Counts the name that an event of this number would have. */
void rl_clog_events_count(const RlClogEvents *events, int32_t number, RlCensus *census);

/* Passes an event on as a begin, an end or an instant. The cargo may be NULL. */
void rl_clog_events_log(RlClogEvents *events, int32_t number, uint32_t lane, int64_t time_ns,
                        int32_t comm, const uint8_t *cargo, size_t cargo_size);

typedef enum { RL_CLOG_BEGIN = 1, RL_CLOG_END, RL_CLOG_INSTANT } RlClogRole;

/* The same, but leaves a begin or an end to the caller. The mark comes with its time, lane and
 * communicator. A number always gives the same role, key and category. */
RlClogRole rl_clog_events_read(RlClogEvents *events, int32_t number, RlMark *mark,
                               const uint8_t *cargo, size_t cargo_size);
