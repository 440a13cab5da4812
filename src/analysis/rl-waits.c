#include "analysis/rl-waits.h"

#include "analysis/rl-collectives.h"
#include "analysis/rl-critical-path.h"
#include "analysis/rl-messages.h"
#include "analysis/rl-wait-links.h"
#include "base/rl-column.h"
#include "base/rl-parallel.h"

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
    return MIN(call->partner.time_ns, call->end_ns) > call->begin_ns;
}

/* Where a call stands among its lane's edges and waits. */
typedef struct {
    uint32_t edge, n_waits;
} Place;

typedef struct {
    RlWaits *waits;
    const RlCalls *calls;
    const RlMeetings *meetings;
    Place **places; /* By lane and call, with one more for the lane's end. */
} Listing;

static void place_calls(size_t lane, gpointer data) {
    const Listing *listing = data;
    const RlCall *calls = listing->calls->by_lane[lane];
    const uint32_t n_calls = listing->calls->counts[lane];
    Place *places = listing->places[lane] = rl_alloc_prefaulted(n_calls + 1, sizeof(Place));
    uint32_t n_waits = 0;
    for (uint32_t i = 0; i < n_calls; i++) {
        places[i] = (Place){calls[i].edge, n_waits};
        n_waits += has_waited(&calls[i]) != 0;
    }
    places[n_calls] = (Place){0, n_waits};
}

/* level_ns and partner_end are first guesses. */
static void list_lane(size_t lane, gpointer data) {
    enum { CALLS_AHEAD = 16 };
    const Listing *listing = data;
    RlWaits *self = listing->waits;
    RlWait *wait = self->waits + self->firsts[lane], *end = self->waits + self->firsts[lane + 1];
    rl_prefault(wait, (size_t)(end - wait) * sizeof *wait);
    int64_t before_ns = 0;
    size_t n_met = 0;
    for (uint32_t i = 0; wait < end; i++) {
        const RlCall *call = &listing->calls->by_lane[lane][i];
        /* The partners' places lie all over memory. */
        const RlArrival soon = call[MIN(CALLS_AHEAD, listing->calls->counts[lane] - 1 - i)].partner;
        __builtin_prefetch(&listing->places[soon.lane][soon.call]);
        if (!has_waited(call))
            continue;
        const Place place = listing->places[call->partner.lane][call->partner.call];
        const int64_t met_ns =
            rl_meetings_find_last(listing->meetings, (uint32_t)lane, i,
                                  self->run->lanes[call->partner.lane].rank, &n_met);
        *wait = (RlWait){.to_ns = MIN(call->partner.time_ns, call->end_ns),
                         .from_ns = call->begin_ns,
                         .partner_ns = call->partner.time_ns,
                         .before_ns = before_ns,
                         .level_ns = MAX(met_ns, self->run->span.from_ns),
                         .lane = (uint32_t)lane,
                         .edge = call->edge,
                         .partner_lane = call->partner.lane,
                         .partner_end = self->firsts[call->partner.lane] + place.n_waits,
                         .partner_edge = place.edge,
                         .kind = call->kind,
                         .is_all_to_all = (call->traits & RL_CALL_ALL_TO_ALL) != 0};
        before_ns += rl_wait_get_length(wait++);
    }
}

static void list_waits(RlWaits *self, const RlCalls *calls, const RlMeetings *meetings) {
    const size_t n_lanes = self->run->n_lanes;
    g_autofree Place **places = g_new(Place *, n_lanes);
    Listing listing = {self, calls, meetings, places};
    rl_parallel_for(n_lanes, place_calls, &listing);
    self->firsts = g_new0(uint32_t, n_lanes + 1);
    for (size_t lane = 0; lane < n_lanes; lane++) {
        const uint32_t n_own = places[lane][calls->counts[lane]].n_waits;
        self->n_waits += MIN(n_own, RL_NO_WAIT - 1 - self->n_waits);
        self->firsts[lane + 1] = self->n_waits;
    }
    self->waits = g_new(RlWait, (size_t)self->n_waits + 1);
    rl_parallel_for(n_lanes, list_lane, &listing);
    for (size_t lane = 0; lane < n_lanes; lane++)
        g_free(places[lane]);
}

static RlWaits *new_waits(const RlRun *run) {
    RlWaits *self = g_new0(RlWaits, 1);
    self->run = run;
    self->has_mpi = rl_run_has_mpi(run);
    g_auto(RlCalls) calls = rl_calls_find(run);
    rl_calls_match_messages(&calls, &self->counts);
    g_autoptr(RlMeetings) meetings = rl_calls_match_collectives(&calls, &self->counts);
    list_waits(self, &calls, meetings);
    rl_waits_link(self);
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

uint32_t rl_waits_find_near(const RlWaits *waits, uint32_t lane, int64_t time_ns, uint32_t near) {
    const uint32_t first = waits->firsts[lane];
    return first + (uint32_t)rl_times_before_near(waits->waits + first,
                                                  waits->firsts[lane + 1] - first, sizeof(RlWait),
                                                  time_ns + 1, near - first);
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

int64_t rl_waits_sum_until(const RlWaits *waits, uint32_t lane, int64_t time_ns, uint32_t near) {
    if (waits->firsts[lane] == waits->firsts[lane + 1])
        return 0;
    const RlWait *wait = &waits->waits[MIN(rl_waits_find_near(waits, lane, time_ns, near),
                                           waits->firsts[lane + 1] - 1)];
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
