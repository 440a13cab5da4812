/* Results that several parts of a window ask for, and that are worked out once. Each comes with a
 * hold, and is found again for as long as somebody keeps one. For workers. */
#pragma once

#include "analysis/rl-attribute-diff.h"
#include "analysis/rl-comparison.h"
#include "view/rl-view-state.h"

/* Of the state's two whole runs, under its filter. The hold keeps the comparison. */
const RlComparison *rl_shared_get_comparison(const RlViewState *state, GObject **hold);

/* With the default options; a new reference, or NULL if cancelled. `hold` may be NULL. */
RlAttributeDiff *rl_shared_dup_attribute_diff(RlAttributes *a, RlAttributes *b,
                                              GCancellable *cancellable, GObject **hold);
