#include "analysis/rl-chain.h"

#include "analysis/rl-excess.h"
#include "analysis/rl-wait-links.h"

/* The partner's wait that is passed the most, or RL_NO_WAIT if its work weighs more. */
static uint32_t find_next(const RlWaits *waits, const RlWait *wait) {
    if (wait->passed_ns <= rl_wait_get_length(wait) - wait->passed_ns)
        return RL_NO_WAIT;
    int64_t most_ns;
    uint32_t next = rl_waits_find_first_passed(waits, wait, &most_ns);
    for (uint32_t i = next + 1; i < wait->partner_end; i++)
        if (rl_wait_get_length(&waits->waits[i]) > most_ns) {
            most_ns = rl_wait_get_length(&waits->waits[i]);
            next = i;
        }
    return next;
}

static void find_work(RlChain *chain, const RlWaits *waits, const RlWait *wait) {
    g_auto(RlExcess) excess = rl_excess_init(waits);
    rl_excess_find(&excess, wait);
    const RlExcessPart *parts = (const RlExcessPart *)excess.parts->data, *most = parts;
    for (guint i = 1; i < excess.parts->len; i++)
        most = parts[i].time_ns > most->time_ns ? &parts[i] : most;
    chain->lane = wait->partner_lane;
    chain->category = most->category;
    chain->work = (RlRange){wait->partner_ns, wait->partner_ns};
    const RlLane *lane = &waits->run->lanes[chain->lane];
    int64_t at_ns = wait->partner_ns;
    for (size_t end = rl_lane_edges_before(lane, at_ns); at_ns > wait->level_ns; end--) {
        RlRange stretch = {end ? MAX(lane->time_ns[end - 1], wait->level_ns) : wait->level_ns,
                           at_ns};
        at_ns = stretch.from_ns;
        if ((end ? rl_excess_classify(waits->run, lane, end - 1) : RL_NO_CATEGORY) !=
            most->category)
            continue;
        /* What a call waits comes first in it. */
        stretch.from_ns +=
            rl_waits_sum_until(waits, chain->lane, stretch.to_ns, wait->partner_end) -
            rl_waits_sum_until(waits, chain->lane, stretch.from_ns, wait->partner_end);
        if (stretch.to_ns - stretch.from_ns > chain->work.to_ns - chain->work.from_ns)
            chain->work = stretch;
    }
}

RlChain rl_chain_follow(const RlWaits *waits, uint32_t wait) {
    RlChain chain = {.waits = g_array_new(FALSE, FALSE, sizeof(uint32_t))};
    for (uint32_t next = wait; next != RL_NO_WAIT; next = find_next(waits, &waits->waits[wait])) {
        wait = next;
        g_array_append_val(chain.waits, wait);
    }
    find_work(&chain, waits, &waits->waits[wait]);
    return chain;
}

uint32_t rl_chain_find_end(const RlWaits *waits, uint32_t wait, const RlSelection *selection) {
    g_autoptr(GHashTable) sums = g_hash_table_new(NULL, NULL); /* By wait: its chain's time. */
    /* By lane: one past its last wait that is on such a chain. */
    g_autofree uint32_t *ends = g_new0(uint32_t, waits->run->n_lanes);
    uint32_t end = wait, k = 0;
    size_t most_ns = 0;
    while (waits->order[k] != wait)
        k++;
    for (; k < waits->n_waits; k++) {
        const uint32_t number = waits->order[k];
        const RlWait *own = &waits->waits[number];
        const uint32_t known = ends[own->partner_lane];
        gpointer before_ns = NULL;
        if (number != wait &&
            (known == 0 || waits->waits[known - 1].to_ns <= own->level_ns ||
             !g_hash_table_lookup_extended(sums, GUINT_TO_POINTER(find_next(waits, own)), NULL,
                                           &before_ns)))
            continue;
        const size_t sum_ns = GPOINTER_TO_SIZE(before_ns) + (size_t)rl_wait_get_length(own);
        g_hash_table_insert(sums, GUINT_TO_POINTER(number), GSIZE_TO_POINTER(sum_ns));
        ends[own->lane] = number + 1;
        if (sum_ns > most_ns && rl_wait_clip(own, selection->range) > 0 &&
            rl_selection_has_lane(selection, &waits->run->lanes[own->lane])) {
            most_ns = sum_ns;
            end = number;
        }
    }
    return end;
}

void rl_chain_clear(RlChain *chain) { g_clear_pointer(&chain->waits, g_array_unref); }
