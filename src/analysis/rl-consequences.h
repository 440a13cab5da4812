/* What work that grew did to the rest of a run: how much longer it made the critical path, and how
 * much more others waited for it. */
#pragma once

#include "analysis/rl-suspects.h"

typedef struct RlConsequences RlConsequences;

/* NULL unless the waits are at hand, and both runs have lanes that communicate. */
RlConsequences *rl_consequences_new(const RlRun *a, const RlRun *b, const RlSelection *selection);
void rl_consequences_free(RlConsequences *consequences);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlConsequences, rl_consequences_free)

/* Fills in the path_ns and waited_ns of suspects that were found in one of the runs. Work that grew
 * beside the critical path did not make the run longer, so those on it are moved to the front. */
void rl_consequences_weigh(const RlConsequences *consequences, guint run, GArray *suspects);
