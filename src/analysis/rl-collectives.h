/* Joins the ranks' collective calls into operations: the k-th call on a communicator is one. */
#pragma once

#include "analysis/rl-calls.h"

/* The all-to-all operations, after each of which its members are level again. */
typedef struct RlMeetings RlMeetings;

/* Gives each collective call its partner. */
RlMeetings *rl_calls_match_collectives(RlCalls *calls, RlPartnerCounts *counts);
void rl_meetings_free(RlMeetings *meetings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlMeetings, rl_meetings_free)

/* When a lane, before one of its calls, last met a rank; INT64_MIN if never. After very many
 * meetings with others, the earliest that was looked at stands in. A lane's calls are asked about
 * in order, with an n_before that starts as 0. */
int64_t rl_meetings_find_last(const RlMeetings *meetings, uint32_t lane, uint32_t call,
                              int32_t rank, size_t *n_before);
