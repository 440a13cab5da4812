#include "analysis/rl-waits.h"

#include "analysis/rl-critical-path.h"
#include "analysis/rl-wait-links.h"
#include "base/rl-column.h"

#include <glib/gi18n.h>

static void free_waits(gpointer data) {
    RlWaits *self = data;
    g_free(self->waits);
    g_free(self->firsts);
    g_free(self->order);
    g_array_unref(self->path);
    g_free(self);
}

static gboolean has_waited(const RlCall *call) {
    return MIN(call->partner_ns, call->end_ns) > call->begin_ns;
}

static void list_waits(RlWaits *self, const RlCalls *calls) {
    const size_t n_lanes = self->run->n_lanes;
    size_t n = 0;
    for (size_t lane = 0; lane < n_lanes; lane++)
        for (uint32_t i = 0; i < calls->counts[lane]; i++)
            n += has_waited(&calls->by_lane[lane][i]) != 0;
    n = MIN(n, RL_NO_WAIT - 1);
    self->waits = rl_alloc_prefaulted(n + 1, sizeof(RlWait));
    self->firsts = g_new0(uint32_t, n_lanes + 1);
    for (uint32_t lane = 0; lane < n_lanes; lane++) {
        int64_t before_ns = 0;
        for (uint32_t i = 0; i < calls->counts[lane] && self->n_waits < n; i++) {
            const RlCall *call = &calls->by_lane[lane][i];
            if (!has_waited(call))
                continue;
            RlWait *wait = &self->waits[self->n_waits++];
            *wait = (RlWait){.to_ns = MIN(call->partner_ns, call->end_ns),
                             .from_ns = call->begin_ns,
                             .partner_ns = call->partner_ns,
                             .before_ns = before_ns,
                             .lane = lane,
                             .edge = call->edge,
                             .partner_lane = call->partner_lane,
                             .kind = call->kind};
            before_ns += rl_wait_get_length(wait);
        }
        self->firsts[lane + 1] = self->n_waits;
    }
}

static RlWaits *new_waits(const RlRun *run) {
    RlWaits *self = g_new0(RlWaits, 1);
    self->run = run;
    self->has_mpi = rl_run_has_mpi(run);
    g_auto(RlCalls) calls = rl_calls_find(run);
    rl_calls_match_messages(&calls, &self->counts);
    g_autoptr(RlMeetings) meetings = rl_calls_match_collectives(&calls, &self->counts);
    list_waits(self, &calls);
    rl_waits_link(self, meetings);
    self->path = rl_critical_path_find(self, &calls);
    return self;
}

const RlWaits *rl_waits_get(const RlRun *run) {
    RlRun *owner = run->base ? run->base : (RlRun *)run;
    if (g_once_init_enter(&owner->waits)) {
        owner->free_waits = free_waits;
        g_once_init_leave(&owner->waits, new_waits(owner));
    }
    return owner->waits;
}

const RlWaits *rl_waits_peek(const RlRun *run) {
    return g_atomic_pointer_get(&(run->base ? run->base : run)->waits);
}

uint32_t rl_wait_get_category(const RlWait *wait, const RlRun *run) {
    return rl_lane_join_edges(&run->lanes[wait->lane], wait->edge, wait->edge).category;
}

uint32_t rl_waits_find_after(const RlWaits *waits, uint32_t lane, int64_t time_ns) {
    const uint32_t first = waits->firsts[lane];
    return first + (uint32_t)rl_times_before(waits->waits + first, waits->firsts[lane + 1] - first,
                                             sizeof(RlWait), time_ns + 1);
}

uint32_t rl_waits_find_in_call(const RlWaits *waits, uint32_t lane, int64_t time_ns) {
    const uint32_t next = rl_waits_find_after(waits, lane, time_ns);
    if (next < waits->firsts[lane + 1] && waits->waits[next].from_ns <= time_ns)
        return next;
    return next > waits->firsts[lane] &&
                   rl_lane_get_state(&waits->run->lanes[lane], waits->waits[next - 1].edge).end_ns >
                       time_ns
               ? next - 1
               : RL_NO_WAIT;
}

int64_t rl_waits_sum_until(const RlWaits *waits, uint32_t lane, int64_t time_ns) {
    if (waits->firsts[lane] == waits->firsts[lane + 1])
        return 0;
    const RlWait *wait =
        &waits->waits[MIN(rl_waits_find_after(waits, lane, time_ns), waits->firsts[lane + 1] - 1)];
    return rl_wait_sum_until(wait, time_ns);
}

const char *rl_wait_kind_get_name(RlWaitKind kind) {
    static const char *const names[RL_N_WAIT_KINDS] = {"late-sender", "late-receiver",
                                                       "collective"};
    return names[kind];
}

const char *rl_wait_kind_get_title(RlWaitKind kind) {
    static const char *const titles[RL_N_WAIT_KINDS] = {N_("Late sender"), N_("Late receiver"),
                                                        N_("Collective")};
    return _(titles[kind]);
}
