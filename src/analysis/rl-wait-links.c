#include "analysis/rl-wait-links.h"

#include "base/rl-column.h"
#include "base/rl-parallel.h"

typedef struct {
    RlWaits *waits;
    const RlMeetings *meetings;
} Linking;

static void find_partners(size_t lane, gpointer data) {
    const Linking *linking = data;
    RlWaits *self = linking->waits;
    for (uint32_t i = self->firsts[lane]; i < self->firsts[lane + 1]; i++) {
        RlWait *wait = &self->waits[i];
        wait->partner_end = rl_waits_find_after(self, wait->partner_lane, wait->partner_ns);
        wait->level_ns = MAX(rl_meetings_find_last(linking->meetings, wait->lane, wait->edge,
                                                   self->run->lanes[wait->partner_lane].rank),
                             self->run->span.from_ns);
    }
}

/* Two lanes are also level when one of them stops waiting for the other. */
static void note_level(RlWait *wait, GHashTable *latest) {
    gpointer pair =
        rl_pair_key(MIN(wait->lane, wait->partner_lane), MAX(wait->lane, wait->partner_lane));
    const RlWait *before = g_hash_table_lookup(latest, pair);
    wait->level_ns = MIN(MAX(wait->level_ns, before ? before->to_ns : INT64_MIN), wait->from_ns);
    g_hash_table_insert(latest, pair, wait);
}

typedef struct {
    uint32_t lane, end;
} Goal;

/* Replays the run: a lane goes on until it needs waits of its partner that are still to come. The
 * clocks play no part, so skew cannot upset the order. Only messages that were wrongly paired can
 * close a circle; it is cut where it closes. */
static void put_in_order(RlWaits *self) {
    const uint32_t n_lanes = (uint32_t)self->run->n_lanes;
    g_autofree uint32_t *next = g_memdup2(self->firsts, (n_lanes + 1) * sizeof *next);
    g_autofree guint8 *is_stacked = g_new0(guint8, n_lanes + 1);
    g_autofree Goal *stack = g_new(Goal, n_lanes + 1);
    g_autoptr(GHashTable) latest = g_hash_table_new(rl_pair_hash, NULL);
    uint32_t n_done = 0;
    for (uint32_t lane = 0; lane < n_lanes; lane++) {
        size_t depth = 0;
        stack[depth++] = (Goal){lane, self->firsts[lane + 1]};
        while (depth > 0) {
            const Goal goal = stack[depth - 1];
            is_stacked[goal.lane] = next[goal.lane] < goal.end;
            if (!is_stacked[goal.lane]) {
                depth--;
                continue;
            }
            RlWait *wait = &self->waits[next[goal.lane]];
            if (next[wait->partner_lane] < wait->partner_end && !is_stacked[wait->partner_lane]) {
                stack[depth++] = (Goal){wait->partner_lane, wait->partner_end};
                continue;
            }
            wait->partner_end = MIN(wait->partner_end, next[wait->partner_lane]);
            note_level(wait, latest);
            self->order[n_done++] = next[goal.lane]++;
        }
    }
}

/* Since they were level, the partner fell behind by the length of the wait. As far as it waited
 * more than this lane did, its waits are the reason. */
static void find_passed(size_t lane, gpointer data) {
    RlWaits *self = data;
    for (uint32_t i = self->firsts[lane]; i < self->firsts[lane + 1]; i++) {
        RlWait *wait = &self->waits[i];
        const int64_t theirs_ns = rl_waits_sum_before(self, wait->partner_lane, wait->partner_end) -
                                  rl_waits_sum_until(self, wait->partner_lane, wait->level_ns);
        if (theirs_ns <= 0)
            continue;
        const int64_t own_ns =
            wait->before_ns - rl_waits_sum_until(self, wait->lane, wait->level_ns);
        wait->passed_ns = CLAMP(theirs_ns - own_ns, 0, MIN(rl_wait_get_length(wait), theirs_ns));
    }
}

void rl_waits_link(RlWaits *waits, const RlMeetings *meetings) {
    waits->order = g_new(uint32_t, waits->n_waits);
    rl_parallel_for(waits->run->n_lanes, find_partners, &(Linking){waits, meetings});
    put_in_order(waits);
    rl_parallel_for(waits->run->n_lanes, find_passed, waits);
}
