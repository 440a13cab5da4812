/* Makes drawables of events. Locations come one at a time, in the order of their definitions. */
#pragma once

#include "formats/otf2/rl-otf2-definitions.h"

typedef struct RlOtf2Events RlOtf2Events;

/* Borrows both. The definitions are placed, and have a clock. */
RlOtf2Events *rl_otf2_events_new(const RlOtf2Definitions *definitions, RlBuilder *builder);
void rl_otf2_events_free(RlOtf2Events *events);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlOtf2Events, rl_otf2_events_free)

/* Ends the location before, if any. */
void rl_otf2_events_start(RlOtf2Events *events, const RlOtf2Location *location);

/* The record's kind is below RL_OTF2_N_EVENT_KINDS. */
void rl_otf2_events_add(RlOtf2Events *events, const RlOtf2Record *record);

/* Gives the builder the leftovers, the counts of undrawn records, and warnings. */
gboolean rl_otf2_events_finish(RlOtf2Events *events, RlJob *job, GError **error);

/* Counts the name of a region that the record enters. */
void rl_otf2_count_event(const RlOtf2Definitions *definitions, const RlOtf2Record *record,
                         RlCensus *census);
