#include "analysis/rl-wait-links.h"

#include "analysis/rl-wait-tour.h"
#include "base/rl-column.h"

static void find_partners(size_t share, gpointer data) {
    RlWaits *self = data;
    RlWaitTour tour = rl_wait_tour_start(self, share);
    for (uint32_t i; rl_wait_tour_next(&tour, &i);) {
        RlWait *wait = &self->waits[i];
        wait->partner_end =
            rl_waits_find_near(self, wait->partner_lane, wait->partner_ns, wait->partner_end);
    }
}

/* Two lanes are also level when one of them stops waiting for the other. An all-to-all
 * operation is in their level already, and would fill the table with every pair of lanes. */
static void note_level(RlWait *wait, GHashTable *latest) {
    gpointer pair =
        rl_pair_key(MIN(wait->lane, wait->partner_lane), MAX(wait->lane, wait->partner_lane));
    const RlWait *before = g_hash_table_lookup(latest, pair);
    wait->level_ns = MIN(MAX(wait->level_ns, before ? before->to_ns : INT64_MIN), wait->from_ns);
    if (!wait->is_all_to_all)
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
static void find_passed(size_t share, gpointer data) {
    RlWaits *self = data;
    RlWaitTour tour = rl_wait_tour_start(self, share);
    for (uint32_t i; rl_wait_tour_next(&tour, &i);) {
        RlWait *wait = &self->waits[i];
        const int64_t theirs_ns =
            rl_waits_sum_before(self, wait->partner_lane, wait->partner_end) -
            rl_waits_sum_until(self, wait->partner_lane, wait->level_ns, wait->partner_end);
        if (theirs_ns <= 0)
            continue;
        const int64_t own_ns =
            wait->before_ns - rl_waits_sum_until(self, wait->lane, wait->level_ns, i);
        wait->passed_ns = CLAMP(theirs_ns - own_ns, 0, MIN(rl_wait_get_length(wait), theirs_ns));
    }
}

void rl_waits_link(RlWaits *waits) {
    waits->order = rl_alloc_prefaulted(waits->n_waits, sizeof(uint32_t));
    rl_waits_share_out(waits, find_partners, waits);
    put_in_order(waits);
    rl_waits_share_out(waits, find_passed, waits);
}

uint32_t rl_waits_find_first_passed(const RlWaits *waits, const RlWait *wait, int64_t *first_ns) {
    const int64_t start_ns =
        rl_waits_sum_before(waits, wait->partner_lane, wait->partner_end) - wait->passed_ns;
    const uint32_t first = waits->firsts[wait->partner_lane], n = wait->partner_end - first;
    const size_t n_begun =
        rl_times_before_near(&waits->waits[first].before_ns, n, sizeof(RlWait), start_ns + 1, n);
    const uint32_t found = first + (uint32_t)MAX(n_begun, 1) - 1;
    *first_ns = rl_waits_sum_before(waits, wait->partner_lane, found + 1) - start_ns;
    return found;
}
