/* Ties each wait to the waits that made its partner late. */
#pragma once

#include "analysis/rl-waits.h"

/* Fills in `order` and each wait's passed_ns, and settles its level_ns and partner_end. */
void rl_waits_link(RlWaits *waits);

/* The sum of a lane's waits up to a place in the list. */
static inline int64_t rl_waits_sum_before(const RlWaits *waits, uint32_t lane, uint32_t end) {
    return end > waits->firsts[lane]
               ? waits->waits[end - 1].before_ns + rl_wait_get_length(&waits->waits[end - 1])
               : 0;
}

/* A wait passes blame to the latest of its partner's waits: the first of these in part, and the
 * others whole. Returns the first, with the part in first_ns. */
uint32_t rl_waits_find_first_passed(const RlWaits *waits, const RlWait *wait, int64_t *first_ns);
