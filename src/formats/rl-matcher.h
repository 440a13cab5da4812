/* Pairs begins with ends and sends with receives, in constant time per record, and hands the
 * results to a builder. Records of one lane come in the order they were logged. Whatever finds no
 * partner becomes a leftover. */
#pragma once

#include "model/rl-builder.h"

#include <stdbool.h>

typedef struct RlMatcher RlMatcher;

/* A begin or an end. An end closes the lane's latest open begin with its key. */
typedef struct {
    int64_t time_ns;
    uint32_t lane;
    uint32_t key;
    uint32_t category;
    uint32_t text; /* From rl_builder_add_text(). */
    int32_t comm;  /* Of a begin, kept if the call is a collective; negative if unknown. */
} RlMark;

/* The n-th send on a channel meets its n-th receive. A format numbers the ends as it likes. */
typedef struct {
    int32_t send_comm;
    int32_t send_rank;
    int32_t recv_comm;
    int32_t recv_rank;
    int32_t tag;
} RlChannel;

/* As a message's lane: it takes its partner, and neither is shown. */
#define RL_HIDDEN_LANE (RL_NO_LANE - 1)

typedef struct {
    int64_t time_ns;
    int64_t bytes;
    uint32_t lane;
    int32_t peer_rank; /* In the world; shown if the message stays alone. */
    RlChannel channel;
    gboolean is_send;
} RlMessage;

RlMatcher *rl_matcher_new(RlBuilder *builder);
void rl_matcher_free(RlMatcher *matcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlMatcher, rl_matcher_free)

void rl_matcher_begin(RlMatcher *matcher, const RlMark *mark);
void rl_matcher_end(RlMatcher *matcher, const RlMark *mark);
void rl_matcher_message(RlMatcher *matcher, const RlMessage *message);

/* The same for many records at once, which is quicker. Those on RL_NO_LANE are passed over. */
void rl_matcher_add_marks(RlMatcher *matcher, const RlMark *marks, const bool *are_ends, size_t n);
void rl_matcher_add_messages(RlMatcher *matcher, const RlMessage *messages, size_t n);

/* Whether at least n sends on the channel still wait for their receives. */
gboolean rl_matcher_has_sends(const RlMatcher *matcher, const RlChannel *channel, size_t n);

/* Turns everything still waiting into leftovers. It fails only if it is cancelled. */
gboolean rl_matcher_finish(RlMatcher *matcher, RlJob *job, GError **error);
