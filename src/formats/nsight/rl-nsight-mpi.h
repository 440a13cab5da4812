/* Turns the MPI rows of one export into states, and into the two ends of messages. */
#pragma once

#include "formats/nsight/rl-nsight-lanes.h"
#include "formats/nsight/rl-nsight-messages.h"

/* What the files of a run add up to. */
typedef struct {
    RlNsightComms *comms;
    RlColumn sends, receives; /* RlNsightMessage */
    size_t n_unplaced;        /* Calls on a communicator that no file describes. */
} RlNsightTraffic;

gboolean rl_nsight_mpi_read(RlNsightPart *part, const RlNsightLanes *lanes,
                            RlNsightTraffic *traffic, RlNsightProgress *progress, GError **error);
