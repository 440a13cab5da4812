#include "analysis/rl-excess.h"

#include "base/rl-column.h"

RlExcess rl_excess_init(const RlWaits *waits) {
    return (RlExcess){.waits = waits,
                      .rows = g_array_new(FALSE, FALSE, sizeof(RlStatsRow)),
                      .slots = g_new0(uint32_t, waits->run->n_categories + 2),
                      .parts = g_array_new(FALSE, FALSE, sizeof(RlExcessPart))};
}

void rl_excess_clear(RlExcess *excess) {
    rl_cursor_clear(&excess->cursor);
    g_array_unref(excess->rows);
    g_free(excess->slots);
    g_array_unref(excess->parts);
}

static uint32_t classify(const RlRun *run, uint32_t category) {
    const RlCategory *own = &run->categories[category];
    return rl_family_communicates(own->family) || rl_category_is_marker(own) ? RL_COMMUNICATING
                                                                             : category;
}

uint32_t rl_excess_classify(const RlRun *run, const RlLane *lane, size_t edge) {
    const uint32_t top = rl_lane_get_top(lane, edge);
    return top > 0 ? classify(run, lane->categories[top - 1]) : RL_NO_CATEGORY;
}

/* The two numbers that are no category wrap round to the first two slots. */
static uint32_t *get_slot(const RlExcess *self, uint32_t category) {
    return &self->slots[(uint32_t)(category + 2)];
}

static void add(RlExcess *self, uint32_t category, int64_t time_ns) {
    uint32_t *slot = get_slot(self, category);
    if (*slot == 0)
        *slot = g_array_append_vals(self->parts, &(RlExcessPart){category, 0}, 1)->len;
    g_array_index(self->parts, RlExcessPart, *slot - 1).time_ns += time_ns;
}

/* A long stretch is summed from the checkpoints, whose spacing follows the number of categories. */
static void add_lane(RlExcess *self, uint32_t number, RlRange range, size_t end, uint32_t near,
                     int64_t sign) {
    enum { EDGES_PER_CATEGORY = 24 };
    const RlRun *run = self->waits->run;
    const RlLane *lane = &run->lanes[number];
    const size_t most = EDGES_PER_CATEGORY * (lane->n_categories + 1);
    int64_t at_ns = range.to_ns;
    if (end > most && lane->time_ns[end - most] > range.from_ns) {
        g_array_set_size(self->rows, 0);
        rl_stats_append_lane(self->rows, &self->cursor, run, number, range);
        for (guint i = 0; i < self->rows->len; i++) {
            const RlStatsRow *row = &g_array_index(self->rows, RlStatsRow, i);
            add(self, classify(run, row->category), sign * row->exclusive_ns);
            at_ns -= row->exclusive_ns;
        }
    } else {
        for (size_t edge = end; edge-- > 0 && at_ns > range.from_ns;) {
            const int64_t from_ns = MAX(lane->time_ns[edge], range.from_ns);
            add(self, rl_excess_classify(run, lane, edge), sign * (at_ns - from_ns));
            at_ns = from_ns;
        }
    }
    add(self, RL_NO_CATEGORY, sign * (at_ns - range.from_ns));
    add(self, RL_COMMUNICATING,
        sign * (rl_waits_sum_until(self->waits, number, range.from_ns, near) -
                rl_waits_sum_until(self->waits, number, range.to_ns, near)));
}

void rl_excess_find(RlExcess *excess, const RlWait *wait) {
    const RlLane *partner = &excess->waits->run->lanes[wait->partner_lane];
    g_array_set_size(excess->parts, 0);
    add_lane(excess, wait->partner_lane, (RlRange){wait->level_ns, wait->partner_ns},
             rl_times_before_near(partner->time_ns, partner->n_edges, sizeof(int64_t),
                                  wait->partner_ns, wait->partner_edge),
             wait->partner_end, 1);
    add_lane(excess, wait->lane, (RlRange){wait->level_ns, wait->from_ns}, wait->edge,
             (uint32_t)(wait - excess->waits->waits), -1);
    RlExcessPart *parts = (RlExcessPart *)excess->parts->data;
    guint n_kept = 0;
    excess->total_ns = 0;
    for (guint i = 0; i < excess->parts->len; i++) {
        *get_slot(excess, parts[i].category) = 0;
        if (parts[i].time_ns > 0) {
            excess->total_ns += (double)parts[i].time_ns;
            parts[n_kept++] = parts[i];
        }
    }
    /* Only where a circle was cut does the partner come late with nothing to show for it. */
    if (n_kept == 0) {
        parts[n_kept++] = (RlExcessPart){RL_COMMUNICATING, 1};
        excess->total_ns = 1;
    }
    g_array_set_size(excess->parts, n_kept);
}
