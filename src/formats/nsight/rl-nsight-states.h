/* The rows that are a drawable each: NVTX, CUDA and the operating system's calls. */
#pragma once

#include "formats/nsight/rl-nsight-lanes.h"

/* `colored` has, by category, the time of the row that gave it its colour. The earliest wins. */
gboolean rl_nsight_states_read(RlNsightPart *part, RlNsightTable table, const RlNsightLanes *lanes,
                               RlColumn *colored, RlNsightProgress *progress, GError **error);

/* Counts the NVTX types and the event tables that are not drawn. */
void rl_nsight_states_count_undrawn(const RlNsightPart *part, RlBuilder *builder);
