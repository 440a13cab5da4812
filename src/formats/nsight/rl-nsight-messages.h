/* Pairs sends with receives once all are known. The common matcher cannot: a receive takes its turn
 * when it is posted and not when it ends, and it may not say whom it is from. */
#pragma once

#include "formats/nsight/rl-nsight-comms.h"

enum { RL_NSIGHT_ANY = -1 };
#define RL_NSIGHT_NEVER INT64_MAX

/* Ranks are local to the communicator. A receive's sender and tag may be RL_NSIGHT_ANY. */
typedef struct {
    int32_t comm, sender, receiver, tag;
} RlNsightChannel;

typedef struct {
    int64_t posted_ns;
    int64_t done_ns; /* Of a receive; RL_NSIGHT_NEVER if the export does not record it. */
    int64_t bytes;
    RlNsightChannel channel;
    uint32_t lane;
    gboolean is_paired;
} RlNsightMessage;

/* Reorders both columns of RlNsightMessage, and adds arrows and leftovers. */
gboolean rl_nsight_messages_match(RlColumn *sends, RlColumn *receives, const RlNsightComms *comms,
                                  RlNsightProgress *progress, GError **error);
