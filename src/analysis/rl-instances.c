#include "analysis/rl-instances.h"

void rl_instances_clear(RlInstances *instances) {
    g_free(instances->groups);
    rl_cursor_clear(&instances->cursor);
    rl_column_clear(&instances->self_ns);
    rl_column_clear(&instances->edges);
}

static void add_sums(RlInstances *instances, size_t edge, int64_t sign) {
    const RlLane *lane = instances->lane;
    rl_cursor_seek(&instances->cursor, lane, edge);
    for (uint32_t i = 1; i <= lane->n_categories; i++) {
        const RlSum sum = rl_cursor_get_sum(&instances->cursor, i, lane->time_ns[edge]);
        instances->groups[i].total_ns += sign * sum.exclusive_ns;
        instances->groups[i].max_count += (uint32_t)(sign * sum.n_begins);
    }
}

void rl_instances_survey(RlInstances *instances, const RlLane *lane, RlRange range) {
    const size_t first = rl_lane_edges_before(lane, range.from_ns),
                 after = rl_lane_edges_before(lane, range.to_ns + 1),
                 end = MAX(first, after - (after > 0));
    g_free(instances->groups);
    RlInstanceGroup *groups = instances->groups = g_new0(RlInstanceGroup, lane->n_categories + 1);
    instances->lane = lane;
    instances->first_edge = first;
    instances->end_edge = end;
    if (first == end)
        return;
    add_sums(instances, first, -1);
    add_sums(instances, end, 1);
    /* The gaps take the rest. The counts of a damaged file must not ask for more memory. */
    groups[0].total_ns = lane->time_ns[end] - lane->time_ns[first];
    groups[0].max_count = (uint32_t)(end - first);
    for (size_t i = 1; i <= lane->n_categories; i++) {
        groups[i].max_count = MIN(groups[i].max_count, groups[0].max_count);
        groups[0].max_count -= groups[i].max_count;
        groups[0].total_ns -= groups[i].total_ns;
    }
}

/* FALSE if there is nothing to collect. */
static gboolean share_out_room(RlInstances *instances) {
    RlInstanceGroup *const groups = instances->groups;
    size_t n = 0;
    for (size_t i = 0; i <= instances->lane->n_categories; i++) {
        groups[i].max_count = groups[i].is_wanted ? groups[i].max_count : 0;
        n += groups[i].max_count;
    }
    instances->self_ns.length = instances->edges.length = 0;
    float *self_ns = rl_column_grow(&instances->self_ns, n + 1, sizeof *self_ns);
    uint32_t *edges = rl_column_grow(&instances->edges, n + 1, sizeof *edges);
    for (size_t i = 0, at = 0; i <= instances->lane->n_categories; at += groups[i++].max_count) {
        groups[i].self_ns = self_ns + at;
        groups[i].edges = edges + at;
    }
    return n > 0;
}

/* A state's own time goes to the instance of its kind that began last. */
void rl_instances_collect(RlInstances *instances) {
    if (!share_out_room(instances))
        return;
    /* Local copies tell the compiler that the groups do not overlap them. */
    const RlLane lane = *instances->lane;
    RlInstanceGroup *const groups = instances->groups;
    const size_t end = instances->end_edge;
    for (size_t edge = instances->first_edge; edge < end; edge++) {
        const uint32_t top = rl_lane_get_top(&lane, edge);
        RlInstanceGroup *group = &groups[top];
        if (group->max_count == 0)
            continue;
        const int64_t time_ns = lane.time_ns[edge + 1] - lane.time_ns[edge];
        const uint32_t count = group->count;
        if ((top == 0 || rl_lane_is_begin(&lane, edge)) && count < group->max_count) {
            group->count = count + 1;
            group->running_ns = time_ns;
            group->self_ns[count] = (float)time_ns;
            group->edges[count] = (uint32_t)edge;
        } else if (count > 0) {
            group->running_ns += time_ns;
            group->self_ns[count - 1] = (float)group->running_ns;
        }
    }
}
