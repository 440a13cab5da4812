/* A copy of a view with unsaved notes, in the user's state folder. Whoever holds one holds a lock
 * on it, which the system releases however the process ends. */
#pragma once

#include "view/rl-saved-view.h"

typedef struct RlRecovery RlRecovery;

/* Nothing is written yet. */
RlRecovery *rl_recovery_new(GError **error);

/* The newest readable copy that nobody holds, or NULL. */
RlRecovery *rl_recovery_claim(RlSavedView **saved);

gboolean rl_recovery_write(RlRecovery *recovery, const RlSavedView *saved, GError **error);

/* Both free it. The first leaves the copy to be claimed. */
void rl_recovery_release(RlRecovery *recovery);
void rl_recovery_remove(RlRecovery *recovery);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlRecovery, rl_recovery_release)
