/* The lanes of one export: a rank's first thread, its other threads, then its GPU streams. */
#pragma once

#include "formats/nsight/rl-nsight-part.h"

typedef struct {
    uint64_t process;
    gboolean is_stream;
    int64_t device;
    int64_t id; /* Of the thread or the stream. */
    gboolean is_first;
    gboolean has_mpi_rank; /* Otherwise the rank is made up. */
    int32_t rank;
    uint32_t handle; /* The builder's. */
    const char *name;
} RlNsightLane;

typedef struct RlNsightLanes RlNsightLanes;

/* Makes and labels the lanes that something is drawn on. Processes without an MPI rank take numbers
 * from *next_rank on. */
RlNsightLanes *rl_nsight_lanes_new(const RlNsightPart *part, int32_t *next_rank,
                                   RlNsightProgress *progress, GError **error);
void rl_nsight_lanes_free(RlNsightLanes *lanes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlNsightLanes, rl_nsight_lanes_free)

/* A number that all rows of a lane share. */
uint64_t rl_nsight_lanes_get_key(RlNsightTable table, const RlNsightCall *row);

/* The row must give a drawable. */
const RlNsightLane *rl_nsight_lanes_get(const RlNsightLanes *lanes, RlNsightTable table,
                                        const RlNsightCall *row);
