/* Brings one rank's receives into the order in which MPI matched them: that of their posting. One
 * that completes is held only while an earlier one, which could have taken its message, is open. */
#pragma once

#include "formats/rl-matcher.h"

typedef struct RlReceives RlReceives;

/* As in RlPartMessage. */
typedef struct {
    int32_t comm, peer, tag;
} RlEnvelope;

RlReceives *rl_receives_new(RlMatcher *matcher, int32_t rank);
void rl_receives_free(RlReceives *receives);

/* Posts are numbered from 0. An unknown number is passed over. */
void rl_receives_post(RlReceives *receives, RlEnvelope envelope, uint32_t lane, int64_t time_ns);
void rl_receives_complete(RlReceives *receives, uint64_t number, int32_t peer, int32_t tag,
                          uint32_t lane, int64_t time_ns);
void rl_receives_cancel(RlReceives *receives, uint64_t number);

/* The RlEnvelope of each kind of open receive for which too few messages have been sent. With a
 * wildcard, that is taken for granted. */
GArray *rl_receives_dup_starved(RlReceives *receives);

/* Lets go of what is held. Those that never completed become leftovers, if there is a builder.
 * Returns their number. */
uint64_t rl_receives_finish(RlReceives *receives, RlBuilder *builder);
