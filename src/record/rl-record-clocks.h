/* The ranks of a host share its clock. The lowest of them measures that against rank 0's. Every
 * rank takes part, whether or not it can write. */
#pragma once

#include "record/rl-record-layout.h"

/* Given the rank's own, sets the header's job to rank 0's. Also sets its clock rank. */
void rl_clocks_find_hosts(RlPartHeader *header);

/* Measures now, and arranges to measure again in MPI_Finalize. */
void rl_clocks_align(void);
