/* The one pass that turns a lane's sorted states into edges and checkpoints. Private to the
 * builder. A sweep serves lane after lane on one thread, until it fails. */
#pragma once

#include "model/rl-lane-draft.h"

typedef struct RlSweep RlSweep;

/* Borrows a tape for each RlLanePart. */
RlSweep *rl_sweep_new(RlTape *tapes, size_t n_run_categories);
void rl_sweep_free(RlSweep *sweep);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlSweep, rl_sweep_free)

/* The readers give n_states in all, as RlDraftState and RlDraftOddState. Sets the lane's rows. */
gboolean rl_sweep_lane(RlSweep *sweep, RlPileReader *plain, RlPileReader *odd, size_t n_states,
                       RlLane *lane, GError **error);
