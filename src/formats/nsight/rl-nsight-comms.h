/* The communicators of a run. A handle means something only to one rank, and only for a while. */
#pragma once

#include "formats/nsight/rl-nsight-part.h"

enum { RL_NSIGHT_WORLD = 0, RL_NSIGHT_UNKNOWN = -1 };

/* A rank's place in a communicator. */
typedef struct {
    int32_t comm; /* The same on every member, or RL_NSIGHT_UNKNOWN. */
    int32_t local_rank;
} RlNsightMember;

typedef struct RlNsightComms RlNsightComms;

/* The parts are on the run's clock. */
RlNsightComms *rl_nsight_comms_new(const GPtrArray *parts);
void rl_nsight_comms_free(RlNsightComms *comms);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlNsightComms, rl_nsight_comms_free)

/* 0 if no file describes the world. */
int32_t rl_nsight_comms_get_world_size(const RlNsightComms *comms);

/* With no communicator described at all, every handle is taken for the world. */
gboolean rl_nsight_comms_is_empty(const RlNsightComms *comms);

RlNsightMember rl_nsight_comms_find(RlNsightComms *comms, int32_t rank, int64_t handle,
                                    int64_t time_ns);

/* -1 if no file says. */
int32_t rl_nsight_comms_get_world_rank(const RlNsightComms *comms, int32_t comm,
                                       int64_t local_rank);
