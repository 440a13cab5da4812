/* A run's records while they are being read, and the step that indexes them. Private to the
 * builder.
 */
#pragma once

#include "model/rl-lane-draft.h"
#include "model/rl-run.h"

/* Starts zeroed. */
typedef struct {
    RlColumn lanes; /* RlLaneDraft, by handle. */
    size_t n_bytes; /* Of all the records, held or spilled. */
    RlSpillFile *file;
    RlPile arrows[RL_N_RARITIES][RL_N_DURATION_CLASSES]; /* Their lanes are handles. */
} RlDraft;

void rl_draft_clear(RlDraft *draft);

/* Keeps the lanes. */
void rl_draft_drop_records(RlDraft *draft);

/* Moves all the records that are held to a file. */
gboolean rl_draft_spill(RlDraft *draft, const RlSpill *spill, GError **error);

/* Moves the records into the lanes and bins of a run that has its categories. If any were spilled,
 * the run's columns are too. Reports from the job's present share up to the whole. */
gboolean rl_draft_index(RlDraft *draft, const RlSpill *spill, RlRun *run, RlJob *job,
                        GError **error);
