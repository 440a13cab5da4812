/* Brings one rank's sends and receives into the order in which MPI matches them. */
#pragma once

#include "base/rl-column.h"
#include "formats/otf2/rl-otf2-records.h"
#include "formats/rl-matcher.h"

typedef struct {
    int64_t time_ns;
    uint64_t request;
    int64_t bytes;
    uint32_t lane;
    uint32_t comm;
    int32_t peer_rank; /* In the world; negative for none. */
    int32_t tag;
    RlOtf2Kind kind;
    gboolean is_settled; /* No later record can change it. */
} RlOtf2Message;

/* Takes the rank's message records, lane after lane in the order of their files, and empties the
 * column. Adds those that come to nothing to n_undrawn, by kind. */
void rl_otf2_match_rank(RlColumn *messages, int32_t rank, RlMatcher *matcher, uint64_t *n_undrawn);

/* The same while more records are to come, all of them later. Leaves those from the oldest open
 * request on. This keeps a long trace flowing, where one batch for the rank would stall the child.
 */
void rl_otf2_match_settled(RlColumn *messages, int32_t rank, RlMatcher *matcher,
                           uint64_t *n_undrawn);
