/* The own time of each instance of a lane's states, in order. States are grouped by the lane's
 * category number, and group 0 holds the gaps between them. One set serves lane after lane. */
#pragma once

#include "base/rl-column.h"
#include "model/rl-cursor.h"

typedef struct {
    int64_t total_ns; /* Known from the checkpoints; at least the sum of the instances. */
    gboolean is_wanted;
    uint32_t max_count;

    /* For a wanted group, once collected. */
    float *self_ns;
    uint32_t *edges; /* Where each begins. */
    uint32_t count;
    int64_t running_ns;
} RlInstanceGroup;

typedef struct {
    const RlLane *lane;
    size_t first_edge, end_edge;
    RlInstanceGroup *groups;
    RlCursor cursor;
    RlColumn self_ns, edges;
} RlInstances;

void rl_instances_clear(RlInstances *instances);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlInstances, rl_instances_clear)

/* Turns a zeroed or used set to a lane, and gives each group its total. None is wanted yet. */
void rl_instances_survey(RlInstances *instances, const RlLane *lane, RlRange range);

/* Reads the lane for the groups that the caller has marked as wanted. */
void rl_instances_collect(RlInstances *instances);
